"""`sateen check`: every marked line of this folder's programs is reported as its kind, and no other line is."""

import json
import re
import signal
import subprocess
from pathlib import Path

import pytest

import harness

HERE = Path(__file__).parent
FOUND, UNCHECKED = 66, 2
pytestmark = pytest.mark.xdist_group("check")


def marked(name, mark="FAULT"):
    lines = (HERE / f"{name}.cu").read_text().splitlines()
    found = ((number, re.search(rf";\s+// {mark}: ([a-z-]+)$", line)) for number, line in enumerate(lines, 1))
    return {(number, match[1]) for number, match in found if match}


def reported(document):
    return {
        (frames[0]["line"], finding["kind"])
        for finding in document["findings"]
        for frames in [access["frames"] for access in finding["accesses"]] or [finding["memory"]["allocated"]]
    }


def line_of(name, text):
    lines = (HERE / f"{name}.cu").read_text().splitlines()
    return next(number for number, line in enumerate(lines, 1) if text in line)


def finding_at(document, name, text):
    line = line_of(name, text)
    return next(each for each in document["findings"] if each["accesses"][0]["frames"][0]["line"] == line)


@pytest.mark.parametrize("name", ["memory_faults", "races", "streams", "waits"])
def test_marked_lines_are_reported(check, name):
    done, document = check(name)
    assert sorted(reported(document) - marked(name, "MAY")) == sorted(marked(name))
    assert (done.returncode, document["status"], document["unchecked"]) == (FOUND, 0, [])


@pytest.mark.parametrize("name", ["sound", pytest.param("algorithms", marks=pytest.mark.full)])
def test_sound_programs_are_clean(check, name):
    done, document = check(name)
    assert (document["findings"], done.returncode) == ([], 0), done.stderr
    assert "x  1 ok\n" in done.stderr or name != "sound"


@pytest.mark.full
def test_faults_inside_cub_and_thrust_are_traced_to_the_user(check):
    _, document = check("algorithms", "faulty")
    places = {
        (frames[0]["line"], finding["kind"])
        for finding in document["findings"]
        for access in finding["accesses"]
        for frames in [access["launched"] if access["frames"][0].get("library") else access["frames"]]
    }
    assert places == marked("algorithms", "faulty")


def test_strict_reports_what_gpus_forgive(check):
    _, document = check("sound", options=("--strict",))
    assert marked("sound", "STRICT") <= reported(document)


@pytest.mark.parametrize(
    "case",
    [
        "mask",
        "barriers",
        "flag",
        "read",
        "copy",
        "pinned",
        "atomic",
        "private",
        "pool",
        pytest.param("lock", marks=pytest.mark.full),
    ],
)
def test_faults_that_end_a_launch_or_the_program(check, case):
    done, document = check("waits", case)
    assert reported(document) == marked("waits", case) != set()
    assert done.returncode == FOUND
    assert "before\n" in done.stderr, "what the program printed is kept"


@pytest.mark.full
def test_a_flag_that_is_relayed_through_shared_memory_can_deadlock(check):
    assert [finding["kind"] for finding in check("waits", "relay")[1]["findings"]] == ["deadlock"]


def test_a_kernel_that_fails_is_no_pass(check):
    done, document = check("waits", "trap")
    assert (done.returncode, document["findings"]) == (UNCHECKED, [])
    assert "a kernel failed" in document["unchecked"][0]


def test_a_source_is_not_overwritten(program, tmp_path):
    source = tmp_path / "kept.cu"
    source.write_text("kept")
    done = harness.run(harness.SATEEN, "check", "-o", source, program("waits"))
    assert (done.returncode, source.read_text()) == (UNCHECKED, "kept")


def test_leaks_are_reported_on_request(check):
    assert check("waits", "leak")[0].returncode == 0
    _, document = check("waits", "leak", options=("--leaks",))
    assert reported(document) == marked("waits", "leak")
    assert sorted(finding["count"] for finding in document["findings"]) == [1, 3]


