// Copies that a group shares out. Each thread finishes its share at once, so a wait is a barrier.
#pragma once
#include "../cooperative_groups.h"

#ifdef __CUDA__
namespace cooperative_groups {
namespace details {

template <class Piece, class Group>
SATEEN_DEVICE void copy_pieces(const Group& group, void* to, const void* from, size_t bytes) {
  for (size_t i = group.thread_rank(); i < bytes / sizeof(Piece); i += group.size())
    ((Piece*)to)[i] = ((const Piece*)from)[i];
}

}  // namespace details

template <class Group, class T, class Size>
SATEEN_DEVICE void memcpy_async(const Group& group, T* to, const T* from, const Size& size) {
  const size_t bytes = size, misalignment = (size_t)to | (size_t)from | bytes;
  if (misalignment % 16 == 0) return details::copy_pieces<uint4>(group, to, from, bytes);
  if (alignof(T) >= 4 && bytes % 4 == 0) return details::copy_pieces<unsigned>(group, to, from, bytes);
  details::copy_pieces<unsigned char>(group, to, from, bytes);
}

/// Copies the smaller of two counts of elements, and returns it.
template <class Group, class T, class ToCount, class FromCount>
SATEEN_DEVICE auto memcpy_async(const Group& group, T* to, const ToCount& to_count, const T* from,
                                const FromCount& from_count) -> size_t {
  const size_t count = size_t(to_count) < size_t(from_count) ? size_t(to_count) : size_t(from_count);
  cooperative_groups::memcpy_async(group, to, from, count * sizeof(T));
  return count;
}

template <class Group>
SATEEN_DEVICE void wait(const Group& group) {
  group.sync();
}
template <unsigned kUnfinished, class Group>
SATEEN_DEVICE void wait_prior(const Group& group) {
  group.sync();
}

}  // namespace cooperative_groups
#endif
