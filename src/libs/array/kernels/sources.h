// Kernels that fill a consecutive array from nothing: progressions and random numbers.
#pragma once
#include "libs/array/type.h"
#include "libs/common/context.h"

namespace sateen::libs::array::kernels {

struct Target {
  Type type;
  void* data;
  int64_t count;
};

/// For integers of 32 and 64 bits, which wrap.
void count_from(const Target& target, int64_t start, int64_t step, const Context& context);
/// For float and double.
void step_from(const Target& target, double start, double step, const Context& context);

/// A place in Philox's sequence. An array uses no more counters than it has elements, rounded up to a warp.
struct Counter {
  uint64_t seed, position;
};

// For float and double: in [low, low + width), and about a mean.
void uniform(const Target& target, Counter counter, double low, double width, const Context& context);
void normal(const Target& target, Counter counter, double mean, double deviation, const Context& context);
/// For integers of 64 bits. A range of 0 is 2^64.
void integers(const Target& target, Counter counter, uint64_t low, uint64_t range, const Context& context);

}  // namespace sateen::libs::array::kernels
