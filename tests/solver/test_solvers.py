"""The solvers, through each vendor's names, on OpenBLAS and on Sateen's own kernels."""

from pathlib import Path

import pytest

from harness import (
    EXECUTORS,
    PORTABLE,
    PROGRAMS,
    SANITIZER,
    SATEEN,
    SATEEN_CC,
    compile_program,
    has_nvidia_gpu,
    succeed,
)

HERE = Path(__file__).parent
GROUPS = ["lu", "cholesky", "qr", "eigen", "svd", "batches", "arguments", "capture", "generic", "rocm"]
PATHS = {
    "openblas": EXECUTORS["simd"],
    "portable": PORTABLE,
    # The schedule of a GPU: teams of blocks, and a second stream.
    "teams": EXECUTORS["simd"] | {"SATEEN_LIBRARY_KERNELS": "tensor", "SATEEN_CPU_THREADS": "3"},
}
needs_gpu = pytest.mark.skipif(not has_nvidia_gpu(), reason="no NVIDIA GPU")


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    output = tmp_path_factory.mktemp("solver") / "solver"
    libraries = [f"-l{name}" for name in ("cusolver", "cusolverMg", "hipsolver", "rocsolver", "cublas", "cusparse")]
    # The reference arithmetic alone is worth optimising.
    reference = output.with_suffix(".o")
    succeed(SATEEN_CC, "-O2", "-fcx-limited-range", "-I", PROGRAMS, "-c", HERE / "dense.cpp", "-o", reference)
    sources = [HERE / f"{name}.cpp" for name in ("factors", "spectra", "interfaces", "rocm")]
    succeed(SATEEN_CC, "-O0", "-I", PROGRAMS, *sources, reference, *libraries, "-o", output)
    return output


def passes(*command, env):
    assert succeed(*command, env=env).stdout == "passed\n"


@pytest.mark.parametrize("group", [*GROUPS, "staged"])
def test_on_openblas(program, group):
    passes(program, group, "SDCZ", env=PATHS["openblas"])


@pytest.mark.parametrize("precisions", ["DC", pytest.param("SZ", marks=pytest.mark.full)])
@pytest.mark.parametrize("group", GROUPS)
def test_on_the_portable_kernels(program, group, precisions):
    passes(program, group, precisions, env=PATHS["portable"])


@pytest.mark.full
@pytest.mark.parametrize("group", ["lu", "cholesky", "qr"])
def test_on_teams_of_blocks(program, group):
    passes(program, group, "C", env=PATHS["teams"])


@pytest.mark.full
@pytest.mark.parametrize("group", ["lu", "cholesky", "qr", "eigen", "svd"])
def test_large_matrices(program, group):
    passes(program, group, "S", "large", env=PATHS["portable"])


@pytest.mark.full
@pytest.mark.parametrize("group", ["batches", "generic", "rocm"])
def test_under_the_checker(program, group):
    succeed(SATEEN, "check", program, group, "D")


@needs_gpu
@pytest.mark.parametrize("size", [[], ["large"]], ids=["small", "large"])
@pytest.mark.parametrize("group", GROUPS)
def test_on_a_gpu(program, group, size):
    passes(program, group, "SDCZ", *size, env=EXECUTORS["nvidia"])


def test_a_program_for_cusolver(tmp_path):
    built = compile_program(HERE / "cusolver_dense.cu", tmp_path / "program", "-lcusolver")
    for path in ("openblas", "portable"):
        succeed(built, env=PATHS[path])
    if has_nvidia_gpu():
        succeed(built, env=EXECUTORS["nvidia"])


@pytest.mark.skipif(SANITIZER.exists(), reason="a sanitizer forbids the binding that keeps OpenBLAS to itself")
def test_openblas_among_a_programs_threads_and_symbols(tmp_path):
    flags = ["-I", PROGRAMS, "-lcusolver", "-lcublas", "-Xlinker", "--export-dynamic"]
    built = compile_program(HERE / "hosts.cu", tmp_path / "hosts", *flags)
    for case in ("waiting", "polling", "destructor", *["exit"] * 5):
        succeed(built, case, env=PATHS["openblas"])


def test_the_headers_are_c(tmp_path):
    source = tmp_path / "version.c"
    headers = ["cusolverDn.h", "cusolverMg.h", "cusolverSp.h", "hipsolver/hipsolver.h", "rocsolver/rocsolver.h"]
    source.write_text(
        "".join(f"#include <{header}>\n" for header in headers)
        + "#ifndef CUSOLVER_COMMON_H_\n#error The samples of CUDA test for it\n#endif\n"
        + "int main(void) { int version = 0; return cusolverGetVersion(&version) || version != CUSOLVER_VERSION; }\n"
    )
    succeed(SATEEN_CC, source, "-lcusolver", "-o", tmp_path / "version")
    succeed(tmp_path / "version")
