// Each key becomes a word, and the words go into one table with open addressing. Which slot a word gets depends on
// how threads race, but its code does not: that comes from the first row that has it.
#include <bit>

#include "analytics/frame/codes.cuh"

namespace sateen::analytics::frame {
namespace {

SATEEN_ANYWHERE uint64_t mixed(uint64_t word) {
  word = (word ^ word >> 32) * 0xd6e8'feb8'6659'fd93;
  return (word ^ word >> 32) * 0x9e37'79b9'7f4a'7c15;
}

struct Slot {
  uint64_t key;
  /// The complement of its first row, and later of its code. It is 0 in a slot that is not used.
  uint64_t value;
};

/// A free slot has the key 0. So that key has a slot after the last, as the missing do.
struct Table {
  static constexpr int kExtraSlots = 3;
  Slot* slots;
  int bits;

  SATEEN_ANYWHERE int64_t size() const { return int64_t{1} << bits; }
  SATEEN_ANYWHERE int64_t of_zero() const { return size(); }
  SATEEN_ANYWHERE int64_t of_missing() const { return size() + 1; }
  SATEEN_ANYWHERE uint64_t* is_crowded() const { return &slots[size() + 2].key; }
  SATEEN_ANYWHERE int64_t home(uint64_t key) const { return mixed(key) >> (64 - bits); }

  SATEEN_ANYWHERE int64_t insert(uint64_t key, int64_t most_steps) const {
    if (key == 0) return of_zero();
    for (int64_t slot = home(key); most_steps-- > 0; slot = (slot + 1) & (size() - 1)) {
      uint64_t held = shared_load(&slots[slot].key);
      if (held == 0) held = claim_if_zero(&slots[slot].key, key);
      if (held == 0 || held == key) return slot;
      if (most_steps % 8 == 1 && shared_load(is_crowded())) break;
    }
    return shared_store(is_crowded(), 1), -1;
  }

  /// The key's slot, or one that is not used.
  SATEEN_ANYWHERE int64_t find(uint64_t key) const {
    if (key == 0) return of_zero();
    int64_t slot = home(key);
    for (int64_t steps = 0; slots[slot].key != key && slots[slot].key != 0; slot = (slot + 1) & (size() - 1))
      if (++steps == size()) return size() + 2;
    return slot;
  }

  /// It is -1 for a slot that is not used.
  SATEEN_ANYWHERE int64_t number_in(int64_t slot) const { return ~slots[slot].value; }

