// rocThrust's HIP system is Thrust's CUDA system.
#pragma once
#include <thrust/system/cuda/execution_policy.h>
