// How the engine's kernels read and write the rows of columns.
#pragma once
#include "analytics/frame/column.h"
#include "analytics/items.cuh"
#include "analytics/sharing.cuh"

namespace sateen::analytics::frame {

struct Validity {
  const uint32_t* words;

  SATEEN_ANYWHERE bool operator[](int64_t i) const { return !words || words[i >> 5] >> (i & 31) & 1; }
};

/// For dense rows of 64 bits.
Array gathered_validity(const Work& work, const Column& column, const Array& rows, bool may_miss);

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

}  // namespace sateen::analytics::frame
