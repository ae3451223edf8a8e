// AMD's forms of a launch, which record an event before the kernel and one after it. Either may be null.
#pragma once
#include "hip_runtime.h"

// It allows a kernel to overtake those before it, which is never required.
#define hipExtAnyOrderLaunch 0x1

#ifdef __cplusplus
template <class Launch>
hipError_t sateen_hip_between(hipEvent_t start, hipEvent_t stop, hipStream_t stream, Launch launch) {
  hipError_t error = start ? cudaEventRecord(start, stream) : hipSuccess;
  if (!error) error = launch();
  return error || !stop ? error : cudaEventRecord(stop, stream);
}

inline hipError_t hipExtLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments, size_t shared,
                                     hipStream_t stream, hipEvent_t start, hipEvent_t stop, int /*flags*/) {
  return sateen_hip_between(start, stop, stream,
                            [&] { return cudaLaunchKernel(kernel, grid, block, arguments, shared, stream); });
}

/// The first sizes count threads, and not blocks. A last block with fewer threads than the rest is not supported.
inline hipError_t hipExtModuleLaunchKernel(hipFunction_t function, uint32_t x, uint32_t y, uint32_t z, uint32_t bx,
                                           uint32_t by, uint32_t bz, size_t shared, hipStream_t stream,
                                           void** arguments, void** extra, hipEvent_t start = nullptr,
                                           hipEvent_t stop = nullptr, uint32_t /*flags*/ = 0) {
  if (!bx || !by || !bz || shared > UINT32_MAX) return sateen_hip_result(hipErrorInvalidValue);
  if (x % bx || y % by || z % bz) {
    fputs("sateen: hipExtModuleLaunchKernel with a part of a block is not supported\n", stderr);
    return sateen_hip_result(hipErrorNotSupported);
  }
  return sateen_hip_between(start, stop, stream, [&] {
    return hipModuleLaunchKernel(function, x / bx, y / by, z / bz, bx, by, bz, static_cast<unsigned>(shared), stream,
                                 arguments, extra);
  });
}
#define hipHccModuleLaunchKernel hipExtModuleLaunchKernel

#if defined(__CUDACC__) && defined(__CUDA__)
template <class... Arguments, class Kernel = void (*)(Arguments...)>
void hipExtLaunchKernelGGL(Kernel kernel, dim3 grid, dim3 block, uint32_t shared, hipStream_t stream, hipEvent_t start,
                           hipEvent_t stop, uint32_t /*flags*/, Arguments... arguments) {
  sateen_hip_between(start, stop, stream, [&] {
    kernel<<<grid, block, shared, stream>>>(arguments...);
    return hipSuccess;
  });
}
#endif
#endif
