#include "analytics/frame/strings.h"
#include "analytics/frame/text.cuh"
#include "libs/array/reductions.h"

namespace sateen::analytics::frame {
namespace {

/// The byte at which code point `index` starts, counted from the end if it is negative.
SATEEN_ANYWHERE int64_t place_of(Text text, int64_t index) {
  int64_t place = index < 0 ? text.size : 0;
  for (; index < 0 && place > 0; ++index) place = start_of_previous(text, place);
  for (; index > 0 && place < text.size; --index)
    while (++place < text.size && continues(text.bytes[place])) {
    }
  return place;
}

/// The first byte at or after `from` where `piece` occurs, or -1. UTF-8 cannot match in the middle of a code point.
SATEEN_ANYWHERE int64_t find(Text text, Text piece, int64_t from) {
  for (int64_t place = from; place + piece.size <= text.size; ++place)
    if (text.holds_at(place, piece)) return place;
  return -1;
}

/// The last that is no greater, or -1. A table of cases begins with ASCII's capitals or its small letters, or both.
SATEEN_ANYWHERE int entry_of(int code, const int32_t* codes, int count) {
  if (count == 0 || code < codes[0]) return -1;
  const int guess = code - codes[0] - (codes[0] == 'A' && code >= 'a' ? 'a' - 'Z' - 1 : 0);
  return guess < count && codes[guess] == code ? guess : rank_among(codes, count, code) - 1;
}

/// Two columns, of which one may be a single row.
struct Sides {
  Strings a, b;
  int64_t a_step, b_step, rows;

