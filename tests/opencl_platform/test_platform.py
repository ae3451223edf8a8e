"""Programs of OpenCL's, on Sateen as their platform."""

import json
import shutil
import sys
from pathlib import Path

import pytest

from harness import EXECUTORS, SATEEN, has_nvidia_gpu, run, succeed

pytestmark = pytest.mark.xdist_group("opencl_platform")

HERE = Path(__file__).parent
PLACES = {
    "cpu": EXECUTORS["simd"],
    "split": EXECUTORS["simd"] | {"SATEEN_CPU_DEVICES": 2},
    "nvidia": EXECUTORS["nvidia"],
    "mixed": {"SATEEN_DEVICE": "nvidia,cpu"},
}


@pytest.fixture(scope="module")
def interface(tmp_path_factory):
    program = tmp_path_factory.mktemp("opencl") / "interface"
    succeed("g++", "-std=c++17", HERE / "interface.cpp", "-lOpenCL", "-o", program)
    return program


@pytest.mark.parametrize("place", PLACES)
@pytest.mark.parametrize(
    "case",
    [
        "ordering",
        "failed_event",
        "callbacks_and_lifetimes",
        "callbacks_take_locks",
        "freed_without_a_wait",
        "threads",
        "profiling",
        "buffers",
        "separate_compilation",
        "bad_input",
    ],
)
def test_interface(interface, case, place):
    if "nvidia" in PLACES[place]["SATEEN_DEVICE"] and not has_nvidia_gpu():
        pytest.skip("no NVIDIA GPU")
    assert succeed(SATEEN, "env", interface, case, env=PLACES[place], timeout=120).stderr == ""


def test_parts_of_the_cpu(interface):
    succeed(SATEEN, "env", interface, "parts_and_native_kernels", env=PLACES["cpu"] | {"SATEEN_CPU_THREADS": 4})


@pytest.mark.parametrize("binary", sorted(HERE.glob("stored-*.bin")), ids=lambda path: path.stem)
def test_a_stored_program_runs(interface, binary, executor):
    succeed(SATEEN, "env", interface, "stored_binary", binary, env=executor)


def language(*names, env):
    return succeed(SATEEN, "env", sys.executable, HERE / "language.py", *names, env=env | {"PYOPENCL_NO_CACHE": 1})


@pytest.mark.parametrize(
    "names",
    [
        "ranges arguments dialect host_memory",
        "sub_groups atomics",
        "conversions maths",
        "sampling image_formats many_images",
    ],
)
def test_language(names, executor):
    language(*names.split(), env=executor)


def test_subnormals_are_flushed_on_request():
    language("subnormals", env=PLACES["cpu"])


def test_printf(executor):
    assert language("printf", env=executor).stdout == "1,2,3,ff|0.5,-2.0|   ab|1099511627776%|-3,-3,-3|z\n"


def test_the_checker_finds_a_race_and_names_its_lines(interface):
    checked = run(SATEEN, "check", interface, "race")
    assert checked.returncode != 0
    for words in ("race", ".cl:3", ".cl:4"):
        assert words in checked.stderr


@pytest.mark.parametrize("case", ["ordering", "buffers"])
def test_the_checker_passes_what_is_right(interface, case):
    succeed(SATEEN, "check", interface, case)


def test_the_context_hears_of_a_fault(interface):
    done = succeed(SATEEN, "env", interface, "fault", env=PLACES["cpu"])
    assert done.stdout == "a kernel has faulted, and its device runs no more commands\n"


def profile(*command, folder, env=None):
    """What the program printed, and the events of its trace."""
    variables = {"SATEEN_DEVICE": "cpu", "SATEEN_CPU_THREADS": 2} | (env or {})
    done = succeed(SATEEN, "profile", "-o", "trace.json", *command, cwd=folder, env=variables)
    return done.stdout, json.loads((folder / "trace.json").read_text())["traceEvents"]


def test_the_profiler_joins_a_kernel_to_its_call(interface, tmp_path):
    (tmp_path / "value.h").write_text("#define VALUE 1\n")
    named = {event.get("name"): event for event in profile(interface, "value", folder=tmp_path)[1]}
    kernel, call = named["k"], named["clEnqueueNDRangeKernel"]
    assert call["cat"] == "api" and call["args"]["correlation"] == kernel["args"]["correlation"]
    assert (kernel["args"]["grid"], kernel["args"]["block"]) == ([2, 1, 1], [32, 1, 1])


def test_the_profiler_shows_failed_calls(interface, tmp_path):
    events = profile(interface, "bad_input", folder=tmp_path)[1]
    failures = {(event["name"], event["args"]["result"]) for event in events if "result" in event.get("args", {})}
    assert {("clBuildProgram", "error -11"), ("clCreateBuffer", "error -61")} <= failures


def test_a_build_is_cached_until_what_it_read_changes(interface, tmp_path):
    def build(options="-I first -I second"):
        text, events = profile(interface, "value", options, folder=tmp_path, env={"SATEEN_CACHE_DIR": tmp_path / "c"})
        assert "warning: mind this" in text
        return int(text.split()[-1]), any(event.get("name") == "Compile OpenCL C" for event in events)

    def define(folder, value):
        (tmp_path / folder).mkdir(exist_ok=True)
        (tmp_path / folder / "value.h").write_text(f"#warning mind this\n#define VALUE {value}\n")

    define("second", 1)
    assert [build(), build()] == [(1, True), (1, False)]
    define("second", 2)
    assert build() == (2, True)
    define("first", 3)
    assert [build(), build("-I second"), build()] == [(3, True), (2, True), (3, False)]
    for entry in (tmp_path / "c/programs").iterdir():
        entry.write_bytes(entry.read_bytes()[:-1])
    assert [build(), build()] == [(3, True), (3, False)]


def test_options_may_be_longer_than_a_command_line():
    language("long_options", env=PLACES["cpu"])


@pytest.mark.skipif(shutil.which("gdb") is None, reason="no gdb")
def test_the_debugger_shows_source_and_locals(interface, tmp_path):
    (tmp_path / "value.h").write_text("#define VALUE 40\n")
    commands = ["break k if blockIdx.x == 0 && threadIdx.x == 2", "run", "next", "print own", "backtrace"]
    options = [word for command in commands for word in ("-ex", command)]
    shown = succeed(SATEEN, "debug", "-nx", "-batch", *options, interface, "value", cwd=tmp_path).stdout
    assert "x[get_global_id(0)] = own;" in shown and "$1 = 42" in shown, shown
    assert shown.count(" k (") == 2, "one stop, and one frame"


def test_other_platforms_stay_and_come_after(tmp_path):
    (tmp_path / "a.icd").write_text("libother.so\n")
    listing = 'for file in $(ls -U "$OCL_ICD_VENDORS"); do cat "$OCL_ICD_VENDORS/$file"; done'
    drivers = succeed(SATEEN, "env", SATEEN, "env", "sh", "-c", listing, env={"OCL_ICD_VENDORS": tmp_path}).stdout
    assert [Path(line).name for line in drivers.splitlines()] == ["libsateen-opencl.so", "libother.so"]
    files = succeed(SATEEN, "env", "printenv", "OCL_ICD_FILENAMES", env={"OCL_ICD_FILENAMES": "libother.so"}).stdout
    assert files.endswith("/libsateen-opencl.so:libother.so\n")
