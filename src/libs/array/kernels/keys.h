// The kernels round a sort, and the search of a sorted array. All arrays are consecutive.
#pragma once
#include "libs/array/kernels/job.h"
#include "libs/array/kernels/ordering.h"
#include "libs/common/context.h"

namespace sateen::libs::array::kernels {

// Keys have 32 bits, or 64 for a type of that size. The job is by rows.
void encode_keys(Type type, const Ordering& ordering, const Job& job, const Context& context);
void decode_keys(Type type, const Ordering& ordering, const Job& job, const Context& context);

/// A word for each element of some rows: from the top, the row's number, the key and the position in the row.
struct Packing {
  int64_t count, row_length;
  int key_bits, position_bits;
  bool has_rows;
};
void pack_keys(Type type, const Ordering& ordering, const Packing& packing, const void* values, uint64_t* words,
               const Context& context);

/// Where each of `count` values would go among the sorted ones: before its equals, or after them.
struct Search {
  const void *sorted, *values;
  int64_t length, count;
  bool goes_after;
};
void search_sorted(Type type, const Search& search, int64_t* places, const Context& context);

}  // namespace sateen::libs::array::kernels
