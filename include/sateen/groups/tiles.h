// Cooperative groups that are part of a block: tiles of a fixed size, and any lanes of one warp.
#pragma once
#include "thread_group.h"

namespace cooperative_groups {
namespace details {

using __sateen::Shuffle;

/// The lane that has a rank, by bisection.
SATEEN_DEVICE unsigned lane_of_rank(unsigned mask, unsigned rank) {
  unsigned lane = 0;
#pragma unroll
  for (unsigned step = 16; step > 0; step /= 2) lane += unsigned(__popc(mask << (32 - lane - step))) <= rank ? step : 0;
  return lane;
}

/// Turns bits by lane into bits by rank.
SATEEN_DEVICE unsigned bits_by_rank(unsigned mask, unsigned bits) {
  if (mask == 0xffffffff) return bits;
  unsigned packed = 0;
  for (unsigned rank = 0; mask != 0; mask &= mask - 1, ++rank) packed |= unsigned((bits & mask & -mask) != 0) << rank;
  return packed;
}

SATEEN_DEVICE unsigned tile_mask(unsigned size) {
  return size >= 32 ? 0xffffffff : ((1u << size) - 1) << (__sateen_lane_id() & -size);
}

/// The shared memory of all tiles of one size. A warp passes one value of up to 32 bytes to the others at a time.
struct TileMemory {
  alignas(16) unsigned char values[32][32];
  unsigned barriers[16];
};
template <unsigned kSize>
SATEEN_DEVICE TileMemory& tile_memory() {
  __shared__ TileMemory memory;
  return memory;
}

template <unsigned kSize, bool kOneWarp = (kSize <= 32)>
class Tile;

template <unsigned kSize>
class Tile<kSize, true> : public thread_group {
 public:
  SATEEN_DEVICE void sync() const { __syncwarp(mask()); }

  template <class T>
  SATEEN_DEVICE T shfl(T value, int rank) const {
    return __sateen::shuffle<Shuffle::kIndex>(mask(), value, rank, kSize);
  }
  template <class T>
  SATEEN_DEVICE T shfl_up(T value, unsigned delta) const {
    return __sateen::shuffle<Shuffle::kUp>(mask(), value, delta, kSize);
  }
  template <class T>
  SATEEN_DEVICE T shfl_down(T value, unsigned delta) const {
    return __sateen::shuffle<Shuffle::kDown>(mask(), value, delta, kSize);
  }
  template <class T>
  SATEEN_DEVICE T shfl_xor(T value, unsigned bits) const {
    return __sateen::shuffle<Shuffle::kXor>(mask(), value, bits, kSize);
  }

  SATEEN_DEVICE int any(int predicate) const { return __any_sync(mask(), predicate); }
  SATEEN_DEVICE int all(int predicate) const { return __all_sync(mask(), predicate); }
  SATEEN_DEVICE unsigned ballot(int predicate) const { return by_rank(__ballot_sync(mask(), predicate)); }
  template <class T>
  SATEEN_DEVICE unsigned match_any(T value) const {
    return by_rank(__sateen::match_any(mask(), value));
  }
  template <class T>
  SATEEN_DEVICE unsigned match_all(T value, int& all_same) const {
    return by_rank(__sateen::match_all(mask(), value, &all_same));
  }

 protected:
  SATEEN_DEVICE Tile() : thread_group(Kind::kTile, mask(), kSize) {}

 private:
  static SATEEN_DEVICE unsigned mask() { return tile_mask(kSize); }
  static SATEEN_DEVICE unsigned by_rank(unsigned bits) { return (bits & mask()) >> (__sateen_lane_id() & 31 & -kSize); }
};

template <unsigned kSize>
class Tile<kSize, false> : public thread_group {
 public:
  SATEEN_DEVICE void sync() const { sync_warps(barrier_, kSize); }

  /// Every thread must name the same rank.
  template <class T>
  SATEEN_DEVICE T shfl(T value, unsigned rank) const {
    rank %= kSize;
    __publish(value, rank % 32);
    value = __published(value, rank / 32);
    sync();
    return value;
  }

  SATEEN_DEVICE int any(int predicate) const {
    __publish(__any_sync(0xffffffff, predicate), 0);
    int found = 0;
    for (unsigned warp = 0; warp < kSize / 32; ++warp) found |= __published(found, warp);
    sync();
    return found;
  }
  SATEEN_DEVICE int all(int predicate) const { return !any(!predicate); }

