// The groups of rows that have equal keys, and what is computed for each. Missing values are passed over.
//
// Every result is the same at each run. A sum of floats is exact until its last rounding, and so the same on every
// device too, unless the column has an infinity, or magnitudes so far apart that the sums would not fit in memory.
#pragma once
#include "analytics/frame/column.h"

namespace sateen::analytics::frame {

struct Codes;

enum class Accumulation { kSum, kProduct, kMinimum, kMaximum };
enum class Ties { kAverage, kMinimum, kMaximum, kFirst, kDense };
enum class Interpolation { kLinear, kLower, kHigher, kNearest, kMidpoint };

class Groups {
 public:
  /// They are in the order of their keys, with missing ones last, or else of their first rows.
  Groups(const Columns& keys, bool sorts, bool keeps_missing);
  /// One group of all the rows.
  Groups(int64_t rows, int device);

  int64_t count() const { return first_rows_.size(); }
  int64_t rows() const;
  /// Gathering the keys at these gives the distinct ones.
  const Array& first_rows() const { return first_rows_; }

  // For each group.
  Array sizes() const;
  Array counts(const Column& column) const;
  Array distinct_counts(const Column& column) const;
  /// Of 64 bits. Integers wrap.
  Array sums(const Column& column) const;
  Array products(const Column& column) const;
  Array means(const Column& column) const;
  Array variances(const Column& column, double correction) const;
  Array quantiles(const Column& column, double share, Interpolation interpolation) const;
  Column extremes(const Column& column, bool are_greatest) const;
  // These are -1 for a group with no value.
  Array extreme_rows(const Column& column, bool are_greatest) const;
  Array end_rows(const Column& column, bool are_last) const;

  // For each row. One in no group gets -1 or NaN, or is missing.
  Array numbers() const;
  /// How many rows of its group come before it.
  Array places() const;
  /// The row that is so many earlier in its group.
  Array earlier_rows(int64_t distance) const;
  /// The nearest row of its group that has a value, at or before it, or after.
  Array filling_rows(const Column& column, bool looks_ahead) const;
  /// Of 64 bits, and missing where the column is.
  Column running(Accumulation accumulation, const Column& column) const;
  /// From 1.
  Array ranks(const Column& column, Ties ties, bool descends) const;

 private:
  friend struct Runs;

  void require_rows(const Column& column) const;
  /// Spreads 64 bits for each group to its code.
  Array by_code(const Array& words) const;
  /// As floats. With a correction, they are divided by their counts less that. Only a mean can be rounded once.
  Array sums_over(const Column& column, std::optional<double> correction, bool rounds_once = false) const;
  /// By a scan of the sorted rows.
  Array totals(Accumulation accumulation, const Column& column) const;

  std::shared_ptr<const Codes> codes_;
  /// Each group's code.
  Array order_;
  Array first_rows_;
};

}  // namespace sateen::analytics::frame
