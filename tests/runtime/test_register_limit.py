"""A block too large for its kernel's registers runs from a limited copy of the module. The driver here is a mock."""

import re

from harness import ROOT, compile_program, succeed

# Every kernel takes 640 threads, unless its module was loaded with a limit. A handle is 1 plus that limit.
MOCK = r"""
#include <stdio.h>
#include <string.h>
int cuDeviceGetCount(int* count) { return *count = 1, 0; }
int cuDeviceGet(int* device, int index) { return *device = index, 0; }
int cuDeviceGetAttribute(int* value, int which) { return *value = which == 75 ? 9 : which == 76 ? 0 : 1024, 0; }
int cuDevicePrimaryCtxRetain(long* context) { return *context = 1, 0; }
int cuModuleLoadDataEx(long* module, const char* ptx, unsigned count, const int* options, const long* values) {
  *module = 1;
  for (unsigned i = 0; i < count; ++i) *module += options[i] == 0 ? values[i] : 0;
  printf("load %ld\n", *module - 1);
  return strstr(ptx, ".entry _Z5plainPi(") ? 0 : 200;
}
int cuModuleGetFunction(long* function, long module) { return *function = module, 0; }
int cuFuncGetAttribute(int* value, int which) { return *value = which == 0 ? 640 : 0, 0; }
int cuLaunchKernel(long function, int x, int y, int z, int threads) {
  return printf("launch %d %ld\n", threads, function - 1), 0;
}
"""

PROGRAM = r"""
__device__ int visible;
__global__ void plain(int* out) { *out = 1; }
__global__ void with_variable(int* out) { *out = visible; }
__global__ void with_static(int* out) { static int count; *out = atomicAdd(&count, 1); }
int main() {
  for (int threads : {640, 1024, 800, 1024}) plain<<<1, threads>>>(nullptr);
  if (cudaGetLastError() != cudaSuccess) return 1;
  for (auto kernel : {with_variable, with_static}) {
    kernel<<<1, 1024>>>(nullptr);
    if (cudaGetLastError() != cudaErrorLaunchOutOfResources) return 2;
  }
}
"""


def test_only_kernels_without_variables_get_a_limited_copy(tmp_path):
    names = re.findall(r"X\((cu\w+)", (ROOT / "src/drivers/nvidia/library.h").read_text())
    others = [f"int {name}(void) {{ return 0; }}\n" for name in names if f" {name}(" not in MOCK]
    (tmp_path / "mock.c").write_text(MOCK + "".join(others))
    succeed("gcc", "-shared", "-fPIC", tmp_path / "mock.c", "-o", tmp_path / "libcuda.so.1")
    (tmp_path / "main.cu").write_text(PROGRAM)
    program = compile_program(tmp_path / "main.cu", tmp_path / "main")

    done = succeed(program, env={"SATEEN_DEVICE": "nvidia", "LD_LIBRARY_PATH": tmp_path})

    assert done.stdout.splitlines() == [
        "load 0",
        "launch 640 0",
        "load 64",
        "launch 1024 64",
        "load 72",
        "launch 800 72",
        "launch 1024 64",
    ]
