// HIP's names for the mathematical constants.
#pragma once
#include "../math_constants.h"
#include "../sateen/api/hip_names.h"
