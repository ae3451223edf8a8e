// Vectors with a lane for each of W lines, and the moves between them and memory.
//
// This file and tile.h are compiled for several instruction sets, so all their code depends on W or is inlined: the
// linker must not find two versions of one function.
#pragma once
#include <utility>

#include "libs/fft/pass.h"

namespace sateen::libs::fft::cpu {

template <class R, int W>
struct Lanes {
  using Vector = R __attribute__((ext_vector_type(W)));
  using Point = Complex<Vector>;
  using Indices = std::make_integer_sequence<int, W>;

  /// A place for each lane, in elements. `slope` is the step from each to the next, if that is 1, 0 or -1.
  struct Places {
    static constexpr int kScattered = 2;
    int64_t at[W];
    int64_t slope;

    void find_slope() {
      slope = at[1] - at[0];
      bool is_even = slope >= -1 && slope <= 1;
      for (int lane = 2; is_even && lane < W; ++lane) is_even = at[lane] - at[lane - 1] == slope;
      if (!is_even) slope = kScattered;
    }
  };

  static SATEEN_ANYWHERE Vector load(const R* from) {
    Vector x;
    __builtin_memcpy(&x, from, sizeof x);
    return x;
  }
  static SATEEN_ANYWHERE void store(R* to, Vector x) { __builtin_memcpy(to, &x, sizeof x); }
  static SATEEN_ANYWHERE Point everywhere(Complex<R> x) { return {Vector(x.re), Vector(x.im)}; }

  /// Lanes from `kFirst` on of each vector, in turns.
  template <int kFirst, int... kLane>
  static SATEEN_ANYWHERE Vector zip(Vector a, Vector b, std::integer_sequence<int, kLane...> /*lanes*/) {
    return __builtin_shufflevector(a, b, (kFirst + kLane / 2 + kLane % 2 * W)...);
  }
  template <bool kIsReversed, int... kLane>
  static SATEEN_ANYWHERE Point unzip(const R* from, std::integer_sequence<int, kLane...> /*lanes*/) {
    const Vector a = load(from), b = load(from + W);
    return {__builtin_shufflevector(a, b, (2 * (kIsReversed ? W - 1 - kLane : kLane))...),
            __builtin_shufflevector(a, b, (2 * (kIsReversed ? W - 1 - kLane : kLane) + 1)...)};
  }

  /// AVX2 shuffles quickly only within each half of a vector, so loads and stores move the halves.
  static constexpr int kGroup = sizeof(Vector) == 32 ? W / 2 : W;
  using Group = R __attribute__((ext_vector_type(kGroup)));

  template <int kFirst, int... kLane>
  static SATEEN_ANYWHERE Vector zip_groups(Vector a, Vector b, std::integer_sequence<int, kLane...> /*lanes*/) {
    return __builtin_shufflevector(a, b, (kLane / kGroup * kGroup + kFirst + kLane % kGroup / 2 + kLane % 2 * W)...);
  }

  static SATEEN_ANYWHERE void transpose_groups(Vector* rows) {
#pragma unroll
    for (int round = 1; round < kGroup; round *= 2) {
      Vector next[kGroup];
#pragma unroll
      for (int i = 0; i < kGroup / 2; ++i) {
        next[2 * i] = zip_groups<0>(rows[i], rows[i + kGroup / 2], Indices());
        next[2 * i + 1] = zip_groups<kGroup / 2>(rows[i], rows[i + kGroup / 2], Indices());
      }
#pragma unroll
      for (int i = 0; i < kGroup; ++i) rows[i] = next[i];
    }
  }

  /// A group of numbers from each of the rows `lane`, `lane + kGroup` and so on.
  template <int kParts>
  static SATEEN_ANYWHERE Vector load_groups(const R* data, const Places& places, int lane) {
    if constexpr (kGroup == W) {
      return load(data + kParts * places.at[lane]);
    } else {
      Vector x;
      Group low, high;
      __builtin_memcpy(&low, data + kParts * places.at[lane], sizeof low);
      __builtin_memcpy(&high, data + kParts * places.at[lane + kGroup], sizeof high);
      x.lo = low, x.hi = high;
      return x;
    }
  }

