#include "vision/infer/layers.h"

#include <algorithm>

#include "libs/array/copying.h"
#include "libs/array/work.h"
#include "libs/dnn/convolution.h"
#include "libs/dnn/pooling.h"

namespace sateen::vision::infer {
namespace {

namespace array = libs::array;
namespace dnn = libs::dnn;
using array::Work;

/// The tensor library takes no negative stride.
Array forwards(const Array& x) {
  return std::ranges::any_of(x.strides, [](int64_t stride) { return stride < 0; }) ? array::copy(x) : x;
}

dnn::Tensor tensor_of(const Array& x, const void* data) {
  if (x.rank() != 4 || x.size() == 0 || x.size() > INT32_MAX)
    fail(Cause::kValue, "a tensor has four dimensions and from 1 to 2^31 elements, not the shape {}",
         array::text_of(x.shape));
  if (kind_of(x.type) != array::Kind::kReal) fail(Cause::kType, "a tensor is of floats, not of {}", name_of(x.type));
  const cudaDataType type = x.type == Type::kFloat16 ? CUDA_R_16F : x.type == Type::kFloat32 ? CUDA_R_32F : CUDA_R_64F;
  return {dnn::Layout::strided(type, {x.shape.begin(), x.shape.end()}, {x.strides.begin(), x.strides.end()}),
          const_cast<void*>(data)};
}

dnn::Tensor reading(const Work& work, const Array& x) { return tensor_of(x, work.read(x)); }

Array channels_last(const Work& work, const dnn::Sizes& shape, Type type) {
  return array::move_axis(work.make({shape[0], shape[2], shape[3], shape[1]}, type), 3, 1);
}

[[noreturn]] void refuse_shapes(const Array& x, const Array& filter, int groups) {
  fail(Cause::kValue, "an input of {} {} does not fit a filter of {} {} in {} groups", name_of(x.type),
       array::text_of(x.shape), name_of(filter.type), array::text_of(filter.shape), groups);
}

}  // namespace

Array arranged(const Array& filter) {
  // The CPU's lanes are outputs, and a GPU's pieces are of inputs.
  const Dims nesting = Work(filter.device()).context().device->is_cpu ? Dims{2, 3, 1, 0} : Dims{0, 2, 3, 1};
  Dims back(4);
  for (int k = 0; k < 4; ++k) back[nesting[k]] = k;
  return array::permute(array::dense(array::permute(filter, nesting)), back);
}

Array convolve(const Array& x, const Array& filter, const std::optional<Array>& bias,
               const std::optional<Array>& residual, const Window& window, int groups, const Activation& activation,
               bool allows_tf32) {
  const Work work(x.device());
  const Array image = forwards(x), weights = forwards(filter), added = residual ? forwards(*residual) : Array();
  const dnn::Tensor in = reading(work, image), taps = reading(work, weights);
  const dnn::Convolution convolution{window.padding, window.stride, window.dilation, groups};
  dnn::Sizes shape;
  if (x.type != filter.type ||
      libs::guarded([&] { shape = convolution.output_shape(in, taps); }) != libs::Status::kSuccess)
    refuse_shapes(x, filter, groups);
  const Array y = channels_last(work, shape, x.type);

  dnn::Epilogue epilogue{.blend = {1, residual ? 1.0 : 0.0}};
  if (residual) epilogue.z = reading(work, added);
  const Array biases = bias ? array::reshape(array::dense(*bias), {1, shape[1], 1, 1}) : Array();
  if (bias) epilogue.bias = reading(work, biases);
  const bool rectifies = activation.function == Function::kClip && activation.a == 0 && activation.b >= 0;
  if (rectifies) epilogue.activation = {dnn::Function::kRelu, activation.b};
  libs::Context context = work.context();
  context.allows_tf32 = allows_tf32;
  dnn::convolve(convolution, in, taps, tensor_of(y, work.write(y)), epilogue, context);
  return rectifies || activation.function == Function::kIdentity ? y : activate(y, activation, true);
}

Array convolve_transposed(const Array& x, const Array& filter, Pair stride, Pair dilation, int groups) {
  const Work work(x.device());
  const Array image = forwards(x), weights = forwards(filter);
  const dnn::Tensor in = reading(work, image), taps = reading(work, weights);
  if (x.type != filter.type || x.shape[1] != filter.shape[0] || groups < 1 || x.shape[1] % groups != 0)
    refuse_shapes(x, filter, groups);
  const auto reach = [&](int k) {
    return (x.shape[2 + k] - 1) * stride[k] + (filter.shape[2 + k] - 1) * dilation[k] + 1;
  };
  const Array y = channels_last(work, {x.shape[0], filter.shape[1] * groups, reach(0), reach(1)}, x.type);
  dnn::data_gradient({{0, 0}, stride, dilation, groups}, in, taps, tensor_of(y, work.write(y)), {}, work.context());
  return y;
}

Array pool(const Array& x, Pool kind, Pair size, Pair padding, Pair stride, Pair outputs) {
  const Work work(x.device());
  const Array image = forwards(x);
  const dnn::Tensor in = reading(work, image);
  Array y = channels_last(work, {x.shape[0], x.shape[1], outputs[0], outputs[1]}, x.type);
  dnn::pool({static_cast<dnn::Pool>(kind), size, padding, stride}, in, tensor_of(y, work.write(y)), nullptr, {},
            work.context());
  return y;
}

}  // namespace sateen::vision::infer
