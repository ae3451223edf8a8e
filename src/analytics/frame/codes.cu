#include <bit>

#include "analytics/frame/codes.cuh"
#include "libs/array/reductions.h"

namespace sateen::analytics::frame {
namespace {

namespace array = libs::array;

SATEEN_ANYWHERE uint64_t mixed(uint64_t word) {
  word = (word ^ word >> 32) * 0xd6e8'feb8'6659'fd93;
  return (word ^ word >> 32) * 0x9e37'79b9'7f4a'7c15;
}

/// Codes, in 32 bits where those are enough.
template <class Code>
Array codes_in(const Work& work, int64_t rows, uint64_t range, const Code& code) {
  const bool are_wide = range > INT32_MAX;
  Array out = work.make({rows}, are_wide ? Type::kInt64 : Type::kInt32);
  each_row(work, rows, [are_wide, code, to = work.write(out)](int64_t i) {
    const int64_t value = code(i);
    are_wide ? reinterpret_cast<int64_t*>(to)[i] = value : reinterpret_cast<int32_t*>(to)[i] = value;
  });
  return out;
}

/// Open addressing. A slot holds its key, or 0, so the key 0 has the slot after the last.
struct Table {
  uint64_t* slots;
  int bits;

  SATEEN_ANYWHERE uint64_t size() const { return uint64_t{1} << bits; }
  SATEEN_ANYWHERE uint64_t* is_crowded() const { return slots + size() + 1; }

  SATEEN_ANYWHERE int64_t insert(uint64_t key, int64_t most_steps) const {
    if (key == 0) return shared_store(slots + size(), 1), size();
    for (uint64_t slot = mixed(key) >> (64 - bits); most_steps-- > 0; slot = (slot + 1) & (size() - 1)) {
      uint64_t held = shared_load(slots + slot);
      if (held == 0) held = claim_if_zero(slots + slot, key);
      if (held == 0 || held == key) return slot;
    }
    return shared_store(is_crowded(), 1), -1;
  }

