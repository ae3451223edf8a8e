#include "libs/array/generator.h"

#include "libs/array/copying.h"
#include "libs/array/failure.h"
#include "libs/array/work.h"
#include "libs/random/generator.h"

namespace sateen::libs::array {
namespace {

kernels::Target target_of(const Array& x) { return {x.type, x.data, x.size()}; }

Array make_floats(const Work& work, const Dims& shape, Type type) {
  if (type != Type::kFloat32 && type != Type::kFloat64)
    fail(Cause::kType, "random floats are float32 or float64, not {}", name_of(type));
  return work.make(shape, type);
}

}  // namespace

kernels::Counter Generator::reserve(int64_t count) { return {seed_, position_.fetch_add((count + 31) / 32 * 32)}; }

Array Generator::uniform(const Dims& shape, double low, double width, Type type, int device) {
  const Work work(device);
  Array out = make_floats(work, shape, type);
  kernels::uniform(target_of(out), reserve(out.size()), low, width, work.context());
  return out;
}

Array Generator::normal(const Dims& shape, double mean, double deviation, Type type, int device) {
  const Work work(device);
  Array out = make_floats(work, shape, type);
  kernels::normal(target_of(out), reserve(out.size()), mean, deviation, work.context());
  return out;
}

Array Generator::integers(const Dims& shape, uint64_t low, uint64_t range, Type type, int device) {
  const Work work(device);
  const Array out = work.make(shape, type == Type::kUint64 ? type : Type::kInt64);
  kernels::integers(target_of(out), reserve(out.size()), low, range, work.context());
  return as_type(out, type);
}

Array Generator::poisson(const Dims& shape, double mean, int device) {
  constexpr double kLargestMean = 1e9;
  if (!(mean >= 0 && mean <= kLargestMean)) fail(Cause::kValue, "lam must be from 0 to {}, not {}", kLargestMean, mean);
  if (mean == 0) return full(shape, Number::of(0), Type::kInt64, device);
  const Work work(device);
  const Array out = work.make(shape, Type::kUint32);
  // Each call has a key of its own, since the library's method takes any number of words.
  constexpr uint64_t kOdd = 0x9e37'79b9'7f4a'7c15;
  random::Generator source({.algorithm = random::Algorithm::kPhilox, .seed = seed_ + kOdd * (reserve(1).position + 1)});
  source.poisson({work.write<unsigned>(out), static_cast<size_t>(out.size())}, mean, work.context().stream);
  work.stream()->wait();
  return converted(out, Type::kInt64);
}

}  // namespace sateen::libs::array