  /// Shows the value of one lane in each warp to the whole tile, which must synchronize after it has read them.
  template <class T>
  SATEEN_DEVICE void __publish(const T& value, unsigned lane) const {
    static_assert(sizeof(T) <= 32, "a collective of a tile above 32 threads takes a value of at most 32 bytes");
    if (__sateen_lane_id() == lane) memcpy(tile_memory<kSize>().values[rank_in_block() / 32], &value, sizeof(T));
    sync();
  }
  template <class T>
  SATEEN_DEVICE T __published(T value, unsigned warp) const {
    memcpy((void*)&value, tile_memory<kSize>().values[(rank_in_block() & -kSize) / 32 + warp], sizeof(T));
    return value;
  }

 protected:
  SATEEN_DEVICE Tile()
      : thread_group(Kind::kTile, 0xffffffff, kSize, &tile_memory<kSize>().barriers[rank_in_block() / kSize]) {}
};

}  // namespace details

template <unsigned kSize, class Parent = void>
class thread_block_tile;

template <unsigned kSize>
class thread_block_tile<kSize, void> : public details::Tile<kSize> {
  static_assert(kSize >= 1 && kSize <= 1024 && (kSize & (kSize - 1)) == 0,
                "a tile's size is a power of two up to 1024");

 public:
  static __device__ constexpr unsigned num_threads() { return kSize; }
  static __device__ constexpr unsigned size() { return kSize; }
  static SATEEN_DEVICE unsigned thread_rank() { return details::rank_in_block() % kSize; }
  SATEEN_DEVICE unsigned meta_group_rank() const { return this->meta_rank_; }
  SATEEN_DEVICE unsigned meta_group_size() const { return this->meta_size_; }

 protected:
  SATEEN_DEVICE thread_block_tile() {}
  friend struct details::Access;
};

template <unsigned kSize, class Parent>
class thread_block_tile : public thread_block_tile<kSize, void> {
 public:
  static SATEEN_DEVICE unsigned meta_group_rank() { return Parent::thread_rank() / kSize; }
  static SATEEN_DEVICE unsigned meta_group_size() { return (Parent::size() + kSize - 1) / kSize; }

 private:
  SATEEN_DEVICE thread_block_tile() { this->meta_rank_ = meta_group_rank(), this->meta_size_ = meta_group_size(); }
  friend struct details::Access;
};

class coalesced_group : public thread_group {
 public:
  SATEEN_DEVICE void sync() const { __syncwarp(mask_); }
  SATEEN_DEVICE unsigned num_threads() const { return __popc(mask_); }
  SATEEN_DEVICE unsigned size() const { return num_threads(); }
  SATEEN_DEVICE unsigned thread_rank() const { return details::rank_in_mask(mask_); }
  SATEEN_DEVICE unsigned meta_group_rank() const { return meta_rank_; }
  SATEEN_DEVICE unsigned meta_group_size() const { return meta_size_; }

  template <class T>
  SATEEN_DEVICE T shfl(T value, unsigned rank) const {
    return __sateen::shuffle<details::Shuffle::kIndex>(mask_, value, details::lane_of_rank(mask_, rank), 32);
  }
  template <class T>
  SATEEN_DEVICE T shfl_up(T value, unsigned delta) const {
    return shfl(value, thread_rank() - (delta <= thread_rank() ? delta : 0));
  }
  template <class T>
  SATEEN_DEVICE T shfl_down(T value, unsigned delta) const {
    return shfl(value, thread_rank() + (delta < size() - thread_rank() ? delta : 0));
  }

  SATEEN_DEVICE int any(int predicate) const { return __any_sync(mask_, predicate); }
  SATEEN_DEVICE int all(int predicate) const { return __all_sync(mask_, predicate); }
  SATEEN_DEVICE unsigned ballot(int predicate) const {
    return details::bits_by_rank(mask_, __ballot_sync(mask_, predicate));
  }
  template <class T>
  SATEEN_DEVICE unsigned match_any(T value) const {
    return details::bits_by_rank(mask_, __sateen::match_any(mask_, value));
  }
  template <class T>
  SATEEN_DEVICE unsigned match_all(T value, int& all_same) const {
    return details::bits_by_rank(mask_, __sateen::match_all(mask_, value, &all_same));
  }

 private:
  SATEEN_DEVICE coalesced_group(unsigned mask, unsigned meta_rank, unsigned meta_size)
      : thread_group(Kind::kLanes, mask) {
    meta_rank_ = meta_rank, meta_size_ = meta_size;
  }
  friend struct details::Access;
};

struct details::Access {
  static SATEEN_DEVICE unsigned mask(const thread_group& group) { return group.mask_; }
  static SATEEN_DEVICE coalesced_group lanes(unsigned mask, unsigned meta_rank, unsigned meta_size) {
    return {mask, meta_rank, meta_size};
  }

