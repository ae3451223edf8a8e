// flags: -lnvrtc -lnvJitLink -lcuda
// Relocatable code from NVRTC is joined by cuLink or nvJitLink, and a link that lacks a function names it.
#include <cuda.h>
#include <nvJitLink.h>
#include <nvrtc.h>

#include <cstring>
#include <string>

#include "expect_error.h"

constexpr const char* kCaller = R"(
extern __device__ int scale;
__device__ int scaled(int);
template <int N> __global__ void apply(int* data) { data[threadIdx.x] = scaled(data[threadIdx.x]) + scale + N; })";
constexpr const char* kCallee = "__device__ int scale = 3; __device__ int scaled(int x) { return scale * x; }";

std::string kernel_name;

std::string compile(const char* source, const char* expression = nullptr) {
  nvrtcProgram program;
  const char* options[] = {"--relocatable-device-code=true", "-arch=compute_80"};
  CUDA_OK(nvrtcCreateProgram(&program, source, nullptr, 0, nullptr, nullptr));
  if (expression) CUDA_OK(nvrtcAddNameExpression(program, expression));
  CUDA_OK(nvrtcCompileProgram(program, 2, options));
  const char* lowered = nullptr;
  if (expression) CUDA_OK(nvrtcGetLoweredName(program, expression, &lowered));
  if (lowered) kernel_name = lowered;
  size_t size = 0;
  CUDA_OK(nvrtcGetPTXSize(program, &size));
  std::string ptx(size, '\0');
  CUDA_OK(nvrtcGetPTX(program, ptx.data()));
  return ptx;
}

void run(const void* image) {
  cudaLibrary_t library;
  cudaKernel_t kernel;
  void* scale = nullptr;
  CUDA_OK(cudaLibraryLoadData(&library, image, nullptr, nullptr, 0, nullptr, nullptr, 0));
  CUDA_OK(cudaLibraryGetKernel(&kernel, library, kernel_name.c_str()));
  CUDA_OK(cudaLibraryGetGlobal(&scale, nullptr, library, "scale"));
  int* data = to_device<int>({1, 2});
  void* arguments[] = {&data};
  CUDA_OK(cudaLaunchKernel(kernel, 1, 2, arguments, 0, nullptr));
  EXPECT(to_host(data, 2) == std::vector<int>({106, 109}) && to_host(static_cast<int*>(scale), 1)[0] == 3);
  CUDA_OK(cudaLibraryUnload(library));
}

int main() {
  CUDA_OK(cudaFree(nullptr));
  std::string parts[] = {compile(kCaller, "apply<100>"), compile(kCallee)};
  for (const int count : {1, 2}) {
    char log[1000] = "";
    CUjit_option options[] = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
    void* values[] = {log, reinterpret_cast<void*>(sizeof log)};
    CUlinkState link;
    CUDA_OK(cuLinkCreate(2, options, values, &link));
    for (int i = 0; i < count; ++i)
      CUDA_OK(cuLinkAddData(link, CU_JIT_INPUT_PTX, parts[i].data(), parts[i].size(), "part", 0, nullptr, nullptr));
    void* image = nullptr;
    size_t size = 0;
    const CUresult result = cuLinkComplete(link, &image, &size);
    EXPECT(count == 2 ? result == CUDA_SUCCESS : result != CUDA_SUCCESS && std::strstr(log, "scaled"), result);
    if (count == 2) run(image);
    CUDA_OK(cuLinkDestroy(link));
  }

  cudaDeviceProp device;
  CUDA_OK(cudaGetDeviceProperties(&device, 0));
  const std::string architecture = "-arch=sm_" + std::to_string(device.major * 10 + device.minor);
  const char* option = architecture.c_str();
  nvJitLinkHandle link;
  CUDA_OK(nvJitLinkCreate(&link, 1, &option));
  // The kernel's part comes last here, so the link must keep an instance that nothing calls.
  for (const int i : {1, 0})
    CUDA_OK(nvJitLinkAddData(link, NVJITLINK_INPUT_PTX, parts[i].data(), parts[i].size(), "part"));
  CUDA_OK(nvJitLinkComplete(link));
  size_t size = 0;
  CUDA_OK(nvJitLinkGetLinkedCubinSize(link, &size));
  std::vector<char> image(size);
  CUDA_OK(nvJitLinkGetLinkedCubin(link, image.data()));
  CUDA_OK(nvJitLinkDestroy(&link));
  run(image.data());
  return wrong_codes;
}
