// Sparse matrices made of arrays. The caller has checked that their indices are in range.
#pragma once
#include <vector>

#include "libs/array/array.h"
#include "libs/sparse/matrices.h"

namespace sateen::libs::array {

/// CSR, CSC or COO. The arrays are dense, and the indices have 32 or 64 bits.
struct SparseArrays {
  sparse::Format format;
  int64_t rows, columns;
  /// The offsets of lines, or COO's rows; and each entry's other index.
  Array outer, inner, values;
};

// The values have one type, and these two give CSR with sorted rows and no repeats. They wait for the device.
SparseArrays sparse_sum(const std::vector<SparseArrays>& terms);
/// Of two such matrices.
SparseArrays sparse_product(const SparseArrays& a, const SparseArrays& b);

/// `b` is a matrix of the values' type.
Array sparse_times_dense(const SparseArrays& a, const Array& b);
Array sparse_to_dense(const SparseArrays& a);

}  // namespace sateen::libs::array
