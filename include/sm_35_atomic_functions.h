// Programs name this header; what they expect of it is in cuda_runtime.h.
#pragma once
#include "cuda_runtime.h"
