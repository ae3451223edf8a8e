// Checks each primitive against the standard library, at sizes from nothing to many tiles.
#include <algorithm>
#include <map>
#include <numeric>
#include <random>

#include "expect.h"
#include "libs/primitives/algorithms.h"
#include "libs/primitives/hash_table.h"

namespace {

using namespace sateen::libs;
using namespace sateen::libs::primitives;
using Keys = std::vector<uint64_t>;
using Numbers = std::vector<int64_t>;

std::mt19937_64 random_bits(6);

template <class T>
std::vector<T> draw(size_t count, uint64_t mask) {
  std::vector<T> numbers(count);
  for (T& number : numbers) number = random_bits() & mask;
  return numbers;
}

void check_sort(size_t count, int bits) {
  const Keys keys = draw<uint64_t>(count, 0xf00f0000000ff0ff);
  Numbers order(count);
  std::iota(order.begin(), order.end(), 0);
  uint64_t* const sorted = to_device(keys);
  int64_t* const positions = to_device(order);
  sort_pairs({sorted, count}, positions, bits, {});
  std::ranges::sort(order, {}, [&](int64_t i) { return std::pair(keys[i] << (64 - bits), i); });
  EXPECT(to_host(positions, count) == order, count, bits);
  EXPECT(std::ranges::equal(to_host(sorted, count), order, {}, {}, [&](int64_t i) { return keys[i]; }), count, bits);
}

/// Most words are small and a few are huge, so the top digit says little.
template <class Word>
void check_words(size_t count, int first_bit, int end_bit) {
  std::vector<Word> words = draw<Word>(count, ~uint64_t{0});
  for (Word& word : words) word >>= random_bits() % (8 * sizeof word);
  Word* const sorted = to_device(words);
  sort_words<Word>({sorted, count}, first_bit, end_bit, {});
  const auto field = [&](Word word) {
    return Word(word << (8 * sizeof word - end_bit)) >> (8 * sizeof word - end_bit + first_bit);
  };
  std::multimap<Word, Word> in_order;
  for (const Word word : words) in_order.emplace(field(word), word);
  EXPECT(std::ranges::equal(to_host(sorted, count), in_order, {}, {}, [](const auto& entry) { return entry.second; }),
         count, first_bit, end_bit);
}

void check_scan(size_t count) {
  Numbers numbers = draw<int64_t>(count, 0xffffffffff);
  int64_t* const sums = to_device(numbers);
  exclusive_sum({sums, count}, {});
  std::exclusive_scan(numbers.begin(), numbers.end(), numbers.begin(), int64_t{0});
  EXPECT(to_host(sums, count) == numbers, count);
}

void check_select(size_t count) {
  const std::vector<char> flags = draw<char>(count, 1);
  int64_t *const positions = to_device(Numbers(count)), *const found = to_device(Numbers{-1});
  select({reinterpret_cast<const bool*>(to_device(flags)), count}, positions, found, {});
  Numbers wanted;
  for (size_t i = 0; i < count; ++i)
    if (flags[i]) wanted.push_back(i);
  EXPECT(to_host(positions, to_host(found, 1)[0]) == wanted, count);
}

template <class T>
void check_reduce(size_t count, Reduction reduction) {
  Keys keys = draw<uint64_t>(count, 0x1ff), run_keys;
  for (uint64_t& key : keys) key = key < 500;
  std::vector<T> values = draw<T>(count, 0xffff), results;
  for (size_t i = 0; i < count; ++i) {
    values[i] -= 30000;
    if (i == 0 || keys[i] != keys[i - 1])
      run_keys.push_back(keys[i]), results.push_back(values[i]);
    else if (reduction == Reduction::kSum)
      results.back() += values[i];
    else if ((values[i] < results.back()) == (reduction == Reduction::kLeast))
      results.back() = values[i];
  }
  uint64_t* const got_keys = to_device(Keys(count));
  T* const got = to_device(std::vector<T>(count));
  int64_t* const runs = to_device(Numbers{-1});
  reduce_by_key({to_device(keys), count}, to_device(values), reduction, got_keys, got, runs, {});
  EXPECT(to_host(got_keys, to_host(runs, 1)[0]) == run_keys, count);
  EXPECT(to_host(got, results.size()) == results, count, int(reduction));
}

void check_hash_table(size_t count) {
  Keys keys = draw<uint64_t>(count, 0xffff000000000000), wanted = draw<uint64_t>(3000, 0xffff000000000000);
  if (count > 0) keys.back() = wanted[0] = ~uint64_t{0};
  std::map<uint64_t, int64_t> first;
  for (size_t i = 0; i < count; ++i) first.emplace(keys[i], i);
  int64_t* const positions = to_device(Numbers(wanted.size()));
  HashTable({to_device(keys), count}, {}).find({to_device(wanted), wanted.size()}, positions, {});
  const auto position_of = [&](uint64_t key) { return first.contains(key) ? first[key] : HashTable::kAbsent; };
  EXPECT(std::ranges::equal(to_host(positions, wanted.size()), wanted, {}, {}, position_of), count);
}

}  // namespace

int main() {
  for (const size_t count : {0, 1, 77, 30001, 70001}) {
    for (const int bits : {5, 18, 64}) check_sort(count, bits);
    check_words<uint32_t>(count, 0, 32), check_words<uint64_t>(count, 0, 64), check_words<uint64_t>(count, 7, 50);
    check_scan(count), check_select(count), check_hash_table(count);
    for (const Reduction reduction : {Reduction::kSum, Reduction::kLeast, Reduction::kGreatest})
      check_reduce<int64_t>(count, reduction), check_reduce<double>(count, reduction);
  }
}
