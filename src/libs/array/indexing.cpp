#include "libs/array/indexing.h"

#include <algorithm>
#include <list>

#include "libs/array/copying.h"
#include "libs/array/elementwise.h"
#include "libs/array/failure.h"
#include "libs/array/kernels/indexing.h"
#include "libs/array/mapping.h"
#include "libs/array/reductions.h"
#include "libs/array/transfer.h"
#include "libs/primitives/algorithms.h"

namespace sateen::libs::array {
namespace {

[[noreturn]] void refuse_index(int64_t index, int64_t extent) {
  fail(Cause::kIndex, "index {} is out of bounds for an axis of size {}", index, extent);
}

/// In the flattened array.
Array true_positions(const Array& x) {
  const Work work(x.device());
  const Array flags = dense(as_type(x, Type::kBool));
  // Counting first takes a second wait, and spares room for every element.
  const int64_t room =
      x.size() <= 1 << 20 ? x.size() : static_cast<int64_t>(item_of(accumulate(Reduction::kSum, flags, {})).whole);
  Array positions = work.make({room}, Type::kInt64);
  if (room == 0) return positions;
  Mailbox count(work);
  primitives::select({work.read<bool>(flags), static_cast<size_t>(x.size())}, work.write<int64_t>(positions),
                     count.address(), work.context());
  return slice(positions, 0, 0, count.collect());
}

std::vector<Array> unravelled(Array positions, const Dims& shape) {
  std::vector<Array> indices(shape.size());
  for (size_t d = shape.size(); d-- > 1;) {
    indices[d] = apply(Binary::kRemainder, positions, Number::of(shape[d]));
    positions = apply(Binary::kFloorDivide, positions, Number::of(shape[d]));
  }
  indices[0] = positions;
  return indices;
}

Array sliced(const Array& x, int axis, const Slice& given) {
  const int64_t extent = x.shape[axis], back = given.step < 0;
  const auto bound = [&](int64_t end) { return std::clamp(end < 0 ? end + extent : end, -back, extent - back); };
  const int64_t start = bound(given.start), distance = back ? start - bound(given.stop) : bound(given.stop) - start;
  return slice(x, axis, start, distance > 0 ? (distance - 1) / std::abs(given.step) + 1 : 0, given.step);
}

/// Indices into an axis that the view no longer has.
struct Choice {
  Array indices;
  int64_t extent, stride;
  bool is_trusted;
};

/// What is left of an array once a subscript's slices and numbers are applied, and its arrays' axes are taken out.
struct Selection {
  Array view;
  std::vector<Choice> choices;
  /// Where the choices' dimensions go among the view's.
  int place = -1;

  Selection(const Array& x, const Subscript& subscript) : view(x) {
    int left = x.rank(), ellipses = 0;
    for (const auto& item : subscript) left -= axes_of(item), ellipses += std::holds_alternative<Ellipsis>(item);
    if (ellipses > 1) fail(Cause::kIndex, "a subscript can have only one ellipsis");
    if (left < 0)
      fail(Cause::kIndex, "{} indices are too many for an array of shape {}", x.rank() - left, text_of(x.shape));

    bool last_chose = false;
    for (int axis = 0; const auto& item : subscript) {
      const bool chooses = std::holds_alternative<int64_t>(item) || std::holds_alternative<Array>(item);
      // Arrays and numbers that stand apart have their dimensions put first.
      if (chooses && !last_chose) place = place < 0 ? axis : 0;
      last_chose = chooses;
      if (const auto* index = std::get_if<int64_t>(&item))
        take_number(axis, *index);
      else if (const auto* array = std::get_if<Array>(&item))
        array->type == Type::kBool ? take_mask(axis, *array) : take_indices(axis, *array, false);
      else if (const auto* range = std::get_if<Slice>(&item))
        view = sliced(view, axis, *range), ++axis;
      else if (std::holds_alternative<NewAxis>(item))
        view = with_axis(view, axis++);
      else
        axis += left;
    }
    if (view.rank() > kMostDimensions) checked_size(view.shape);
  }

