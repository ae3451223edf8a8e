"""Runs the tests that ship inside numba-cuda, and sorts the failures by cause.

    sateen run tests/numba/suite.py -- [--results FILE] [-k EXPRESSION] [PATTERN...]

A pattern picks files, such as 'cudapy/test_warp*'. Tests that the results file already holds are not run again.
"""

import argparse
import collections
import contextlib
import faulthandler
import importlib.util
import json
import os
import re
import signal
import subprocess
import sys
import tempfile
import time
import tomllib
from pathlib import Path

import pytest

FOLDERS = ("cudapy", "cudadrv", "nrt", "doc_examples")
SECONDS_FOR_A_TEST = 200
GO_ON = 75
# pytest would import the files under a wrong name, since numba-cuda's folder is grafted on to Numba's.
STUB = """import importlib
globals().update({{k: v for k, v in vars(importlib.import_module({!r})).items() if not k.startswith("__")}})
"""


def read(results):
    """A test's last record stands. Its first says that it crashed."""
    lines = results.read_text().splitlines() if results.exists() else []
    return {record["test"]: record for record in map(json.loads, lines)}


def explain(report):
    lines = [line[:200] for line in report.longreprtext.splitlines() if "//sateen:" not in line[:20]]
    return "\n".join(lines if len(lines) < 40 else lines[:25] + lines[-15:])


class Recorder:
    def __init__(self, results):
        self.results, self.done, self.record = results, read(results), None

    def write(self, record):
        with self.results.open("a") as file:
            print(json.dumps(record), file=file)

    @pytest.fixture(scope="class")
    def initialize_from_pytest_config(self, request):
        if request.cls:
            request.cls._dump_failed_filechecks = False

    def pytest_collectreport(self, report):
        if not report.passed:
            self.write({"test": report.nodeid, "outcome": report.outcome, "why": explain(report)})

    def pytest_collection_modifyitems(self, items):
        items[:] = [item for item in items if item.nodeid not in self.done]

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_protocol(self, item):
        from numba import cuda

        self.write({"test": item.nodeid, "outcome": "failed", "why": "crashed, or did not end"})
        self.record, start = {"test": item.nodeid, "outcome": "passed"}, time.monotonic()
        faulthandler.dump_traceback_later(SECONDS_FOR_A_TEST, exit=True, file=sys.__stderr__)
        result = yield
        self.write(self.record | {"seconds": round(time.monotonic() - start, 2)})
        try:
            cuda.synchronize()
        except Exception:  # A kernel has faulted, and the device stays unusable.
            os._exit(GO_ON)
        return result

    def pytest_runtest_logreport(self, report):
        is_skipped_part = report.skipped and isinstance(report, pytest.SubtestReport)
        if not report.passed and not is_skipped_part and self.record["outcome"] != "failed":
            self.record |= {"outcome": report.outcome, "why": explain(report)}


def work(options):
    source = Path(importlib.util.find_spec("numba_cuda").origin).parent / "numba/cuda/tests"
    with tempfile.TemporaryDirectory() as folder:
        for file in {file for pattern in options.patterns for file in source.glob(pattern.removesuffix(".py") + ".py")}:
            name = file.relative_to(source)
            (folder / name).parent.mkdir(exist_ok=True)
            (folder / name).write_text(STUB.format(".".join(("numba.cuda.tests", *name.with_suffix("").parts))))
        os.chdir(folder)
        flags = ["-qq", "--tb=short", "--no-summary", "--import-mode=importlib", "--continue-on-collection-errors"]
        flags += ["-p", "no:cacheprovider", "-p", "no:faulthandler", "--rootdir", folder, "-k", options.k]
        status = pytest.main(flags, plugins=[Recorder(options.results)])
    return GO_ON if status in (pytest.ExitCode.INTERRUPTED, pytest.ExitCode.INTERNAL_ERROR) else 0


def summarise(records):
    """Returns the failures that have no known cause."""
    causes = tomllib.loads(Path(__file__).with_name("suite_failures.toml").read_text())["cause"]
    counts, by_cause, unknown = collections.defaultdict(collections.Counter), collections.Counter(), []
    for test, record in records.items():
        folder = test.split("/")[0]
        counts[folder][record["outcome"]] += 1
        if record["outcome"] == "failed":
            cause = next((each["why"] for each in causes if any(re.search(name, test) for name in each["tests"])), None)
            by_cause[folder, cause or "Unknown"] += 1
            unknown += [] if cause else [record]
    for record in unknown:
        print(f"\n{record['test']}\n{record['why']}")
    for folder, count in counts.items():
        share = count["passed"] / max(count["passed"] + count["failed"], 1)
        print(
            f"\n{folder}: {count['passed']} passed ({share:.1%}), {count['failed']} failed, {count['skipped']} skipped"
        )
        for (place, cause), number in by_cause.most_common():
            if place == folder:
                print(f"{number:6}  {cause}")
    return unknown


def run_worker(command, folder):
    """A worker that runs out of time may leave a compiler behind."""
    worker = subprocess.Popen(command, env=os.environ | {"TMPDIR": folder}, process_group=0)
    try:
        return worker.wait()
    finally:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(worker.pid, signal.SIGKILL)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("patterns", nargs="*", default=[f"{folder}/test_*" for folder in FOLDERS])
    parser.add_argument("--results", type=lambda name: Path(name).resolve())
    parser.add_argument("-k", default="")
    parser.add_argument("--worker", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.worker:
        return work(options)
    with tempfile.TemporaryDirectory() as folder:
        results = options.results or Path(folder, "results")
        command = [sys.executable, Path(__file__).resolve(), "--worker", "--results", results, "-k", options.k]
        known = -1
        while known < (known := len(read(results))):
            if run_worker([*command, *options.patterns], folder) == 0:
                break
        records = read(results)
    return 1 if summarise(records) or not records else 0


if __name__ == "__main__":
    sys.exit(main())
