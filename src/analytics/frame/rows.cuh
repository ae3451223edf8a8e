// What the engine's kernels share. Each is a function of one row, compiled for devices and for the host.
//
// Most of them branch and chase pointers, and gain nothing from vectors. So the CPU device runs the host's form on its
// workers, which also needs no lowering.
#pragma once
#include <numeric>

#include "analytics/frame/column.h"
#include "libs/array/copying.h"
#include "libs/array/failure.h"
#include "libs/array/transfer.h"
#include "libs/array/work.h"
#include "libs/common/launch.cuh"
#include "libs/common/workers.h"
#include "libs/primitives/algorithms.h"

namespace sateen::analytics::frame {

using libs::array::Cause, libs::array::fail, libs::array::Number, libs::array::Work;

/// Calls `body(part)` on the host, in stream order. A single part is done by the caller, if nothing is queued before
/// it.
template <class Body>
void on_host(const Work& work, int64_t parts, const Body& body) {
  if (parts == 1 && work.stream()->is_idle()) return body(0);
  libs::on_workers(parts, work.context(), body);
}

/// For items that each stand for `weight` rows.
inline libs::Parts parts_of(const Work& work, int64_t count, int64_t weight = 1) {
  libs::Parts parts(count * weight, work.context());
  parts.items = count;
  return parts;
}

template <class Body>
void each_row_on_host(const Work& work, int64_t count, const Body& body, int64_t weight = 1) {
  const libs::Parts parts = parts_of(work, count, weight);
  on_host(work, count > 0 ? parts.count : 0, [parts, body](int64_t part) {
    const Body own = body;
    for (int64_t i = parts.begin(part), end = parts.end(part); i < end; ++i) own(i);
  });
}

template <class Body>
void each_row(const Work& work, int64_t count, const Body& body, int64_t weight = 1) {
  if (work.context().device->host_may_compute) return each_row_on_host(work, count, body, weight);
  libs::for_each(count, work.context(), body);
}

/// How many rows ahead the host asks for memory. A GPU has other threads to run while it waits.
inline constexpr int64_t kLookAhead = 24;

SATEEN_ANYWHERE void prefetch([[maybe_unused]] const void* address) {
#ifndef __CUDA_ARCH__
  __builtin_prefetch(address);
#endif
}

/// An array of `value(i)`, which gives a T.
template <class T, class Value>
Array tabulate(const Work& work, int64_t count, Type type, const Value& value, int64_t weight = 1) {
  Array out = work.make({count}, type);
  T* const to = work.write<T>(out);
  each_row(work, count, [to, value](int64_t i) { to[i] = value(i); }, weight);
  return out;
}

template <class Value>
Array integers(const Work& work, int64_t count, const Value& value) {
  return tabulate<int64_t>(work, count, Type::kInt64, value);
}
template <class Value>
Array reals(const Work& work, int64_t count, const Value& value) {
  return tabulate<double>(work, count, Type::kFloat64, value);
}
template <class Value>
Array flags(const Work& work, int64_t count, const Value& value) {
  return tabulate<bool>(work, count, Type::kBool, value);
}

template <class Holds>
Array bitmap(const Work& work, int64_t count, const Holds& holds) {
  return tabulate<uint32_t>(
      work, libs::divide_up(count, 32), Type::kUint32,
      [count, holds](int64_t word) {
        uint32_t bits = 0;
        for (int bit = 0; bit < 32 && word * 32 + bit < count; ++bit) bits |= uint32_t{holds(word * 32 + bit)} << bit;
        return bits;
      },
      32);
}

inline Array zeros(const Work& work, int64_t count, Type type = Type::kInt64) {
  if (!work.context().device->host_may_compute)
    return libs::array::full({count}, Number::of(0), type, work.stream()->device());
  Array out = work.make({count}, type);
  const libs::Parts parts = parts_of(work, count);
  on_host(work, count > 0 ? parts.count : 0, [parts, size = size_of(type), to = work.write(out)](int64_t part) {
    std::memset(to + parts.begin(part) * size, 0, (parts.end(part) - parts.begin(part)) * size);
  });
  return out;
}

inline Array counting(const Work& work, int64_t count) {
  return integers(work, count, [](int64_t i) { return i; });
}

/// Waits for one integer.
inline int64_t fetch(const Array& x, int64_t index = 0) {
  return static_cast<int64_t>(libs::array::item_of(x.rank() == 0 ? x : libs::array::slice(x, 0, index, 1)).whole);
}

/// The sums of `size(i)` before each i, and then the total.
template <class Size>
Array starts_of(const Work& work, int64_t count, const Size& size) {
  if (!work.context().device->host_may_compute) {
    Array starts = integers(work, count + 1, [count, size](int64_t i) -> int64_t { return i < count ? size(i) : 0; });
    libs::primitives::exclusive_sum({work.write<int64_t>(starts), static_cast<size_t>(count + 1)}, work.context());
    return starts;
  }
  const libs::Parts parts = parts_of(work, count);
  Array starts = work.make({count + 1}, Type::kInt64);
  const Array held = work.make({parts.count}, Type::kInt64);
  int64_t *const start = work.write<int64_t>(starts), *const totals = work.write<int64_t>(held);
  on_host(work, parts.count, [=](int64_t part) {
    const Size own = size;
    int64_t total = 0;
    if (part == 0) start[0] = 0;
    for (int64_t i = parts.begin(part), end = parts.end(part); i < end; ++i) start[i + 1] = total += own(i);
    totals[part] = total;
  });
  on_host(work, parts.count - 1, [=](int64_t earlier) {
    const int64_t before = std::reduce(totals, totals + earlier + 1);
    for (int64_t i = parts.begin(earlier + 1), end = parts.end(earlier + 1); i < end; ++i) start[i + 1] += before;
  });
  return starts;
}

struct Validity {
  const uint32_t* words;

