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

from harness import PROGRAMS, compile_program, succeed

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


def case(source):
    # A program's runs stay in one process, which builds it once.
    name = str(source.relative_to(PROGRAMS).with_suffix(""))
    return pytest.param(source, id=name, marks=pytest.mark.xdist_group(name))


@pytest.mark.parametrize("source", [case(source) for source in SOURCES])
def test_program(source, executor, binary_of):
    said = directives(source)
    if "devices" in said and executor["SATEEN_DEVICE"] not in said["devices"].partition("(")[0]:
        pytest.skip(f"only for {said['devices']}")
    env = executor | dict(setting.split("=", 1) for setting in shlex.split(said.get("env", "")))
    if "fallback" in said and env.get("SATEEN_CPU_MODE") == "simd-only":
        done = succeed(binary_of(source), env=env | {"SATEEN_CPU_MODE": "simd", "SATEEN_REPORT": "1"})
        assert "falls back" in done.stderr, "every kernel is vectorized now: remove the fallback line"
    else:
        succeed(binary_of(source), env=env)
