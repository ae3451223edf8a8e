// What HIP has and CUDA lacks: vector constructors, more atomics, driver-style copies, AMD's launches and hipRTC.
// flags: -Xcompiler -Wall,-Wextra,-Werror
#include <hip/hip_complex.h>
#include <hip/hip_ext.h>
#include <hip/hip_math_constants.h>
#include <hip/hip_runtime.h>
#include <hip/hiprtc.h>

#include <string>

#include "expect.h"

static_assert(std::is_trivial_v<float4> && sizeof(float3) == 12 && alignof(float4) == 16);
static_assert(std::is_same_v<HIP_vector_type<short, 3>, short3> && !std::is_convertible_v<float, float4>);

struct Results {
  float4 vector;
  unsigned long sum, least;
  double exchanged, most;
  float swapped;
  int scoped, rank, first, dot;
};
__managed__ Results results = {float4(0), 0, 100, 0, 0, 1, 0, 0, 0, 0};

__global__ void device_forms(int base) {
  __shared__ int2 pair;
  const unsigned lane = __lane_id();
  if (lane == 0) pair = int2(base, 2);
  __syncthreads();
  atomicAdd(&results.sum, 1UL << 33);
  atomicMin_system(&results.least, lane + 7UL);
  unsafeAtomicMax(&results.most, lane * 0.5);
  __hip_atomic_fetch_add(&results.scoped, __shfl_xor_sync(0xffffffffffffffffULL, 2, 1), __ATOMIC_RELAXED,
                         __HIP_MEMORY_SCOPE_AGENT);
  if (lane < 5) return;
  const int first = __builtin_amdgcn_readfirstlane(lane);
  if (lane != 9) return;
  float4 vector(int4(pair.x, pair[1], 3, 4));
  vector[2] += (vector++).w;
  results.vector = vector * float4{2};
  atomicExch(&results.exchanged, HIP_PI);
  atomicCAS(&results.swapped, 1.0F, hipCsqabsf(make_hipFloatComplex(3, 4)));
  results.rank = __builtin_amdgcn_mbcnt_hi(~0U, __builtin_amdgcn_mbcnt_lo(0x55555555, 0));
  results.first = first;
  results.dot = __builtin_amdgcn_sdot4(0x01ff0203, 0x04050607, 100, false);
}

void check_device_forms() {
  hipEvent_t start, stop;
  CUDA_OK(hipEventCreate(&start));
  CUDA_OK(hipEventCreate(&stop));
  hipExtLaunchKernelGGL(device_forms, 1, 32, 0, nullptr, start, stop, 0, 1);
  CUDA_OK(hipEventSynchronize(stop));
  float milliseconds = -1;
  CUDA_OK(hipEventElapsedTime(&milliseconds, start, stop));
  EXPECT(results.vector == float4(4, 6, 16, 10), results.vector.x, results.vector.z);
  EXPECT(results.sum == 1UL << 38 && results.least == 7 && results.most == 15.5 && results.scoped == 64);
  EXPECT(results.exchanged == M_PI && results.swapped == 25);
  EXPECT(results.rank == 5 && results.first == 5 && results.dot == 132, results.rank, results.first, results.dot);
}

void check_properties() {
  hipDeviceProp_t properties;
  CUDA_OK(hipGetDeviceProperties(&properties, 0));
  int value = 0;
  CUDA_OK(hipDeviceGetAttribute(&value, hipDeviceAttributeMaxTexture2DGather, 0));
  EXPECT(value == properties.maxTexture2DGather[0] && properties.arch.hasWarpShuffle);
  EXPECT(hipModuleUnload(nullptr) != hipSuccess && hipGetLastError() != hipSuccess);
}

void check_array_copies() {
  const HIP_ARRAY_DESCRIPTOR shape = {4, 2, HIP_AD_FORMAT_SIGNED_INT32, 1};
  hipArray_t array;
  CUDA_OK(hipArrayCreate(&array, &shape));
  const int rows[2][4] = {{1, 2, 3, 4}, {5, 6, 7, 8}};
  hip_Memcpy2D in = {};
  in.srcMemoryType = hipMemoryTypeHost, in.srcHost = rows, in.srcPitch = sizeof rows[0];
  in.dstMemoryType = hipMemoryTypeArray, in.dstArray = array;
  in.WidthInBytes = sizeof rows[0], in.Height = 2;
  CUDA_OK(hipMemcpyParam2D(&in));
  std::array<uchar, 1> implied{};  // Both names come with hip_runtime.h.
  int got[2] = {implied[0]};
  CUDA_OK(hipMemcpyAtoH(got, array, sizeof(int), sizeof got));
  EXPECT(got[0] == 2 && got[1] == 3);
  HIP_MEMCPY3D out = {};
  out.srcMemoryType = hipMemoryTypeArray, out.srcArray = array, out.srcXInBytes = 2 * sizeof(int), out.srcY = 1;
  out.dstMemoryType = hipMemoryTypeHost, out.dstHost = got;
  out.WidthInBytes = sizeof got, out.Height = out.Depth = 1;
  CUDA_OK(hipDrvMemcpy3D(&out));
  EXPECT(got[0] == 7 && got[1] == 8);
  HIP_ARRAY_DESCRIPTOR told;
  CUDA_OK(hipArrayGetDescriptor(&told, array));
  EXPECT(told.Width == 4 && told.Height == 2 && told.Format == shape.Format);
  CUDA_OK(hipArrayDestroy(array));
}

