// The engine of Sateen's frames, for C++20. Link with -lsateen-frame.
//
// Work is queued in the default stream of the columns' device. A mistake, such as a wrong type or a row out of range,
// throws std::runtime_error with a message that names it.
#pragma once
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

namespace sateen::frame {

enum class Type {
  kBool,
  kInt8,
  kInt16,
  kInt32,
  kInt64,
  kUint8,
  kUint16,
  kUint32,
  kUint64,
  kFloat32,
  kFloat64,
  kString
};

template <class T>
  requires std::is_arithmetic_v<T> && (sizeof(T) <= 8)
constexpr Type type_of() {
  if (std::is_same_v<T, bool>) return Type::kBool;
  if (std::is_floating_point_v<T>) return sizeof(T) == 4 ? Type::kFloat32 : Type::kFloat64;
  const int step = sizeof(T) == 8 ? 3 : sizeof(T) / 2;
  return static_cast<Type>(static_cast<int>(std::is_signed_v<T> ? Type::kInt8 : Type::kUint8) + step);
}

/// In Arrow's layout, but that a boolean takes a byte. It never changes, so copies share their memory. A float is
/// missing if it is NaN, as well as if it is null. Times are 64-bit ticks, and categories are their codes.
class Column {
 public:
  /// Copies from the host or from a device. `validity` has a bit set for each row that is not null.
  Column(Type type, const void* values, int64_t rows, const uint8_t* validity = nullptr, int device = 0);
  template <class T>
    requires std::is_arithmetic_v<T> && (!std::is_same_v<T, bool>)
  explicit Column(const std::vector<T>& values, int device = 0)
      : Column(type_of<T>(), values.data(), static_cast<int64_t>(values.size()), nullptr, device) {}
  /// Of UTF-8.
  explicit Column(const std::vector<std::optional<std::string>>& strings, int device = 0);

  Type type() const;
  int64_t size() const;
  int device() const;

  /// Waits for the values, which must be of this type. One that is missing is nothing.
  template <class T>
  std::vector<std::optional<T>> to_host() const {
    const auto values = std::make_unique<T[]>(size());
    const std::vector<char> are_present = download(type_of<T>(), values.get());
    std::vector<std::optional<T>> result(size());
    for (size_t i = 0; i < result.size(); ++i)
      if (are_present[i]) result[i] = values[i];
    return result;
  }
  std::vector<std::optional<std::string>> strings_to_host() const;

  // Device memory, for kernels in the default stream to read. It lives as long as the column.
  /// For strings, the bytes that `offsets` points into.
  const void* values() const;
  /// Null if no row is.
  const uint8_t* validity() const;
  const int64_t* offsets() const;

  struct Parts;
  explicit Column(std::shared_ptr<const Parts> parts) : parts_(std::move(parts)) {}
  const Parts& parts() const { return *parts_; }

 private:
  std::vector<char> download(Type type, void* values) const;

  std::shared_ptr<const Parts> parts_;
};

using Columns = std::vector<Column>;

// Rows are named by columns of 64-bit integers.

/// A row that is -1 or null gives a missing value.
Column gather(const Column& column, const Column& rows);
/// Those whose flag is true. Gathering them filters a column.
Column rows_where(const Column& flags);
Column slice(const Column& column, int64_t first, int64_t count);
Column concatenate(const Columns& columns);
Column is_present(const Column& column);

struct SortKey {
  Column column;
  bool descends = false, puts_missing_first = false;
};
/// The rows in order. The sort is stable, and with a count it finds only the first so many.
Column sort_order(const std::vector<SortKey>& keys, std::optional<int64_t> count = {});

enum class Join { kInner, kLeft, kRight, kOuter, kSemi, kAnti };
/// The rows of each table, with -1 for none. A semi or an anti join gives no right rows.
struct Matches {
  Column left, right;
};
Matches join(const Columns& left_keys, const Columns& right_keys, Join kind, bool matches_missing = false);

/// The variance is a sample's.
enum class Statistic { kSum, kMean, kMinimum, kMaximum, kVariance, kProduct, kCount, kDistinctCount };
enum class Ties { kAverage, kMinimum, kMaximum, kFirst, kDense };

/// The rows that have equal keys. Missing values are passed over, and every result is the same at each run.
class Groups {
 public:
  /// They are in the order of their keys, or else of their first rows.
  explicit Groups(const Columns& keys, bool sorts = true, bool keeps_missing = false);
  /// One group of all the rows.
  explicit Groups(int64_t rows, int device = 0);

