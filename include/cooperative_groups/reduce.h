// Reductions over a tile or coalesced lanes. Every thread gets the result.
#pragma once
#include "scan.h"

#ifdef __CUDA__
namespace cooperative_groups {
namespace details {

template <class T, class Operator>
SATEEN_DEVICE T reduce(const coalesced_group& group, T value, Operator& combine) {
  for (unsigned delta = 1; delta < group.size(); delta *= 2) {
    const T later = group.shfl_down(value, delta);
    if (group.thread_rank() + delta < group.size()) value = combine(value, later);
  }
  return group.shfl(value, 0);
}

template <unsigned kSize, class T, class Operator>
SATEEN_DEVICE T reduce(const Tile<kSize, true>& tile, T value, Operator& combine) {
#pragma unroll
  for (unsigned bits = kSize / 2; bits > 0; bits /= 2) value = combine(value, tile.shfl_xor(value, bits));
  return value;
}

template <unsigned kSize, class T, class Operator>
SATEEN_DEVICE T reduce(const Tile<kSize, false>& tile, T value, Operator& combine) {
  tile.__publish(details::reduce(Access::make<thread_block_tile<32>>(), value, combine), 0);
  value = tile.__published(value, 0);
  for (unsigned warp = 1; warp < kSize / 32; ++warp) value = combine(value, tile.__published(value, warp));
  tile.sync();
  return value;
}

template <class T, class Value>
SATEEN_DEVICE void store(T* destination, Value value) {
  *destination = value;
}
template <class Atomic, class Value>
SATEEN_DEVICE auto store(Atomic& destination, Value value) -> decltype(destination.store(value)) {
  destination.store(value);
}

}  // namespace details

template <class Group, class T, class Operator>
SATEEN_DEVICE T reduce(const Group& group, T value, Operator combine) {
  return details::reduce(group, value, combine);
}

template <class Group, class Atomic, class T, class Operator>
SATEEN_DEVICE void reduce_update_async(const Group& group, Atomic&& atomic, T value, Operator combine) {
  value = details::reduce(group, value, combine);
  if (group.thread_rank() == 0) details::fetch_and_combine(atomic, value, combine);
}

template <class Group, class Destination, class T, class Operator>
SATEEN_DEVICE void reduce_store_async(const Group& group, Destination&& destination, T value, Operator combine) {
  value = details::reduce(group, value, combine);
  if (group.thread_rank() == 0) details::store(destination, value);
}

}  // namespace cooperative_groups
#endif
