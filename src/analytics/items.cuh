// Kernels that are a function of one row, compiled for devices and for the host.
//
// Most of them branch and chase pointers, and gain nothing from vectors. So the CPU device runs the host's form on its
// workers, which also needs no lowering.
#pragma once
#include <chrono>
#include <numeric>
#include <vector>

#include "libs/array/copying.h"
#include "libs/array/failure.h"
#include "libs/array/transfer.h"
#include "libs/array/work.h"
#include "libs/common/launch.cuh"
#include "libs/common/numbers.h"
#include "libs/common/workers.h"
#include "libs/primitives/algorithms.h"

namespace sateen::analytics {

using libs::array::Array, libs::array::Cause, libs::array::fail, libs::array::Number, libs::array::Type,
    libs::array::Work;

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

inline bool host_computes(const Work& work) { return work.context().device->host_may_compute; }

/// A loop of many short steps calls this at each. It throws if the user has interrupted.
inline void allow_interruption() {
  thread_local std::chrono::steady_clock::time_point due;
  const auto now = std::chrono::steady_clock::now();
  if (now < due || !libs::array::on_long_wait) return;
  due = now + std::chrono::milliseconds(50);
  libs::array::on_long_wait();
}

/// A record counts as its bytes.
template <class T>
inline constexpr Type kTypeOf = std::is_same_v<T, bool>       ? Type::kBool
                                : std::is_same_v<T, int32_t>  ? Type::kInt32
                                : std::is_same_v<T, int64_t>  ? Type::kInt64
                                : std::is_same_v<T, uint32_t> ? Type::kUint32
                                : std::is_same_v<T, uint64_t> ? Type::kUint64
                                : std::is_same_v<T, float>    ? Type::kFloat32
                                : std::is_same_v<T, double>   ? Type::kFloat64
                                                              : Type::kUint8;

/// An array, and the address that kernels capture.
template <class T>
struct Held {
  Array array;
  T* data = nullptr;
};

template <class T>
Held<T> unset(const Work& work, int64_t count) {
  Array array = work.make({count * int64_t{sizeof(T) / size_of(kTypeOf<T>)}}, kTypeOf<T>);
  return {array, work.write<T>(array)};
}

template <class T, class Value>
Held<T> made(const Work& work, int64_t count, const Value& value, int64_t weight = 1) {
  Held<T> out = unset<T>(work, count);
  each_row(work, count, [to = out.data, value](int64_t i) { to[i] = value(i); }, weight);
  return out;
}

template <class T>
void fill(const Work& work, T* to, int64_t count, std::type_identity_t<T> value) {
  each_row(work, count, [to, value](int64_t i) { to[i] = value; });
}

template <class T>
Held<T> filled(const Work& work, int64_t count, T value) {
  Held<T> out = unset<T>(work, count);
  fill(work, out.data, count, value);
  return out;
}

/// Waits for the stream.
template <class T>
void copy_back(const Work& work, const T* from, int64_t count, T* to) {
  work.stream()->note_work();
  work.stream()->wait();
  if (host_computes(work)) return void(std::copy_n(from, count, to));
  libs::array::ensure(cudaMemcpyAsync(to, from, count * sizeof(T), cudaMemcpyDefault, work.context().stream));
  libs::array::ensure(cudaStreamSynchronize(work.context().stream));
}

template <class T>
T peek(const Work& work, const T* place) {
  if (host_computes(work) && work.stream()->is_idle()) return *place;
  T value;
  copy_back(work, place, 1, &value);
  return value;
}

template <class T>
std::vector<T> to_vector(const Work& work, const T* from, int64_t count) {
  std::vector<T> out(count);
  copy_back(work, from, count, out.data());
  return out;
}

template <class T>
Held<T> to_device(const Work& work, const std::vector<T>& given) {
  const int64_t count = given.size() * (sizeof(T) / size_of(kTypeOf<T>));
  Array array = libs::array::upload(given.data(), {count}, kTypeOf<T>, work.stream()->device());
  return {array, work.write<T>(array)};
}

/// The elements of an argument, which must be dense, and `count` in number unless that is negative.
template <class T>
const T* elements_of(const Work& work, const Array& x, std::string_view name, int64_t count = -1) {
  if (x.type != kTypeOf<T> || !x.is_dense())
    fail(Cause::kType, "{} must be a dense array of {}, not of {}", name, name_of(kTypeOf<T>), name_of(x.type));
  if (count >= 0 && x.size() != count) fail(Cause::kValue, "{} must have {} elements, not {}", name, count, x.size());
  return work.read<T>(x);
}

/// The last of `count` ascending numbers that is at most `wanted`, or else the first.
template <class T>
SATEEN_ANYWHERE int64_t last_at_most(const T* numbers, int64_t count, std::type_identity_t<T> wanted) {
  int64_t low = 0;
  while (count > 1) {
    const int64_t half = count / 2;
    low += numbers[low + half] <= wanted ? half : 0, count -= half;
  }
  return low;
}

/// Random bits that depend on these numbers alone, so that every device draws the same. It is SplitMix64's mix.
SATEEN_ANYWHERE uint64_t random_bits(uint64_t seed, uint64_t index) {
  uint64_t z = seed + (index + 1) * 0x9e3779b97f4a7c15;
  z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
  z = (z ^ z >> 27) * 0x94d049bb133111eb;
  return z ^ z >> 31;
}

/// In [0, 1).
SATEEN_ANYWHERE double random_share(uint64_t seed, uint64_t index) {
  return static_cast<double>(random_bits(seed, index) >> 11) * 0x1p-53;
}

}  // namespace sateen::analytics
