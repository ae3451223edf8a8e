"""The BLAS routines under each vendor's names, on OpenBLAS, the portable kernels and a GPU."""

import sys
from pathlib import Path

import pytest

from harness import BUILD, EXECUTORS, PORTABLE, SATEEN, compile_program, has_nvidia_gpu, succeed

HERE = Path(__file__).parent
SETTINGS = {
    "openblas": EXECUTORS["simd"],
    "portable": PORTABLE,
    "nvidia": EXECUTORS["nvidia"],
}
pytestmark = pytest.mark.xdist_group("blas")


@pytest.fixture(params=SETTINGS)
def settings(request):
    if request.param == "nvidia" and not has_nvidia_gpu():
        pytest.skip("no NVIDIA GPU")
    return SETTINGS[request.param] | {"SATEEN_BUILD": BUILD}


@pytest.fixture(scope="module", params=["interfaces.cu", "gemm_conventions.cu"])
def program(request, tmp_path_factory):
    return compile_program(HERE / request.param, tmp_path_factory.mktemp("blas") / "program", "-lcublas", "-lrocblas")


def test_program(program, settings):
    succeed(program, env=settings)


@pytest.mark.parametrize("letter", ["S", "Z", *(pytest.param(letter, marks=pytest.mark.full) for letter in "DC")])
def test_large_and_odd_sizes(letter, settings):
    assert succeed(sys.executable, HERE / "cases.py", letter, env=settings).stdout.endswith("batches\n")


def test_bad_input_is_refused_and_nothing_is_written():
    succeed(sys.executable, HERE / "bad_input.py", env={"SATEEN_BUILD": BUILD})


@pytest.mark.full
def test_kernels_have_no_races_or_stray_accesses():
    succeed(SATEEN, "check", sys.executable, HERE / "cases.py", "S", env={"SATEEN_BUILD": BUILD})


@pytest.mark.parametrize(
    ("header", "call"),
    [
        ("cublas_v2.h", "cublasHandle_t h; return cublasCreate(&h) || cublasSrotg_v2(h, &a, &b, &c, &s)"),
        ("cublas.h", "cublasSrotg(&a, &b, &c, &s); return cublasGetError()"),
        ("hipblas/hipblas.h", "hipblasHandle_t h; return hipblasCreate(&h) || hipblasSrotg(h, &a, &b, &c, &s)"),
        ("rocblas/rocblas.h", "rocblas_handle h; return rocblas_create_handle(&h) || rocblas_srotg(h, &a, &b, &c, &s)"),
    ],
)
def test_header_serves_the_host_compiler_in_c(header, call, tmp_path):
    # The letters of the precisions, and I, are often a program's own macros.
    macros = "#include <complex.h>\n#define S 1\n#define D 2\n#define Z 3\n#define N 4\n#define T 5\n"
    source = tmp_path / "main.c"
    source.write_text(f"{macros}#include <{header}>\nfloat a = 3, b = 4, c, s;\nint main(void) {{ {call} || a != 5; }}")
    library = header.partition("/")[0] if "/" in header else "cublas"
    succeed(
        SATEEN,
        "env",
        "gcc",
        "-Wall",
        "-Werror",
        "-I",
        BUILD / "include",
        source,
        f"-l{library}",
        "-o",
        tmp_path / "main",
    )
    succeed(tmp_path / "main")


def test_cmake_finds_each_vendors_library(tmp_path):
    (tmp_path / "main.c").write_text("""
        #include <cublas_v2.h>
        #include <hipblas/hipblas.h>
        #include <rocblas/rocblas.h>
        int main(void) { void* h; return CREATE((void*)&h) || DESTROY(h); }""")
    (tmp_path / "CMakeLists.txt").write_text("""
        cmake_minimum_required(VERSION 3.25)
        project(Example LANGUAGES C CXX)
        find_package(CUDAToolkit REQUIRED)
        find_package(hipblas 2 REQUIRED)
        find_package(rocblas REQUIRED)
        function(add name library create destroy)
          add_executable(${name} main.c)
          target_compile_definitions(${name} PRIVATE CREATE=${create} DESTROY=${destroy})
          target_link_libraries(${name} ${library})
        endfunction()
        add(cu CUDA::cublas cublasCreate cublasDestroy)
        add(hip roc::hipblas hipblasCreate hipblasDestroy)
        add(roc roc::rocblas rocblas_create_handle rocblas_destroy_handle)""")
    succeed(SATEEN, "env", "cmake", "-S", tmp_path, "-B", tmp_path / "out", "-G", "Ninja")
    succeed(SATEEN, "env", "cmake", "--build", tmp_path / "out")
    for name in ("cu", "hip", "roc"):
        succeed(tmp_path / "out" / name)