  // For each group. Gathering the keys at their first rows gives the distinct ones.
  Column first_rows() const;
  Column aggregate(Statistic statistic, const Column& column) const;
  Column quantiles(const Column& column, double share) const;

  // For each row.
  /// Its group, or -1.
  Column numbers() const;
  /// A sum, a product or an extreme of its group's rows so far.
  Column running(Statistic statistic, const Column& column) const;
  Column ranks(const Column& column, Ties ties = Ties::kAverage, bool descends = false) const;

 private:
  struct Parts;
  std::shared_ptr<const Parts> parts_;
};

/// A sum, mean, extreme or variance of each row and those before it. With fewer than `least_count` values it is NaN.
Column rolling(const Column& column, Statistic statistic, int64_t length, int64_t least_count);

/// Operators on columns and numbers, with NumPy's types. The whole is evaluated in one pass, and is null where any of
/// its columns is.
class Expression {
 public:
  enum class Operator { kAdd, kSubtract, kMultiply, kDivide, kEqual, kNotEqual, kLess, kLessEqual, kAnd, kOr };

  // NOLINTBEGIN(google-explicit-constructor)
  Expression(const Column& column);
  Expression(int64_t number);
  Expression(int number) : Expression(int64_t{number}) {}
  Expression(double number);
  // NOLINTEND(google-explicit-constructor)
  Expression(Operator operation, const Expression& a, const Expression& b);

  Column evaluate() const;

 private:
  struct Parts;
  std::shared_ptr<const Parts> parts_;
};

#define SATEEN_FRAME_OPERATOR(symbol, name, ...)                                \
  inline Expression operator symbol(const Expression& a, const Expression& b) { \
    return {Expression::Operator::name, __VA_ARGS__};                           \
  }
SATEEN_FRAME_OPERATOR(+, kAdd, a, b)
SATEEN_FRAME_OPERATOR(-, kSubtract, a, b)
SATEEN_FRAME_OPERATOR(*, kMultiply, a, b)
SATEEN_FRAME_OPERATOR(/, kDivide, a, b)
SATEEN_FRAME_OPERATOR(==, kEqual, a, b)
SATEEN_FRAME_OPERATOR(!=, kNotEqual, a, b)
SATEEN_FRAME_OPERATOR(<, kLess, a, b)
SATEEN_FRAME_OPERATOR(>, kLess, b, a)
SATEEN_FRAME_OPERATOR(<=, kLessEqual, a, b)
SATEEN_FRAME_OPERATOR(>=, kLessEqual, b, a)
SATEEN_FRAME_OPERATOR(&, kAnd, a, b)
SATEEN_FRAME_OPERATOR(|, kOr, a, b)
#undef SATEEN_FRAME_OPERATOR

// Of strings. Lengths and places count code points, and a null gives a null.
Column lengths(const Column& strings);
/// -1, 0 or 1.
Column compare(const Column& strings, const std::string& text);
Column contains(const Column& strings, const std::string& piece);
/// As Python's slice.
Column substrings(const Column& strings, int64_t start, int64_t stop);
Column replaced(const Column& strings, const std::string& old, const std::string& replacement);

/// Monday is weekday 0.
enum class DatePart { kYear, kQuarter, kMonth, kDay, kWeekday, kDayOfYear, kDaysInMonth, kHour, kMinute, kSecond };
/// Of ticks since 1970. The ticks in a second divide 10^9.
Column date_part(const Column& ticks, int64_t ticks_in_second, DatePart part);

}  // namespace sateen::frame