  SATEEN_ANYWHERE bool operator[](int64_t i) const { return !words || words[i >> 5] >> (i & 31) & 1; }
};

inline constexpr uint64_t kTopBit = uint64_t{1} << 63;

/// The type is told at run time, so that a kernel is instantiated once.
struct Numbers {
  const void* data;
  Validity validity;
  Type type;

  template <class T>
  SATEEN_ANYWHERE T as(int64_t i) const {
    return static_cast<const T*>(data)[i];
  }
  SATEEN_ANYWHERE bool are_real() const { return libs::array::is_floating(type); }

  SATEEN_ANYWHERE int64_t integer(int64_t i) const {
    if (type == Type::kInt64 || type == Type::kUint64) return as<int64_t>(i);
    if (type == Type::kInt32) return as<int32_t>(i);
    if (type <= Type::kInt8) return as<int8_t>(i);
    if (type == Type::kInt16) return as<int16_t>(i);
    return type == Type::kUint8 ? as<uint8_t>(i) : type == Type::kUint16 ? as<uint16_t>(i) : as<uint32_t>(i);
  }
  SATEEN_ANYWHERE double real(int64_t i) const {
    if (type == Type::kFloat64) return as<double>(i);
    if (type == Type::kFloat32) return as<float>(i);
    return type == Type::kUint64 ? static_cast<double>(as<uint64_t>(i)) : static_cast<double>(integer(i));
  }
  SATEEN_ANYWHERE bool has(int64_t i) const { return validity[i] && (!are_real() || real(i) == real(i)); }

  /// In the numbers' order, and the same for both zeros.
  SATEEN_ANYWHERE uint64_t key(int64_t i) const {
    if (!are_real()) return integer(i) ^ (type == Type::kUint64 ? 0 : kTopBit);
    const auto bits = __builtin_bit_cast(uint64_t, real(i) + 0.0);
    return bits & kTopBit ? ~bits : bits | kTopBit;
  }
};

/// Stands for `Numbers` that are of one type and have no nulls, and so asks nothing at each row.
template <class T>
struct Plain {
  const T* data;

  SATEEN_ANYWHERE int64_t integer(int64_t i) const { return data[i]; }
  SATEEN_ANYWHERE double real(int64_t i) const { return data[i]; }
  SATEEN_ANYWHERE bool has(int64_t i) const { return data[i] == data[i]; }
  SATEEN_ANYWHERE uint64_t key(int64_t i) const { return Numbers{data, {}, kType}.key(i); }

  static constexpr Type kType = std::is_floating_point_v<T> ? Type::kFloat64
                                : sizeof(T) == 8            ? Type::kInt64
                                                            : Type::kInt32;
};

/// Gives `use` the numbers as `Plain`, if they are such of one of these types. Each type compiles it again.
template <class T, class... Others, class Use>
auto with_plain(const Numbers& numbers, const Use& use) {
  if (numbers.type == Plain<T>::kType && !numbers.validity.words)
    return use(Plain<T>{static_cast<const T*>(numbers.data)});
  if constexpr (sizeof...(Others) > 0)
    return with_plain<Others...>(numbers, use);
  else
    return use(numbers);
}

inline Numbers numbers_of(const Work& work, const Column& column) {
  if (column.is_string()) fail(Cause::kType, "the operation takes a column of numbers, not of strings");
  return {work.read(column.values), {work.read<uint32_t>(column.validity)}, column.values.type};
}

template <class Word>
SATEEN_ANYWHERE Word load(const unsigned char* place) {
  Word word;
  __builtin_memcpy(&word, place, sizeof word);
  return word;
}

struct Text {
  const unsigned char* bytes;
  int64_t size;

