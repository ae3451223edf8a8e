// The layers of a network that arrays lack. Tensors are (n, c, h, w) with any strides, and results have their channels
// last in memory, which is what the convolutions are quickest on.
#pragma once
#include "vision/image/image.h"

namespace sateen::vision::infer {

using Pair = std::array<int, 2>;

enum class Function {
  kIdentity,
  kClip,       ///< Between a and b.
  kLeakyRelu,  ///< a x below 0
  kElu,        ///< b x, and b a (exp x - 1) below 0
  kSigmoid,
  kSwish,        ///< x sigmoid(a x)
  kHardSigmoid,  ///< a x + b, between 0 and 1
  kHardSwish,    ///< x times that
  kSoftplus,
  kMish,
  kErf,
  kGelu,
  kGeluTanh,
};

struct Activation {
  Function function = Function::kIdentity;
  float a = 0, b = 0;
};

/// Of float32, or of float16 by way of that. The result lies in memory as `x` does.
Array activate(const Array& x, const Activation& activation, bool may_overwrite = false);

struct Window {
  Pair padding, stride, dilation;
};

/// The weights of a convolution, as their device reads them fastest.
Array arranged(const Array& filter);

/// activation(x * filter + bias + residual). The residual has the result's shape.
Array convolve(const Array& x, const Array& filter, const std::optional<Array>& bias,
               const std::optional<Array>& residual, const Window& window, int groups, const Activation& activation,
               bool allows_tf32);
/// The filter is (c, k / groups, r, s), and the result has every place that it reaches.
Array convolve_transposed(const Array& x, const Array& filter, Pair stride, Pair dilation, int groups);

enum class Pool { kMaximum, kMeanWithPadding, kMeanWithoutPadding };
/// With no dilation.
Array pool(const Array& x, Pool kind, Pair size, Pair padding, Pair stride, Pair outputs);

/// Along one axis of float32, sums the elements at `places`, in int32, by `weights`. Both are (outputs, taps).
Array interpolate(const Array& x, int axis, const Array& places, const Array& weights);

}  // namespace sateen::vision::infer