void check_virtual_memory() {
  int supported = 0;
  CUDA_OK(hipDeviceGetAttribute(&supported, hipDeviceAttributeVirtualMemoryManagementSupported, 0));
  hipMemAllocationProp properties = {};
  properties.type = hipMemAllocationTypePinned;
  properties.location = {hipMemLocationTypeDevice, 0};
  size_t bytes = 0;
  const hipError_t error = hipMemGetAllocationGranularity(&bytes, &properties, hipMemAllocationGranularityMinimum);
  EXPECT(error == (supported ? hipSuccess : hipErrorNotSupported) && hipGetLastError() == error);
  if (!supported) return;
  hipMemGenericAllocationHandle_t handle;
  void* range = nullptr;
  CUDA_OK(hipMemCreate(&handle, bytes, &properties, 0));
  CUDA_OK(hipMemAddressReserve(&range, 2 * bytes, 0, nullptr, 0));
  char* const views[] = {static_cast<char*>(range), static_cast<char*>(range) + bytes};
  for (char* view : views) CUDA_OK(hipMemMap(view, bytes, 0, handle, 0));
  const hipMemAccessDesc access = {properties.location, hipMemAccessFlagsProtReadWrite};
  CUDA_OK(hipMemSetAccess(range, 2 * bytes, &access, 1));
  CUDA_OK(hipMemsetD8(views[0], 9, 1));
  EXPECT(to_host(views[1], 1)[0] == 9);
  for (char* view : views) CUDA_OK(hipMemUnmap(view, bytes));
  CUDA_OK(hipMemAddressFree(range, 2 * bytes));
  CUDA_OK(hipMemRelease(handle));
}

void check_runtime_compilation() {
  const char* source = R"(
#ifdef __HIPCC_RTC__
__device__ int offset = 100;
template <class T> __global__ void fill(T* out) { out[hipBlockIdx_x * 32 + __lane_id()] = (int2(FACTOR) * 2).y + offset; }
#endif)";
  hipDeviceProp_t properties;
  CUDA_OK(hipGetDeviceProperties(&properties, 0));
  const std::string architecture = std::string("--gpu-architecture=") + properties.gcnArchName;
  const char* options[] = {architecture.c_str(), "-DFACTOR=3", "-fgpu-rdc", "-munsafe-fp-atomics"};
  hiprtcProgram program;
  CUDA_OK(hiprtcCreateProgram(&program, source, "fill.hip", 0, nullptr, nullptr));
  CUDA_OK(hiprtcAddNameExpression(program, "fill<int>"));
  CUDA_OK(hiprtcCompileProgram(program, 4, options));
  size_t bytes = 0;
  CUDA_OK(hiprtcGetBitcodeSize(program, &bytes));
  std::vector<char> code(bytes);
  CUDA_OK(hiprtcGetBitcode(program, code.data()));
  hiprtcLinkState link;
  void* image = nullptr;
  CUDA_OK(hiprtcLinkCreate(0, nullptr, nullptr, &link));
  CUDA_OK(hiprtcLinkAddData(link, HIPRTC_JIT_INPUT_LLVM_BITCODE, code.data(), bytes, "fill", 0, nullptr, nullptr));
  CUDA_OK(hiprtcLinkComplete(link, &image, &bytes));
  const char* name = nullptr;
  CUDA_OK(hiprtcGetLoweredName(program, "fill<int>", &name));

  hipModule_t module;
  hipFunction_t function;
  CUDA_OK(hipModuleLoadData(&module, image));
  CUDA_OK(hiprtcLinkDestroy(link));
  CUDA_OK(hipModuleGetFunction(&function, module, name));
  int* out = to_device(std::vector<int>(96));
  size_t size = sizeof out;
  void* extra[] = {HIP_LAUNCH_PARAM_BUFFER_POINTER, &out, HIP_LAUNCH_PARAM_BUFFER_SIZE, &size, HIP_LAUNCH_PARAM_END};
  CUDA_OK(hipExtModuleLaunchKernel(function, 64, 1, 1, 32, 1, 1, 0, nullptr, nullptr, extra));
  const std::vector<int> got = to_host(out, 96);
  EXPECT(got[0] == 106 && got[63] == 106 && got[64] == 0, got[0]);
  EXPECT(hipExtModuleLaunchKernel(function, 65, 1, 1, 32, 1, 1, 0, nullptr, nullptr, extra) == hipErrorNotSupported);
  EXPECT(hipGetLastError() == hipErrorNotSupported);
  CUDA_OK(hipModuleUnload(module));
  CUDA_OK(hiprtcDestroyProgram(&program));

  CUDA_OK(hiprtcCreateProgram(&program, "__device__ int2 pair(5);", "pair.hip", 0, nullptr, nullptr));
  CUDA_OK(hiprtcCompileProgram(program, 0, nullptr));
  CUDA_OK(hiprtcGetCodeSize(program, &bytes));
  code.resize(bytes);
  CUDA_OK(hiprtcGetCode(program, code.data()));
  CUDA_OK(hipModuleLoadData(&module, code.data()));
  hipDeviceptr_t pair;
  CUDA_OK(hipModuleGetGlobal(&pair, &bytes, module, "pair"));
  EXPECT(bytes == 8 && to_host(static_cast<int*>(pair), 2)[1] == 5);
  EXPECT(std::string(hiprtcGetErrorString(HIPRTC_ERROR_COMPILATION)) == "HIPRTC_ERROR_COMPILATION");
}

int main() {
  check_device_forms();
  check_properties();
  check_array_copies();
  check_virtual_memory();
  check_runtime_compilation();
}
