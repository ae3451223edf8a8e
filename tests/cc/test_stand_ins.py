"""Builds that look for NVIDIA's or AMD's tools find Sateen's under sateen env."""

import os
import re
import shutil

import pytest

from harness import BUILD, SATEEN, run, succeed

TOOLKIT = BUILD / "toolkit"
CUDA_SOURCES = {
    "part.cu": "__device__ int part() { return 42; }",
    "kernel.cu": """
__device__ int part();
__global__ void kernel() { printf("%d", part()); }
void launch() { kernel<<<1, 1>>>(); }
""",
    "main.cpp": """
#include <cuda_runtime.h>
#ifndef SATEEN_SYMBOL
#error the header of another toolkit
#endif
void launch();
int main() { launch(); return cudaDeviceSynchronize(); }
""",
}
HIP_SOURCES = {
    "kernel.hip": """
#include <hip/hip_runtime.h>
__global__ void kernel() { printf("%d", ANSWER); }
void launch() { hipLaunchKernelGGL(kernel, 1, 1, 0, 0); }
""",
    "main.cpp": "#include <hip/hip_runtime.h>\nvoid launch();\nint main() { launch(); return hipDeviceSynchronize(); }",
}
PROJECTS = {
    "cuda": """
project(Example LANGUAGES CXX CUDA)
find_package(CUDAToolkit 12 REQUIRED)
find_package(CUB 3 REQUIRED CONFIG)
add_library(kernels STATIC kernel.cu part.cu)
set_target_properties(kernels PROPERTIES CUDA_SEPARABLE_COMPILATION ON CUDA_ARCHITECTURES native)
add_executable(app main.cpp)
target_link_libraries(app kernels CUDA::cudart CUDA::cuda_driver CUDA::cublas CUB::CUB)
""",
    "old_cuda": """
project(Example LANGUAGES C CXX)
find_package(CUDA 10 REQUIRED)
set(CUDA_SEPARABLE_COMPILATION ON)
string(APPEND CMAKE_CXX_FLAGS " -fno-tree-pre")
cuda_select_nvcc_arch_flags(architectures Auto)
cuda_add_executable(app main.cpp kernel.cu part.cu OPTIONS ${architectures})
""",
    "hip": """
project(Example LANGUAGES CXX HIP)
find_package(hip 6 REQUIRED)
find_package(hiprtc REQUIRED)
add_executable(app main.cpp kernel.hip)
target_compile_definitions(app PRIVATE ANSWER=42)
target_link_libraries(app hip::host hiprtc::hiprtc)
""",
    "old_hip": """
project(Example LANGUAGES CXX)
list(APPEND CMAKE_MODULE_PATH $ENV{HIP_PATH}/lib/cmake/hip)
find_package(HIP MODULE REQUIRED)
hip_add_executable(app main.cpp kernel.hip HIPCC_OPTIONS -fgpu-rdc NVCC_OPTIONS --bogus)
target_compile_definitions(app PRIVATE ANSWER=42)
""",
    "hipcc": """
set(CMAKE_CXX_COMPILER hipcc)
project(Example LANGUAGES CXX)
find_package(HIP REQUIRED)
configure_file(kernel.hip kernel.cpp COPYONLY)
add_library(kernels SHARED ${CMAKE_BINARY_DIR}/kernel.cpp)
target_compile_definitions(kernels PRIVATE ANSWER=42)
add_executable(app main.cpp)
target_link_libraries(app kernels hip::device)
""",
}
# The system's CMake, and the later one that scripts/requirements/test.txt names.
CMAKES = {"system": "cmake", "recent": BUILD / "venv" / "bin" / "cmake"}
QUICK = [
    ("cuda", "system", "Ninja"),
    ("old_cuda", "system", "Unix Makefiles"),
    ("hip", "recent", "Unix Makefiles"),
    ("old_hip", "recent", "Ninja"),
]


def write(folder, files):
    for name, text in files.items():
        (folder / name).write_text(text + "\n")


