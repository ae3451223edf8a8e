// What the maths libraries need to know of a device beyond cudaDeviceProp. It is for Sateen's own libraries.
#pragma once
#include <cuda_runtime_api.h>

/// Whether PTX's matrix instructions run on hardware there.
extern "C" [[gnu::visibility("default")]] cudaError_t sateen_has_tensor_cores(bool* answer, int device);

struct SateenDeviceOrigin {
  /// As SATEEN_DEVICE names it.
  const char* driver;
  int dlpack_kind, dlpack_number;
};
extern "C" [[gnu::visibility("default")]] cudaError_t sateen_device_origin(SateenDeviceOrigin* origin, int device);
