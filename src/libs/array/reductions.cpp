#include "libs/array/reductions.h"

#include <algorithm>
#include <cmath>

#include "libs/array/copying.h"
#include "libs/array/elementwise.h"
#include "libs/array/failure.h"
#include "libs/array/kernels/lines.h"
#include "libs/array/work.h"

namespace sateen::libs::array {
namespace {

using kernels::Lines;

bool finds_position(Reduction reduction) {
  return reduction == Reduction::kArgMinimum || reduction == Reduction::kArgMaximum;
}
bool finds_extreme(Reduction reduction) {
  return reduction >= Reduction::kMinimum && reduction <= Reduction::kArgMaximum;
}

Type widened_integer(Type type) {
  return is_floating(type) ? type : is_unsigned_integer(type) ? Type::kUint64 : Type::kInt64;
}
/// What sums of this type are kept in.
Type total_type(Type type) { return type == Type::kFloat16 ? Type::kFloat32 : widened_integer(type); }
Type mean_type(Type type) { return is_floating(type) ? type : Type::kFloat64; }

/// An array's axes, parted into those that a reduction keeps and those that it takes.
struct Division {
  Dims kept, taken, shape;
  int64_t length = 1;

  Division(const Array& x, const Axes& axes) {
    const uint64_t mask = axes.given ? mask_of(*axes.given, x.rank()) : ~uint64_t{0};
    for (int d = 0; d < x.rank(); ++d) {
      const bool is_taken = mask >> d & 1;
      (is_taken ? taken : kept).push_back(d);
      if (is_taken) length *= x.shape[d];
      if (!is_taken || axes.are_kept) shape.push_back(is_taken ? 1 : x.shape[d]);
    }
  }

  /// Nothing if the elements would have to move. Only positions depend on the order in which they are taken.
  std::optional<Lines> lines_of(const Array& x, bool keeps_order) const {
    Dims order = taken;
    if (!keeps_order) std::ranges::sort(order, std::greater(), [&](int64_t d) { return std::abs(x.strides[d]); });
    Runs along, across;
    for (const int64_t d : order) extend(along, x.shape[d], x.strides[d]);
    for (const int64_t d : kept) extend(across, x.shape[d], x.strides[d]);
    if (along.size() > 1 || across.size() > 2) return {};
    if (along.empty()) along.push_back({1, 1});
    while (across.size() < 2)
      across.insert(across.empty() || across[0].stride == 1 ? across.begin() : across.end(), {1, 0});
    return Lines{across[0].extent, along[0].extent, across[1].extent,
                 across[0].stride, along[0].stride, across[1].stride};
  }
};

Lines dense_lines(int64_t outer, int64_t length, int64_t inner) {
  return {outer, length, inner, length * inner, inner, 1};
}

/// One launch, which leaves a result for each part of each line.
struct Stage {
  Array results, positions;