@pytest.mark.parametrize(
    ("project", "cmake", "generator"),
    [
        pytest.param(*case, marks=() if case in QUICK else pytest.mark.full)
        for case in [(p, c, g) for p in PROJECTS for c in CMAKES for g in ("Ninja", "Unix Makefiles")]
    ],
)
def test_cmake_project(tmp_path, project, cmake, generator):
    if not shutil.which(CMAKES[cmake]):
        pytest.skip(f"there is no {CMAKES[cmake]}")
    write(tmp_path, HIP_SOURCES if "hip" in project else CUDA_SOURCES)
    write(tmp_path, {"CMakeLists.txt": "cmake_minimum_required(VERSION 3.25)" + PROJECTS[project]})
    succeed(SATEEN, "env", CMAKES[cmake], "-S", tmp_path, "-B", tmp_path / "out", "-G", generator)
    commands = succeed(CMAKES[cmake], "--build", tmp_path / "out", "--verbose").stdout.splitlines()
    assert succeed(tmp_path / "out" / "app").stdout == "42"
    # Otherwise the link has found a vendor's library in the system's folders.
    assert all(re.search(r'-L"?\S*/toolkit/lib', line) for line in commands if " -lcuda" in line and "nvcc" not in line)


@pytest.mark.full
def test_cmake_finds_hipcub_and_rocthrust(tmp_path):
    project = """
cmake_minimum_required(VERSION 3.25)
project(Example LANGUAGES HIP)
find_package(hipcub REQUIRED)
find_package(rocthrust REQUIRED CONFIG)
add_executable(app main.hip)
target_link_libraries(app hip::hipcub roc::rocthrust)
"""
    source = """
#include <thrust/functional.h>
#include <hipcub/warp/warp_reduce.hpp>
__global__ void kernel() {
  __shared__ hipcub::WarpReduce<int>::TempStorage storage;
  const int sum = hipcub::WarpReduce<int>(storage).Reduce(threadIdx.x, thrust::plus<int>());
  if (threadIdx.x == 0) printf("%d", sum);
}
int main() { kernel<<<1, 32>>>(); return hipDeviceSynchronize(); }
"""
    write(tmp_path, {"CMakeLists.txt": project, "main.hip": source})
    succeed(SATEEN, "env", "cmake", "-S", tmp_path, "-B", tmp_path / "out")
    succeed("cmake", "--build", tmp_path / "out")
    assert succeed(tmp_path / "out" / "app").stdout == "496"


def test_makefile_with_the_vendors_folders_written_in(tmp_path):
    makefile = """
VERSION = 11.2
TOP := /usr/local/cuda-$(VERSION)
NVCC = /usr/local/cuda/bin/nvcc -DTARGET=$@
define BOTH
-Wl,-rpath,/opt/rocm-5.7.1/lib:/opt/rocm -I"/usr/local/cuda" /usr/local/cudamine
endef
OWN := $$PWD/usr/cuda
all: ; @echo '$(TOP)/include $(NVCC) $(OWN)' && $(MAKE) -s inner
inner: ; @echo '$(firstword $(BOTH))' '$(word 2,$(BOTH))'
"""
    write(tmp_path, {"Makefile": makefile})
    assert succeed(SATEEN, "env", "make", "-s", cwd=tmp_path).stdout.replace(str(TOOLKIT), "T").splitlines() == [
        "T/include T/bin/nvcc -DTARGET=all $PWD/usr/cuda",
        '-Wl,-rpath,T/lib:T -I"T"',
    ]


def test_a_link_can_stand_at_a_vendors_folder(tmp_path):
    (tmp_path / "cuda").symlink_to(TOOLKIT)
    write(tmp_path, CUDA_SOURCES)
    succeed("cuda/bin/nvcc", "-lib", "-rdc=true", "kernel.cu", "part.cu", "-Icuda/include", "-o", "k.a", cwd=tmp_path)
    succeed("cuda/bin/nvcc", "-dlink", "k.a", "-o", "linked.o", cwd=tmp_path)
    libraries = ["-Lcuda/lib64", "-Lcuda/lib64/stubs", "-lcudart", "-lcuda", "-lnvidia-ml"]
    succeed("g++", "-Icuda/include", "main.cpp", "linked.o", "k.a", *libraries, cwd=tmp_path)
    assert succeed(tmp_path / "a.out").stdout == "42"


