// Each algorithm goes to CUB, or on the CPU device to host code, which needs no long lowering and moves less memory.
#include "libs/primitives/algorithms.h"

#include <algorithm>
#include <functional>
#include <limits>
#include <numeric>

#include "libs/common/buffer.h"
#include "libs/common/status.h"
#include "libs/common/workers.h"
#include "libs/primitives/host_sort.h"
#include "libs/primitives/on_cub.h"

namespace sateen::libs::primitives {
namespace {

void select_on_host(std::span<const bool> flags, int64_t* positions, int64_t* count, const Context& context) {
  const Parts parts(flags.size(), context);
  const Buffer<int64_t> held(parts.count - 1, context);
  int64_t* const counts = held.data();
  const auto* bytes = reinterpret_cast<const uint8_t*>(flags.data());
  on_workers(parts.count - 1, context, [=](int64_t part) {
    counts[part] = std::count_if(bytes + parts.begin(part), bytes + parts.end(part), std::identity());
  });
  on_workers(parts.count, context, [=](int64_t part) {
    int64_t* next = positions + std::reduce(counts, counts + part);
    // Each position is written, and kept only if its flag is set. So the last to be written must be one of those.
    int64_t end = parts.end(part);
    const int64_t begin = parts.begin(part);
    while (end > begin && !bytes[end - 1]) --end;
    for (int64_t i = begin; i < end; ++i) *next = i, next += bytes[i] != 0;
    if (part == parts.count - 1) *count = next - positions;
  });
}

void clear(int64_t* count, const Context& context) { check(cudaMemsetAsync(count, 0, sizeof *count, context.stream)); }

}  // namespace

void sort_pairs(std::span<uint64_t> keys, int64_t* values, int bits, const Context& context) {
  require(bits >= 0 && bits <= 64);
  if (keys.size() < 2 || bits == 0) return;
  if (!context.device->host_may_compute) return on_cub::sort_pairs(keys, values, bits, context);
  sort_on_host(keys, values, 0, bits, context);
}

template <class Word>
void sort_words(std::span<Word> words, int first_bit, int end_bit, const Context& context) {
  require(first_bit >= 0 && first_bit <= end_bit && end_bit <= std::numeric_limits<Word>::digits);
  if (words.size() < 2 || first_bit == end_bit) return;
  if (!context.device->host_may_compute) return on_cub::sort_words(words, first_bit, end_bit, context);
  sort_on_host(words, nullptr, first_bit, end_bit, context);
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
  select_on_host(flags, positions, count, context);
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
