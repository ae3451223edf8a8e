"""The NVIDIA driver where no GPU at hand leads it. tests/programs is its conformance suite."""

import re
from pathlib import Path

import pytest

from harness import ROOT, compile_program, succeed

HERE = Path(__file__).resolve().parent
pytestmark = pytest.mark.xdist_group("nvidia driver")


@pytest.fixture(scope="module")
def calls(tmp_path_factory):
    folder, source = tmp_path_factory.mktemp("nvidia"), HERE / "stand_in.c"
    names = re.findall(r"X\((cu\w+)", (ROOT / "src/drivers/nvidia/library.h").read_text())
    others = [f"-Wl,--defsym,{name}=does_nothing" for name in names if name + "(" not in source.read_text()]
    succeed("cc", "-shared", "-fPIC", source, *others, "-o", folder / "libcuda.so.1")
    program = compile_program(HERE / "calls.cu", folder / "calls")

    def made_by(scenario, **env):
        return succeed(program, scenario, env={"SATEEN_DEVICE": "nvidia", "LD_LIBRARY_PATH": folder} | env).stdout

    return made_by


def test_a_prefetch_goes_only_to_a_gpu_that_takes_it(calls):
    assert calls("prefetch", STAND_IN_MIGRATES=1) == "retain\nprefetch 8192 to 0\n"
    assert calls("prefetch") == "retain\n"


def test_the_properties_say_whether_the_host_may_share_managed_memory(calls):
    assert calls("properties", STAND_IN_MIGRATES=1) == "retain\n1\n"
    assert calls("properties") == "retain\n0\n"


def test_a_reset_that_fails_still_gives_the_context_back(calls):
    assert calls("reset").splitlines()[:2] == ["retain", "release"]
