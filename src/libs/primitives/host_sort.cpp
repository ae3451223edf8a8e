// All workers deal the items out by the top digit of their range, and each then sorts whole buckets inside its cache.
#include "libs/primitives/host_sort.h"

#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>
#include <vector>

#include "libs/common/buffer.h"
#include "libs/common/workers.h"

namespace sateen::libs::primitives {
namespace {

constexpr int kDigitBits = 11;
constexpr int64_t kDigits = 1 << kDigitBits, kShortRun = 24;

struct Range {
  uint64_t least = UINT64_MAX, most = 0;

  void add(const Range& other) { least = std::min(least, other.least), most = std::max(most, other.most); }
  int bits() const { return least < most ? std::bit_width(most - least) : 0; }
};

template <class Word, bool kHasValues>
struct Sorter {
  struct Items {
    Word* keys;
    int64_t* values;

    Items operator+(int64_t count) const { return {keys + count, kHasValues ? values + count : nullptr}; }
    void set(int64_t to, Items from, int64_t i) const {
      keys[to] = from.keys[i];
      if constexpr (kHasValues) values[to] = from.values[i];
    }
  };
  struct Digit {
    uint64_t least;
    int shift, bits;
  };

  int first_bit;
  Word mask;

  Word field(Word key) const { return key >> first_bit & mask; }
  size_t digit_of(Word key, Digit digit) const {
    return (field(key) - digit.least) >> digit.shift & ((1U << digit.bits) - 1);
  }
  static Digit top_digit(Range range, int bits) { return {range.least, std::max(range.bits() - bits, 0), bits}; }

  Range range_of(Items items, int64_t count) const {
    Range range;
    for (int64_t i = 0; i < count; ++i) range.add({field(items.keys[i]), field(items.keys[i])});
    return range;
  }

  // These two take the sorter by value, so that no store can seem to change it.
  static void count_digits(Sorter self, Items items, int64_t count, Digit digit, int64_t* counts) {
    std::fill_n(counts, 1 << digit.bits, 0);
    for (int64_t i = 0; i < count; ++i) ++counts[self.digit_of(items.keys[i], digit)];
  }
  static void deal(Sorter self, Items from, Items to, int64_t count, Digit digit, int64_t* places) {
    for (int64_t i = 0; i < count; ++i) to.set(places[self.digit_of(from.keys[i], digit)]++, from, i);
  }

  /// Leaves the end of each digit's items in `ends`.
  void pass(Items from, Items to, int64_t count, Digit digit, std::vector<int64_t>& ends) const {
    ends.resize(1 << digit.bits);
    count_digits(*this, from, count, digit, ends.data());
    std::exclusive_scan(ends.begin(), ends.end(), ends.begin(), int64_t{0});
    deal(*this, from, to, count, digit, ends.data());
  }

  /// The two may be the same.
  static void insert_each(Sorter self, Items from, Items to, int64_t count) {
    for (int64_t i = 0; i < count; ++i) {
      Word key = from.keys[i];
      int64_t value = kHasValues ? from.values[i] : 0, place = i;
      for (; place > 0 && self.field(to.keys[place - 1]) > self.field(key); --place) to.set(place, to, place - 1);
      to.set(place, {&key, &value}, 0);
    }
  }

  /// `result` is `items` or `spare`.
  void sort(Items items, Items spare, Items result, int64_t count) const {
    if (count <= kShortRun) return insert_each(*this, items, result, count);
    const Range range = range_of(items, count);
    const int width = std::min<int>(kDigitBits, std::bit_width(static_cast<uint64_t>(count)));
    const int passes = (range.bits() + width - 1) / width;
    std::vector<int64_t> ends;
    if (passes <= 3) {
      // From the lowest digit up.
      const int bits = passes == 0 ? 0 : (range.bits() + passes - 1) / passes;
      for (int each = 0; each < passes; ++each, std::swap(items, spare))
        pass(items, spare, count, {range.least, each * bits, bits}, ends);
      if (items.keys == result.keys) return;
      std::copy_n(items.keys, count, result.keys);
      if constexpr (kHasValues) std::copy_n(items.values, count, result.values);
      return;
    }
    // From the top down, after which only short runs are out of order.
    pass(items, spare, count, top_digit(range, width), ends);
    for (int64_t begin = 0; const int64_t end : ends) {
      if (end - begin > kShortRun) sort(spare + begin, items + begin, spare + begin, end - begin);
      begin = end;
    }
    insert_each(*this, spare, result, count);
  }

  void run(Items items, Items spare, int64_t count, const Context& context) const {
    const Parts parts(count, context);
    if (parts.count == 1) return on_workers(1, context, [=, *this](int64_t) { sort(items, spare, items, count); });
    const Buffer<Range> held_ranges(parts.count, context);
    const Buffer<int64_t> held_places(parts.count * kDigits, context);
    Range* const ranges = held_ranges.data();
    int64_t* const places = held_places.data();
    const auto size = [=](int64_t part) { return parts.end(part) - parts.begin(part); };
    const auto digit = [=] {
      Range whole;
      for (int64_t part = 0; part < parts.count; ++part) whole.add(ranges[part]);
      return top_digit(whole, kDigitBits);
    };

    on_workers(parts.count, context,
               [=, *this](int64_t part) { ranges[part] = range_of(items + parts.begin(part), size(part)); });
    on_workers(parts.count, context, [=, *this](int64_t part) {
      count_digits(*this, items + parts.begin(part), size(part), digit(), places + part * kDigits);
    });
    on_workers(1, context, [=](int64_t) {
      for (int64_t total = 0, each = 0; each < kDigits; ++each)
        for (int64_t part = 0; part < parts.count; ++part) total += std::exchange(places[part * kDigits + each], total);
    });
    on_workers(parts.count, context, [=, *this](int64_t part) {
      deal(*this, items + parts.begin(part), spare, size(part), digit(), places + part * kDigits);
    });
    on_workers(kDigits, context, [=, *this](int64_t each) {
      const int64_t* ends = places + (parts.count - 1) * kDigits;
      const int64_t begin = each == 0 ? 0 : ends[each - 1];
      sort(spare + begin, items + begin, items + begin, ends[each] - begin);
    });
  }
};

}  // namespace

template <class Word>
void sort_on_host(std::span<Word> keys, int64_t* values, int first_bit, int end_bit, const Context& context) {
  const int64_t count = keys.size();
  const Word mask = ~Word{0} >> (8 * sizeof(Word) - (end_bit - first_bit));
  const Buffer<Word> spare_keys(count, context);
  if (!values) return Sorter<Word, false>{first_bit, mask}.run({keys.data()}, {spare_keys.data()}, count, context);
  const Buffer<int64_t> spare_values(count, context);
  Sorter<Word, true>{first_bit, mask}.run({keys.data(), values}, {spare_keys.data(), spare_values.data()}, count,
                                          context);
}

template void sort_on_host(std::span<uint32_t>, int64_t*, int, int, const Context&);
template void sort_on_host(std::span<uint64_t>, int64_t*, int, int, const Context&);

}  // namespace sateen::libs::primitives
