// The types of the CUDA runtime API.
#pragma once
// Programs test for this name.
#define __DRIVER_TYPES_H__

#include <limits.h>

#include "host_defines.h"
#include "sateen/api/device_properties.h"
#include "sateen/api/graph_types.h"
#include "sateen/api/graphics_types.h"
#include "sateen/api/launch_types.h"
#include "sateen/api/memory_types.h"

enum cudaError {
  cudaSuccess = 0,
#define SATEEN_ERROR(code, name, driver_name, text) cudaError##name = code,
#define SATEEN_RUNTIME_ERROR(code, name, text) cudaError##name = code,
#include "sateen/api/errors.inc"
  cudaErrorApiFailureBase = 10000
};
typedef enum cudaError cudaError_t;

typedef void (*cudaStreamCallback_t)(cudaStream_t stream, cudaError_t status, void* data);
