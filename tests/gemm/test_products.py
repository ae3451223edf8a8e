"""Products of every type, on OpenBLAS and on each family of kernels, and cuBLASLt."""

from pathlib import Path

import pytest

from harness import BUILD, EXECUTORS, ROOT, SATEEN, compile_program, has_nvidia_gpu, succeed

HERE = Path(__file__).parent
TYPES = ["float", "double", "complex", "complex-double", "tf32", "half", "bfloat16", "int8"]
pytestmark = pytest.mark.xdist_group("gemm")


def on_the_cpu(kernels):
    return EXECUTORS["simd"] | {"SATEEN_LIBRARY_KERNELS": kernels}


@pytest.fixture(scope="module")
def products(tmp_path_factory):
    flags = ["-std=c++20", "-O1", "-I", ROOT / "src", "-L", BUILD / "lib", "-lcublas", "-lsateen-common"]
    return compile_program(HERE / "products.cpp", tmp_path_factory.mktemp("gemm") / "products", *flags)


@pytest.mark.parametrize("kernels", ["", "portable"], ids=["openblas", "portable"])
def test_on_the_cpu(products, kernels):
    succeed(products, 25, 80, 0, 1, env=on_the_cpu(kernels))


@pytest.mark.parametrize("types", [pytest.param("bfloat16", marks=pytest.mark.full), "double"])
def test_a_kernel_for_tensor_cores_on_the_cpu(products, types):
    succeed(products, 10, 80, 1, 1, types, env=on_the_cpu("tensor"))


@pytest.mark.full
@pytest.mark.parametrize("kernels", ["plain", "tensor"])
@pytest.mark.parametrize("types", TYPES)
def test_the_kernels_for_gpus_on_the_cpu(products, types, kernels):
    succeed(products, 21, 150, 0, 7, types, env=on_the_cpu(kernels))


@pytest.mark.full
@pytest.mark.parametrize("types", ["float", "half"])
def test_under_the_checker(products, types):
    succeed(SATEEN, "check", products, 8, 60, 0, 4, types, env={"SATEEN_LIBRARY_KERNELS": "tensor"})


@pytest.mark.skipif(not has_nvidia_gpu(), reason="no NVIDIA GPU")
@pytest.mark.parametrize("types", TYPES)
def test_on_a_gpu(products, types):
    succeed(products, 100, 400, 0, 11, types, env=EXECUTORS["nvidia"])


def test_cublaslt_and_hipblaslt(tmp_path):
    program = compile_program(HERE / "lt.cu", tmp_path / "lt", "-lcublasLt", "-lhipblaslt")
    for settings in [on_the_cpu(""), on_the_cpu("portable"), *[EXECUTORS["nvidia"]] * has_nvidia_gpu()]:
        succeed(program, env=settings)
