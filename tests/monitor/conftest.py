from pathlib import Path

import pytest

from harness import SATEEN, succeed
from monitor.machine import RADEON, Machine


@pytest.fixture(scope="session")
def stand_ins(tmp_path_factory):
    folder = tmp_path_factory.mktemp("libraries")
    for name in ("libnvidia-ml", "libcuda"):
        succeed("gcc", "-shared", "-fPIC", Path(__file__).with_name("stand_in.c"), "-o", folder / f"{name}.so.570.1.2")
        (folder / f"{name}.so.1").symlink_to(f"{name}.so.570.1.2")
    # It has nothing of ROCr's, and hides the machine's own.
    (folder / "libhsa-runtime64.so.1").symlink_to("libcuda.so.570.1.2")
    return folder


@pytest.fixture
def machine(tmp_path, stand_ins):
    """It has no GPU. Tests change its settings, so it is checked to hide any real one."""
    made = Machine(tmp_path, stand_ins)
    assert made.query("nvidia", "name", STAND_IN_GPUS=2) == "Stand-in A\nStand-in B"
    return made


@pytest.fixture
def workstation(machine):
    """It has two NVIDIA GPUs and a Radeon."""
    machine.write(RADEON).env["STAND_IN_GPUS"] = 2
    return machine


@pytest.fixture(scope="session")
def nvml_calls(tmp_path_factory):
    program = tmp_path_factory.mktemp("nvml") / "calls"
    succeed(
        SATEEN, "env", "gcc", "-Wall", "-Werror", "-lnvidia-ml", Path(__file__).with_name("nvml_calls.c"), "-o", program
    )
    return program
