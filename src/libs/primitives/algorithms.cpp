// Each algorithm goes to CUB, or on the CPU device to a plain loop, which needs no lowering and moves less memory.
#include "libs/primitives/algorithms.h"

#include <algorithm>
#include <array>
#include <limits>
#include <numeric>

#include "libs/common/buffer.h"
#include "libs/common/status.h"
#include "libs/primitives/on_cub.h"

namespace sateen::libs::primitives {
namespace {

/// There may be no values.
template <class Word>
struct Pairs {
  Word* keys;
  int64_t* values = nullptr;
};

/// A radix sort from the lowest digit up, which skips a digit that all keys share.
template <class Word>
void sort_on_host(Pairs<Word> pairs, Pairs<Word> spare, size_t count, int first_bit, int end_bit) {
  constexpr int kDigitBits = 8;
  Pairs<Word> from = pairs, to = spare;
  for (int shift = first_bit; shift < end_bit; shift += kDigitBits) {
    const Word mask = (1U << std::min(kDigitBits, end_bit - shift)) - 1;
    std::array<size_t, 1 << kDigitBits> next{};
    for (size_t i = 0; i < count; ++i) ++next[from.keys[i] >> shift & mask];
    if (next[from.keys[0] >> shift & mask] == count) continue;
    std::exclusive_scan(next.begin(), next.end(), next.begin(), size_t{0});
    for (size_t i = 0; i < count; ++i) {
      const Word key = from.keys[i];
      const size_t place = next[key >> shift & mask]++;
      to.keys[place] = key;
      if (to.values) to.values[place] = from.values[i];
    }
    std::swap(from, to);
  }
  if (from.keys == pairs.keys) return;
  std::copy_n(from.keys, count, pairs.keys);
  if (pairs.values) std::copy_n(from.values, count, pairs.values);
}

void clear(int64_t* count, const Context& context) { check(cudaMemsetAsync(count, 0, sizeof *count, context.stream)); }

}  // namespace

void sort_pairs(std::span<uint64_t> keys, int64_t* values, int bits, const Context& context) {
  require(bits >= 0 && bits <= 64);
  if (keys.size() < 2 || bits == 0) return;
  if (!context.device->host_may_compute) return on_cub::sort_pairs(keys, values, bits, context);
  const Buffer<uint64_t> spare_keys(keys.size(), context);
  const Buffer<int64_t> spare_values(keys.size(), context);
  const Pairs<uint64_t> spare{spare_keys.data(), spare_values.data()};
  enqueue_on_host([=] { sort_on_host({keys.data(), values}, spare, keys.size(), 0, bits); }, context);
}

template <class Word>
void sort_words(std::span<Word> words, int first_bit, int end_bit, const Context& context) {
  require(first_bit >= 0 && first_bit <= end_bit && end_bit <= std::numeric_limits<Word>::digits);
  if (words.size() < 2 || first_bit == end_bit) return;
  if (!context.device->host_may_compute) return on_cub::sort_words(words, first_bit, end_bit, context);
  const Buffer<Word> spare_words(words.size(), context);
  const Pairs<Word> spare{spare_words.data()};
  enqueue_on_host([=] { sort_on_host({words.data()}, spare, words.size(), first_bit, end_bit); }, context);
}

template void sort_words(std::span<uint32_t>, int, int, const Context&);
template void sort_words(std::span<uint64_t>, int, int, const Context&);

void exclusive_sum(std::span<int64_t> numbers, const Context& context) {
  if (numbers.empty()) return;
  if (!context.device->host_may_compute) return on_cub::exclusive_sum(numbers, context);
  enqueue_on_host([=] { std::exclusive_scan(numbers.begin(), numbers.end(), numbers.begin(), int64_t{0}); }, context);
}

void select(std::span<const bool> flags, int64_t* positions, int64_t* count, const Context& context) {
  if (flags.empty()) return clear(count, context);
  if (!context.device->host_may_compute) return on_cub::select(flags, positions, count, context);
  const auto work = [=] {
    int64_t* next = positions;
    for (size_t i = 0; i < flags.size(); ++i)
      if (flags[i]) *next++ = i;
    *count = next - positions;
  };
  enqueue_on_host(work, context);
}

template <class T>
void reduce_by_key(std::span<const uint64_t> keys, const T* values, Reduction reduction, uint64_t* run_keys, T* results,
                   int64_t* count, const Context& context) {
  if (keys.empty()) return clear(count, context);
  const Combine combine{reduction, std::is_floating_point_v<T>};
  if (!context.device->host_may_compute)
    return on_cub::reduce_by_key(keys, reinterpret_cast<const int64_t*>(values), combine, run_keys,
                                 reinterpret_cast<int64_t*>(results), count, context);
  const auto work = [=] {
    int64_t runs = 0;
    for (size_t i = 0; i < keys.size(); ++runs) {
      const uint64_t key = keys[i];
      auto result = std::bit_cast<int64_t>(values[i]);
      for (++i; i < keys.size() && keys[i] == key; ++i) result = combine(result, std::bit_cast<int64_t>(values[i]));
      run_keys[runs] = key, results[runs] = std::bit_cast<T>(result);
    }
    *count = runs;
  };
  enqueue_on_host(work, context);
}

template void reduce_by_key(std::span<const uint64_t>, const int64_t*, Reduction, uint64_t*, int64_t*, int64_t*,
                            const Context&);
template void reduce_by_key(std::span<const uint64_t>, const double*, Reduction, uint64_t*, double*, int64_t*,
                            const Context&);

}  // namespace sateen::libs::primitives
