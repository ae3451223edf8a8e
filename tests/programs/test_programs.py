"""Each .cu or .hip file in a folder here checks itself, and must exit with 0 on every executor.

The comments that open a file may have these lines:

    // flags: -rdc=true           more arguments for sateen-cc, which runs in the file's folder
    // env: NAME=value            more variables for the run
    // devices: cpu (reason)      the only kind of device that can run it
    // fallback: reason           a kernel cannot be vectorized; the test fails once all can
"""

import itertools
import re
import shlex

import pytest

from harness import PROGRAMS, SANITIZER, compile_program, run, succeed
from opencl_runtimes import NOT_RUN, REFUSED, is_quick, opencl

SOURCES = sorted([*PROGRAMS.glob("*/*.cu"), *PROGRAMS.glob("*/*.hip")])


def directives(source):
    opening = itertools.takewhile(lambda line: line.startswith("//"), source.read_text().splitlines())
    matches = (re.fullmatch(r"// (flags|env|devices|fallback): (.*)", line) for line in opening)
    return dict(match.groups() for match in matches if match)


@pytest.fixture(scope="session")
def binary_of(tmp_path_factory):
    binaries = {}

    def build(source):
        if source not in binaries:
            flags = shlex.split(directives(source).get("flags", ""))
            output = tmp_path_factory.mktemp(source.stem) / source.stem
            binaries[source] = compile_program(source, output, *flags, cwd=source.parent)
        return binaries[source]

    return build


def name_of(source):
    return str(source.relative_to(PROGRAMS).with_suffix(""))


def case(source):
    # A program's runs stay in one process, which builds it once.
    name = name_of(source)
    marks = [pytest.mark.xdist_group(name)] + [pytest.mark.full] * name.startswith("acceptance/")
    return pytest.param(source, id=name, marks=marks)


def opencl_case(source, runtime):
    name = name_of(source)
    marks = [pytest.mark.xdist_group(name)] + [pytest.mark.full] * (not is_quick(name, runtime))
    return pytest.param(source, runtime, id=f"{runtime}-{name}", marks=marks)


@pytest.mark.parametrize("source", [case(source) for source in SOURCES])
def test_program(source, executor, binary_of):
    said = directives(source)
    if "devices" in said and executor["SATEEN_DEVICE"] not in said["devices"].partition("(")[0]:
        pytest.skip(f"only for {said['devices']}")
    if SANITIZER.exists() and name_of(source) == "scheduling/resources":
        pytest.skip("it would count the sanitizer's memory and wake-ups")
    env = executor | dict(setting.split("=", 1) for setting in shlex.split(said.get("env", "")))
    if "fallback" in said and env.get("SATEEN_CPU_MODE") == "simd-only":
        done = succeed(binary_of(source), env=env | {"SATEEN_CPU_MODE": "simd", "SATEEN_REPORT": "1"})
        assert "falls back" in done.stderr, "every kernel is vectorized now: remove the fallback line"
    else:
        succeed(binary_of(source), env=env)


@pytest.mark.parametrize(("source", "runtime"), [opencl_case(s, r) for s in SOURCES for r in ("intel", "pocl")])
def test_program_on_opencl(source, runtime, binary_of):
    said, name = directives(source), name_of(source)
    if "devices" in said and "opencl" not in said["devices"].partition("(")[0]:
        pytest.skip(f"only for {said['devices']}")
    if name in NOT_RUN:
        pytest.skip(NOT_RUN[name])
    env = opencl(runtime) | dict(setting.split("=", 1) for setting in shlex.split(said.get("env", "")))
    if reason := REFUSED[runtime].get(name):
        done = run(binary_of(source), env=env)
        assert done.returncode == 1, "it is no longer refused: remove it from the list"
        assert reason in done.stdout + done.stderr
    else:
        succeed(binary_of(source), env=env, timeout=120)
