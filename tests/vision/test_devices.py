"""The other tests again, with the kernels and on the devices that the CPU's defaults leave out."""

import pytest

from harness import EXECUTORS, OPENCL_RUNTIMES, PYTHON, ROOT, has_nvidia_gpu, succeed
from opencl_runtimes import opencl

pytestmark = pytest.mark.full


@pytest.mark.parametrize("part", ["geometry", "colour", "filters", "augment", "models", "video"])
@pytest.mark.parametrize("place", ["portable", "nvidia", "intel"])
def test_the_other_tests_pass_there_too(place, part):
    if place == "nvidia" and not has_nvidia_gpu():
        pytest.skip("no NVIDIA GPU")
    env = (
        opencl(place)
        if place in OPENCL_RUNTIMES
        else EXECUTORS.get(place, EXECUTORS["simd"] | {"SATEEN_LIBRARY_KERNELS": "portable"})
    )
    # The settings in conftest.py would undo the choice of a device.
    succeed(
        PYTHON,
        "-m",
        "pytest",
        "-q",
        "--noconftest",
        "-m",
        "not full",
        ROOT / f"tests/vision/test_{part}.py",
        env=env,
        timeout=1500,
    )
