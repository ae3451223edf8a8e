// threadIdx, blockIdx, blockDim, gridDim and warpSize. The compiler turns each use of the first four into built-ins.
#pragma once
#include "../../vector_types.h"
#include "attributes.h"
#include "builtins.h"

// The host's pass must not take them for device variables, which it would register.
#ifdef __CUDA_ARCH__
#define SATEEN_POSITION extern const __attribute__((device))
#else
#define SATEEN_POSITION extern const
#endif
SATEEN_POSITION uint3 threadIdx, blockIdx;
SATEEN_POSITION dim3 blockDim, gridDim;
#undef SATEEN_POSITION

constexpr int warpSize = 32;
