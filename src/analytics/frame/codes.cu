#include "analytics/frame/codes.cuh"
#include "analytics/frame/folding.cuh"

namespace sateen::analytics::frame {
namespace {

namespace array = libs::array;

template <class T>
void decode_as(const Codes::Reader& reader, int64_t first, int count, int64_t* codes) {
  const T* values = static_cast<const T*>(reader.numbers.data) + first;
  const uint64_t least = reader.least, range = reader.range;
  if constexpr (sizeof(T) <= 4 && std::is_signed_v<T>) {
    // Every processor has vectors that compare 32 bits.
    if (const int64_t low = least;
        low >= INT32_MIN && range <= INT32_MAX && low <= INT32_MAX - static_cast<int64_t>(range)) {
      for (int k = 0; k < count; ++k) {
        const uint32_t code = values[k] - static_cast<uint32_t>(least);
        codes[k] = static_cast<int32_t>(code < static_cast<uint32_t>(range) ? code : -1);
      }
      return;
    }
  }
  for (int k = 0; k < count; ++k) {
    const uint64_t code = values[k] - least;
    codes[k] = code < range ? code : -1;
  }
}

Coding of_column(const Work& work, const Column& own, const std::optional<Column>& other, bool counts_nulls,
                 uint64_t most) {
  if (other && (other->is_string() != own.is_string() || other->values.type != own.values.type))
    fail(Cause::kType, "keys that are compared must have one type");
  if (!own.is_string() && !array::is_floating(own.values.type)) {
    const auto [low, high] = key_range(work, own);
    if (low > high || high - low < most) {
      const uint64_t least = low ^ (own.values.type == Type::kUint64 ? 0 : kTopBit),
                     range = low > high ? 0 : high - low + 1;
      const bool has_nulls = counts_nulls && own.has_validity();
      return {{own, own.size(), least, range, has_nulls},
              {other.value_or(Column()), other ? other->size() : 0, least, range, has_nulls}};
    }
  }
  return by_hashing(work, own, other, counts_nulls);
}

constexpr int kMostDigits = 6;

/// Each code is a digit, and the first is the most significant.
Codes combined(const Work& work, const std::vector<Codes>& digits) {
  if (digits.size() == 1) return digits[0];
  struct {
    Codes::Reader readers[kMostDigits];
    int64_t bases[kMostDigits];
    int count = 0;
  } all{};
  Codes result{.rows = digits[0].rows};
  for (const Codes& digit : digits) {
    all.readers[all.count] = digit.read(work), all.bases[all.count++] = digit.count();
    result.range *= digit.count(), result.are_ordered &= digit.are_ordered;
  }
  result.column = {CodeStore::make(work, result.rows, result.range)};
  const CodeStore store = CodeStore::of(work, result.column.values);
  if (!work.context().device->host_may_compute) {
    libs::for_each(result.rows, work.context(), [all, store](int64_t i) {
      uint64_t code = 0;
      int64_t signs = 0;
#pragma unroll
      for (int d = 0; d < kMostDigits; ++d) {
        if (d >= all.count) break;
        const int64_t digit = all.readers[d][i];
        code = code * all.bases[d] + digit, signs |= digit;
      }
      store.set(i, signs < 0 ? -1 : code);
    });
    return result;
  }
  const libs::Parts parts = parts_of(work, result.rows);
  on_host(work, parts.count, [all, store, parts](int64_t part) {
    int64_t codes[kTile], digit[kTile];
    for (int64_t first = parts.begin(part), end = parts.end(part); first < end; first += kTile) {
      const int count = std::min<int64_t>(kTile, end - first);
      all.readers[0].decode(first, count, codes);
      for (int d = 1; d < all.count; ++d) {
        all.readers[d].decode(first, count, digit);
        const uint64_t base = all.bases[d];
        for (int k = 0; k < count; ++k) codes[k] = (codes[k] * base + digit[k]) | (codes[k] | digit[k]) >> 63;
      }
      for (int k = 0; k < count; ++k) store.set(first + k, codes[k]);
    }
  });
  return result;
}

Coding combined(const Work& work, const std::vector<Coding>& digits, bool has_others) {
  std::vector<Codes> own, other;
  for (const Coding& digit : digits) own.push_back(digit.own), other.push_back(digit.other);
  return {combined(work, own), has_others ? combined(work, other) : Codes()};
}

/// With no codes that are not in use.
Coding packed(const Work& work, const Coding& coding, bool has_others, bool may_lack) {
  const auto as_column = [&](const Codes& codes) {
    // The other table's -1 is a key that this one lacks.
    const Codes::Reader code = codes.read(work);
    const bool is_plain = codes.least == 0 && !codes.column.has_validity();
    return Column{is_plain ? codes.column.values : integers(work, codes.rows, [code](int64_t i) { return code[i]; }),
                  &codes == &coding.own && may_lack
                      ? bitmap(work, codes.rows, [code](int64_t i) { return code[i] >= 0; })
                      : Array()};
  };
  return by_hashing(work, as_column(coding.own), has_others ? std::optional(as_column(coding.other)) : std::nullopt,
                    false);
}

}  // namespace

Coding encode(const Work& work, const Columns& keys, const Columns& others, bool counts_nulls) {
  const bool has_others = !others.empty();
  if (keys.empty() || (has_others && others.size() != keys.size()))
    fail(Cause::kValue, "each table needs the same number of keys, at least one");
  for (const Columns* table : {&keys, &others})
    for (const Column& column : *table)
      if (column.size() != table->front().size())
        fail(Cause::kValue, "keys of {} and {} rows are not of one table", table->front().size(), column.size());
  const uint64_t most = 2 * keys[0].size() + (has_others ? others[0].size() / 16 : 0) + 1024;
  const uint64_t most_digit = keys.size() == 1 ? most : std::max<uint64_t>(most, INT32_MAX);
  const bool may_lack = !counts_nulls && std::ranges::any_of(keys, can_be_missing);
  std::vector<Coding> digits, parts;
  int64_t count = 1;
  for (size_t k = 0; k < keys.size(); ++k) {
    Coding digit =
        of_column(work, keys[k], has_others ? std::optional(others[k]) : std::nullopt, counts_nulls, most_digit);
    const bool overflows = digit.own.count() > 0 && count > INT64_MAX / digit.own.count();
    if (overflows || digits.size() == kMostDigits) digits = {combined(work, digits, has_others)};
    if (overflows) parts.push_back(digits[0]), digits.clear(), count = 1;
    count *= digit.own.count();
    digits.push_back(std::move(digit));
  }
  const Coding coding = combined(work, std::exchange(digits, {}), has_others);
  if (!parts.empty()) return parts.push_back(coding), by_hashing(work, parts, has_others, may_lack);
  return std::cmp_greater(count, most + 1) ? packed(work, coding, has_others, may_lack) : coding;
}

void Codes::Reader::decode(int64_t first, int count, int64_t* codes) const {
  if (!numbers.data) return void(std::fill_n(codes, count, 0));
  const Type type = numbers.type;
  const auto decoder = size_of(type) == 8      ? decode_as<int64_t>
                       : type == Type::kInt32  ? decode_as<int32_t>
                       : type == Type::kUint32 ? decode_as<uint32_t>
                       : type == Type::kInt16  ? decode_as<int16_t>
                       : type == Type::kUint16 ? decode_as<uint16_t>
                       : type == Type::kUint8  ? decode_as<uint8_t>
                                               : decode_as<int8_t>;
  decoder(*this, first, count, codes);
  if (numbers.validity.words)
    for (int k = 0; k < count; ++k) codes[k] = numbers.validity[first + k] ? codes[k] : of_null;
}

}  // namespace sateen::analytics::frame