  Sides(const Work& work, const Column& left, const Column& right)
      : a(strings_of(work, left)),
        b(strings_of(work, right)),
        a_step(left.size() != 1),
        b_step(right.size() != 1),
        rows(a_step ? left.size() : right.size()) {
    if (a_step && b_step && left.size() != right.size())
      fail(Cause::kValue, "columns of {} and {} rows do not match", left.size(), right.size());
  }
};

}  // namespace

Column string_of(const std::string& text, int device) { return strings_from({text}, device); }

Array lengths(const Column& column) {
  const Work work(column.device());
  return integers(work, column.size(),
                  [strings = strings_of(work, column)](int64_t i) { return length_of(strings[i]); });
}

Array places_of(const Column& column, const std::string& piece) {
  const Work work(column.device());
  const Column held = string_of(piece, column.device());
  return integers(work, column.size(), [strings = strings_of(work, column), given = strings_of(work, held)](int64_t i) {
    const int64_t place = find(strings[i], given[0], 0);
    return place < 0 ? -1 : length_of(strings[i].part(0, place));
  });
}

bool is_ascii(const Column& column) {
  const int64_t first = fetch(column.offsets), size = fetch(column.offsets, column.size()) - first;
  return size == 0 ||
         fetch(extreme(libs::array::Reduction::kMaximum, libs::array::slice(column.values, 0, first, size), {})) < 0x80;
}

Array compare(const Column& a, const Column& b) {
  const Work work(a.device());
  const Sides sides(work, a, b);
  return tabulate<int8_t>(work, sides.rows, Type::kInt8, [sides](int64_t i) {
    const Text x = sides.a[i * sides.a_step], y = sides.b[i * sides.b_step];
    for (int64_t k = 0; k < x.size && k < y.size; ++k)
      if (x.bytes[k] != y.bytes[k]) return x.bytes[k] < y.bytes[k] ? -1 : 1;
    return (x.size > y.size) - (x.size < y.size);
  });
}

Array matches(const Column& column, const std::vector<std::string>& pieces, bool from_start, bool to_end) {
  if (pieces.empty()) fail(Cause::kValue, "a pattern has at least one piece");
  const Work work(column.device());
  const Column held = strings_from(pieces, column.device());
  return flags(
      work, column.size(),
      [=, strings = strings_of(work, column), wanted = strings_of(work, held), count = held.size()](int64_t i) {
        const Text text = strings[i];
        int64_t from = 0;
        for (int64_t k = 0; k < count; ++k) {
          const Text piece = wanted[k];
          const bool is_first = from_start && k == 0, is_last = to_end && k == count - 1;
          const int64_t place = is_last ? text.size - piece.size : is_first ? 0 : find(text, piece, from);
          if (place < from || (is_first && place != 0) || !text.holds_at(place, piece)) return false;
          from = place + piece.size;
        }
        return true;
      });
}

Column with_case(const Column& column, bool is_upper) {
  const Work work(column.device());
  return {tabulate<uint8_t>(work, column.values.size(), Type::kUint8,
                            [first = is_upper ? 'a' : 'A', bytes = strings_of(work, column).bytes](int64_t k) {
                              return bytes[k] ^ (static_cast<unsigned>(bytes[k] - first) < 26 ? 0x20 : 0);
                            }),
          column.validity, column.offsets};
}

Column recased(const Column& column, const Array& table, bool by_words) {
  if (table.type != Type::kInt32 || table.rank() != 2 || table.shape[0] != 3)
    fail(Cause::kValue, "a table of cases has three rows of 32-bit code points");
  const Work work(column.device());
  const Array held = libs::array::dense(table);
  return write_strings(work, column.size(), column.validity,
                       [by_words, strings = strings_of(work, column), codes = work.read<int32_t>(held),
                        count = static_cast<int>(table.shape[1])](int64_t i, Pen& pen) {
                         const Text text = strings[i];
                         bool is_first = true;
                         for (int64_t place = 0; place < text.size;) {
                           const int code = next_code(text, place), entry = entry_of(code, codes, count);
                           const bool is_listed = entry >= 0 && codes[entry] == code;
                           put_code(pen, is_listed ? codes[(is_first ? 1 : 2) * count + entry] : code);
                           is_first = by_words && !is_listed;
                         }
                       });
}

Column padded(const Column& column, int64_t width, Padding padding, const std::string& fill) {
  const Work work(column.device());
  const Column held = string_of(fill, column.device());
  return write_strings(work, column.size(), column.validity,
                       [=, strings = strings_of(work, column), given = strings_of(work, held)](int64_t i, Pen& pen) {
                         const Text text = strings[i];
                         const int64_t gap = width - length_of(text);
                         const int64_t before = padding == Padding::kRight  ? 0
                                                : padding == Padding::kBoth ? gap / 2 + (gap & width & 1)
                                                                            : gap;
                         const bool has_sign = padding == Padding::kAfterSign && text.size > 0 &&
                                               (*text.bytes == '+' || *text.bytes == '-');
                         pen.put(text.part(0, has_sign));
                         for (int64_t k = 0; k < gap && k < before; ++k) pen.put(given[0]);
                         pen.put(text.part(has_sign, text.size));
                         for (int64_t k = before; gap > 0 && k < gap; ++k) pen.put(given[0]);
                       });
}

Column substrings(const Column& column, int64_t start, int64_t stop) {
  const Work work(column.device());
  return write_strings(work, column.size(), column.validity,
                       [=, strings = strings_of(work, column)](int64_t i, Pen& pen) {
                         const int64_t first = place_of(strings[i], start), end = place_of(strings[i], stop);
                         if (first < end) pen.put(strings[i].part(first, end));
                       });
}

Column stripped(const Column& column, const std::string& characters, bool at_start, bool at_end) {
  const Work work(column.device());
  const Column held = string_of(characters, column.device());
  uint64_t low = 0, high = 0;
  for (const unsigned char byte : characters)
    if (byte < 128) (byte < 64 ? low : high) |= uint64_t{1} << byte % 64;
  return write_strings(work, column.size(), column.validity,
                       [=, strings = strings_of(work, column), set = strings_of(work, held)](int64_t i, Pen& pen) {
                         const auto is_unwanted = [&](Text character) {
                           const unsigned char byte = *character.bytes;
                           return byte < 128 ? (byte < 64 ? low : high) >> byte % 64 & 1
                                             : find(set[0], character, 0) >= 0;
                         };
                         Text text = strings[i];
                         while (at_start && text.size > 0 && is_unwanted(text.part(0, place_of(text, 1))))
                           text = text.part(place_of(text, 1), text.size);
                         while (at_end && text.size > 0 && is_unwanted(text.part(place_of(text, -1), text.size)))
                           text.size = place_of(text, -1);
                         pen.put(text);
                       });
}

Column replaced(const Column& column, const std::string& old, const std::string& replacement, int64_t most) {
  if (old.empty()) fail(Cause::kValue, "the text to replace cannot be empty");
  const Work work(column.device());
  const Column held = strings_from({old, replacement}, column.device());
  return write_strings(work, column.size(), column.validity,
                       [most, strings = strings_of(work, column), given = strings_of(work, held)](int64_t i, Pen& pen) {
                         const Text text = strings[i];
                         int64_t from = 0;
                         for (int64_t done = 0, place; done != most && (place = find(text, given[0], from)) >= 0;
                              ++done, from = place + given[0].size)
                           pen.put(text.part(from, place)), pen.put(given[1]);
                         pen.put(text.part(from, text.size));
                       });
}

Column joined(const Column& a, const Column& b) {
  const Work work(a.device());
  const Sides sides(work, a, b);
  Array validity;
  if (a.has_validity() || b.has_validity())
    validity = bitmap(work, sides.rows, [sides](int64_t i) {
      return sides.a.validity[i * sides.a_step] && sides.b.validity[i * sides.b_step];
    });
  return write_strings(work, sides.rows, validity, [sides](int64_t i, Pen& pen) {
    pen.put(sides.a[i * sides.a_step]), pen.put(sides.b[i * sides.b_step]);
  });
}

Column decimal(const Column& column) {
  const Work work(column.device());
  const Numbers numbers = numbers_of(work, column);
  if (numbers.are_real()) fail(Cause::kType, "only integers are written in decimal, not {}", name_of(numbers.type));
  return write_strings(work, column.size(), column.validity, [numbers](int64_t i, Pen& pen) {
    uint64_t size = numbers.integer(i);
    if (numbers.type != Type::kUint64 && size >= kTopBit) pen.put('-'), size = -size;
    put_digits(pen, size);
  });
}

}  // namespace sateen::analytics::frame
