// rocThrust's HIP system is Thrust's CUDA system.
#pragma once
#include <thrust/system/cuda/memory.h>
#include <thrust/system/hip/execution_policy.h>
