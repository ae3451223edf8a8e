// The little of HIP that its headers cannot say with CUDA's functions.
#include <hip/hip_runtime_api.h>
#include <hip/hiprtc.h>

#include <cstddef>
#include <map>
#include <string>

#include "api/cuda/edge.h"

static_assert(sizeof(HIP_RESOURCE_DESC) == sizeof(CUDA_RESOURCE_DESC));
static_assert(offsetof(HIP_RESOURCE_DESC, res.pitch2D.width) == offsetof(CUDA_RESOURCE_DESC, res.pitch2D.width));
static_assert(sizeof(hipMemAllocationProp) == sizeof(CUmemAllocationProp));
static_assert(sizeof(cudaMemAccessDesc) == sizeof(CUmemAccessDesc));

cudaError_t sateen_hip_result(cudaError_t error) {
  if (error != cudaSuccess) sateen::cuda::last_error() = error;
  return error;
}

cudaError_t sateen_hip_attribute(int* value, int attribute, int device) {
  if (!value || attribute < 0) return cudaErrorInvalidValue;
  if (attribute == CU_DEVICE_ATTRIBUTE_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED)
    return static_cast<cudaError_t>(cuDeviceGetAttribute(value, static_cast<CUdevice_attribute>(attribute), device));
  if (attribute < cudaDevAttrMax) return cudaDeviceGetAttribute(value, static_cast<cudaDeviceAttr>(attribute), device);
  cudaDeviceProp p;
  if (const cudaError_t error = cudaGetDeviceProperties(&p, device)) return error;
  switch (attribute) {
#define SATEEN_HIP_ATTRIBUTE(code, name, meaning) \
  case code:                                      \
    *value = static_cast<int>(meaning);           \
    return cudaSuccess;
#include <sateen/hip/attributes.inc>
    default:
      return cudaErrorInvalidValue;
  }
}

const char* hiprtcGetErrorString(hiprtcResult result) {
  static const std::map<int, std::string> names = [] {
    std::map<int, std::string> all;
    for (int code = NVRTC_SUCCESS; code <= NVRTC_ERROR_INTERNAL_ERROR; ++code)
      all[code] = std::string(nvrtcGetErrorString(static_cast<nvrtcResult>(code))).replace(0, 2, "HIP");
    return all;
  }();
  const auto found = names.find(result);
  return found == names.end() ? "Invalid HIPRTC error code" : found->second.c_str();
}
