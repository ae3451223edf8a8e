/* CUDA's declaration specifiers. Outside a CUDA compilation those that name an execution or memory space vanish. */
#pragma once

#ifdef __CUDA__
#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#ifndef __shared__
#define __shared__ __attribute__((shared))
#endif
#define __constant__ __attribute__((constant))
#ifndef __managed__
#define __managed__ __attribute__((managed))
#endif
#define __grid_constant__ __attribute__((grid_constant))
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
#define __cluster_dims__(...) __attribute__((cluster_dims(__VA_ARGS__)))
#define __forceinline__ __inline__ __attribute__((always_inline))
/* In a CUDA compilation __noinline__ is a keyword, so that the C++ library's __attribute__((__noinline__)) survives. */
#else
#ifndef __host__
#define __host__
#endif
#ifndef __device__
#define __device__
#endif
#define __global__
#define __shared__
#define __constant__
#define __managed__
#define __grid_constant__
#define __launch_bounds__(...)
#define __cluster_dims__(...)
#ifndef __forceinline__
#define __forceinline__ __inline__ __attribute__((always_inline))
#endif
#endif

/* Hints to NVIDIA's compiler that change no result. */
#define __maxnreg__(count)
#define __inline_hint__
#define __nv_pure__ __attribute__((pure))

#define __align__(bytes) __attribute__((aligned(bytes)))
#define __builtin_align__(bytes) __align__(bytes)
#define __device_builtin__
#define __cudart_builtin__
#define __no_return__ __attribute__((noreturn))

#define CUDARTAPI
#define CUDARTAPI_CDECL
#define CUDART_CB
