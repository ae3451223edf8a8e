// Arrays of random numbers from Philox. A seed gives the same ones on every device, to rounding, and on any stream.
#pragma once
#include "libs/array/array.h"
#include "libs/array/kernels/sources.h"

namespace sateen::libs::array {

class Generator {
 public:
  Generator(uint64_t seed, uint64_t position) : seed_(seed), position_(position) {}

  uint64_t seed() const { return seed_; }
  uint64_t position() const { return position_; }

  // The type is float or double.
  Array uniform(const Dims& shape, double low, double width, Type type, int device);
  Array normal(const Dims& shape, double mean, double deviation, Type type, int device);
  /// From `low`, wrapping. A range of 0 is 2^64.
  Array integers(const Dims& shape, uint64_t low, uint64_t range, Type type, int device);
  Array poisson(const Dims& shape, double mean, int device);

 private:
  kernels::Counter reserve(int64_t count);

  const uint64_t seed_;
  std::atomic<uint64_t> position_;
};

}  // namespace sateen::libs::array
