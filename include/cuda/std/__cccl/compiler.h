// Stands in front of the header in which CCCL (Thrust, CUB and libcu++) chooses its compiler.
//
// Programs and build systems look for __NVCC__, so sateen-cc defines it. CCCL would then count on nvcc's pragmas and
// built-ins, and it supports Clang as well: the macro is hidden while it chooses.
#pragma once

#if !__has_include_next(<cuda/std/__cccl/compiler.h>)
#error "CCCL is not installed: run make in Sateen's folder"
#endif

// With Clang, CCCL takes the toolkit's version from this macro of cuda.h.
#if defined(__CUDACC__) && !defined(CUDA_VERSION)
#define CUDA_VERSION CUDART_VERSION
#endif

// CCCL uses each of these headers if any folder has it. Where Sateen has none, that would be another toolkit's.
#if !__has_include("../../../cuda_fp16.h") && !defined(CCCL_DISABLE_FP16_SUPPORT)
#define CCCL_DISABLE_FP16_SUPPORT
#endif
#if !__has_include("../../../cuda_fp8.h") && !defined(CCCL_DISABLE_NVFP8_SUPPORT)
#define CCCL_DISABLE_NVFP8_SUPPORT
#endif
#if !__has_include("../../../cuda_fp6.h") && !defined(CCCL_DISABLE_NVFP6_SUPPORT)
#define CCCL_DISABLE_NVFP6_SUPPORT
#endif
#if !__has_include("../../../nvtx3/nvtx3.hpp") && !defined(CCCL_DISABLE_NVTX)
#define CCCL_DISABLE_NVTX
#endif

#pragma push_macro("__NVCC__")
#undef __NVCC__
#include_next <cuda/std/__cccl/compiler.h>
#pragma pop_macro("__NVCC__")
