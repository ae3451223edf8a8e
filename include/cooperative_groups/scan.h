// Prefix sums over a tile or coalesced lanes.
#pragma once
#include "../cooperative_groups.h"

#ifdef __CUDA__
namespace cooperative_groups {

#define SATEEN_GROUP_OPERATOR(name, result)                       \
  template <class T>                                              \
  struct name {                                                   \
    SATEEN_DEVICE T operator()(T a, T b) const { return result; } \
  };
SATEEN_GROUP_OPERATOR(plus, a + b)
SATEEN_GROUP_OPERATOR(less, b < a ? b : a)
SATEEN_GROUP_OPERATOR(greater, a < b ? b : a)
SATEEN_GROUP_OPERATOR(bit_and, a& b)
SATEEN_GROUP_OPERATOR(bit_or, a | b)
SATEEN_GROUP_OPERATOR(bit_xor, a ^ b)
#undef SATEEN_GROUP_OPERATOR

namespace details {

template <class T>
struct Prefix {
  T inclusive, exclusive;  ///< The first thread's exclusive prefix is T{}.
};

template <class Group, class T, class Operator>
SATEEN_DEVICE Prefix<T> scan_lanes(const Group& group, T value, Operator& combine) {
  for (unsigned delta = 1; delta < group.size(); delta *= 2) {
    const T earlier = group.shfl_up(value, delta);
    if (group.thread_rank() >= delta) value = combine(earlier, value);
  }
  const T previous = group.shfl_up(value, 1);
  return {value, group.thread_rank() == 0 ? T{} : previous};
}

template <class T, class Operator>
SATEEN_DEVICE Prefix<T> scan(const coalesced_group& group, T value, Operator& combine) {
  return scan_lanes(group, value, combine);
}

template <unsigned kSize, class T, class Operator>
SATEEN_DEVICE Prefix<T> scan(const Tile<kSize, true>&, T value, Operator& combine) {
  return scan_lanes(Access::make<thread_block_tile<kSize>>(), value, combine);
}

template <unsigned kSize, class T, class Operator>
SATEEN_DEVICE Prefix<T> scan(const Tile<kSize, false>& tile, T value, Operator& combine) {
  Prefix<T> prefix = scan(Access::make<thread_block_tile<32>>(), value, combine);
  tile.__publish(prefix.inclusive, 31);
  if (const unsigned own = rank_in_block() % kSize / 32) {
    T earlier = tile.__published(value, 0);
    for (unsigned warp = 1; warp < own; ++warp) earlier = combine(earlier, tile.__published(value, warp));
    prefix = {combine(earlier, prefix.inclusive),
              __sateen_lane_id() == 0 ? earlier : combine(earlier, prefix.exclusive)};
  }
  tile.sync();
  return prefix;
}

/// cuda::atomic and cuda::atomic_ref are known only by their members, so that this needs no libcu++.
template <class Atomic, class T, class Operator>
SATEEN_DEVICE T fetch_and_combine(Atomic& atomic, T value, const Operator& combine) {
  T old = atomic.load();
  while (!atomic.compare_exchange_weak(old, combine(old, value))) {
  }
  return old;
}
template <class Atomic, class T>
SATEEN_DEVICE T fetch_and_combine(Atomic& atomic, T value, const plus<T>&) {
  return atomic.fetch_add(value);
}

template <class Group, class Atomic, class T, class Operator>
SATEEN_DEVICE Prefix<T> scan_from(const Group& group, Atomic& atomic, T value, Operator& combine) {
  const Prefix<T> prefix = scan(group, value, combine);
  if (group.thread_rank() == group.size() - 1) value = fetch_and_combine(atomic, prefix.inclusive, combine);
  const T start = group.shfl(value, group.size() - 1);
  return {combine(start, prefix.inclusive), group.thread_rank() == 0 ? start : combine(start, prefix.exclusive)};
}

}  // namespace details

#define SATEEN_SCANS(kind)                                                                                  \
  template <class Group, class T, class Operator = plus<T>>                                                 \
  SATEEN_DEVICE T kind##_scan(const Group& group, T value, Operator combine = {}) {                         \
    return details::scan(group, value, combine).kind;                                                       \
  }                                                                                                         \
  template <class Group, class Atomic, class T, class Operator = plus<T>>                                   \
  SATEEN_DEVICE T kind##_scan_update(const Group& group, Atomic&& atomic, T value, Operator combine = {}) { \
    return details::scan_from(group, atomic, value, combine).kind;                                          \
  }
SATEEN_SCANS(inclusive)
SATEEN_SCANS(exclusive)
#undef SATEEN_SCANS

}  // namespace cooperative_groups
#endif
