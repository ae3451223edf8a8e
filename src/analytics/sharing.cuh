// Words that other rows' threads may be using, on a device or on the host. T is an integer of 32 or 64 bits.
#pragma once
#include <cstdint>
#include <type_traits>

#include "libs/common/numbers.h"

namespace sateen::analytics {

template <class T>
using Plainly = std::type_identity_t<T>;

/// As the type that CUDA's atomics take.
template <class T>
SATEEN_ANYWHERE auto* as_atomic(T* word) {
  using Long = std::conditional_t<std::is_signed_v<T>, long long, unsigned long long>;
  return reinterpret_cast<std::conditional_t<sizeof(T) == 8, Long, T>*>(word);
}

template <class T>
SATEEN_ANYWHERE T shared_load(const T* word) {
  return *static_cast<const volatile T*>(word);
}
template <class T>
SATEEN_ANYWHERE void shared_store(T* word, Plainly<T> value) {
  *static_cast<volatile T*>(word) = value;
}

// Each gives what was there.

template <class T>
SATEEN_ANYWHERE T claim_if(T* word, Plainly<T> expected, Plainly<T> value) {
#ifdef __CUDA_ARCH__
  return atomicCAS(as_atomic(reinterpret_cast<std::make_unsigned_t<T>*>(word)), expected, value);
#else
  return __sync_val_compare_and_swap(word, expected, value);
#endif
}

SATEEN_ANYWHERE uint64_t claim_if_zero(uint64_t* word, uint64_t value) { return claim_if(word, 0, value); }

template <class T>
SATEEN_ANYWHERE T shared_add(T* word, Plainly<T> term) {
#ifdef __CUDA_ARCH__
  return atomicAdd(as_atomic(reinterpret_cast<std::make_unsigned_t<T>*>(word)), term);
#else
  return __atomic_fetch_add(word, term, __ATOMIC_RELAXED);
#endif
}

template <class T>
SATEEN_ANYWHERE T shared_raise(T* word, Plainly<T> value) {
  T held = shared_load(word);
#ifdef __CUDA_ARCH__
  return held < value ? atomicMax(as_atomic(word), value) : held;
#else
  while (held < value && !__atomic_compare_exchange_n(word, &held, value, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED));
  return held;
#endif
}

template <class T>
SATEEN_ANYWHERE T shared_lower(T* word, Plainly<T> value) {
  T held = shared_load(word);
#ifdef __CUDA_ARCH__
  return held > value ? atomicMin(as_atomic(word), value) : held;
#else
  while (held > value && !__atomic_compare_exchange_n(word, &held, value, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED));
  return held;
#endif
}

/// An integer in the order of the numbers, for `shared_raise` and `shared_lower`.
SATEEN_ANYWHERE int64_t ordered(double number) {
  const auto bits = __builtin_bit_cast(int64_t, number);
  return bits ^ (bits >> 63 & INT64_MAX);
}
SATEEN_ANYWHERE int32_t ordered(float number) {
  const auto bits = __builtin_bit_cast(int32_t, number);
  return bits ^ (bits >> 31 & INT32_MAX);
}
SATEEN_ANYWHERE double from_ordered(int64_t key) { return __builtin_bit_cast(double, key ^ (key >> 63 & INT64_MAX)); }
SATEEN_ANYWHERE float from_ordered(int32_t key) { return __builtin_bit_cast(float, key ^ (key >> 31 & INT32_MAX)); }

}  // namespace sateen::analytics
