"""Runs a packaged suite of OpenCL tests on Sateen and on a peer, and compares what passes.

Outcomes are appended to RESULTS/SUITE-PLATFORM.tsv, and a job that is there is not run again.
"""

import argparse
import ast
import gzip
import os
import re
import subprocess
import sys
import sysconfig
import tempfile
from collections import Counter
from collections.abc import Callable
from multiprocessing.pool import ThreadPool
from pathlib import Path
from xml.etree import ElementTree

BUILD = Path(os.environ.get("SATEEN_BUILD", Path(__file__).resolve().parents[2] / "build"))
PIGLIT = Path("/usr/lib", sysconfig.get_config_var("MULTIARCH"), "piglit")

# A job is one process. It gives each of its tests "pass", "skip" or "fail".
Outcomes = dict[str, str]
Run = Callable[[list[str | Path], Path], str]
Jobs = dict[str, Callable[[Run], Outcomes]]


def piglit(_: argparse.Namespace) -> Jobs:
    def job(test: ElementTree.Element) -> Callable[[Run], Outcomes]:
        given = ast.literal_eval(test[0].attrib["value"])
        program, *rest = given if test.get("type") == "cl" else ["cl-program-tester", given]

        def outcomes(run: Run) -> Outcomes:
            found = re.findall(r'PIGLIT: \{"result": "(pass|skip)"', run([PIGLIT / "bin" / program, *rest], PIGLIT))
            return {"": found[-1] if found else "fail"}

        return outcomes

    with gzip.open(PIGLIT / "tests/cl.xml.gz") as listing:
        return {test.attrib["name"]: job(test) for test in ElementTree.parse(listing).getroot()}


def clblast(options: argparse.Namespace) -> Jobs:
    """A test is a routine in one precision. It passes if the program ran to its end, and none of its cases failed."""

    def job(program: Path) -> Callable[[Run], Outcomes]:
        def outcomes(run: Run) -> Outcomes:
            text = re.sub(r"\x1b\[\d+m", "", run([program, "-q"], Path.cwd()))
            found = {}
            for section in text.split("* Starting tests for the '")[1:]:
                name = section[: section.index("'")]
                counts = re.search(r"(\d+) test\(s\) passed\s+\d+ test\(s\) skipped\s+(\d+) test\(s\) failed", section)
                if "All tests skipped" in section or (counts and counts.groups() == ("0", "0")):
                    found[name] = "skip"
                else:
                    found[name] = "pass" if counts and counts[2] == "0" else "fail"
            return found

        return outcomes

    return {program.name: job(program) for program in sorted(options.clblast.glob("clblast_test_x*"))}


def pyopencl(options: argparse.Namespace) -> Jobs:
    """A job is a test function, with all its parameters."""

    def job(file: Path, function: str) -> Callable[[Run], Outcomes]:
        def outcomes(run: Run) -> Outcomes:
            with tempfile.NamedTemporaryFile() as report:
                flags = ["-c", os.devnull, "-p", "no:cacheprovider", f"--junitxml={report.name}"]
                run([sys.executable, "-m", "pytest", *flags, f"{file}::{function}"], file.parent)
                text = report.read()
            found = {}
            for case in ElementTree.fromstring(text).iter("testcase") if text else []:
                tags = {child.tag for child in case}
                name = re.sub(r"<(context factory|pyopencl\.).*>", "", case.attrib["name"])
                found[name] = "fail" if tags & {"failure", "error"} else "skip" if "skipped" in tags else "pass"
            return found

        return outcomes

    return {
        f"{file.name}::{function}": job(file, function)
        for file in sorted(options.pyopencl.resolve().glob("test_*.py"))
        for function in re.findall(r"^(?:def )?(test_\w+)", file.read_text(), re.MULTILINE)
    }


def recorded(path: Path) -> dict[tuple[str, str], str]:
    rows = [line.split("\t") for line in path.read_text().splitlines()] if path.exists() else []
    return {(job, test): outcome for job, test, outcome in rows}


def run_jobs(jobs: Jobs, vendors: Path, table: Path, options: argparse.Namespace) -> None:
    """Keeps the output of each job that has a failure."""
    variables = os.environ | {"OCL_ICD_VENDORS": str(vendors.resolve())}
    done = {job for job, _ in recorded(table)}
    wanted = [name for name in jobs if name not in done and re.search(options.match, name)]

    def run_job(name: str) -> tuple[str, Outcomes, str]:
        text = ""

        def run(command: list[str | Path], folder: Path) -> str:
            nonlocal text
            limited = ["timeout", "-s", "KILL", str(options.timeout), *command]
            ended = subprocess.run(limited, cwd=folder, env=variables, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
            text = ended.stdout.decode(errors="replace")
            return text

        return name, jobs[name](run) or {"": "fail"}, text

    with ThreadPool(options.jobs) as pool:
        for name, outcomes, text in pool.imap_unordered(run_job, wanted):
            with table.open("a") as rows, table.with_suffix(".log").open("a") as log:
                rows.write("".join(f"{name}\t{test}\t{outcome}\n" for test, outcome in outcomes.items()))
                if "fail" in outcomes.values():
                    log.write(f"==== {name}\n{text}\n")


def report(own: dict[tuple[str, str], str], peers: dict[tuple[str, str], str]) -> None:
    for test in sorted(own | peers):
        if {own.get(test), peers.get(test)} & {"fail", "skip"}:
            print(f"Sateen {own.get(test, '-'):4}  peer {peers.get(test, '-'):4}  {' '.join(test)}")
    for name, outcomes in [("Sateen", own), ("The peer", peers)]:
        counts = Counter(outcomes.values())
        print(f"{name}: {counts['pass']} pass, {counts['fail']} fail, {counts['skip']} skipped")
    alone = sum(outcome == "pass" and own.get(test) != "pass" for test, outcome in peers.items())
    print(f"{alone} pass on the peer and not on Sateen")


def main() -> None:
    suites = {"piglit": piglit, "clblast": clblast, "pyopencl": pyopencl}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suite", choices=suites)
    parser.add_argument("results", type=Path)
    parser.add_argument("--peer", type=Path, default=Path("/etc/OpenCL/vendors/pocl.icd"), help="its .icd file")
    parser.add_argument("--only", choices=["sateen", "peer"], help="leave the other's outcomes as they are")
    parser.add_argument(
        "--spare-peer", action="store_true", help="give it only the jobs that Sateen did not pass whole"
    )
    parser.add_argument("--match", default="", help="a regular expression for the jobs to run")
    parser.add_argument("--jobs", type=int, default=1, help="how many to run at once")
    parser.add_argument("--timeout", type=int, default=600, help="seconds for a job")
    parser.add_argument("--clblast", type=Path, default=Path("/usr/bin"), help="the folder of CLBlast's tests")
    parser.add_argument("--pyopencl", type=Path, default=Path("test"), help="the test folder of PyOpenCL's source")
    options = parser.parse_args()

    jobs = suites[options.suite](options)
    if not jobs:
        parser.error(f"found no tests of {options.suite}")
    options.results.mkdir(parents=True, exist_ok=True)
    own, peers = (options.results / f"{options.suite}-{name}.tsv" for name in ("sateen", "peer"))
    if options.only != "peer":
        run_jobs(jobs, BUILD / "lib/libsateen-opencl.so", own, options)
    if options.spare_peer:
        jobs = {job: jobs[job] for (job, _), outcome in recorded(own).items() if outcome != "pass"}
    if options.only != "sateen":
        run_jobs(jobs, options.peer, peers, options)
    report(recorded(own), recorded(peers))


if __name__ == "__main__":
    main()
