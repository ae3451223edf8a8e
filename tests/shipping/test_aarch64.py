"""Cross-built programs under qemu-user. `make test-aarch64` builds their runtime and runs these."""

from pathlib import Path

import pytest

from harness import BUILD, EXECUTORS, PROGRAMS, compile_program, succeed

HERE = Path(__file__).parent
RUNTIME = BUILD / "aarch64/lib"
CROSS = ["-ccbin", "aarch64-linux-gnu-g++"]
QEMU = ["qemu-aarch64", "-L", "/usr/aarch64-linux-gnu", "-E", f"LD_LIBRARY_PATH={RUNTIME}"]
# The helper is this machine's own, and has to be told what to compile for.
LOWERED = {"SATEEN_CPU_TARGET": "cortex-a72"}
OTHERS = ["compiler/cuda_arithmetic", "compiler/host_types", "runtime/sticky_fault", "simd/polling"]

pytestmark = [
    pytest.mark.full,
    pytest.mark.skipif(not (RUNTIME / "libsateen.so").exists(), reason="runs under make test-aarch64"),
]


@pytest.mark.parametrize(
    "source",
    [*sorted(PROGRAMS.glob("core/*.cu")), *(PROGRAMS / f"{name}.cu" for name in OTHERS)],
    ids=lambda source: source.stem,
)
def test_program(source, tmp_path):
    program = compile_program(source, tmp_path / "program", *CROSS, "-O1")
    for executor in ("simd", "reference"):
        succeed(*QEMU, program, env=EXECUTORS[executor] | LOWERED)


def test_embedded_code_and_sleef(tmp_path):
    program = compile_program(HERE / "program.cu", tmp_path / "program", *CROSS, "--ahead-of-time", "-rdc=true")
    report = succeed(*QEMU, program, 9, 7, env=EXECUTORS["simd"] | {"SATEEN_REPORT": 1}).stderr
    for shape in ("8x4x1", "any shape", "40x1x1"):
        assert f"embedded aarch64 code for blocks of {shape}" in report
    for executor in ("simd", "reference"):
        succeed(*QEMU, program, 9, 7, env=EXECUTORS[executor] | LOWERED)
