// Programs name this header; what they expect of it is in hip_runtime_api.h.
#pragma once
#include "hip_runtime_api.h"
