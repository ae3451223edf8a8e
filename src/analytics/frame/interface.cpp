// <sateen/frame.h>, over the engine. The engine trusts its callers' rows, so they are checked here.
#include <sateen/frame.h>

#include <algorithm>

#include "analytics/frame/dates.h"
#include "analytics/frame/expressions.h"
#include "analytics/frame/groups.h"
#include "analytics/frame/joins.h"
#include "analytics/frame/sorting.h"
#include "analytics/frame/strings.h"
#include "analytics/frame/windows.h"
#include "libs/array/copying.h"
#include "libs/array/elementwise.h"
#include "libs/array/failure.h"
#include "libs/array/reductions.h"
#include "libs/array/transfer.h"
#include "libs/array/work.h"

namespace sateen::frame {

namespace engine = analytics::frame;
namespace array = libs::array;
using array::Array, array::Binary, array::Cause, array::fail, array::Number;

struct Column::Parts : engine::Column {};
struct Groups::Parts : engine::Groups {};
struct Expression::Parts {
  engine::Expression expression;
  engine::Columns with_nulls;
};

namespace {

Column wrapped(const engine::Column& column) { return Column(std::make_shared<Column::Parts>(Column::Parts{column})); }
Column wrapped(const Array& values, const Array& validity = {}) { return wrapped(engine::Column{values, validity}); }

engine::Columns unwrapped(const Columns& columns) {
  engine::Columns parts;
  for (const Column& column : columns) parts.push_back(column.parts());
  return parts;
}

array::Type element_type(Type type) {
  if (type == Type::kString) fail(Cause::kType, "strings are not numbers");
  return static_cast<array::Type>(static_cast<int>(type) + (type >= Type::kFloat32));
}

/// It may be larger than what is copied into it.
Array copied(const void* from, int64_t bytes, int64_t count, array::Type type, int device) {
  const array::Work work(device);
  Array result = work.make({count}, type);
  if (bytes > 0)
    array::ensure(cudaMemcpyAsync(work.write(result), from, bytes, cudaMemcpyDefault, work.context().stream));
  work.stream()->wait();
  return result;
}

Array validity_from(const uint8_t* bits, int64_t rows, int device) {
  return bits ? copied(bits, (rows + 7) / 8, (rows + 31) / 32, array::Type::kUint32, device) : Array();
}

template <class T>
std::vector<T> downloaded(const Array& x) {
  std::vector<T> values(x.size());
  array::download(x, values.data());
  return values;
}

const char* lent(const Array& x) {
  if (x.memory) array::lend_to_legacy_stream(x);
  return x.data;
}

void require_type(const Column& column, Type type, const char* what) {
  if (column.type() != type) fail(Cause::kType, "{} must be of {}", what, name_of(element_type(type)));
}

}  // namespace

Column::Column(Type type, const void* values, int64_t rows, const uint8_t* validity, int device)
    : Column(wrapped(copied(values, rows * size_of(element_type(type)), rows, element_type(type), device),
                     validity_from(validity, rows, device))) {}

Column::Column(const std::vector<std::optional<std::string>>& strings, int device) {
  std::string letters;
  std::vector<int64_t> offsets{0};
  std::vector<uint8_t> bits((strings.size() + 7) / 8);
  for (size_t i = 0; i < strings.size(); ++i) {
    letters += strings[i].value_or(""), bits[i / 8] |= strings[i].has_value() << i % 8;
    offsets.push_back(std::ssize(letters));
  }
  *this = wrapped(engine::Column{array::upload(letters.data(), {std::ssize(letters)}, array::Type::kUint8, device),
                                 validity_from(bits.data(), std::ssize(strings), device),
                                 array::upload(offsets.data(), {std::ssize(offsets)}, array::Type::kInt64, device)});
}

Type Column::type() const {
  const array::Type own = parts_->values.type;
  return parts_->is_string() ? Type::kString : static_cast<Type>(static_cast<int>(own) - is_floating(own));
}
int64_t Column::size() const { return parts_->size(); }
int Column::device() const { return parts_->device(); }
const void* Column::values() const { return lent(parts_->values); }
const uint8_t* Column::validity() const { return reinterpret_cast<const uint8_t*>(lent(parts_->validity)); }
const int64_t* Column::offsets() const { return reinterpret_cast<const int64_t*>(lent(parts_->offsets)); }

std::vector<char> Column::download(Type type, void* values) const {
  require_type(*this, type, "the column");
  array::download(parts_->values, values);
  return downloaded<char>(presence(*parts_));
}

std::vector<std::optional<std::string>> Column::strings_to_host() const {
  if (!parts_->is_string()) fail(Cause::kType, "the column must be of strings");
  const auto letters = downloaded<char>(parts_->values), are_present = downloaded<char>(presence(*parts_));
  const auto offsets = downloaded<int64_t>(parts_->offsets);
  std::vector<std::optional<std::string>> strings(size());
  for (size_t i = 0; i < strings.size(); ++i)
    if (are_present[i]) strings[i].emplace(letters.begin() + offsets[i], letters.begin() + offsets[i + 1]);
  return strings;
}

Column gather(const Column& column, const Column& rows) {
  require_type(rows, Type::kInt64, "rows");
  Array wanted = rows.parts().values;
  if (rows.parts().has_validity()) wanted = array::choose(presence(rows.parts()), wanted, Number::of(-1));
  const auto end = [&](array::Reduction which) {
    return rows.size() == 0 ? 0 : static_cast<int64_t>(item_of(extreme(which, wanted, {})).whole);
  };
  const int64_t least = end(array::Reduction::kMinimum), most = end(array::Reduction::kMaximum);
  if (least < -1 || (rows.size() > 0 && most >= column.size()))
    fail(Cause::kIndex, "row {} is not among {}", least < -1 ? least : most, column.size());
  return wrapped(gather(column.parts(), wanted, least < 0));
}

Column rows_where(const Column& flags) {
  require_type(flags, Type::kBool, "flags");
  return wrapped(engine::rows_where(apply(Binary::kAnd, flags.parts().values, presence(flags.parts()))));
}

Column slice(const Column& column, int64_t first, int64_t count) {
  return wrapped(slice(column.parts(), first, count));
}
Column concatenate(const Columns& columns) { return wrapped(concatenate(unwrapped(columns))); }
Column is_present(const Column& column) { return wrapped(presence(column.parts())); }

Column sort_order(const std::vector<SortKey>& keys, std::optional<int64_t> count) {
  std::vector<engine::SortKey> own;
  for (const SortKey& key : keys) own.push_back({key.column.parts(), key.descends, key.puts_missing_first});
  return wrapped(count ? top_rows(own, *count) : sort_order(own));
}

Matches join(const Columns& left_keys, const Columns& right_keys, Join kind, bool matches_missing) {
  const engine::Matches found =
      join(unwrapped(left_keys), unwrapped(right_keys), static_cast<engine::Join>(kind), matches_missing);
  const auto rows = [&](const std::optional<Array>& given, int64_t count) {
    return wrapped(
        given ? *given : progression(Number::of(0), Number::of(1), count, array::Type::kInt64, left_keys[0].device()));
  };
  return {rows(found.left, left_keys[0].size()), rows(found.right, kind < Join::kSemi ? right_keys[0].size() : 0)};
}

Groups::Groups(const Columns& keys, bool sorts, bool keeps_missing)
    : parts_(std::make_shared<Parts>(Parts{{unwrapped(keys), sorts, keeps_missing}})) {}
Groups::Groups(int64_t rows, int device) : parts_(std::make_shared<Parts>(Parts{{rows, device}})) {}

Column Groups::first_rows() const { return wrapped(parts_->first_rows()); }
Column Groups::numbers() const { return wrapped(parts_->numbers()); }

Column Groups::aggregate(Statistic statistic, const Column& column) const {
  const engine::Column& own = column.parts();
  switch (statistic) {
    case Statistic::kSum:
      return wrapped(parts_->sums(own));
    case Statistic::kMean:
      return wrapped(parts_->means(own));
    case Statistic::kVariance:
      return wrapped(parts_->variances(own, 1));
    case Statistic::kProduct:
      return wrapped(parts_->products(own));
    case Statistic::kCount:
      return wrapped(parts_->counts(own));
    case Statistic::kDistinctCount:
      return wrapped(parts_->distinct_counts(own));
    default:
      return wrapped(parts_->extremes(own, statistic == Statistic::kMaximum));
  }
}

Column Groups::quantiles(const Column& column, double share) const {
  return wrapped(parts_->quantiles(column.parts(), share, engine::Interpolation::kLinear));
}

Column Groups::running(Statistic statistic, const Column& column) const {
  // In the order of the engine's accumulations.
  constexpr std::array kKnown{Statistic::kSum, Statistic::kProduct, Statistic::kMinimum, Statistic::kMaximum};
  const auto found = std::ranges::find(kKnown, statistic);
  if (found == kKnown.end()) fail(Cause::kValue, "only a sum, a product or an extreme can be running");
  return wrapped(parts_->running(static_cast<engine::Accumulation>(found - kKnown.begin()), column.parts()));
}

Column Groups::ranks(const Column& column, Ties ties, bool descends) const {
  return wrapped(parts_->ranks(column.parts(), static_cast<engine::Ties>(ties), descends));
}

Column rolling(const Column& column, Statistic statistic, int64_t length, int64_t least_count) {
  if (statistic > Statistic::kVariance) fail(Cause::kValue, "a window has a sum, a mean, extremes and a variance");
  return wrapped(rolling(column.parts(), {length, 0, least_count}, static_cast<engine::Statistic>(statistic)));
}

Expression::Expression(const Column& column) {
  if (column.type() == Type::kString) fail(Cause::kType, "an expression takes numbers, not strings");
  const engine::Column& own = column.parts();
  parts_ = std::make_shared<Parts>(Parts{engine::Expression(own.values), engine::Columns(own.has_validity(), own)});
}
Expression::Expression(int64_t number)
    : parts_(std::make_shared<Parts>(Parts{engine::Expression(Number::of(number))})) {}
Expression::Expression(double number)
    : parts_(std::make_shared<Parts>(Parts{engine::Expression(Number::of_real(number))})) {}

Expression::Expression(Operator operation, const Expression& a, const Expression& b) {
  constexpr std::array kOwn{Binary::kAdd,      Binary::kSubtract, Binary::kMultiply,  Binary::kDivide, Binary::kEqual,
                            Binary::kNotEqual, Binary::kLess,     Binary::kLessEqual, Binary::kAnd,    Binary::kOr};
  Parts joined{{kOwn.at(static_cast<int>(operation)), a.parts_->expression, b.parts_->expression},
               a.parts_->with_nulls};
  for (const engine::Column& column : b.parts_->with_nulls) {
    const auto is_same = [&](const engine::Column& known) { return known.validity.data == column.validity.data; };
    if (std::ranges::none_of(joined.with_nulls, is_same)) joined.with_nulls.push_back(column);
  }
  parts_ = std::make_shared<Parts>(std::move(joined));
}

Column Expression::evaluate() const {
  engine::Column result{parts_->expression.evaluate()};
  for (const engine::Column& column : parts_->with_nulls) result = masked(result, presence(column));
  return wrapped(result);
}

Column lengths(const Column& strings) { return wrapped(lengths(strings.parts()), strings.parts().validity); }
Column compare(const Column& strings, const std::string& text) {
  return wrapped(compare(strings.parts(), engine::string_of(text, strings.device())), strings.parts().validity);
}
Column contains(const Column& strings, const std::string& piece) {
  return wrapped(matches(strings.parts(), {piece}, false, false), strings.parts().validity);
}
Column substrings(const Column& strings, int64_t start, int64_t stop) {
  return wrapped(substrings(strings.parts(), start, stop));
}
Column replaced(const Column& strings, const std::string& old, const std::string& replacement) {
  if (old.empty()) fail(Cause::kValue, "the text to replace is empty");
  return wrapped(replaced(strings.parts(), old, replacement, -1));
}

Column date_part(const Column& ticks, int64_t ticks_in_second, DatePart part) {
  require_type(ticks, Type::kInt64, "ticks");
  return wrapped(date_part(ticks.parts(), ticks_in_second, static_cast<engine::DatePart>(part)));
}

}  // namespace sateen::frame
