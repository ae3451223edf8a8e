#include "analytics/frame/partitioning.h"
#include "analytics/frame/rows.cuh"

namespace sateen::analytics::frame {
namespace {

/// A step of SplitMix64. The tables of groups and joins hash otherwise, or a partition's keys would crowd in them.
SATEEN_ANYWHERE uint64_t scrambled(uint64_t word) {
  word += 0x9e3779b97f4a7c15;
  word = (word ^ word >> 30) * 0xbf58476d1ce4e5b9;
  word = (word ^ word >> 27) * 0x94d049bb133111eb;
  return word ^ word >> 31;
}

SATEEN_ANYWHERE uint64_t hash_of(Text text) {
  uint64_t hash = scrambled(text.size);
  for (int64_t place = 0; place < text.size; place += 7) hash = scrambled(hash ^ text.word_at(place));
  return hash;
}

}  // namespace

Array hashes(const Column& column) {
  const Work work(column.device());
  if (column.is_string())
    return tabulate<uint64_t>(work, column.size(), Type::kUint64, [strings = strings_of(work, column)](int64_t i) {
      return strings.validity[i] ? hash_of(strings[i]) : 0;
    });
  return tabulate<uint64_t>(work, column.size(), Type::kUint64, [numbers = numbers_of(work, column)](int64_t i) {
    return numbers.has(i) ? scrambled(__builtin_bit_cast(uint64_t, numbers.real(i) + 0.0)) : 0;
  });
}

}  // namespace sateen::analytics::frame
