// HIP has atomic functions for more types than CUDA, and Clang's __hip_atomic_ built-ins.
#pragma once
#include "../device/atomics.h"

// Clang gives each of these the system's scope here, which serves for all.
#define __HIP_MEMORY_SCOPE_SINGLETHREAD 1
#define __HIP_MEMORY_SCOPE_WAVEFRONT 2
#define __HIP_MEMORY_SCOPE_WORKGROUP 3
#define __HIP_MEMORY_SCOPE_AGENT 4
#define __HIP_MEMORY_SCOPE_SYSTEM 5

#define SATEEN_FUNCTION SATEEN_REPLACEABLE SATEEN_DEVICE
#define SATEEN_BITS(Bits, value) __builtin_bit_cast(Bits, value)
// The same operation on another type with the same bits.
#define SATEEN_BY_BITS(name, T, Bits)                                                        \
  SATEEN_FUNCTION T name(T* address, T value) {                                              \
    return SATEEN_BITS(T, name(reinterpret_cast<Bits*>(address), SATEEN_BITS(Bits, value))); \
  }
#define SATEEN_SWAP(name, T, Bits)                                                                                     \
  SATEEN_FUNCTION T name(T* address, T expected, T value) {                                                            \
    return SATEEN_BITS(T,                                                                                              \
                       name(reinterpret_cast<Bits*>(address), SATEEN_BITS(Bits, expected), SATEEN_BITS(Bits, value))); \
  }
#define SATEEN_SUBTRACT(suffix, T) \
  SATEEN_FUNCTION T atomicSub##suffix(T* address, T value) { return atomicAdd##suffix(address, -value); }
#define SATEEN_EXTREME(name, suffix, T, Bits, better)                    \
  SATEEN_FUNCTION T name##suffix(T* address, T value) {                  \
    Bits* const bits = reinterpret_cast<Bits*>(address);                 \
    Bits seen = atomicOr##suffix(bits, static_cast<Bits>(0));            \
    while (value better SATEEN_BITS(T, seen)) {                          \
      const Bits assumed = seen;                                         \
      seen = atomicCAS##suffix(bits, assumed, SATEEN_BITS(Bits, value)); \
      if (seen == assumed) break;                                        \
    }                                                                    \
    return SATEEN_BITS(T, seen);                                         \
  }
#define SATEEN_FLOATS(suffix, T, Bits)          \
  SATEEN_EXTREME(atomicMin, suffix, T, Bits, <) \
  SATEEN_EXTREME(atomicMax, suffix, T, Bits, >) \
  SATEEN_SWAP(atomicCAS##suffix, T, Bits)       \
  SATEEN_SUBTRACT(suffix, T)
#define SATEEN_SCOPE(suffix)                                            \
  SATEEN_BY_BITS(atomicAdd##suffix, unsigned long, unsigned long long)  \
  SATEEN_BY_BITS(atomicExch##suffix, unsigned long, unsigned long long) \
  SATEEN_BY_BITS(atomicMin##suffix, unsigned long, unsigned long long)  \
  SATEEN_BY_BITS(atomicMax##suffix, unsigned long, unsigned long long)  \
  SATEEN_BY_BITS(atomicAnd##suffix, unsigned long, unsigned long long)  \
  SATEEN_BY_BITS(atomicOr##suffix, unsigned long, unsigned long long)   \
  SATEEN_BY_BITS(atomicXor##suffix, unsigned long, unsigned long long)  \
  SATEEN_BY_BITS(atomicExch##suffix, double, unsigned long long)        \
  SATEEN_SWAP(atomicCAS##suffix, unsigned long, unsigned long long)     \
  SATEEN_SUBTRACT(suffix, unsigned long long)                           \
  SATEEN_SUBTRACT(suffix, unsigned long)                                \
  SATEEN_FLOATS(suffix, float, unsigned)                                \
  SATEEN_FLOATS(suffix, double, unsigned long long)
SATEEN_SCOPE()
SATEEN_SCOPE(_system)

// AMD's choice between a fast instruction and a sure one. Here one is both.
#define SATEEN_SAFETY(name, T)                                                                       \
  SATEEN_FUNCTION T unsafeAtomic##name(T* address, T value) { return atomic##name(address, value); } \
  SATEEN_FUNCTION T safeAtomic##name(T* address, T value) { return atomic##name(address, value); }
#define SATEEN_AMD(T)   \
  SATEEN_SAFETY(Add, T) \
  SATEEN_SAFETY(Min, T) \
  SATEEN_SAFETY(Max, T) \
  SATEEN_FUNCTION void atomicAddNoRet(T* address, T value) { atomicAdd(address, value); }
SATEEN_AMD(float)
SATEEN_AMD(double)

#undef SATEEN_AMD
#undef SATEEN_SAFETY
#undef SATEEN_SCOPE
#undef SATEEN_FLOATS
#undef SATEEN_EXTREME
#undef SATEEN_SUBTRACT
#undef SATEEN_SWAP
#undef SATEEN_BY_BITS
#undef SATEEN_BITS
#undef SATEEN_FUNCTION
