// Every sort is a radix sort of the whole array. Rows stay apart because their numbers are the top of each key.
#include "libs/array/sorting.h"

#include "libs/array/copying.h"
#include "libs/array/elementwise.h"
#include "libs/array/failure.h"
#include "libs/array/indexing.h"
#include "libs/array/kernels/keys.h"
#include "libs/array/mapping.h"
#include "libs/primitives/algorithms.h"

namespace sateen::libs::array {
namespace {

using kernels::Ordering;

void require_order(Type type) {
  if (is_complex(type)) fail(Cause::kType, "{} has no order to sort by", name_of(type));
}

template <class Word>
std::span<Word> words_of(const Array& x) {
  return {reinterpret_cast<Word*>(x.data), static_cast<size_t>(x.size())};
}

/// `rows` is dense, and its last axis has at least two elements.
Array order_of_rows(const Work& work, const Array& rows, bool descends) {
  const Context& context = work.context();
  const int64_t count = rows.size(), length = rows.shape.back();
  const int key_bits = 8 * size_of(rows.type), position_bits = primitives::bits_for(length - 1);
  const int row_bits = primitives::bits_for(count / length - 1), bits = row_bits + key_bits;
  const bool holds_positions = bits + position_bits <= 64, holds_rows = bits <= 64;

  Array keys = work.make(rows.shape, Type::kInt64);
  kernels::pack_keys(rows.type, Ordering::of(rows.type, descends, true),
                     {count, length, key_bits, holds_positions ? position_bits : 0, holds_rows && row_bits > 0},
                     work.read(rows), words_of<uint64_t>(keys).data(), context);
  if (holds_positions) {
    primitives::sort_words(words_of<uint64_t>(keys), position_bits, position_bits + bits, context);
    apply_in_place(Binary::kAnd, keys, Number::of((int64_t{1} << position_bits) - 1));
    return keys;
  }

  Array order = reshape(progression(Number::of(0), Number::of(1), count, Type::kInt64, rows.device()), rows.shape);
  primitives::sort_pairs(words_of<uint64_t>(keys), work.write<int64_t>(order), holds_rows ? bits : key_bits, context);
  if (!holds_rows)
    primitives::sort_pairs(words_of<uint64_t>(apply(Binary::kFloorDivide, order, Number::of(length))),
                           work.write<int64_t>(order), row_bits, context);
  if (row_bits > 0) apply_in_place(Binary::kRemainder, order, Number::of(length));
  return order;
}

/// The keys are all that is moved.
Array sort_one_line(const Work& work, const Array& x, bool descends) {
  const Context& context = work.context();
  const Ordering ordering = Ordering::of(x.type, descends, false);
  const int size = size_of(x.type);
  const Array keys = work.make(x.shape, size == 8 ? Type::kUint64 : Type::kUint32);
  map(work, Form::kRows, keys, {x}, [&](const auto& job) { kernels::encode_keys(x.type, ordering, job, context); });
  if (size == 8)
    primitives::sort_words(words_of<uint64_t>(keys), 0, 64, context);
  else
    primitives::sort_words(words_of<uint32_t>(keys), 0, 8 * size, context);
  Array out = size >= 4 ? reinterpreted(keys, x.type) : work.make(x.shape, x.type);
  map(work, Form::kRows, out, {keys}, [&](const auto& job) { kernels::decode_keys(x.type, ordering, job, context); });
  return out;
}

}  // namespace

Array argsort(const Array& x, int64_t axis, bool descends) {
  require_order(x.type);
  const int along = axis_in(axis, x.rank()), last = x.rank() - 1;
  if (x.size() == 0 || x.shape[along] == 1) return full(x.shape, Number::of(0), Type::kInt64, x.device());
  const Work work(x.device());
  return dense(move_axis(order_of_rows(work, dense(move_axis(x, along, last)), descends), last, along));
}

Array sort(const Array& x, int64_t axis, bool descends) {
  require_order(x.type);
  const Work work(x.device());
  if (x.shape[axis_in(axis, x.rank())] == x.size()) return sort_one_line(work, x, descends);
  return take_along(x, argsort(x, axis, descends), axis, true);
}

Array search_sorted(const Array& sorted, const Array& values, bool goes_after) {
  if (sorted.rank() != 1)
    fail(Cause::kValue, "the sorted array must have one dimension, not the shape {}", text_of(sorted.shape));
  const Work work(sorted.device());
  const Type type = promote(sorted.type, values.type);
  require_order(type);
  const Array among = dense(as_type(sorted, type)), sought = dense(as_type(values, type));
  Array places = work.make(values.shape, Type::kInt64);
  kernels::search_sorted(type, {work.read(among), work.read(sought), among.size(), sought.size(), goes_after},
                         work.write<int64_t>(places), work.context());
  return places;
}

}  // namespace sateen::libs::array