  SATEEN_ANYWHERE int64_t find(uint64_t key) const {
    if (key == 0) return slots[size()] != 0 ? size() : -1;
    uint64_t slot = mixed(key) >> (64 - bits);
    for (uint64_t steps = 0; slots[slot] != key; slot = (slot + 1) & (size() - 1))
      if (slots[slot] == 0 || ++steps == size()) return -1;
    return slot;
  }
};

/// Numbers the distinct words, in no fixed order.
Coding by_hashing(const Work& work, const Column& own, const std::optional<Column>& other, bool counts_nulls) {
  // How many keys differ is not known, so a table that a cache holds is tried first, and left once it is crowded.
  constexpr int kFirstBits = 12, kGrowth = 6, kPatience = 32;
  const int64_t rows = own.size();
  const int most_bits = std::bit_width(static_cast<uint64_t>(rows + rows / 2 + 1));
  const Numbers keys = numbers_of(work, own);
  for (int bits = kFirstBits;; bits += kGrowth) {
    const bool is_last = bits + 2 >= most_bits;
    if (is_last) bits = most_bits;
    const Array held = zeros(work, (int64_t{1} << bits) + 2, Type::kUint64);
    const Table table{work.write<uint64_t>(held), bits};
    const int64_t size = table.size() + 1, patience = is_last ? size : kPatience;
    const Array slots = codes_in(work, rows, size, [=](int64_t i) -> int64_t {
      return keys.has(i) && !shared_load(table.is_crowded()) ? table.insert(keys.key(i), patience) : -1;
    });
    if (!is_last && fetch(held, size)) continue;

    const Array numbering = starts_of(work, size, [table](int64_t slot) { return table.slots[slot] != 0; });
    const uint64_t range = fetch(numbering, size);
    const int64_t *code_of = work.read<int64_t>(numbering), of_null = counts_nulls ? range : -1;
    const auto as_codes = [&](const Array& codes) {
      return Codes{{codes}, codes.size(), 0, range + counts_nulls, false, false};
    };
    Coding coding{as_codes(codes_in(work, rows, range + 1, [=, found = numbers_of(work, {slots})](int64_t i) {
      return found.integer(i) < 0 ? of_null : code_of[found.integer(i)];
    }))};
    if (other)
      coding.other =
          as_codes(codes_in(work, other->size(), range + 1, [=, wanted = numbers_of(work, *other)](int64_t i) {
            if (!wanted.has(i)) return of_null;
            const int64_t slot = table.find(wanted.key(i));
            return slot < 0 ? -1 : code_of[slot];
          }));
    return coding;
  }
}

/// A short string is its own word. A longer one's is a hash, whose last byte tells it from those.
Column words_of(const Work& work, const Column& column, uint64_t seed) {
  return {tabulate<uint64_t>(work, column.size(), Type::kUint64,
                             [seed, strings = strings_of(work, column)](int64_t i) {
                               const Text text = strings[i];
                               if (text.size < 8) return text.word_at(0);
                               uint64_t hash = mixed(seed + text.size), word;
                               for (int64_t place = 0; place < text.size; place += 8) {
                                 __builtin_memcpy(&word, text.bytes + (place + 8 < text.size ? place : text.size - 8),
                                                  8);
                                 hash = mixed(hash ^ word) + seed;
                               }
                               return (hash ^ hash >> 29) | 8;
                             }),
          column.validity};
}

/// Each long string is then compared with the first that has its code, so a hash alone decides nothing.
Coding of_strings(const Work& work, const Column& own, const std::optional<Column>& other, bool counts_nulls) {
  for (uint64_t seed = 1;; seed = mixed(seed)) {
    Coding coding = by_hashing(work, words_of(work, own, seed),
                               other ? std::optional(words_of(work, *other, seed)) : other, counts_nulls);
    const Array firsts = first_rows(work, coding.own), differs = zeros(work, 1, Type::kUint64);
    const auto compare = [&](const Column& column, const Codes& codes) {
      each_row(work, column.size(),
               [strings = strings_of(work, column), models = strings_of(work, own), code = codes.read(work),
                first = work.read<int64_t>(firsts), flag = work.write<uint64_t>(differs)](int64_t i) {
                 if (strings.validity[i] && strings[i].size >= 8 && code[i] >= 0 &&
                     !strings[i].equals(models[first[code[i]]]))
                   shared_store(flag, 1);
               });
    };
    compare(own, coding.own);
    if (other) compare(*other, coding.other);
    if (!fetch(differs)) return coding;
  }
}

Coding of_column(const Work& work, const Column& own, const std::optional<Column>& other, bool counts_nulls,
                 uint64_t most) {
  if (other && (other->is_string() != own.is_string() || other->values.type != own.values.type))
    fail(Cause::kType, "keys that are compared must have one type");
  if (own.is_string()) return of_strings(work, own, other, counts_nulls);
  if (!array::is_floating(own.values.type)) {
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

/// Each code is a digit.
Codes paired(const Work& work, const Codes& major, const Codes& minor) {
  const int64_t base = minor.count(), range = major.count() * base;
  const Array codes =
      codes_in(work, major.rows, range, [base, first = major.read(work), second = minor.read(work)](int64_t i) {
        const int64_t high = first[i], low = second[i];
        return (high | low) < 0 ? -1 : high * base + low;
      });
  return {{codes}, major.rows, 0, static_cast<uint64_t>(range), false, major.are_ordered && minor.are_ordered};
}

/// With no codes that are not in use.
Coding packed(const Work& work, const Coding& coding, bool has_others) {
  const auto as_column = [&](const Codes& codes) {
    const Codes::Reader code = codes.read(work);
    const bool is_plain = codes.least == 0 && !codes.column.has_validity();
    return Column{is_plain ? codes.column.values : integers(work, codes.rows, [code](int64_t i) { return code[i]; }),
                  bitmap(work, codes.rows, [code](int64_t i) { return code[i] >= 0; })};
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
  const uint64_t most = 2 * keys[0].size() + 1024,
                 most_digit = keys.size() == 1 ? most : std::max<uint64_t>(most, INT32_MAX);
  Coding coding;
  for (size_t k = 0; k < keys.size(); ++k) {
    const Coding digit =
        of_column(work, keys[k], has_others ? std::optional(others[k]) : std::nullopt, counts_nulls, most_digit);
    int64_t product = 0;
    if (k > 0 && __builtin_mul_overflow(coding.own.count(), digit.own.count(), &product))
      coding = packed(work, coding, has_others);
    if (k > 0 && __builtin_mul_overflow(coding.own.count(), digit.own.count(), &product))
      fail(Cause::kValue, "two keys have {} and {} values, whose pairs 63 bits cannot number", coding.own.count(),
           digit.own.count());
    coding = k == 0 ? digit
                    : Coding{paired(work, coding.own, digit.own),
                             has_others ? paired(work, coding.other, digit.other) : Codes()};
  }
  return std::cmp_greater(coding.own.count(), most + 1) ? packed(work, coding, has_others) : coding;
}

int64_t copies_for(const Work& work, const Codes& codes, int width) {
  const libs::Device& device = *work.context().device;
  const int64_t size = std::max<int64_t>(codes.count() * width, 16);
  if (device.host_may_compute)
    return codes.rows >= 1 << 15 && size * device.processors <= 2 * codes.rows ? device.processors : 1;
  // As many as a GPU's second cache holds with ease.
  return std::bit_floor(
      static_cast<uint64_t>(std::clamp<int64_t>(std::min<int64_t>(codes.rows, 1 << 20) / size, 1, 4096)));
}

Array merged(const Array& copies, int64_t count, Merge merge) {
  if (count == 1) return copies;
  const Array each = *view_as(copies, {count, -1});
  const array::Axes first{array::Dims{0}};
  return merge == Merge::kAdd ? accumulate(array::Reduction::kSum, each, first)
                              : extreme(array::Reduction::kMaximum, each, first);
}

Array first_rows(const Work& work, const Codes& codes) {
  const Array table = fold(work, codes, 1, Merge::kRaise, [](int64_t i, auto cells) { cells.raise(0, ~i); });
  return integers(work, codes.count(), [cells = work.read<int64_t>(table)](int64_t code) { return ~cells[code]; });
}

Array count_rows(const Work& work, const Codes& codes) {
  const Array table = fold(work, codes, 1, Merge::kAdd, [](int64_t, auto cells) { cells.add(0, 1); });
  return array::slice(reinterpreted(table, Type::kInt64), 0, 0, codes.count());
}

std::pair<uint64_t, uint64_t> key_range(const Work& work, const Column& column) {
  const Numbers numbers = numbers_of(work, column);
  if (!numbers.are_real() && !column.has_validity() && column.size() > 1 << 15) {
    const Array least = extreme(array::Reduction::kMinimum, column.values, {}),
                most = extreme(array::Reduction::kMaximum, column.values, {});
    const uint64_t flip = numbers.type == Type::kUint64 ? 0 : kTopBit;
    return {fetch(least) ^ flip, fetch(most) ^ flip};
  }
  const Array table = fold(work, {.rows = column.size()}, 2, Merge::kRaise, [numbers](int64_t i, auto cells) {
    if (numbers.has(i)) cells.raise(0, ~numbers.key(i)), cells.raise(1, numbers.key(i));
  });
  uint64_t ends[2];
  download(array::slice(table, 0, 0, 2), ends);
  return {~ends[0], ends[1]};
}

}  // namespace sateen::analytics::frame
