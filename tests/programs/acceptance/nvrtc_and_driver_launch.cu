// flags: -lnvrtc -lcuda
// Source compiled at run time is loaded and launched through the driver API on memory from the runtime
// API, and source with a mistake gives an error whose log names it.
#include <cuda.h>
#include <nvrtc.h>
#include <string>
#include "expect.h"

const char* kSource = R"(
__device__ int bias = 1;
template <int kFactor> __global__ void reverse(int *data) {
  extern __shared__ int staged[];
  staged[threadIdx.x] = data[threadIdx.x];
  __syncthreads();
  data[threadIdx.x] = kFactor * staged[blockDim.x - 1 - threadIdx.x] + OFFSET + bias;
})";

int main() {
  const int n = 70, bias = 4000;
  std::vector<int> in(n);
  for (int i = 0; i < n; ++i) in[i] = i * i;
  int* data = to_device(in);  // Also makes the primary context current.

  nvrtcProgram program;
  size_t size = 0;
  CUDA_OK(nvrtcCreateProgram(&program, "__global__ void k() { no_such_name(); }", "bad.cu", 0, nullptr, nullptr));
  EXPECT(nvrtcCompileProgram(program, 0, nullptr) == NVRTC_ERROR_COMPILATION);
  CUDA_OK(nvrtcGetProgramLogSize(program, &size));
  std::string log(size, '\0');
  CUDA_OK(nvrtcGetProgramLog(program, log.data()));
  EXPECT(log.find("no_such_name") != std::string::npos);
  CUDA_OK(nvrtcDestroyProgram(&program));

  const char *options[] = {"--gpu-architecture=compute_80", "-DOFFSET=50"}, *kernel_name, *bias_name;
  CUDA_OK(nvrtcCreateProgram(&program, kSource, "reverse.cu", 0, nullptr, nullptr));
  CUDA_OK(nvrtcAddNameExpression(program, "reverse<3>"));
  CUDA_OK(nvrtcAddNameExpression(program, "&bias"));
  CUDA_OK(nvrtcCompileProgram(program, 2, options));
  CUDA_OK(nvrtcGetLoweredName(program, "reverse<3>", &kernel_name));
  CUDA_OK(nvrtcGetLoweredName(program, "&bias", &bias_name));
  CUDA_OK(nvrtcGetPTXSize(program, &size));
  std::vector<char> image(size);
  CUDA_OK(nvrtcGetPTX(program, image.data()));

  CUmodule module;
  CUfunction kernel;
  CUdeviceptr bias_address;
  CUDA_OK(cuModuleLoadData(&module, image.data()));
  EXPECT(cuModuleGetFunction(&kernel, module, "absent") == CUDA_ERROR_NOT_FOUND);
  CUDA_OK(cuModuleGetFunction(&kernel, module, kernel_name));
  CUDA_OK(cuModuleGetGlobal(&bias_address, &size, module, bias_name));
  EXPECT(size == sizeof bias, size);
  CUDA_OK(cuMemcpyHtoD(bias_address, &bias, sizeof bias));
  void* arguments[] = {&data};
  CUDA_OK(cuLaunchKernel(kernel, 1, 1, 1, n, 1, 1, n * sizeof(int), nullptr, arguments, nullptr));
  auto got = to_host(data, n);
  for (int i = 0; i < n; ++i) EXPECT(got[i] == 3 * in[n - 1 - i] + 50 + bias, i, got[i]);
  CUDA_OK(cuModuleUnload(module));
  CUDA_OK(nvrtcDestroyProgram(&program));
}
