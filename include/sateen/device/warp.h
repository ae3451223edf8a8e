// Warp votes, shuffles, matches and reductions. The forms without _sync act on the lanes that are active.
#pragma once
#include "attributes.h"
#include "builtins.h"

SATEEN_DEVICE unsigned __activemask() { return __sateen_active_mask(); }
SATEEN_DEVICE void __syncwarp(unsigned mask = 0xffffffff) { __sateen_warp_sync(mask); }

SATEEN_DEVICE unsigned __ballot_sync(unsigned mask, int predicate) { return __sateen_ballot(mask, predicate); }
SATEEN_DEVICE int __any_sync(unsigned mask, int predicate) { return __sateen_ballot(mask, predicate) != 0; }
SATEEN_DEVICE int __all_sync(unsigned mask, int predicate) { return __sateen_ballot(mask, !predicate) == 0; }
SATEEN_DEVICE int __uni_sync(unsigned mask, int predicate) {
  return __all_sync(mask, predicate) | !__any_sync(mask, predicate);
}
SATEEN_REPLACEABLE SATEEN_DEVICE unsigned __ballot(int predicate) { return __ballot_sync(__activemask(), predicate); }
SATEEN_REPLACEABLE SATEEN_DEVICE int __any(int predicate) { return __any_sync(__activemask(), predicate); }
SATEEN_REPLACEABLE SATEEN_DEVICE int __all(int predicate) { return __all_sync(__activemask(), predicate); }

namespace __sateen {

/// A value of any trivially copyable type, as the 32-bit words that warp operations move.
template <class T>
struct Words {
  static constexpr unsigned kCount = (sizeof(T) + 3) / 4;
  unsigned word[kCount];

  SATEEN_DEVICE explicit Words(const T& value) : word() { __builtin_memcpy(word, (const void*)&value, sizeof(T)); }
  SATEEN_DEVICE void copy_to(T& value) const { __builtin_memcpy((void*)&value, word, sizeof(T)); }
};

enum class Shuffle { kIndex, kUp, kDown, kXor };

template <Shuffle kKind>
SATEEN_DEVICE unsigned shuffle_word(unsigned mask, unsigned word, unsigned operand, int width) {
  const unsigned segment = (32 - width) << 8;
  if (kKind == Shuffle::kIndex) return __sateen_shuffle_idx(mask, word, operand, segment | 31);
  if (kKind == Shuffle::kUp) return __sateen_shuffle_up(mask, word, operand, segment);
  if (kKind == Shuffle::kDown) return __sateen_shuffle_down(mask, word, operand, segment | 31);
  return __sateen_shuffle_xor(mask, word, operand, segment | 31);
}

template <Shuffle kKind, class T>
SATEEN_DEVICE T shuffle(unsigned mask, T value, unsigned operand, int width) {
  Words<T> words(value);
#pragma unroll
  for (unsigned i = 0; i < words.kCount; ++i) words.word[i] = shuffle_word<kKind>(mask, words.word[i], operand, width);
  words.copy_to(value);
  return value;
}

template <class T>
SATEEN_DEVICE unsigned match_any(unsigned mask, T value) {
  const Words<T> words(value);
  unsigned same = 0xffffffff;
#pragma unroll
  for (unsigned i = 0; i < words.kCount; ++i) same &= __sateen_match_any(mask, words.word[i]);
  return same;
}

template <class T>
SATEEN_DEVICE unsigned match_all(unsigned mask, T value, int* all_same) {
  const unsigned present = __sateen_ballot(mask, 1);
  *all_same = match_any(mask, value) == present;
  return *all_same ? present : 0;
}

}  // namespace __sateen

#define SATEEN_SHUFFLE(name, kind, T, Operand)                                                              \
  SATEEN_REPLACEABLE SATEEN_DEVICE T name##_sync(unsigned mask, T value, Operand operand, int width = 32) { \
    return __sateen::shuffle<__sateen::Shuffle::kind>(mask, value, operand, width);                         \
  }                                                                                                         \
  SATEEN_REPLACEABLE SATEEN_DEVICE T name(T value, Operand operand, int width = 32) {                       \
    return __sateen::shuffle<__sateen::Shuffle::kind>(__activemask(), value, operand, width);               \
  }
/// Also used by the headers of the 16-bit types.
#define SATEEN_SHUFFLES(T)                        \
  SATEEN_SHUFFLE(__shfl, kIndex, T, int)          \
  SATEEN_SHUFFLE(__shfl_up, kUp, T, unsigned)     \
  SATEEN_SHUFFLE(__shfl_down, kDown, T, unsigned) \
  SATEEN_SHUFFLE(__shfl_xor, kXor, T, int)
#define SATEEN_WARP_FUNCTIONS(T)                                                                      \
  SATEEN_SHUFFLES(T)                                                                                  \
  SATEEN_REPLACEABLE SATEEN_DEVICE unsigned __match_any_sync(unsigned mask, T value) {                \
    return __sateen::match_any(mask, value);                                                          \
  }                                                                                                   \
  SATEEN_REPLACEABLE SATEEN_DEVICE unsigned __match_all_sync(unsigned mask, T value, int* all_same) { \
    return __sateen::match_all(mask, value, all_same);                                                \
  }

SATEEN_WARP_FUNCTIONS(int)
SATEEN_WARP_FUNCTIONS(unsigned)
SATEEN_WARP_FUNCTIONS(long)
SATEEN_WARP_FUNCTIONS(unsigned long)
SATEEN_WARP_FUNCTIONS(long long)
SATEEN_WARP_FUNCTIONS(unsigned long long)
SATEEN_WARP_FUNCTIONS(float)
SATEEN_WARP_FUNCTIONS(double)
#undef SATEEN_WARP_FUNCTIONS

#define SATEEN_REDUCE(name, T, builtin) \
  SATEEN_REPLACEABLE SATEEN_DEVICE T name(unsigned mask, T value) { return builtin(mask, value); }
SATEEN_REDUCE(__reduce_add_sync, int, __sateen_reduce_add)
SATEEN_REDUCE(__reduce_add_sync, unsigned, __sateen_reduce_add)
SATEEN_REDUCE(__reduce_min_sync, int, __sateen_reduce_smin)
SATEEN_REDUCE(__reduce_min_sync, unsigned, __sateen_reduce_umin)
SATEEN_REDUCE(__reduce_max_sync, int, __sateen_reduce_smax)
SATEEN_REDUCE(__reduce_max_sync, unsigned, __sateen_reduce_umax)
SATEEN_REDUCE(__reduce_and_sync, unsigned, __sateen_reduce_and)
SATEEN_REDUCE(__reduce_or_sync, unsigned, __sateen_reduce_or)
SATEEN_REDUCE(__reduce_xor_sync, unsigned, __sateen_reduce_xor)
#undef SATEEN_REDUCE
