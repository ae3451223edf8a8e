// A module of its own, which only a program that sorts words loads.
#include "libs/primitives/cub_calls.cuh"

namespace sateen::libs::primitives::on_cub {

template <class Word>
void sort_words(std::span<Word> words, int first_bit, int end_bit, const Context& context) {
  const int64_t count = words.size();
  const Buffer<Word> spare(count, context);
  cub::DoubleBuffer buffers(words.data(), spare.data());
  with_scratch(context, [&](void* scratch, size_t& bytes) {
    return cub::DeviceRadixSort::SortKeys(scratch, bytes, buffers, count, first_bit, end_bit, context.stream);
  });
  copy_back(buffers, count, context);
}

template void sort_words(std::span<uint32_t>, int, int, const Context&);
template void sort_words(std::span<uint64_t>, int, int, const Context&);

}  // namespace sateen::libs::primitives::on_cub
