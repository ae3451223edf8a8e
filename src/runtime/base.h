// What all of the runtime uses.
#pragma once
#include "drivers/status.h"

namespace sateen::runtime {

using driver::Error;
using driver::Status;

[[noreturn]] inline void fail(Status status) { throw Error(status); }

inline void require(bool condition, Status otherwise = Status::kInvalidValue) {
  if (!condition) fail(otherwise);
}

/// Arithmetic on sizes that a program gave us.
inline size_t checked_product(size_t a, size_t b, Status overflow = Status::kInvalidValue) {
  size_t product = 0;
  require(!__builtin_mul_overflow(a, b, &product), overflow);
  return product;
}
inline size_t checked_sum(size_t a, size_t b, Status overflow = Status::kInvalidValue) {
  size_t sum = 0;
  require(!__builtin_add_overflow(a, b, &sum), overflow);
  return sum;
}
/// Whether [offset, offset + length) lies within [0, size).
inline bool fits(size_t offset, size_t length, size_t size) { return offset <= size && length <= size - offset; }

/// The process's one T. It is never destroyed, because programs call us from their static destructors.
template <class T>
T& immortal() {
  static T& instance = *new T();
  return instance;
}

}  // namespace sateen::runtime
