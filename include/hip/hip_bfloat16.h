// Programs name this header; what they expect of it is in hip_bf16.h.
#pragma once
#include "hip_bf16.h"
