// Atomic functions. Each is relaxed, and comes for the device, for the block (_block) and for the system (_system).
#pragma once
#include "../../vector_types.h"
#include "attributes.h"
#include "scope.h"

#define SATEEN_ATOMIC(name, builtin, scope, T)                   \
  SATEEN_REPLACEABLE SATEEN_DEVICE T name(T* address, T value) { \
    __sateen_scope_##scope();                                    \
    return builtin(address, value, __ATOMIC_RELAXED);            \
  }
#define SATEEN_ATOMIC_32(name, builtin, scope) \
  SATEEN_ATOMIC(name, builtin, scope, int) SATEEN_ATOMIC(name, builtin, scope, unsigned)
#define SATEEN_ATOMIC_32_64(name, builtin, scope) \
  SATEEN_ATOMIC_32(name, builtin, scope) SATEEN_ATOMIC(name, builtin, scope, unsigned long long)
#define SATEEN_ATOMIC_INTEGERS(name, builtin, scope) \
  SATEEN_ATOMIC_32_64(name, builtin, scope) SATEEN_ATOMIC(name, builtin, scope, long long)
#define SATEEN_ATOMIC_CAS(name, scope, T)                                                              \
  SATEEN_REPLACEABLE SATEEN_DEVICE T name(T* address, T expected, T value) {                           \
    __sateen_scope_##scope();                                                                          \
    __atomic_compare_exchange_n(address, &expected, value, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED); \
    return expected;                                                                                   \
  }

#define SATEEN_ATOMICS(suffix, scope)                                                                              \
  SATEEN_ATOMIC_32_64(atomicAdd##suffix, __atomic_fetch_add, scope)                                                \
  SATEEN_ATOMIC(atomicAdd##suffix, __atomic_fetch_add, scope, float)                                               \
  SATEEN_ATOMIC(atomicAdd##suffix, __atomic_fetch_add, scope, double)                                              \
  SATEEN_ATOMIC_32(atomicSub##suffix, __atomic_fetch_sub, scope)                                                   \
  SATEEN_ATOMIC_32_64(atomicExch##suffix, __atomic_exchange_n, scope)                                              \
  SATEEN_ATOMIC_INTEGERS(atomicMin##suffix, __atomic_fetch_min, scope)                                             \
  SATEEN_ATOMIC_INTEGERS(atomicMax##suffix, __atomic_fetch_max, scope)                                             \
  SATEEN_ATOMIC_INTEGERS(atomicAnd##suffix, __atomic_fetch_and, scope)                                             \
  SATEEN_ATOMIC_INTEGERS(atomicOr##suffix, __atomic_fetch_or, scope)                                               \
  SATEEN_ATOMIC_INTEGERS(atomicXor##suffix, __atomic_fetch_xor, scope)                                             \
  SATEEN_ATOMIC(atomicInc##suffix, __atomic_fetch_uinc, scope, unsigned)                                           \
  SATEEN_ATOMIC(atomicDec##suffix, __atomic_fetch_udec, scope, unsigned)                                           \
  SATEEN_ATOMIC_CAS(atomicCAS##suffix, scope, unsigned short)                                                      \
  SATEEN_ATOMIC_CAS(atomicCAS##suffix, scope, int)                                                                 \
  SATEEN_ATOMIC_CAS(atomicCAS##suffix, scope, unsigned)                                                            \
  SATEEN_ATOMIC_CAS(atomicCAS##suffix, scope, unsigned long long)                                                  \
  SATEEN_REPLACEABLE SATEEN_DEVICE float atomicExch##suffix(float* address, float value) {                         \
    return __builtin_bit_cast(float, atomicExch##suffix((unsigned*)address, __builtin_bit_cast(unsigned, value))); \
  }                                                                                                                \
  SATEEN_REPLACEABLE SATEEN_DEVICE float2 atomicAdd##suffix(float2* address, float2 value) {                       \
    return {atomicAdd##suffix(&address->x, value.x), atomicAdd##suffix(&address->y, value.y)};                     \
  }                                                                                                                \
  SATEEN_REPLACEABLE SATEEN_DEVICE float4 atomicAdd##suffix(float4* address, float4 value) {                       \
    return {atomicAdd##suffix(&address->x, value.x), atomicAdd##suffix(&address->y, value.y),                      \
            atomicAdd##suffix(&address->z, value.z), atomicAdd##suffix(&address->w, value.w)};                     \
  }

SATEEN_ATOMICS(, device)
SATEEN_ATOMICS(_block, block)
SATEEN_ATOMICS(_system, system)

#undef SATEEN_ATOMICS
#undef SATEEN_ATOMIC_CAS
#undef SATEEN_ATOMIC_INTEGERS
#undef SATEEN_ATOMIC_32_64
#undef SATEEN_ATOMIC_32
#undef SATEEN_ATOMIC
