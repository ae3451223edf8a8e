// Programs name this header; what they expect of it is in cuda_runtime_api.h.
#pragma once
#include "cuda_runtime_api.h"
