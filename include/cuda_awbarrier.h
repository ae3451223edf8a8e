// Barriers with separate arrival. The C++ interface is libcu++'s <cuda/barrier>.
#pragma once
#include "cuda_awbarrier_primitives.h"