def test_the_host_linkers_program_follows_the_library_path(tmp_path):
    source = "#include <cuda_runtime_api.h>\nint main(void) { int n = 0; cudaGetDeviceCount(&n); return n; }"
    write(tmp_path, {"main.c": source})
    succeed(SATEEN, "env", "gcc", "-lcudart_static", "main.c", cwd=tmp_path)
    env = {"SATEEN_DEVICE": "cpu", "SATEEN_CPU_DEVICES": 2, "LD_DEBUG": "files"}
    assert run(tmp_path / "a.out", env=env).returncode == 2

    (tmp_path / "lib").mkdir()
    shutil.copy(BUILD / "lib" / "libsateen.so", tmp_path / "lib")
    done = run(tmp_path / "a.out", env=env | {"LD_LIBRARY_PATH": tmp_path / "lib"})
    assert done.returncode == 2
    assert f"{tmp_path}/lib/libsateen.so" in done.stderr
    assert f"{BUILD}/lib/libsateen.so" not in done.stderr


def test_exports_lead_to_stand_ins_that_say_what_they_are():
    exports = succeed(SATEEN, "env").stdout
    said = succeed("sh", "-c", exports + 'nvcc --version; hipcc --version; echo "$CUDA_HOME"').stdout
    assert said.count("Sateen's open compiler") == 2
    assert "release 13.0, V13.0.88" in said
    assert said.endswith(f"{TOOLKIT}\n")


def test_probes_of_the_compilers():
    version = succeed("g++", "-dumpfullversion").stdout
    assert succeed(TOOLKIT / "bin/nvcc", ".c", "-Xcompiler", "-dumpfullversion -dumpversion").stdout == version
    assert f"Found HIP installation: {TOOLKIT}," in succeed(TOOLKIT / "llvm/bin/clang++", "-v", "-print-targets").stderr
    assert "7" in succeed(TOOLKIT / "bin/hipcc", "-E", "-P", "-DX=7", "-", input="X").stdout
    succeed(TOOLKIT / "bin/hipcc", "-x", "c", "-", "-o", os.devnull, input="int main(void) { return 0; }")
    assert (
        "int arch = 800;"
        in succeed(TOOLKIT / "bin/nvcc", "-E", "-arch=sm_80", "-x", "cu", "-", input="int arch = __CUDA_ARCH__;").stdout
    )


def test_clangs_own_warnings_do_not_stop_a_build_for_nvcc(tmp_path):
    write(tmp_path, {"k.cu": "class Unused { int field; };"})
    words = ["-c", "k.cu", "-Werror", "all-warnings", "-Xcompiler", "-Wall,-Werror"]
    assert "warning: private field" in succeed(TOOLKIT / "bin/nvcc", *words, cwd=tmp_path).stderr
    assert "error: private field" in run(BUILD / "bin/sateen-cc", *words, cwd=tmp_path).stderr


def test_probes_of_the_devices(tmp_path):
    env = {"PATH": TOOLKIT / "bin", "SATEEN_DEVICE": "cpu", "SATEEN_CPU_DEVICES": 2}
    smi = TOOLKIT / "bin" / "nvidia-smi"
    assert succeed(smi, "--query-gpu=compute_cap", "--format=csv,noheader", env=env).stdout == "8.0\n8.0\n"
    assert succeed(smi, "--query-gpu=index,count", "--format=csv", "-i", "1", env=env).stdout == "index, count\n1, 2\n"
    assert len(succeed(smi, "-L", env=env).stdout.splitlines()) == 2
    assert "there is no field 'colour'" in run(smi, "--query-gpu=colour", env=env).stderr
    assert succeed(TOOLKIT / "bin" / "__nvcc_device_query", env=env).stdout == "80"

    write(tmp_path, {"nvidia-smi": '#!/bin/sh\necho "theirs $1"'})
    (tmp_path / "nvidia-smi").chmod(0o755)
    assert succeed(smi, "-q", env={"PATH": f"{TOOLKIT / 'bin'}:{tmp_path}"}).stdout == "theirs -q\n"
