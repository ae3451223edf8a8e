#include "libs/array/copying.h"

#include <algorithm>

#include "libs/array/failure.h"
#include "libs/array/kernels/sources.h"
#include "libs/array/mapping.h"

namespace sateen::libs::array {

Array empty(const Dims& shape, Type type, int device) { return Work(device).make(shape, type); }

Array full(const Dims& shape, const Number& number, Type type, int device) {
  const Work work(device);
  const Array value = constant(number, type);
  Array result = work.make(shape, type);
  if (value.constant.low != 0 || value.constant.high != 0)
    assign(result, value);
  else if (result.data)
    ensure(cudaMemsetAsync(result.data, 0, result.bytes(), work.context().stream));
  return result;
}

Array progression(const Number& start, const Number& step, int64_t count, Type type, int device) {
  const Work work(device);
  const bool is_whole = !is_floating(type) && start.kind <= Kind::kInteger && step.kind <= Kind::kInteger;
  Type made = is_whole ? Type::kInt64 : Type::kFloat64;
  if (is_whole ? size_of(type) >= 4 : type == Type::kFloat32) made = type;
  const Array result = work.make({count}, made);
  const kernels::Target target{made, result.data, count};
  if (is_whole)
    kernels::count_from(target, static_cast<int64_t>(start.whole), static_cast<int64_t>(step.whole), work.context());
  else
    kernels::step_from(target, start.real, step.real, work.context());
  return as_type(result, type);
}

std::optional<kernels::Transposition> as_transposition(const Array& x) {
  Runs runs = x.runs(0, x.rank());
  if (runs.size() == 2) runs.insert(runs.begin(), {1, 0});
  if (runs.size() != 3 || runs[1].stride != 1 || std::min(runs[1].extent, runs[2].extent) < 16) return {};
  if (std::abs(runs[2].stride) < 16 || x.size() < 1 << 16) return {};
  return {{runs[0].extent, runs[2].extent, runs[1].extent, runs[0].stride, runs[2].stride}};
}

void assign(const Array& to, const Array& from) {
  const Work work(to.device());
  const Context& context = work.context();
  // As in NumPy, leading dimensions of extent 1 are passed over.
  Array source = from;
  while (source.rank() > to.rank() && source.shape[0] == 1) source = without_axis(source, 0);
  if (source.shape != to.shape) broadcast_to(source, to.shape);
  if (to.type != from.type)
    return map(work, Form::kRows, to, {source},
               [&](const auto& job) { kernels::convert(from.type, to.type, job, context); });
  if (source.shape == to.shape && to.is_dense() && !may_overlap(to, source))
    if (const auto shape = as_transposition(source))
      return kernels::transpose(to.type, *shape, work.read(source), work.write(to), context);
  map(work, Form::kEither, to, {source}, [&](const auto& job) { kernels::copy(to.type, job, context); });
}

Array copy(const Array& x) { return converted(x, x.type); }

Array converted(const Array& x, Type type) {
  Array result = empty(x.shape, type, x.device());
  assign(result, x);
  return result;
}

Array dense(const Array& x) { return x.is_dense() ? x : copy(x); }

Array as_type(const Array& x, Type type) { return x.type == type ? x : converted(x, type); }

Array as_type(const Operand& operand, Type type) {
  const auto* number = std::get_if<Number>(&operand);
  return number ? constant(*number, type) : as_type(std::get<Array>(operand), type);
}

Array reshape(const Array& x, const Dims& shape) {
  const auto view = view_as(x, shape);
  return view ? *view : *view_as(copy(x), shape);
}

Array concatenate(std::span<const Array> arrays, int64_t axis) {
  if (arrays.empty()) fail(Cause::kValue, "there must be at least one array to join");
  const Array& first = arrays[0];
  const int along = axis_in(axis, first.rank());
  Dims shape = first.shape;
  Type type = first.type;
  for (const Array& each : arrays.subspan(1)) {
    Dims others = each.shape;
    if (each.rank() == first.rank()) others[along] = first.shape[along];
    if (others != first.shape)
      fail(Cause::kValue, "arrays of shapes {} and {} cannot be joined along axis {}", text_of(first.shape),
           text_of(each.shape), axis);
    shape[along] += each.shape[along], type = promote(type, each.type);
  }
  const Work work(first.device());
  Array result = work.make(shape, type);
  for (int64_t start = 0; const Array& each : arrays) {
    assign(slice(result, along, start, each.shape[along]), each);
    start += each.shape[along];
  }
  return result;
}

}  // namespace sateen::libs::array
