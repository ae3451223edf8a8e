// HIP's names for complex numbers.
#pragma once
#include "../cuComplex.h"
#include "../sateen/api/hip_names.h"
#include "hip_vector_types.h"
