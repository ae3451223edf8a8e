// The algorithms on any device. None takes an empty input.
#pragma once
#include "libs/primitives/combine.h"

namespace sateen::libs::primitives::on_cub {

void sort_pairs(std::span<uint64_t> keys, int64_t* values, int bits, const Context& context);
template <class Word>
void sort_words(std::span<Word> words, int first_bit, int end_bit, const Context& context);
void exclusive_sum(std::span<int64_t> numbers, const Context& context);
void select(std::span<const bool> flags, int64_t* positions, int64_t* count, const Context& context);
void reduce_by_key(std::span<const uint64_t> keys, const int64_t* values, Combine combine, uint64_t* run_keys,
                   int64_t* results, int64_t* count, const Context& context);

}  // namespace sateen::libs::primitives::on_cub
