// The layers whose kernels make one element each.
#include <numeric>

#include "vision/image/pixels.cuh"
#include "vision/infer/layers.h"

namespace sateen::vision::infer {
namespace {

namespace array = libs::array;

__device__ float activated(float x, const Activation& activation) {
  const auto [function, a, b] = activation;
  const auto sigmoid = [](float z) { return 1 / (1 + expf(-z)); };
  const auto between = [](float z, float least, float most) { return z = z < least ? least : z, z > most ? most : z; };
  switch (function) {
    case Function::kClip:
      return between(x, a, b);
    case Function::kLeakyRelu:
      return x < 0 ? a * x : x;
    case Function::kElu:
      return b * (x < 0 ? a * expm1f(x) : x);
    case Function::kSigmoid:
      return sigmoid(x);
    case Function::kSwish:
      return x * sigmoid(a * x);
    case Function::kHardSigmoid:
      return between(a * x + b, 0, 1);
    case Function::kHardSwish:
      return x * between(a * x + b, 0, 1);
    case Function::kSoftplus:
      return x > 20 ? x : log1pf(expf(x));
    case Function::kMish: {
      const float grown = expf(fminf(x, 20)), square = grown * (grown + 2);
      return x * (square / (square + 2));
    }
    case Function::kErf:
      return erff(x);
    case Function::kGelu:
      return 0.5f * x * (1 + erff(x * 0.707106781f));
    case Function::kGeluTanh:
      return x * sigmoid(1.595769122f * (x + 0.044715f * x * x * x));
    default:
      return x;
  }
}

/// The axes from the outermost in memory, and how to undo that order.
std::pair<Dims, Dims> nesting_of(const Array& x) {
  Dims nesting(x.rank()), back(x.rank());
  std::iota(nesting.begin(), nesting.end(), 0);
  std::ranges::sort(nesting, {}, [&](int64_t axis) { return std::pair(-x.strides[axis], axis); });
  for (int k = 0; k < x.rank(); ++k) back[nesting[k]] = k;
  return {nesting, back};
}

}  // namespace

Array activate(const Array& x, const Activation& activation, bool may_overwrite) {
  if (x.type != Type::kFloat32 && x.type != Type::kFloat16)
    fail(Cause::kType, "this activation takes float32 or float16, not {}", name_of(x.type));
  const Work work(x.device());
  const auto [nesting, back] = nesting_of(x);
  const Array source = array::dense(array::as_type(array::permute(x, nesting), Type::kFloat32));
  const Array result = may_overwrite ? source : work.make(source.shape, source.type);
  // A thread has several loads in flight.
  constexpr int kEach = 4;
  const int64_t count = source.size(), threads = libs::divide_up(count, kEach * 32) * 32;
  libs::for_each(threads, work.context(),
                 [=, from = work.read<float>(source), to = work.write<float>(result)] __device__(int64_t thread) {
                   float values[kEach];
#pragma unroll
                   for (int k = 0; k < kEach; ++k)
                     values[k] = thread + k * threads < count ? from[thread + k * threads] : 0;
#pragma unroll
                   for (int k = 0; k < kEach; ++k)
                     if (thread + k * threads < count) to[thread + k * threads] = activated(values[k], activation);
                 });
  return array::permute(array::as_type(result, x.type), back);
}

Array interpolate(const Array& x, int axis, const Array& places, const Array& weights) {
  axis = array::axis_in(axis, x.rank());
  if (x.type != Type::kFloat32 || x.size() == 0 || places.type != Type::kInt32 || weights.type != Type::kFloat32 ||
      places.rank() != 2 || places.shape != weights.shape || !places.is_dense() || !weights.is_dense())
    fail(Cause::kValue, "interpolation takes some float32, and dense places and weights of one shape");
  const Work work(x.device());
  const auto [nesting, back] = nesting_of(x);
  const Array source = array::dense(array::permute(x, nesting));
  Dims shape = source.shape;
  const int64_t inner = array::dense_strides(shape)[back[axis]],
                inputs = std::exchange(shape[back[axis]], places.shape[0]);
  if (array::checked_size(shape) > INT32_MAX)
    fail(Cause::kValue, "a result of shape {} is past 2^31 elements", array::text_of(shape));
  const Array result = work.make(shape, source.type);
  libs::for_each(result.size(), work.context(),
                 [inner = unsigned(inner), inputs = int(inputs), outputs = unsigned(places.shape[0]),
                  taps = int(places.shape[1]), place = work.read<int32_t>(places), weight = work.read<float>(weights),
                  from = work.read<float>(source), to = work.write<float>(result)] __device__(int64_t i) {
                   const unsigned line = unsigned(i) / inner, out = line % outputs;
                   const float* first = from + int64_t{line / outputs} * inputs * inner + unsigned(i) % inner;
                   float sum = 0;
                   for (int k = out * taps; k < int(out + 1) * taps; ++k)
                     if (weight[k] != 0) sum += weight[k] * first[int64_t{clamped(place[k], 0, inputs - 1)} * inner];
                   to[i] = sum;
                 });
  return array::permute(result, back);
}

}  // namespace sateen::vision::infer