  template <int kParts>
  static SATEEN_ANYWHERE void store_groups(R* data, const Places& places, int lane, Vector x) {
    if constexpr (kGroup == W) {
      store(data + kParts * places.at[lane], x);
    } else {
      const Group low = x.lo, high = x.hi;
      __builtin_memcpy(data + kParts * places.at[lane], &low, sizeof low);
      __builtin_memcpy(data + kParts * places.at[lane + kGroup], &high, sizeof high);
    }
  }

  [[gnu::noinline]] static Point gather(const Complex<R>* data, const Places& places) {
    Complex<R> points[W];
    for (int lane = 0; lane < W; ++lane) points[lane] = data[places.at[lane]];
    return unzip<false>(&points->re, Indices());
  }

  static SATEEN_ANYWHERE Point read(const Complex<R>* data, const Places& places) {
    if (places.slope == 1) return unzip<false>(&data[places.at[0]].re, Indices());
    if (places.slope == 0) return everywhere(data[places.at[0]]);
    if (places.slope == -1) return unzip<true>(&data[places.at[W - 1]].re, Indices());
    return gather(data, places);
  }

  static SATEEN_ANYWHERE void write(Point x, Complex<R>* data, const Places& places) {
    Complex<R> points[W];
    R* to = places.slope == 1 ? &data[places.at[0]].re : &points->re;
    store(to, zip<0>(x.re, x.im, Indices())), store(to + W, zip<W / 2>(x.re, x.im, Indices()));
    if (places.slope != 1)
      for (int lane = 0; lane < W; ++lane) data[places.at[lane]] = points[lane];
  }

  /// The processor foresees the reading of long rows, but not of W short ones in turns. So those of the next tile are
  /// fetched, on the guess that it lies as far on as this one is long.
  template <int kParts>
  static SATEEN_ANYWHERE void fetch_next_rows(const R* data, const Places& places, int count, int done) {
    constexpr size_t kShortBytes = 2048, kCacheLine = 64;
    const int64_t pitch = kParts * (places.at[1] - places.at[0]);
    if (count * sizeof(R) > kShortBytes || pitch > 2 * count) return;
    const auto next = reinterpret_cast<uintptr_t>(data + kParts * places.at[0]) + (pitch + done) * W * sizeof(R);
#pragma unroll
    for (size_t bytes = 0; bytes < W * sizeof(Vector); bytes += kCacheLine)
      __builtin_prefetch(reinterpret_cast<const void*>(next + bytes), 0, 2);
  }

  /// Calls put(i, vectors) with numbers i to i + W of each lane's row of `count`, which is at least W. The last call
  /// may overlap the one before.
  template <int kParts, class Put>
  static SATEEN_ANYWHERE void read_rows(const R* data, const Places& places, int count, const Put& put) {
    for (int done = 0; done < count; done += W) {
      const int first = done + W <= count ? done : count - W;
      fetch_next_rows<kParts>(data, places, count, done);
      Vector rows[W];
#pragma unroll
      for (int i = 0; i < W; ++i) rows[i] = load_groups<kParts>(data + first + i / kGroup * kGroup, places, i % kGroup);
#pragma unroll
      for (int i = 0; i < W; i += kGroup) transpose_groups(rows + i);
      put(first, rows);
    }
  }

  template <int kParts, class Get>
  static SATEEN_ANYWHERE void write_rows(R* data, const Places& places, int count, const Get& get) {
    for (int done = 0; done < count; done += W) {
      const int first = done + W <= count ? done : count - W;
      fetch_next_rows<kParts>(data, places, count, done);
      Vector rows[W];
      get(first, rows);
#pragma unroll
      for (int i = 0; i < W; i += kGroup) transpose_groups(rows + i);
#pragma unroll
      for (int lane = 0; lane < kGroup; ++lane)
#pragma unroll
        for (int i = 0; i < W; i += kGroup) store_groups<kParts>(data + first + i, places, lane, rows[i + lane]);
    }
  }
};

}  // namespace sateen::libs::fft::cpu
