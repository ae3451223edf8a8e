// The CUDA runtime API with its C++ forms, and in a CUDA compilation the device language. sateen-cc includes it first.
#pragma once
// Programs test for this name.
#define __CUDA_RUNTIME_H__

#include "channel_descriptor.h"
#include "cuda_runtime_api.h"
#include "driver_functions.h"
#include "library_types.h"
#include "vector_functions.h"

#ifdef __cplusplus
#include "sateen/api/older_forms.h"
#include "sateen/api/overloads.h"
#include "sateen/api/references.h"
#endif

#if defined(__CUDACC__) && defined(__CUDA__)
#include "sateen/device/device.h"
// After the device language, which they use.
#include "cuda_device_runtime_api.h"
#include "sateen/device/surfaces.h"
#include "sateen/device/textures.h"
#endif
