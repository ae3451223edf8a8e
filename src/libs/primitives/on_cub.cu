#include "libs/primitives/cub_calls.cuh"
// CUB's own headers follow the settings in that one.
#include <thrust/iterator/counting_iterator.h>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>

namespace sateen::libs::primitives::on_cub {

void sort_pairs(std::span<uint64_t> keys, int64_t* values, int bits, const Context& context) {
  const int64_t count = keys.size();
  const Buffer<uint64_t> spare_keys(count, context);
  const Buffer<int64_t> spare_values(count, context);
  cub::DoubleBuffer key_buffers(keys.data(), spare_keys.data());
  cub::DoubleBuffer value_buffers(values, spare_values.data());
  with_scratch(context, [&](void* scratch, size_t& bytes) {
    return cub::DeviceRadixSort::SortPairs(scratch, bytes, key_buffers, value_buffers, count, 0, bits, context.stream);
  });
  copy_back(key_buffers, count, context);
  copy_back(value_buffers, count, context);
}

void exclusive_sum(std::span<int64_t> numbers, const Context& context) {
  with_scratch(context, [&](void* scratch, size_t& bytes) {
    return cub::DeviceScan::ExclusiveSum(scratch, bytes, numbers.data(), numbers.size(), context.stream);
  });
}

void select(std::span<const bool> flags, int64_t* positions, int64_t* count, const Context& context) {
  with_scratch(context, [&](void* scratch, size_t& bytes) {
    return cub::DeviceSelect::Flagged(scratch, bytes, sateen_cccl::thrust::counting_iterator<int64_t>(0), flags.data(),
                                      positions, count, flags.size(), context.stream);
  });
}

void reduce_by_key(std::span<const uint64_t> keys, const int64_t* values, Combine combine, uint64_t* run_keys,
                   int64_t* results, int64_t* count, const Context& context) {
  with_scratch(context, [&](void* scratch, size_t& bytes) {
    return cub::DeviceReduce::ReduceByKey(scratch, bytes, keys.data(), run_keys, values, results, count, combine,
                                          keys.size(), context.stream);
  });
}

}  // namespace sateen::libs::primitives::on_cub
