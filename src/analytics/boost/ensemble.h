// Trees on a device, to predict with.
#pragma once
#include <span>

#include "analytics/boost/tree.h"
#include "libs/array/array.h"

namespace sateen::analytics::boost {

using libs::array::Array;

struct TreeView {
  std::span<const Node> nodes;
  std::span<const double> values;
  std::span<const int32_t> members;
  /// The first that its values are added to.
  int32_t output;
};

class Ensemble {
 public:
  /// Each node has `width` values. It throws unless every way down a tree ends at a leaf, within the trees' own arrays.
  Ensemble(const std::vector<TreeView>& trees, int32_t features, int32_t outputs, int32_t width, int device);

  // `x` is a dense matrix of floats or doubles, and the trees are those from `first` up to `end`.
  /// Adds their values, in their order, to `margins`, which has a row for each output.
  void add(const Array& x, int64_t first, int64_t end, const Array& margins) const;
  /// The node that each row ends at, with a row for each tree.
  Array leaves(const Array& x, int64_t first, int64_t end) const;

 private:
  template <class Use>
  void walk(const Array& x, int64_t first, int64_t end, const Use& use) const;

  int32_t features_, outputs_, width_;
  int64_t count_;
  bool is_plain_ = true;
  Array roots_, forks_, values_, members_;
};

}  // namespace sateen::analytics::boost
