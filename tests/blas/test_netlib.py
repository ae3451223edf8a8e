"""Netlib's BLAS testers, from Debian's libblas-test, run on Sateen's routines through netlib_shim.cpp."""

import re
from pathlib import Path

import pytest

from harness import EXECUTORS, SATEEN_CC, succeed

TESTERS = next(Path("/usr/lib").glob("*/blas/xblat1s"), Path()).parent
pytestmark = [
    pytest.mark.skipif(not (TESTERS / "xblat1s").exists(), reason="libblas-test is not installed"),
    pytest.mark.xdist_group("blas"),
]


@pytest.fixture(scope="module")
def shim(tmp_path_factory):
    library = tmp_path_factory.mktemp("shim") / "shim.so"
    source = Path(__file__).with_name("netlib_shim.cpp")
    succeed(SATEEN_CC, "-std=c++17", "-shared", "-Xcompiler", "-fPIC", source, "-lcublas", "-o", library)
    return library


@pytest.fixture(params=["portable", pytest.param("", id="openblas", marks=pytest.mark.full)])
def settings(request, shim):
    # One worker, since the matrices are tiny.
    return EXECUTORS["simd"] | {"LD_PRELOAD": shim, "SATEEN_LIBRARY_KERNELS": request.param, "SATEEN_CPU_THREADS": 1}


def called(done):
    return set(re.findall(r"called (\w+)", done.stderr))


@pytest.mark.parametrize("letter", "sdcz")
def test_level1(letter, settings):
    done = succeed(TESTERS / f"xblat1{letter}", env=settings)
    routines = re.findall(r"subprogram number\s+\d+\s+(\w+)", done.stdout)
    assert done.stdout.count("----- PASS -----") == len(routines) >= 10, done.stdout
    # cuBLAS has no dot product of floats in double precision.
    assert {name.lower() for name in routines} - called(done) <= {"sdsdot", "dsdot"}


@pytest.mark.parametrize("letter", [pytest.param(each, marks=[pytest.mark.full] * (each in "dc")) for each in "sdcz"])
@pytest.mark.parametrize("level", [2, 3])
def test_levels_2_and_3(level, letter, settings, tmp_path):
    plan = (TESTERS / f"{letter}blat{level}.in").read_text()
    done = succeed(TESTERS / f"xblat{level}{letter}", env=settings, input=plan, cwd=tmp_path)
    report = done.stdout + "".join(path.read_text() for path in tmp_path.glob("*.out"))
    routines = set(re.findall(r"^(\w+) +T PUT", plan, re.MULTILINE))
    assert set(re.findall(r"(\w+) +PASSED THE COMPUTATIONAL TESTS", report)) == routines, report
    assert called(done) == {name.lower() for name in routines}
    # Each bad argument must be refused. The tester also wants its position, which a status does not give.
    assert "XERBLA WAS CALLED WITH INFO" in report
    assert "NOT DETECTED" not in report
