// Programs name this header; what they expect of it is in cuda_fp16.h.
#pragma once
#include "../cuda_fp16.h"
#include "../sateen/api/hip_names.h"
