"""The AMD driver, against a stand-in for ROCr that checks packets and lifetimes."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

from harness import BUILD, ROOT, SATEEN_CC, compile_program, run, succeed

SOURCE = Path(__file__).with_name("host_side.cu")
FLAGS = ["-O1", "-I", ROOT / "src", "-I", SOURCE.parent, "-Xlinker", "--export-dynamic"]
pytestmark = pytest.mark.xdist_group("amd driver")


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    """It has finished code for gfx1100, and none for the stand-in's usual gfx942."""
    return compile_program(SOURCE, tmp_path_factory.mktemp("amd") / "program", *FLAGS, "--amd-targets=gfx1100")


@pytest.fixture
def bare(amd, tmp_path):
    """A gfx1100 on a machine that has the runtime library alone."""
    (tmp_path / "lib").mkdir()
    shutil.copy(BUILD / "lib/libsateen.so", tmp_path / "lib")
    return amd | {"LD_LIBRARY_PATH": f"{tmp_path / 'lib'}:{amd['LD_LIBRARY_PATH']}", "STAND_IN_AMD_GPUS": "gfx1100"}


@pytest.mark.parametrize(
    "scenario",
    ["properties", "packets", "variables", "many_launches", "ordering", "blocked_stream", "cooperative_grids"],
)
def test_scenario(program, amd, scenario):
    assert succeed(program, scenario, env=amd).stderr == ""


@pytest.mark.parametrize("env", [{}, {"STAND_IN_NO_SDMA": 1, "STAND_IN_AMD_GPUS": "gfx942,gfx1030"}], ids=str)
def test_transfers(program, amd, env):
    succeed(program, "transfers", env=amd | env)


def test_peers(program, amd):
    succeed(program, "peers", env=amd | {"STAND_IN_AMD_GPUS": "gfx942,gfx942,gfx1100"})


@pytest.mark.parametrize(
    ("scenario", "cause"),
    [
        ("trap", "a kernel ran a trap"),
        ("assertion", "a kernel failed an assertion"),
        ("memory_fault", "a kernel used the address 0xdead000"),
        ("reset", "the card hung or was reset"),
        *((f"fault_{when}", "a kernel used") for when in ("during_copy", "during_load", "during_heap", "on_two_cards")),
        ("trap_during_heap", "a kernel ran a trap"),
    ],
)
def test_a_fault_is_told_once(program, amd, scenario, cause):
    done = succeed(program, scenario, env=amd | {"STAND_IN_AMD_GPUS": "gfx942,gfx942"})
    assert re.fullmatch(f"sateen: on Stand-in .*, {cause}.*\n", done.stderr)


def test_cards_without_serial_numbers(program, amd):
    succeed(program, "cards_without_serial_numbers", env=amd | {"STAND_IN_AMD_GPUS": "gfx1030,gfx1030"})


@pytest.mark.parametrize(
    ("env", "advice"),
    [
        ({"SATEEN_SYSROOT": "/nonexistent"}, "/dev/kfd cannot be opened"),
        ({"STAND_IN_AMD_GPUS": ""}, "ROCr sees no GPU"),
        ({"STAND_IN_AMD_GPUS": "gfx803"}, "Sateen has no code for gfx803, only for gfx90a"),
        ({"STAND_IN_OLD_ROCR": 1}, "this ROCr is too old"),
    ],
)
def test_no_device_comes_with_advice(program, amd, env, advice):
    done = run(program, "properties", env=amd | env)
    assert (done.returncode, advice in done.stderr) == (1, True), done.stderr


def test_rocr_is_not_looked_for_without_the_kernel_driver(program, amd):
    env = amd | {"SATEEN_DEVICE": "", "SATEEN_SYSROOT": "/nonexistent", "LD_DEBUG": "libs"}
    loaded = succeed(program, "variables", env=env).stderr
    assert "libsateen.so" in loaded and "libhsa" not in loaded


def test_the_real_rocr_has_every_symbol():
    path = subprocess.check_output(["g++", "-print-file-name=libhsa-runtime64.so.1"], text=True).strip()
    exported = set(re.findall(r" T (hsa_\w+)", succeed("nm", "--dynamic", path).stdout))
    needed = set(re.findall(r"X\(\w+, (hsa_\w+)", (ROOT / "src/drivers/amd/hsa.h").read_text()))
    assert needed and needed <= exported


def test_finished_code_needs_no_helper(program, bare):
    succeed(program, "packets", env=bare)
    done = run(program, "variables", env=bare | {"STAND_IN_AMD_GPUS": "gfx1201"})
    assert (done.returncode, "--amd-targets" in done.stderr) == (1, True), done.stderr


def test_the_device_link_meets_its_objects_targets(bare, tmp_path):
    (tmp_path / "a.cu").write_text(
        "__device__ int x = 3;\n__global__ void k() { ++x; }\n"
        "int main() { k<<<1, 1>>>(); int y = 0;\n"
        "  return cudaMemcpyFromSymbol(&y, x, 4) || cudaGetLastError() || y != 3; }"
    )
    succeed(SATEEN_CC, "-dc", "--amd-targets", "gfx1100", tmp_path / "a.cu", "-o", tmp_path / "a.o")
    succeed(SATEEN_CC, tmp_path / "a.o", "-o", tmp_path / "a")
    succeed(tmp_path / "a", env=bare)


def test_an_unknown_target_is_refused():
    done = run(SATEEN_CC, "--amd-targets=gfx803", SOURCE)
    assert (done.returncode, "'gfx803' is none of gfx90a" in done.stderr) == (1, True), done.stderr