def test_a_finding_says_who_and_where(check):
    _, document = check("memory_faults")
    finding = finding_at(document, "memory_faults", "out[t] = data[t + 1]")
    (access,) = finding["accesses"]
    assert (access["block"], access["thread"], finding["count"]) == ([0, 0, 0], [31, 0, 0], 1)
    assert access["kernel"].startswith("global_bounds(")
    assert finding["memory"]["description"] == "0 bytes past the end of 128 bytes of device memory"
    launch = line_of("memory_faults", "global_bounds<<<")
    assert access["launched"][0]["line"] == finding["memory"]["allocated"][-1]["line"] == launch

    inlined = finding_at(document, "memory_faults", "return values[index]")
    assert [frame["function"] for frame in inlined["accesses"][0]["frames"]] == ["element", "global_bounds"]
    assert inlined["count"] == 32
    freed = finding_at(document, "memory_faults", "*out = device[1]")["memory"]["freed"]
    assert freed[0]["line"] == line_of("memory_faults", "cudaFree(device)")
    shared = finding_at(document, "memory_faults", "second[t - 1]")["memory"]
    assert shared["description"] == "4 bytes before the shared variable second of 128 bytes"
    private = finding_at(document, "memory_faults", "local[four - 5]")["memory"]
    assert private["declared"][0]["line"] == line_of("memory_faults", "int local[4]")


def test_text_and_file(program, tmp_path):
    output = tmp_path / "findings.json"
    done = harness.run(harness.SATEEN, "check", "-o", output, "--ignore=wrong-warp-mask", program("waits"), cwd=HERE)
    assert (done.returncode, done.stdout) == (FOUND, "before\n")
    assert f"waits.cu:{min(marked('waits'))[0]} in two_branches\n" in done.stderr
    assert "  barrier by block (0,0,0), thread (32,0,0) of two_branches()\n" in done.stderr
    assert "sateen check: 5 findings in 7 launches\n" in done.stderr
    assert {finding["kind"] for finding in json.loads(output.read_text())["findings"]} == {"divergent-barrier"}


def test_processes_of_a_script_are_folded(program):
    done = harness.run(harness.SATEEN, "check", "--json", "sh", "-c", '"$0" read; "$0" read; true', program("waits"))
    assert [finding["count"] for finding in json.loads(done.stdout)["findings"]] == [2]
    assert done.returncode == FOUND


def test_status_is_the_programs_when_nothing_is_found(check):
    assert check("waits", "fail")[0].returncode == 7


def test_a_signal_reaches_the_program():
    command = [harness.SATEEN, "check", "sh", "-c", "echo ready; exec sleep 100"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        process.stdout.readline()
        process.terminate()
        assert process.wait() == 128 + signal.SIGTERM


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        (["true"], UNCHECKED, "made no call to Sateen's runtime"),
        (["./absent"], 127, "cannot run ./absent"),
        ([], UNCHECKED, "nothing to check"),
        (["--ignore=race", "true"], UNCHECKED, "'race' is not one of the kinds"),
        (["-o", "/absent/findings.json", "true"], UNCHECKED, "cannot write /absent/findings.json"),
        ([harness.ROOT / "README.md"], UNCHECKED, "no program that may be run"),
    ],
)
def test_nothing_checked_is_no_success(words, status, message):
    done = harness.run(harness.SATEEN, "check", *words)
    assert (done.returncode, message in done.stderr) == (status, True), done.stderr


def test_a_source_is_built_first(tmp_path):
    source = tmp_path / "stray write.cu"
    source.write_text("__global__ void k(int* p) {\n  *p = VALUE;\n}\nint main() { k<<<1, 1>>>(nullptr); }\n")
    done = harness.run(harness.SATEEN, "check", source.name, "-DVALUE=1", cwd=tmp_path)
    assert done.returncode == FOUND
    assert "at stray write.cu:2 in k\n    launched at stray write.cu:4 in main\n" in done.stderr


@pytest.mark.parametrize("chosen", ["", "nvidia", "cpu,amd", "cpu:0,opencl", "opencl,cpu", "cpu:1,cpu:0"])
def test_a_program_sees_no_device_that_is_not_checked(chosen):
    done = harness.run(harness.SATEEN, "check", "printenv", "SATEEN_DEVICE", env={"SATEEN_DEVICE": chosen})
    assert done.stdout.splitlines()[0] == (chosen if chosen == "cpu:1,cpu:0" else "cpu")


def test_findings_stay_if_the_program_never_starts(tmp_path):
    (tmp_path / "old.json").write_text("old")
    assert harness.run(harness.SATEEN, "check", "-o", "old.json", "./absent", cwd=tmp_path).returncode == 127
    assert harness.run(harness.SATEEN, "check", "-o", "new.json", "absent.cu", cwd=tmp_path).returncode == UNCHECKED
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"old.json": "old"}
