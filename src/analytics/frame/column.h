// A column in Arrow's layout, on a device. It is never changed, so copies share their memory.
//
// Timestamps and durations are 64-bit counts of ticks, and categories are their codes. A boolean takes a byte. A float
// is missing if it is NaN, as well as if it is null.
#pragma once
#include <vector>

#include "libs/array/array.h"

namespace sateen::analytics::frame {

using libs::array::Array, libs::array::Type;

struct Column {
  /// Dense. For strings, the bytes of their UTF-8.
  Array values;
  /// A bit for each row that is not null, in 32-bit words. It has no memory if none is null.
  Array validity;
  /// Only for strings: where each starts, and where the last ends, in 64 bits.
  Array offsets;

  bool is_string() const { return offsets.memory != nullptr; }
  bool has_validity() const { return validity.memory != nullptr; }
  int64_t size() const { return is_string() ? offsets.size() - 1 : values.size(); }
  int device() const { return values.device(); }
};

using Columns = std::vector<Column>;

/// Checks the types and sizes of the parts, and that offsets ascend within the bytes.
Column make_column(const Array& values, const std::optional<Array>& validity, const std::optional<Array>& offsets);

inline bool can_be_missing(const Column& column) {
  return column.has_validity() || libs::array::is_floating(column.values.type);
}
/// A flag for each row that is not missing.
Array presence(const Column& column);
/// With nulls also where a flag is not set.
Column masked(Column column, const Array& flags);

/// Rows that are in range. With `may_miss`, a negative one gives a null, or NaN.
Column gather(const Column& column, const Array& rows, bool may_miss = false);
/// The same for each of several columns, which can take less time.
Columns gather(Columns columns, const Array& rows, bool may_miss);
Column slice(const Column& column, int64_t first, int64_t count);
/// Of one type.
Column concatenate(const Columns& columns);
/// The rows whose flags are set. Gathering them filters a column.
Array rows_where(const Array& flags);

}  // namespace sateen::analytics::frame
