// The CPU device's stable radix sort.
#pragma once
#include <cstdint>
#include <span>

#include "libs/common/context.h"

namespace sateen::libs::primitives {

/// By the bits from `first_bit` up to `end_bit`, of which there is at least one. There may be no values.
template <class Word>
void sort_on_host(std::span<Word> keys, int64_t* values, int first_bit, int end_bit, const Context& context);

}  // namespace sateen::libs::primitives