  static int axes_of(const Subscript::value_type& item) {
    if (const auto* array = std::get_if<Array>(&item)) return array->type == Type::kBool ? array->rank() : 1;
    return std::holds_alternative<int64_t>(item) || std::holds_alternative<Slice>(item);
  }

  void take_number(int axis, int64_t index) {
    const int64_t extent = view.shape[axis];
    if (index < -extent || index >= extent) refuse_index(index, extent);
    view = without_axis(slice(view, axis, index < 0 ? index + extent : index, 1), axis);
  }

  void take_indices(int axis, const Array& indices, bool is_trusted) {
    if (kind_of(indices.type) != Kind::kInteger)
      fail(Cause::kIndex, "indices must be integers or booleans, not {}", name_of(indices.type));
    choices.push_back({as_type(indices, Type::kInt64), view.shape[axis], view.strides[axis], is_trusted});
    view = without_axis(view, axis);
  }

  void take_mask(int axis, const Array& mask) {
    const Dims covered(view.shape.begin() + axis, view.shape.begin() + axis + mask.rank());
    // As in NumPy, a mask that is empty along an axis selects nothing there.
    if (!std::ranges::equal(mask.shape, covered, [](int64_t own, int64_t other) { return own == other || own == 0; }))
      fail(Cause::kIndex, "a mask of shape {} does not match axes of shape {}", text_of(mask.shape), text_of(covered));
    const Array positions = true_positions(mask);
    const Runs runs = view.runs(axis, axis + mask.rank());
    if (runs.size() > 1) {
      for (const Array& indices : unravelled(positions, covered)) take_indices(axis, indices, true);
      return;
    }
    choices.push_back({positions, mask.size(), runs.empty() ? 0 : runs[0].stride, true});
    for (int d = 0; d < mask.rank(); ++d) view = without_axis(view, axis);
  }

  /// Puts the choices' dimensions into the view, with no strides, and gives the choices the view's rank.
  void spread() {
    Dims shape;
    try {
      for (const Choice& choice : choices) shape = broadcast(shape, choice.indices.shape);
    } catch (const Failure& failure) {
      fail(Cause::kIndex, "in the subscript, {}", failure.what());
    }
    for (Choice& choice : choices)
      for (int d = place; d < view.rank(); ++d) choice.indices = with_axis(choice.indices, choice.indices.rank());
    view.shape.insert(view.shape.begin() + place, shape.begin(), shape.end());
    view.strides.insert(view.strides.begin() + place, shape.size(), 0);
  }
};

/// Collects the indices that kernels find out of range.
class Checks {
 public:
  kernels::Axis axis_of(const Work& work, const Choice& choice) {
    if (choice.is_trusted || choice.indices.size() == 0) return {choice.extent, choice.stride, nullptr};
    if (choice.extent == 0) fail(Cause::kIndex, "every index is out of bounds for an axis of size 0");
    return {choice.extent, choice.stride, pending_.emplace_back(work, choice.extent).stray.address()};
  }

  void conclude() {
    for (Pending& each : pending_)
      if (const int64_t index = each.stray.collect()) refuse_index(index, each.extent);
  }

