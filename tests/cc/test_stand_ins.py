"""Builds that look for NVIDIA's or AMD's tools find Sateen's under sateen env."""

import os

import pytest

from harness import BUILD, SATEEN, succeed

CMAKE = os.environ.get("SATEEN_TEST_CMAKE", "cmake")
CUDA_PROJECT = {
    "CMakeLists.txt": """
cmake_minimum_required(VERSION 3.25)
project(Example LANGUAGES CXX CUDA)
find_package(CUDAToolkit 12 REQUIRED)
add_library(kernels STATIC kernel.cu part.cu)
set_target_properties(kernels PROPERTIES CUDA_SEPARABLE_COMPILATION ON CUDA_ARCHITECTURES native)
add_executable(app main.cpp)
target_link_libraries(app kernels CUDA::cudart)
""",
    "part.cu": "__device__ int part() { return 42; }",
    "kernel.cu": """
__device__ int part();
__global__ void kernel() { printf("%d", part()); }
void launch() { kernel<<<1, 1>>>(); }
""",
    "main.cpp": "#include <cuda_runtime.h>\nvoid launch();\nint main() { launch(); return cudaDeviceSynchronize(); }",
}
HIP_PROJECT = {
    "CMakeLists.txt": """
cmake_minimum_required(VERSION 3.25)
project(Example LANGUAGES CXX HIP)
find_package(hip REQUIRED)
add_executable(app main.cpp kernel.hip)
target_link_libraries(app hip::host)
""",
    "kernel.hip": """
#include <hip/hip_runtime.h>
__global__ void kernel() { printf("%d", 42); }
void launch() { hipLaunchKernelGGL(kernel, 1, 1, 0, 0); }
""",
    "main.cpp": "#include <hip/hip_runtime.h>\nvoid launch();\nint main() { launch(); return hipDeviceSynchronize(); }",
}


@pytest.mark.parametrize("project", [CUDA_PROJECT, HIP_PROJECT], ids=["cuda", "hip"])
def test_cmake_project(tmp_path, project):
    for name, text in project.items():
        (tmp_path / name).write_text(text + "\n")
    succeed(SATEEN, "env", CMAKE, "-S", tmp_path, "-B", tmp_path / "out")
    succeed(CMAKE, "--build", tmp_path / "out")
    assert succeed(tmp_path / "out" / "app").stdout == "42"


def test_exports_lead_to_stand_ins_that_say_what_they_are():
    exports = succeed(SATEEN, "env").stdout
    said = succeed("sh", "-c", exports + 'nvcc --version; hipcc --version; echo "$CUDA_HOME"').stdout
    assert said.count("Sateen's open compiler") == 2
    assert "release 13.0, V13.0.88" in said
    assert said.endswith(f"{BUILD / 'toolkit'}\n")
