"""The other tests again, with the kernels and on the devices that the CPU's defaults leave out."""

import pytest

from harness import EXECUTORS, OPENCL_RUNTIMES, PORTABLE, has_nvidia_gpu, pass_with
from opencl_runtimes import opencl

pytestmark = pytest.mark.full


@pytest.mark.parametrize("part", ["geometry", "colour", "filters", "augment", "models", "video"])
@pytest.mark.parametrize("place", ["portable", "nvidia", "intel"])
def test_the_other_tests_pass_there_too(place, part):
    if place == "nvidia" and not has_nvidia_gpu():
        pytest.skip("no NVIDIA GPU")
    env = opencl(place) if place in OPENCL_RUNTIMES else EXECUTORS.get(place, PORTABLE)
    pass_with(env, f"vision/test_{part}.py", "-m", "not full")
