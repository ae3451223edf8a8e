// Sort, scan, select and reduce-by-key for the layers above, which include no CUB themselves.
//
// CUB is slow to compile and to lower, so most algorithms exist once, for 64-bit words. A caller packs its keys into a
// word, sorts positions, and gathers its own columns by them. All spans and pointers are in device memory.
#pragma once
#include <bit>
#include <cstdint>
#include <span>

#include "libs/common/context.h"

namespace sateen::libs::primitives {

/// The number of bits that hold every number up to `largest`.
constexpr int bits_for(int64_t largest) { return std::bit_width(static_cast<uint64_t>(largest)); }

/// A stable sort by the lowest `bits` bits of the keys.
void sort_pairs(std::span<uint64_t> keys, int64_t* values, int bits, const Context& context);

/// A stable sort by the bits from `first_bit` up to `end_bit`. Word is uint32_t or uint64_t. It moves half the bytes
/// that pairs would, or a quarter.
template <class Word>
void sort_words(std::span<Word> words, int first_bit, int end_bit, const Context& context);

/// Replaces each number by the sum of those before it.
void exclusive_sum(std::span<int64_t> numbers, const Context& context);

/// Writes the positions of the flags that are set, in order, and how many there are.
void select(std::span<const bool> flags, int64_t* positions, int64_t* count, const Context& context);

/// The least and the greatest of doubles pass over NaN. The sum of integers wraps.
enum class Reduction { kSum, kLeast, kGreatest };

/// For each run of equal keys, writes the key and the reduction of its values; and writes how many runs there are.
/// T is int64_t or double.
template <class T>
void reduce_by_key(std::span<const uint64_t> keys, const T* values, Reduction reduction, uint64_t* run_keys, T* results,
                   int64_t* count, const Context& context);

}  // namespace sateen::libs::primitives