 private:
  struct Pending {
    Pending(const Work& work, int64_t extent) : stray(work), extent(extent) {}
    Mailbox stray;
    int64_t extent;
  };
  std::list<Pending> pending_;
};

/// One trusted choice that stands for them all.
Choice checked_offsets(const Work& work, const std::vector<Choice>& choices) {
  if (choices.size() == 1 && choices[0].is_trusted) return choices[0];
  Checks checks;
  Array offsets = constant(Number::of(0), Type::kInt64);
  for (const Choice& choice : choices) {
    const Array sum = work.make(broadcast(offsets.shape, choice.indices.shape), Type::kInt64);
    const kernels::Axis axis = checks.axis_of(work, choice);
    map(work, Form::kEither, sum, {offsets, choice.indices},
        [&](const auto& job) { kernels::add_offsets(axis, job, work.context()); });
    offsets = sum;
  }
  checks.conclude();
  return {offsets, 0, 1, true};
}

/// The view has the result's shape.
Array gathered(const Array& view, const std::vector<Choice>& choices) {
  const Work work(view.device());
  const Choice choice = choices.size() == 1 && view.size() > 0 ? choices[0] : checked_offsets(work, choices);
  Checks checks;
  const kernels::Axis axis = checks.axis_of(work, choice);
  Array out = work.make(view.shape, view.type);
  map(work, Form::kElements, out, {view, choice.indices},
      [&](const auto& job) { kernels::gather(view.type, axis, job, work.context()); });
  checks.conclude();
  return out;
}

/// x[mask] = number needs no positions, and so no wait.
bool set_by_mask(const Array& x, const Subscript& subscript, const Array& value) {
  const auto* given = subscript.size() == 1 ? std::get_if<Array>(subscript.data()) : nullptr;
  if (!given || given->type != Type::kBool || given->shape != x.shape || value.rank() != 0) return false;
  const Work work(x.device());
  map(work, Form::kEither, x, {*given, value, x},
      [&](const auto& job) { kernels::choose(x.type, job, work.context()); });
  return true;
}

}  // namespace

Array get(const Array& x, const Subscript& subscript) {
  Selection selection(x, subscript);
  if (selection.choices.empty()) return selection.view;
  selection.spread();
  return gathered(selection.view, selection.choices);
}

void set(const Array& x, const Subscript& subscript, const Operand& value) {
  if (is_complex(type_of(value)) && !is_complex(x.type))
    fail(Cause::kType, "complex numbers cannot be put in an array of {}", name_of(x.type));
  const Work work(x.device());
  Array values = as_type(value, x.type);
  if (set_by_mask(x, subscript, values)) return;
  Selection selection(x, subscript);
  const Array& view = selection.view;
  // `x[i] += y` ends by assigning a view to itself.
  const bool is_itself = values.data == view.data && values.shape == view.shape && values.strides == view.strides;
  if (selection.choices.empty()) return is_itself && values.memory && x.is_writable ? void() : assign(view, values);

  selection.spread();
  while (values.rank() > view.rank() && values.shape[0] == 1) values = without_axis(values, 0);
  broadcast_to(values, view.shape);
  const Choice choice = checked_offsets(work, selection.choices);
  if (may_overlap(x, values)) values = copy(values);
  map(work, Form::kElements, view, {values, choice.indices},
      [&](const auto& job) { kernels::scatter(x.type, {0, choice.stride, nullptr}, job, work.context()); });
}

Array take_along(const Array& x, const Array& indices, int64_t axis, bool are_trusted) {
  const int along = axis_in(axis, x.rank());
  if (kind_of(indices.type) != Kind::kInteger)
    fail(Cause::kType, "indices must be integers, not {}", name_of(indices.type));
  if (indices.rank() != x.rank())
    fail(Cause::kValue, "indices of shape {} do not match an array of shape {}", text_of(indices.shape),
         text_of(x.shape));
  const Array first = with_axis(without_axis(x, along), along);
  return gathered(broadcast_to(first, broadcast(first.shape, indices.shape)),
                  {{as_type(indices, Type::kInt64), x.shape[along], x.strides[along], are_trusted}});
}

std::vector<Array> nonzero(const Array& x) {
  if (x.rank() == 0) fail(Cause::kValue, "nonzero needs an array with at least one dimension");
  const Array positions = true_positions(x);
  // The positions may have room for every element.
  return unravelled(
      x.rank() == 1 && x.size() <= 1 << 20 && positions.size() < x.size() / 16 ? copy(positions) : positions, x.shape);
}

}  // namespace sateen::libs::array