  Stage(const Work& work, kernels::Reducing reducing, const Lines& lines) {
    const Dims shape{lines.outer * lines.parts * lines.inner};
    const bool is_extreme = finds_extreme(reducing.reduction);
    results = work.make(shape, is_extreme ? reducing.type : total_type(reducing.type));
    if (finds_position(reducing.reduction)) positions = work.make(shape, Type::kInt64);
    reducing.results = results.data, reducing.positions = reinterpret_cast<int64_t*>(positions.data);
    if (lines.parts > 1) reducing.divisor = 1;
    (is_extreme ? kernels::reduce_extremes : kernels::reduce_sums)(reducing, lines, work.context());
  }
};

Array reduce_lines(const Work& work, const kernels::Reducing& reducing, Lines lines) {
  lines.cut(*work.context().device);
  const Stage stage(work, reducing, lines);
  if (lines.parts == 1) return stage.positions.memory ? stage.positions : stage.results;
  const Reduction next = reducing.reduction >= Reduction::kSquares ? Reduction::kSum : reducing.reduction;
  return reduce_lines(
      work, {next, stage.results.type, stage.results.data, stage.positions.data, nullptr, nullptr, reducing.divisor},
      dense_lines(lines.outer, lines.parts, lines.inner));
}

/// `others` are as the kernel takes them: for kDot, both arrays are dense and of one shape.
Array reduce(Reduction reduction, Array x, const Division& division, double divisor = 1, Array others = {}) {
  const Work work(x.device());
  std::optional<Lines> lines = division.lines_of(x, finds_position(reduction));
  if (!lines) {
    Dims order = division.kept;
    order.insert(order.end(), division.taken.begin(), division.taken.end());
    x = copy(permute(x, order));
    if (reduction == Reduction::kDot) others = copy(permute(others, order));
    lines = dense_lines(checked_size(division.shape), division.length, 1);
  }
  const kernels::Reducing reducing{reduction, x.type, work.read(x), work.read(others), nullptr, nullptr, divisor};
  return *view_as(reduce_lines(work, reducing, *lines), division.shape);
}

/// Of the distances from the mean if `is_centred`, and otherwise from 0.
Array squares(const Array& x, const Division& division, bool is_centred, double divisor) {
  if (is_complex(x.type))
    return apply(Binary::kAdd, squares(part_of(x, false), division, is_centred, divisor),
                 squares(part_of(x, true), division, is_centred, divisor));
  const Type type = mean_type(x.type);
  const Array wide = as_type(x, total_type(type));
  const Array centres = is_centred ? reduce(Reduction::kSum, wide, division, division.length) : Array();
  return as_type(reduce(Reduction::kSquares, wide, division, divisor, centres), type);
}

void scan_lines(const Work& work, Reduction reduction, const Array& x, const Array& out, Lines lines) {
  lines.cut(*work.context().device);
  Array carried;
  if (lines.parts > 1) {
    carried = Stage(work, {reduction, x.type, work.read(x), nullptr, nullptr, nullptr, 1}, lines).results;
    scan_lines(work, reduction, carried, carried, dense_lines(lines.outer, lines.parts, lines.inner));
  }
  kernels::scan(reduction, x.type, lines, work.read(x), carried.data, out.data, work.context());
}

}  // namespace

Array accumulate(Reduction reduction, const Array& x, const Axes& axes, std::optional<Type> type) {
  const Work work(x.device());
  const Type wanted = type.value_or(widened_integer(x.type));
  const bool widens_itself = reduction == Reduction::kSum && !is_floating(x.type) && wanted == widened_integer(x.type);
  const Array source = widens_itself ? x : as_type(type ? as_type(x, wanted) : x, total_type(wanted));
  return as_type(reduce(reduction, source, Division(x, axes)), wanted);
}

Array extreme(Reduction reduction, const Array& x, const Axes& axes) {
  const Division division(x, axes);
  if (is_complex(x.type)) fail(Cause::kType, "{} has no order, and so no least or greatest", name_of(x.type));
  if (division.length == 0)
    fail(Cause::kValue, "an array of shape {} has no elements along the axes to take an extreme of", text_of(x.shape));
  return reduce(reduction, x, division);
}

Array holds_for(bool all, const Array& x, const Axes& axes) {
  const Division division(x, axes);
  if (division.length == 0) return full(division.shape, Number::of(all), Type::kBool, x.device());
  return reduce(all ? Reduction::kMinimum : Reduction::kMaximum, as_type(x, Type::kBool), division);
}

Array mean(const Array& x, const Axes& axes) {
  const Division division(x, axes);
  const Type type = mean_type(x.type);
  return as_type(reduce(Reduction::kSum, as_type(x, total_type(type)), division, division.length), type);
}

Array variance(const Array& x, const Axes& axes, double correction) {
  const Division division(x, axes);
  const double freedom = division.length - correction;
  return squares(x, division, true, freedom > 0 ? freedom : NAN);
}

Array sum_of_squares(const Array& x, const Axes& axes) { return squares(x, Division(x, axes), false, 1); }

Array sum_of_products(const Array& a, const Array& b, const Axes& axes) {
  const bool is_plain = a.type == b.type && (a.type == Type::kFloat32 || a.type == Type::kFloat64);
  if (is_plain && a.shape == b.shape && a.is_dense() && b.is_dense())
    return reduce(Reduction::kDot, a, Division(a, axes), 1, b);
  const Type type = promote(a.type, b.type), computed = type == Type::kFloat16 ? Type::kFloat32 : type;
  return as_type(accumulate(Reduction::kSum, apply(Binary::kMultiply, as_type(a, computed), b), axes), type);
}

Array scan(Reduction reduction, const Array& x, int64_t axis, std::optional<Type> type) {
  const Work work(x.device());
  const int along = axis_in(axis, x.rank());
  const Type wanted = type.value_or(widened_integer(x.type));
  const Array source = dense(as_type(type ? as_type(x, wanted) : x, total_type(wanted)));
  const Array out = source.memory == x.memory ? work.make(x.shape, source.type) : source;
  if (x.size() > 0) {
    const int64_t length = x.shape[along], inner = dense_strides(x.shape)[along];
    scan_lines(work, reduction, source, out, dense_lines(x.size() / length / inner, length, inner));
  }
  return as_type(out, wanted);
}

}  // namespace sateen::libs::array
