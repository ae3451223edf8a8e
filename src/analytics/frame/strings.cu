#include "analytics/frame/rows.cuh"
#include "analytics/frame/strings.h"
#include "libs/array/reductions.h"

namespace sateen::analytics::frame {
namespace {

SATEEN_ANYWHERE bool continues(unsigned char byte) { return (byte & 0xc0) == 0x80; }

/// The byte at which code point `index` starts, counted from the end if it is negative.
SATEEN_ANYWHERE int64_t place_of(Text text, int64_t index) {
  int64_t place = index < 0 ? text.size : 0;
  for (; index < 0 && place > 0; ++index)
    while (--place > 0 && continues(text.bytes[place])) {
    }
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

Column strings_from(const std::vector<std::string>& texts, int device) {
  std::string bytes;
  std::vector<int64_t> offsets{0};
  for (const std::string& text : texts) offsets.push_back((bytes += text).size());
  return {libs::array::upload(bytes.data(), {std::ssize(bytes)}, Type::kUint8, device),
          {},
          libs::array::upload(offsets.data(), {std::ssize(offsets)}, Type::kInt64, device)};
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
  return integers(work, column.size(), [strings = strings_of(work, column)](int64_t i) {
    const Text text = strings[i];
    int64_t count = 0;
    for (int64_t k = 0; k < text.size; ++k) count += !continues(text.bytes[k]);
    return count;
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
  return write_strings(
      work, column.size(), column.validity,
      [=, strings = strings_of(work, column), set = strings_of(work, held)](int64_t i, Pen& pen) {
        Text text = strings[i];
        while (at_start && text.size > 0 && find(set[0], text.part(0, place_of(text, 1)), 0) >= 0)
          text = text.part(place_of(text, 1), text.size);
        while (at_end && text.size > 0 && find(set[0], text.part(place_of(text, -1), text.size), 0) >= 0)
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
    uint64_t size = numbers.integer(i), unit = 1;
    if (numbers.type != Type::kUint64 && size >= kTopBit) pen.put('-'), size = -size;
    while (size / unit >= 10) unit *= 10;
    for (; unit > 0; unit /= 10) pen.put('0' + size / unit % 10);
  });
}

}  // namespace sateen::analytics::frame
