// Abstract operations on matrices that a warp holds in its registers, laid out as the PTX manual says. All 32 lanes
// make each call together.
#pragma once
#include "attributes.h"
#include "mma_forms.h"

#define SATEEN_WARP_ABSTRACT SATEEN_ABSTRACT __attribute__((convergent))

/// ldmatrix: 1, 2 or 4 matrices of 8 x 8 halves. Lane 8 * i + r names row r of matrix i, in shared memory.
SATEEN_WARP_ABSTRACT void __sateen_load_matrices(unsigned* fragments, const void* row, unsigned count, int transposed);
/// movmatrix.
SATEEN_WARP_ABSTRACT unsigned __sateen_transpose_matrix(unsigned fragment);

/// mma.sync: D = A * B + C. `options` has the bits of __sateen_MmaOption.
#define SATEEN_DECLARE_MMA(shape, d_type, input, c_type, ...)                     \
  SATEEN_WARP_ABSTRACT void __sateen_mma_##shape##_##d_type##_##input##_##c_type( \
      unsigned* d, const unsigned* a, const unsigned* b, const unsigned* c, unsigned options);
SATEEN_MMA_FORMS(SATEEN_DECLARE_MMA)
#undef SATEEN_DECLARE_MMA
#undef SATEEN_WARP_ABSTRACT
