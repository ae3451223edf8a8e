// How the device headers declare their functions.
#pragma once

// Without debug information of its own, an inlined function's code is reported at the user's line.
#define SATEEN_INLINE inline __attribute__((always_inline, nodebug))
#define SATEEN_DEVICE SATEEN_INLINE __attribute__((device))
#define SATEEN_HOST_DEVICE SATEEN_INLINE __attribute__((host, device))

// Programs define some of CUDA's functions themselves, for GPUs that lacked them. As a template, ours gives way to
// theirs. The parameter is no type, so that min<long>(a, b) still means std::min.
#define SATEEN_REPLACEABLE template <int = 0>

// Declares an abstract function: one that the device library defines for each target.
#ifdef __CUDA__
#define SATEEN_ABSTRACT extern "C" __attribute__((device, nothrow))
#else
#define SATEEN_ABSTRACT extern "C" __attribute__((nothrow))
#endif
#define SATEEN_PURE_ABSTRACT SATEEN_ABSTRACT __attribute__((const))
