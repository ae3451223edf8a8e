// The product of matrices of 64-bit integers, which BLAS lacks.
#pragma once
#include <cstdint>

#include "libs/common/context.h"

namespace sateen::libs::array::kernels {

/// `count` products of an m by k and a k by n matrix, all consecutive and by rows.
struct IntegerProduct {
  int64_t count, m, k, n;
  const uint64_t *a, *b;
  uint64_t* c;
};
void multiply(const IntegerProduct& product, const Context& context);

}  // namespace sateen::libs::array::kernels