  SATEEN_ANYWHERE Text part(int64_t first, int64_t end) const { return {bytes + first, end - first}; }
  SATEEN_ANYWHERE bool holds_at(int64_t place, Text other) const {
    if (place < 0 || place + other.size > size) return false;
    for (int64_t k = 0; k < other.size; ++k)
      if (bytes[place + k] != other.bytes[k]) return false;
    return true;
  }
  SATEEN_ANYWHERE bool equals(Text other) const {
    if (size != other.size) return false;
    if (size < 8) return holds_at(0, other);
    for (int64_t k = 0; k + 8 < size; k += 8)
      if (load<uint64_t>(bytes + k) != load<uint64_t>(other.bytes + k)) return false;
    return load<uint64_t>(bytes + size - 8) == load<uint64_t>(other.bytes + size - 8);
  }

  /// The seven bytes from `place` on, and then how many are left, up to 8. Such words are in the strings' order.
  SATEEN_ANYWHERE uint64_t word_at(int64_t place) const {
    const int64_t left = size < place ? 0 : size - place > 8 ? 8 : size - place;
    uint64_t word = left;
    for (int k = 0; k < 7 && k < left; ++k) word |= uint64_t{bytes[place + k]} << (56 - 8 * k);
    return word;
  }
};

struct Strings {
  const unsigned char* bytes;
  const int64_t* offsets;
  Validity validity;

  SATEEN_ANYWHERE Text operator[](int64_t i) const { return {bytes + offsets[i], offsets[i + 1] - offsets[i]}; }
};

inline Strings strings_of(const Work& work, const Column& column) {
  if (!column.is_string()) fail(Cause::kType, "the operation takes a column of strings, not of numbers");
  return {work.read<unsigned char>(column.values),
          work.read<int64_t>(column.offsets),
          {work.read<uint32_t>(column.validity)}};
}

/// Measures a string, and writes it too if there is a place for it.
struct Pen {
  unsigned char* place = nullptr;
  int64_t size = 0;

  SATEEN_ANYWHERE void put(unsigned char byte) {
    if (place) place[size] = byte;
    ++size;
  }
  SATEEN_ANYWHERE void put(Text text) {
    if (place) copy(text, place + size);
    size += text.size;
  }

 private:
  SATEEN_ANYWHERE static void copy(Text text, unsigned char* to) {
#ifdef __CUDA_ARCH__
    for (int64_t k = 0; k < text.size; ++k) to[k] = text.bytes[k];
#else
    // Two pieces that may overlap serve most strings, with no call.
    const auto copy_ends = [&](int64_t piece) {
      std::memcpy(to, text.bytes, piece), std::memcpy(to + text.size - piece, text.bytes + text.size - piece, piece);
    };
    if (text.size > 16) return void(std::memcpy(to, text.bytes, text.size));
    if (text.size >= 8) return copy_ends(8);
    if (text.size >= 4) return copy_ends(4);
    if (text.size > 0)
      to[0] = text.bytes[0], to[text.size / 2] = text.bytes[text.size / 2],
      to[text.size - 1] = text.bytes[text.size - 1];
#endif
  }
};

/// Calls `write(i, pen)` twice for each row.
template <class Write>
Column write_strings(const Work& work, int64_t count, Array validity, const Write& write) {
  Array offsets = starts_of(work, count, [write](int64_t i) {
    Pen pen;
    return write(i, pen), pen.size;
  });
  Array bytes = work.make({fetch(offsets, count)}, Type::kUint8);
  each_row(work, count,
           [write, to = work.write<unsigned char>(bytes), starts = work.read<int64_t>(offsets)](int64_t i) {
             Pen pen{to + starts[i]};
             write(i, pen);
           });
  return {std::move(bytes), std::move(validity), std::move(offsets)};
}

// Other rows' threads may be using these words.
SATEEN_ANYWHERE uint64_t shared_load(const uint64_t* word) { return *static_cast<const volatile uint64_t*>(word); }
SATEEN_ANYWHERE void shared_store(uint64_t* word, uint64_t value) { *static_cast<volatile uint64_t*>(word) = value; }

/// Gives what was there.
SATEEN_ANYWHERE uint64_t claim_if_zero(uint64_t* word, uint64_t value) {
#ifdef __CUDA_ARCH__
  return atomicCAS(reinterpret_cast<unsigned long long*>(word), 0, value);
#else
  return __sync_val_compare_and_swap(word, 0, value);
#endif
}

SATEEN_ANYWHERE void shared_raise(uint64_t* word, uint64_t value) {
#ifdef __CUDA_ARCH__
  if (shared_load(word) < value) atomicMax(reinterpret_cast<unsigned long long*>(word), value);
#else
  for (uint64_t held = shared_load(word); held < value;) held = __sync_val_compare_and_swap(word, held, value);
#endif
}

}  // namespace sateen::analytics::frame