  SATEEN_ANYWHERE void look_ahead(const Numbers& keys, int64_t i, int64_t end) const {
    constexpr int kCachedBits = 15;
    if (bits > kCachedBits && i + kLookAhead < end) prefetch(slots + home(keys.key(i + kLookAhead)));
  }
};

/// Gives each row its slot. How many keys differ is not known, so a table that a cache holds is tried first, on ever
/// more rows, and left for a larger one once it is crowded.
std::pair<Array, Table> filled(const Work& work, const Column& column, bool counts_nulls, Array& found) {
  constexpr int kFirstBits = 12, kGrowth = 3, kPatience = 64;
  const int64_t rows = column.size();
  const int most_bits = std::bit_width(static_cast<uint64_t>(rows + rows / 2 + 1));
  const Numbers keys = numbers_of(work, column);
  found = CodeStore::make(work, rows, (uint64_t{1} << most_bits) + Table::kExtraSlots);
  const CodeStore slots = CodeStore::of(work, found);
  for (int bits = kFirstBits;; bits += kGrowth) {
    const bool is_last = bits + 1 >= most_bits;
    if (is_last) bits = most_bits;
    const Array held = zeros(work, 2 * ((int64_t{1} << bits) + Table::kExtraSlots), Type::kUint64);
    const Table table{work.write<Slot>(held), bits};
    const int64_t patience = is_last ? table.size() : kPatience;
    for (int64_t first = 0, end; true; first = end) {
      end = is_last ? rows : std::min(rows, std::max(table.size(), 4 * first));
      each_row(work, end - first, [=](int64_t k) {
        const int64_t i = first + k;
        table.look_ahead(keys, i, end);
        const int64_t slot = keys.has(i) ? table.insert(keys.key(i), patience) : counts_nulls ? table.of_missing() : -1;
        if (slot >= 0) shared_raise(&table.slots[slot].value, ~i);
        slots.set(i, slot);
      });
      if (!is_last && fetch(held, held.size() - 2)) break;
      if (end == rows) return {held, table};
    }
  }
}

Coding of_words(const Work& work, const Column& own, const std::optional<Column>& other, bool counts_nulls) {
  const int64_t rows = own.size();
  Array found;
  const auto [held, table] = filled(work, own, counts_nulls, found);
  const Array marks = zeros(work, rows, Type::kBool);
  each_row(work, table.of_missing() + 1, [table, mark = work.write<bool>(marks)](int64_t slot) {
    if (table.number_in(slot) >= 0) mark[table.number_in(slot)] = true;
  });
  const Array firsts = rows_where(marks);
  const int64_t count = firsts.size();
  const CodeStore codes = CodeStore::of(work, found);
  if (count == rows) {
    each_row(work, rows, [codes](int64_t i) { codes.set(i, i); });
  } else {
    each_row(work, count, [=, first = work.read<int64_t>(firsts)](int64_t code) {
      if (code + kLookAhead < count) prefetch(table.slots + codes[first[code + kLookAhead]]);
      table.slots[codes[first[code]]].value = ~code;
    });
    each_row(work, rows, [=](int64_t i) { codes.set(i, codes[i] < 0 ? -1 : table.number_in(codes[i])); });
  }

  Coding coding{{{found}, rows, 0, static_cast<uint64_t>(count), false, false, firsts}};
  if (!other) return coding;
  const int64_t others = other->size();
  coding.other = {{CodeStore::make(work, others, count)}, others, 0, static_cast<uint64_t>(count), false, false};
  each_row(work, others,
           [=, keys = numbers_of(work, *other), to = CodeStore::of(work, coding.other.column.values)](int64_t i) {
             table.look_ahead(keys, i, others);
             to.set(i, table.number_in(keys.has(i) ? table.find(keys.key(i)) : table.of_missing()));
           });
  return coding;
}

/// A string of under eight bytes is its own word. A longer one's is a hash, whose top bit tells it from those.
SATEEN_ANYWHERE uint64_t word_of(Text text, uint64_t seed) {
  const auto [bytes, size] = text;
  if (size >= 8) {
    uint64_t hash = seed + size;
    for (int64_t place = 0; place + 8 < size; place += 8) hash = mixed(hash ^ load<uint64_t>(bytes + place)) + seed;
    return mixed(hash ^ load<uint64_t>(bytes + size - 8)) | kTopBit;
  }
  const uint64_t length = static_cast<uint64_t>(size) << 56;
  if (size >= 4) return length | load<uint32_t>(bytes) | uint64_t{load<uint32_t>(bytes + size - 4)} << 8 * (size - 4);
  return size == 0 ? 0 : length | bytes[0] | bytes[size / 2] << 8 | bytes[size - 1] << 16;
}

Column words_of(const Work& work, const Column& column, uint64_t seed) {
  const Strings strings = strings_of(work, column);
  return {tabulate<uint64_t>(work, column.size(), Type::kUint64, [=](int64_t i) { return word_of(strings[i], seed); }),
          column.validity};
}

/// Whether each string is the same as the model of its code.
bool match(const Work& work, const Column& column, const Codes& codes, const Column& models) {
  const Array differs = zeros(work, 1, Type::kUint64);
  each_row(work, column.size(),
           [strings = strings_of(work, column), model = strings_of(work, models), rows = column.size(),
            code = CodeStore::of(work, codes.column.values), flag = work.write<uint64_t>(differs)](int64_t i) {
             if (i + 2 * kLookAhead < rows) {
               prefetch(model.offsets + code[i + 2 * kLookAhead]);
               if (code[i + kLookAhead] >= 0) prefetch(model[code[i + kLookAhead]].bytes);
             }
             if (strings.validity[i] && code[i] >= 0 && strings[i].size >= 8 && !strings[i].equals(model[code[i]]))
               shared_store(flag, 1);
           });
  return !fetch(differs);
}

/// Each long string is then compared with the first that has its code, so a hash alone decides nothing.
Coding of_strings(const Work& work, const Column& own, const std::optional<Column>& other, bool counts_nulls) {
  for (uint64_t seed = mixed(1);; seed = mixed(seed)) {
    Coding coding = of_words(work, words_of(work, own, seed),
                             other ? std::optional(words_of(work, *other, seed)) : other, counts_nulls);
    const bool all_differ = coding.own.count() == own.size();
    const Column models = all_differ ? own : gather(own, coding.own.firsts);
    const Array has_long = zeros(work, 1, Type::kUint64);
    each_row(work, models.size(), [model = strings_of(work, models), flag = work.write<uint64_t>(has_long)](int64_t i) {
      if (model[i].size >= 8 && !shared_load(flag)) shared_store(flag, 1);
    });
    if (!fetch(has_long)) return coding;
    if ((all_differ || match(work, own, coding.own, models)) && (!other || match(work, *other, coding.other, models)))
      return coding;
  }
}

/// One table's side of each part of a wide key.
struct Parts {
  Parts(const Work& work, const std::vector<Coding>& parts, Codes Coding::* side) : rows((parts[0].*side).rows) {
    std::vector<Codes::Reader> list;
    for (const Coding& part : parts) list.push_back((part.*side).read(work));
    const Held<Codes::Reader> sent = to_device(work, list);
    held = sent.array, key = {sent.data, std::ssize(list)};
  }

