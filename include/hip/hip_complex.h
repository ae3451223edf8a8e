// HIP's names for complex numbers.
#pragma once
#include "../cuComplex.h"
#include "../sateen/api/hip_names.h"
#include "hip_vector_types.h"

static __inline__ __host__ __device__ float hipCsqabsf(cuFloatComplex z) { return z.x * z.x + z.y * z.y; }
static __inline__ __host__ __device__ double hipCsqabs(cuDoubleComplex z) { return z.x * z.x + z.y * z.y; }
