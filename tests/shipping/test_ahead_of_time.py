"""Programs built with --ahead-of-time, run where there is no helper."""

import platform
import re
from pathlib import Path

import pytest

from harness import EXECUTORS, PROGRAMS, SATEEN_CC, compile_program, run, succeed

HERE = Path(__file__).parent
pytestmark = [
    pytest.mark.xdist_group("shipping"),
    pytest.mark.skipif(platform.machine() != "x86_64", reason="these name x86-64 targets"),
]
FLAGS = set(Path("/proc/cpuinfo").read_text().split())
BEST = "x86-64-v4" if "avx512bw" in FLAGS else "x86-64-v3" if "avx2" in FLAGS else "x86-64"
ANY = "any shape"


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    return compile_program(HERE / "program.cu", tmp_path_factory.mktemp("program") / "program", "--ahead-of-time")


def choices(*command, env):
    """The target, the kernel and the shape of each piece of embedded code that a run uses, and any advice."""
    report = succeed(*command, env=env | {"SATEEN_REPORT": 1}).stderr
    found = re.findall(r"kernel (\w+).* runs embedded (\S+) code for blocks of ([^;\n]+)(?:;.* needs (.*))?", report)
    return {target for _, target, _, _ in found}, [(kernel, shape, advice) for kernel, _, shape, advice in found]


@pytest.mark.skipif(BEST == "x86-64", reason="no AVX2")
def test_each_launch_gets_the_best_code_and_advice(program, bare):
    assert choices(program, 96, 3, env=bare) == (
        {BEST},
        [
            ("constant_shape", "8x4x1", ""),
            ("constant_shape", ANY, "--cpu-blocks=96x3x1"),
            ("bounded", "96x1x1", ""),
            ("library_maths", "40x1x1", ""),
        ],
    )
    assert choices(program, 8, 4, "large", env=bare)[1][0] == ("constant_shape", ANY, "--cpu-large-memory")


@pytest.mark.parametrize("target", ["x86-64", "x86-64-v3", "x86-64-v4"])
def test_every_target_is_right_for_odd_shapes(program, bare, target):
    if target > BEST:
        pytest.skip(f"this processor is not {target}")
    for shape in [(1, 1), (33, 31), (8, 4)]:
        assert choices(program, *shape, env=bare | {"SATEEN_CPU_TARGET": target})[0] == {target}


def test_no_sleef_is_loaded(program, bare):
    loaded = succeed(program, 5, 5, env=bare | {"LD_DEBUG": "files"}).stderr
    assert f"{bare['LD_LIBRARY_PATH']}/libsateen.so" in loaded
    assert "sleef" not in loaded


def test_the_helper_and_a_gpu_can_still_run_it(program, executor):
    assert choices(program, 7, 2, env=executor | {"SATEEN_CPU_TARGET": "native"}) == (set(), [])


def test_what_needs_the_helper_says_so(program, bare):
    done = run(program, 1, 1, env=bare | EXECUTORS["reference"])
    assert done.returncode == 1
    assert "--ahead-of-time" in done.stderr


def test_the_device_link_meets_its_objects_options(tmp_path, bare):
    options = ["--cpu-targets=x86-64", "--cpu-blocks", "5x3", "--cpu-large-memory"]
    compile_program(HERE / "program.cu", tmp_path / "program.o", "-dc", "-O2", *options)
    succeed(SATEEN_CC, tmp_path / "program.o", "-o", tmp_path / "program")
    targets, found = choices(tmp_path / "program", 5, 3, "large", env=bare)
    assert (targets, [shape for _, shape, _ in found]) == ({"x86-64"}, ["8x4x1", "5x3x1", ANY, "40x1x1"])


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ("--cpu-targets=pentium", "'pentium' is none of"),
        ("--cpu-blocks=", "the list is empty"),
        *[(f"--cpu-blocks={shape}", "is no block shape") for shape in ["0", "16x", "1x1x1x1", "-4", "9" * 30]],
        ("--cpu-blocks=65536x65536", "more than 1024 threads"),
    ],
)
def test_a_bad_option_is_refused(option, message):
    done = run(SATEEN_CC, option, HERE / "program.cu")
    assert (done.returncode, message in done.stderr) == (1, True), done.stderr


def test_stored_code_of_the_first_abi(tmp_path, bare):
    succeed(SATEEN_CC, HERE / "stored/abi_1.x86_64.o", "-o", tmp_path / "program")
    assert succeed(tmp_path / "program", env=bare).stdout == "sum 2056\nheap 7\n"


@pytest.mark.full
@pytest.mark.parametrize("source", sorted(PROGRAMS.glob("core/*.cu")), ids=lambda source: source.stem)
def test_core_program(source, tmp_path, bare):
    program = compile_program(source, tmp_path / "program", "--ahead-of-time")
    for target in {"x86-64", BEST}:
        succeed(program, env=bare | {"SATEEN_CPU_TARGET": target, "SATEEN_CPU_MODE": "simd-only"})
