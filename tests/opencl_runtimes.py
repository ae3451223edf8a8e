"""The OpenCL runtimes that `scripts/dependencies.sh opencl` installs, and how a test gets to one."""

import pytest

from harness import BUILD, OPENCL_RUNTIMES


def opencl(runtime):
    """The variables that send a program to a runtime. Skips the test if that is not installed."""
    if not (BUILD / "opencl" / runtime / "etc/OpenCL/vendors").is_dir():
        pytest.skip(f"no OpenCL runtime '{runtime}': run scripts/dependencies.sh opencl")
    return OPENCL_RUNTIMES[runtime]


# Programs of tests/programs that end with a refusal, and its words.
REFUSED_EVERYWHERE = {
    "ptx/named_barriers": "no barriers among some of a block's warps",
    "runtime/between_processes": "sharing between processes is not supported",
    "runtime/mapped_memory": "supported == 1",
}
REFUSED = {"intel": REFUSED_EVERYWHERE, "pocl": REFUSED_EVERYWHERE | {"cccl/standard_library": "has no clock"}}

NOT_RUN = {
    "runtime/sticky_fault": "a bad address ends the process on a processor's OpenCL",
    "scheduling/blocks_wait_for_others": "it needs four kernels to run at once, which CUDA does not promise",
}

# Each of these takes Intel's compiler several seconds.
SLOW = ("cccl/", "compiler/objects", "language/wmma", "math/", "ptx/instructions", "ptx/matrices")
SLOW += ("acceptance/", "runtime/hip_", "runtime/runtime_", "runtime/textures", "simd/")


def is_quick(name, runtime):
    """PoCL takes over a second to build any kernel."""
    return not name.startswith(SLOW) if runtime == "intel" else name.startswith("core/")