  Column words(const Work& work, uint64_t seed, bool may_lack) const {
    const auto hash = [seed, key = key](int64_t i) {
      uint64_t word = seed;
      for (int64_t k = 0; k < key.count; ++k) word = mixed(word ^ key.parts[k][i]) + seed;
      return word;
    };
    const auto is_whole = [key = key](int64_t i) {
      int64_t signs = 0;
      for (int64_t k = 0; k < key.count; ++k) signs |= key.parts[k][i];
      return signs >= 0;
    };
    return {tabulate<uint64_t>(work, rows, Type::kUint64, hash), may_lack ? bitmap(work, rows, is_whole) : Array()};
  }

  /// Whether each row has the key of its code's first row among the models.
  bool match(const Work& work, const Codes& codes, const Parts& models, const Array& firsts) const {
    const Array differs = zeros(work, 1, Type::kUint64);
    each_row(work, rows,
             [key = key, model = models.key, code = CodeStore::of(work, codes.column.values),
              first = work.read<int64_t>(firsts), flag = work.write<uint64_t>(differs)](int64_t i) {
               for (int64_t k = 0; code[i] >= 0 && k < key.count; ++k)
                 if (key.parts[k][i] != model.parts[k][first[code[i]]]) shared_store(flag, 1);
             });
    return !fetch(differs);
  }

  int64_t rows;
  Array held;
  struct {
    const Codes::Reader* parts;
    int64_t count;
  } key{};
};

}  // namespace

Coding by_hashing(const Work& work, const std::vector<Coding>& parts, bool has_others, bool may_lack) {
  const Parts own(work, parts, &Coding::own), other(work, parts, &Coding::other);
  for (uint64_t seed = mixed(1);; seed = mixed(seed)) {
    Coding coding = of_words(work, own.words(work, seed, may_lack),
                             has_others ? std::optional(other.words(work, seed, true)) : std::nullopt, false);
    const Array& firsts = coding.own.firsts;
    if ((firsts.size() == own.rows || own.match(work, coding.own, own, firsts)) &&
        (!has_others || other.match(work, coding.other, own, firsts)))
      return coding;
  }
}

Coding by_hashing(const Work& work, const Column& own, const std::optional<Column>& other, bool counts_nulls) {
  return own.is_string() ? of_strings(work, own, other, counts_nulls) : of_words(work, own, other, counts_nulls);
}

}  // namespace sateen::analytics::frame