  template <class Group>
  static SATEEN_DEVICE Group make() {
    return {};
  }

  template <unsigned kSize, class Parent>
  static SATEEN_DEVICE thread_block_tile<kSize, Parent> tile(const Parent& parent) {
    const thread_block_tile<kSize, Parent> tile;
    if (kSize > 32) {  // Shared memory starts undefined, and an earlier tile of this size may still be at its barrier.
      parent.sync();
      if (tile.thread_rank() == 0) *tile.barrier_ = 0;
      parent.sync();
    }
    return tile;
  }

  static SATEEN_DEVICE coalesced_group run_of_lanes(const thread_group& parent, unsigned size) {
    const unsigned rank = parent.thread_rank(), count = parent.size(), first = rank & -size;
    unsigned mask = tile_mask(size);
    if (parent.kind_ == thread_group::Kind::kLanes) {
      const unsigned last = (first + size < count ? first + size : count) - 1;
      mask = parent.mask_ & ~0u << lane_of_rank(parent.mask_, first) & ~0u >> (31 - lane_of_rank(parent.mask_, last));
    } else if (count - first < size) {
      mask &= (1u << count % 32) - 1;
    }
    return lanes(mask & parent.mask_, rank / size, (count + size - 1) / size);
  }
};

SATEEN_DEVICE coalesced_group coalesced_threads() { return details::Access::lanes(__activemask(), 0, 1); }
SATEEN_DEVICE thread_block_tile<1> this_thread() { return details::Access::make<thread_block_tile<1>>(); }

template <unsigned kSize, class Parent>
SATEEN_DEVICE thread_block_tile<kSize, Parent> tiled_partition(const Parent& parent) {
  return details::Access::tile<kSize>(parent);
}

/// `size` is a power of two up to 32.
SATEEN_DEVICE coalesced_group tiled_partition(const coalesced_group& parent, unsigned size) {
  assert(size >= 1 && size <= 32 && (size & (size - 1)) == 0);
  return details::Access::run_of_lanes(parent, size);
}
SATEEN_DEVICE thread_group tiled_partition(const thread_group& parent, unsigned size) {
  assert(size >= 1 && size <= 32 && (size & (size - 1)) == 0);
  return details::Access::run_of_lanes(parent, size);
}

template <class Group>
SATEEN_DEVICE coalesced_group binary_partition(const Group& parent, bool predicate) {
  const unsigned mask = details::Access::mask(parent);
  const unsigned yes = __ballot_sync(mask, predicate) & mask, no = __ballot_sync(mask, !predicate) & mask;
  const bool both = yes != 0 && no != 0;
  return details::Access::lanes(predicate ? yes : no, both && predicate, 1 + both);
}

/// The parts are ranked by their first lanes.
template <class Group, class Label>
SATEEN_DEVICE coalesced_group labeled_partition(const Group& parent, Label label) {
  const unsigned mask = details::Access::mask(parent), same = __sateen::match_any(mask, label);
  const unsigned firsts = __ballot_sync(mask, details::rank_in_mask(same) == 0) & mask;
  return details::Access::lanes(same, __popc(firsts & ((same & -same) - 1)), __popc(firsts));
}

template <class Group, class Function, class... Arguments>
SATEEN_DEVICE void invoke_one(const Group& group, Function&& function, Arguments&&... arguments) {
  if (group.thread_rank() == 0) function(static_cast<Arguments&&>(arguments)...);
}

template <class Group, class Function, class... Arguments>
SATEEN_DEVICE auto invoke_one_broadcast(const Group& group, Function&& function, Arguments&&... arguments) ->
    typename std::decay<decltype(function(static_cast<Arguments&&>(arguments)...))>::type {
  typename std::decay<decltype(function(static_cast<Arguments&&>(arguments)...))>::type result{};
  if (group.thread_rank() == 0) result = function(static_cast<Arguments&&>(arguments)...);
  return group.shfl(result, 0);
}

/// What older programs name the tiles above 32 threads by.
namespace experimental {
using cooperative_groups::this_thread_block;
using cooperative_groups::tiled_partition;
template <unsigned kValueBytes = 8, unsigned kMaxBlockSize = 1024>
using block_tile_memory = cooperative_groups::block_tile_memory<kMaxBlockSize>;
}  // namespace experimental

}  // namespace cooperative_groups
