// Features as bytes. Bin 0 is for what is missing, and the others follow the values' order.
#pragma once
#include <optional>
#include <vector>

#include "libs/array/array.h"

namespace sateen::analytics::boost {

using libs::array::Array;

inline constexpr int kBins = 256;

/// A row of kBins ascending cuts for each feature, filled up with infinity, that leave up to `most` bins of nearly
/// equal weight. `sample` has a row of doubles for each feature, and the weights are its columns'.
Array find_cuts(const Array& sample, const std::optional<Array>& weights, int most);

struct Binned {
  /// `x` is a dense matrix of floats or doubles. Where a feature is categorical, its cuts are the categories that have
  /// bins.
  Binned(const Array& x, const Array& cuts, std::vector<bool> are_categorical);

  int device() const { return by_row.device(); }
  double cut(int feature, int bin) const { return cuts[feature * kBins + bin - 1]; }

  int32_t rows, features;
  Array by_row, by_column;
  std::vector<double> cuts;
  std::vector<bool> are_categorical;
  /// The bins that each feature uses.
  std::vector<int32_t> sizes;
};

}  // namespace sateen::analytics::boost
