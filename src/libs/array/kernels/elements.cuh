// From a Type to the C++ type that a kernel is instantiated for. Integers go by size alone, as unsigned ones.
#pragma once
#include <cuda_fp16.h>

#include "libs/array/kernels/job.h"
#include "libs/array/type.h"
#include "libs/common/status.h"

namespace sateen::libs::array::kernels {

/// The type in which T's numbers are computed with.
template <class T>
using Wide = std::conditional_t<std::is_same_v<T, __half>, float, T>;

/// Calls `use` with a value of the first of the types that has this size.
template <class... T, class Use>
void with_size(int size, const Use& use) {
  require(((sizeof(T) == size && (use(T{}), true)) || ...), Status::kInternal);
}

template <class Use>
void with_word(Type type, const Use& use) {
  with_size<uint8_t, uint16_t, uint32_t, uint64_t>(size_of(type), use);
}

template <class Use>
void with_bits(Type type, const Use& use) {
  with_size<uint8_t, uint16_t, uint32_t, uint64_t, Bits128>(size_of(type), use);
}

template <class Use>
void with_float(Type type, const Use& use) {
  with_size<float, double>(size_of(type), use);
}

template <class Use>
void with_complex(Type type, const Use& use) {
  with_size<Complex<float>, Complex<double>>(size_of(type), use);
}

/// The top bit of a signed integer, and 0 for an unsigned one. Flipping it orders both as unsigned.
template <class U>
U sign_bit(Type type) {
  return is_signed_integer(type) ? U{1} << (8 * sizeof(U) - 1) : 0;
}

}  // namespace sateen::libs::array::kernels
