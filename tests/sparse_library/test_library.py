"""Each module of checks runs in a process of its own, since a process picks its device and kernels once."""

import sys

import pytest

from harness import EXECUTORS, ROOT, SATEEN, has_nvidia_gpu, succeed

# One process then lowers each kernel, and the others find it in the cache.
pytestmark = pytest.mark.xdist_group("sparse")

MODULES = ["products", "structure", "solves", "interface"]
GPU_KERNELS = {"SATEEN_LIBRARY_KERNELS": "portable"}


def run_checks(module, env, *tool):
    command = (*tool, sys.executable, "-m", "sparse_library.checks", module)
    assert "passed" in succeed(*command, env=env | {"OPENBLAS_NUM_THREADS": 1}, cwd=ROOT / "tests").stdout


@pytest.mark.parametrize("module", [*MODULES, pytest.param("large", marks=pytest.mark.full)])
def test_on_the_cpu(module):
    run_checks(module, EXECUTORS["simd"])


@pytest.mark.parametrize(
    "module", [pytest.param(each, marks=[pytest.mark.full] * (each == "solves")) for each in MODULES]
)
def test_the_kernels_for_gpus_on_the_cpu(module):
    run_checks(module, EXECUTORS["simd"] | GPU_KERNELS)


@pytest.mark.parametrize("module", [*MODULES, "large"])
def test_on_a_gpu(module):
    if not has_nvidia_gpu():
        pytest.skip("no NVIDIA GPU")
    run_checks(module, EXECUTORS["nvidia"])


@pytest.mark.full
@pytest.mark.parametrize("module", MODULES)
def test_under_the_checker(module):
    run_checks(module, {}, SATEEN, "check")
