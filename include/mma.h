// nvcuda::wmma: products of matrices that a warp holds in fragments, built from PTX's mma.sync.
//
// A and B are laid out alike, as lines (rows of A, columns of B) that run along the inner dimension. Lane 4g + t holds
// line g of every eight, and word t of every four along it. An accumulator is tiles of 8 x 8, in which that lane holds
// columns 2t and 2t + 1 of row g. The instructions take 16 rows, so a product with 8 is done transposed.
#pragma once
#include "cuda_bf16.h"

#ifdef __CUDA__
#include "sateen/device/matrix_operations.h"

namespace nvcuda {
namespace wmma {

struct matrix_a;
struct matrix_b;
struct accumulator;
struct row_major;
struct col_major;
enum layout_t { mem_row_major, mem_col_major };

namespace precision {
struct tf32;
}
namespace experimental {
namespace precision {
struct s4;
struct u4;
struct b1;
}  // namespace precision
enum bmmaBitOp { bmmaBitOpXOR = 1, bmmaBitOpAND = 2 };
enum bmmaAccumulateOp { bmmaAccumulateOpPOPC = 1 };
}  // namespace experimental

/// Rounds to nearest, with ties away from zero.
SATEEN_DEVICE float __float_to_tf32(float x) {
  return __builtin_isfinite(x) ? __uint_as_float((__float_as_uint(x) + 0x1000) & ~0x1fffu) : x;
}

namespace details {

/// How elements are stored, how many share one stored value, and the inner dimension of their products.
template <class T>
struct Element;
#define SATEEN_WMMA_ELEMENT(T, Storage_, packed, inner, sign)                                    \
  template <>                                                                                    \
  struct Element<T> {                                                                            \
    using Storage = Storage_;                                                                    \
    static constexpr int kPacked = packed, kInner = inner;                                       \
    static constexpr unsigned kOptions = sign ? __sateen_mma_other_a | __sateen_mma_other_b : 0; \
  };
SATEEN_WMMA_ELEMENT(__half, __half, 1, 16, false)
SATEEN_WMMA_ELEMENT(__nv_bfloat16, __nv_bfloat16, 1, 16, false)
SATEEN_WMMA_ELEMENT(precision::tf32, float, 1, 8, false)
SATEEN_WMMA_ELEMENT(double, double, 1, 4, false)
SATEEN_WMMA_ELEMENT(signed char, signed char, 1, 16, true)
SATEEN_WMMA_ELEMENT(unsigned char, unsigned char, 1, 16, false)
SATEEN_WMMA_ELEMENT(experimental::precision::s4, int, 8, 32, true)
SATEEN_WMMA_ELEMENT(experimental::precision::u4, unsigned, 8, 32, false)
SATEEN_WMMA_ELEMENT(experimental::precision::b1, unsigned, 32, 128, false)
#undef SATEEN_WMMA_ELEMENT

template <class T, class Storage, int kCount, int kPacked = 1>
struct alignas(sizeof(Storage) < 4 ? 4 : sizeof(Storage)) Fragment {
  using element_type = T;
  using storage_element_type = Storage;
  static constexpr int num_elements = kCount * kPacked, num_storage_elements = kCount;
  Storage x[kCount];
};

template <class T, int kLines, int kInner>
struct Operand
    : Fragment<T, typename Element<T>::Storage, kLines * kInner / 32 / Element<T>::kPacked, Element<T>::kPacked> {
  static_assert(kInner == Element<T>::kInner && kLines % 8 == 0, "wmma has no such shape for this type");
};

template <bool kAlongLines, class T, int kLines, int kInner>
SATEEN_DEVICE void load(Operand<T, kLines, kInner>& fragment, const void* matrix, unsigned stride) {
  using Storage = typename Element<T>::Storage;
  static_assert(kAlongLines || Element<T>::kPacked == 1, "below 8 bits, A is row_major and B is col_major");
  constexpr int kRun = sizeof(Storage) < 4 ? 4 / sizeof(Storage) : 1, kGroups = kLines / 8;
  stride /= Element<T>::kPacked;
#pragma unroll
  for (int word = 0; word < fragment.num_storage_elements / kRun; ++word) {
    const size_t line = word % kGroups * 8 + __sateen_lane_id() / 4,
                 first = (word / kGroups * 4 + __sateen_lane_id() % 4) * kRun;
    const Storage* source =
        static_cast<const Storage*>(matrix) + (kAlongLines ? line * stride + first : first * stride + line);
    if (kAlongLines && kRun > 1) {
      reinterpret_cast<unsigned*>(fragment.x)[word] = *reinterpret_cast<const unsigned*>(source);
    } else {
#pragma unroll
      for (int i = 0; i < kRun; ++i) fragment.x[word * kRun + i] = source[size_t(i) * stride];
    }
  }
}

/// Where element i of an accumulator lies in memory.
template <int kM, int kN>
SATEEN_DEVICE size_t place_of(int i, unsigned stride, layout_t layout) {
  constexpr bool kTransposed = kM == 8 && kN > 8;
  constexpr int kGroups = (kTransposed ? kN : kM) / 8;
  const size_t row = i / 2 % kGroups * 8 + __sateen_lane_id() / 4,
               column = i / 2 / kGroups * 8 + __sateen_lane_id() % 4 * 2 + i % 2;
  return (layout == mem_row_major) != kTransposed ? row * stride + column : column * stride + row;
}

/// One instruction's worth of sums += a b. `a` has kTiles groups of lines for each stretch of the inner dimension.
template <class T, class Sum>
struct Step;
#define SATEEN_WMMA_STEP(T, Sum, tiles, form)                                                               \
  template <>                                                                                               \
  struct Step<T, Sum> {                                                                                     \
    static constexpr int kTiles = tiles;                                                                    \
    static SATEEN_DEVICE void run(unsigned* sums, const unsigned* a, const unsigned* b, unsigned options) { \
      __sateen_mma_##form(sums, a, b, sums, options);                                                       \
    }                                                                                                       \
  };
#if __CUDA_ARCH__ >= 800
SATEEN_WMMA_STEP(__half, __half, 2, m16n8k16_f16_f16_f16)
SATEEN_WMMA_STEP(__half, float, 2, m16n8k16_f32_f16_f32)
#else
#define SATEEN_WMMA_TWO_STEPS(Sum, form)                                                            \
  template <>                                                                                       \
  struct Step<__half, Sum> {                                                                        \
    static constexpr int kTiles = 2;                                                                \
    static SATEEN_DEVICE void run(unsigned* sums, const unsigned* a, const unsigned* b, unsigned) { \
      __sateen_mma_##form(sums, a, b, sums, 0);                                                     \
      __sateen_mma_##form(sums, a + 2, b + 1, sums, 0);                                             \
    }                                                                                               \
  };
SATEEN_WMMA_TWO_STEPS(__half, m16n8k8_f16_f16_f16)
SATEEN_WMMA_TWO_STEPS(float, m16n8k8_f32_f16_f32)
#undef SATEEN_WMMA_TWO_STEPS
#endif
SATEEN_WMMA_STEP(__nv_bfloat16, float, 2, m16n8k16_f32_bf16_f32)
SATEEN_WMMA_STEP(precision::tf32, float, 2, m16n8k8_f32_tf32_f32)
SATEEN_WMMA_STEP(double, double, 1, m8n8k4_f64_f64_f64)
SATEEN_WMMA_STEP(signed char, int, 1, m8n8k16_s32_i8_s32)
SATEEN_WMMA_STEP(unsigned char, int, 1, m8n8k16_s32_i8_s32)
SATEEN_WMMA_STEP(experimental::precision::s4, int, 1, m8n8k32_s32_i4_s32)
SATEEN_WMMA_STEP(experimental::precision::u4, int, 1, m8n8k32_s32_i4_s32)
SATEEN_WMMA_STEP(experimental::precision::b1, int, 1, m8n8k128_s32_b1_s32)
#undef SATEEN_WMMA_STEP

template <class Sum, class T, int kM, int kN, int kInner>
SATEEN_DEVICE void accumulate(Sum* sums, const Operand<T, kM, kInner>& a, const Operand<T, kN, kInner>& b,
                              unsigned options) {
  constexpr bool kTransposed = kM == 8 && kN > 8;
  constexpr int kRows = (kTransposed ? kN : kM) / 8, kColumns = (kTransposed ? kM : kN) / 8,
                kTiles = Step<T, Sum>::kTiles;
  constexpr int kStretches = sizeof(a.x) / 4 / (kM / 8);  // The two words of a double count as two.
  const unsigned* left = kTransposed ? (const unsigned*)b.x : (const unsigned*)a.x;
  const unsigned* right = kTransposed ? (const unsigned*)a.x : (const unsigned*)b.x;
#pragma unroll
  for (int tile = 0; tile < kRows * kColumns; tile += kTiles) {
    unsigned x[kStretches * kTiles], y[kStretches];
#pragma unroll
    for (int i = 0; i < kStretches * kTiles; ++i) {
      x[i] = left[i / kTiles * kRows + tile % kRows + i % kTiles];
      y[i / kTiles] = right[i / kTiles * kColumns + tile / kRows];
    }
    Step<T, Sum>::run((unsigned*)(sums + 2 * tile), x, y, options | Element<T>::kOptions);
  }
}

SATEEN_DEVICE float widened(__half x) { return __half2float(x); }
template <class T>
SATEEN_DEVICE T widened(T x) {
  return x;
}
SATEEN_DEVICE void assign(__half& to, __half x) { to = x; }
SATEEN_DEVICE void assign(__half& to, float x) { to = __float2half(x); }
template <class To, class T>
SATEEN_DEVICE void assign(To& to, T x) {
  to = widened(x);
}

/// satf on floating-point sums: an infinity becomes the largest number, and NaN zero.
template <class T>
SATEEN_DEVICE void make_finite(T& x, double largest) {
  const double value = widened(x);
  if (!__builtin_isfinite(value)) assign(x, value != value ? 0 : decltype(widened(x))(copysign(largest, value)));
}

}  // namespace details

template <class Use, int kM, int kN, int kInner, class T, class Layout = void>
struct fragment;
template <int kM, int kN, int kInner, class T, class Layout>
struct fragment<matrix_a, kM, kN, kInner, T, Layout> : details::Operand<T, kM, kInner> {};
template <int kM, int kN, int kInner, class T, class Layout>
struct fragment<matrix_b, kM, kN, kInner, T, Layout> : details::Operand<T, kN, kInner> {};
template <int kM, int kN, int kInner, class T>
struct fragment<accumulator, kM, kN, kInner, T, void> : details::Fragment<T, T, kM * kN / 32> {};

template <class T, class Storage, int kCount, int kPacked>
SATEEN_DEVICE void fill_fragment(details::Fragment<T, Storage, kCount, kPacked>& fragment,
                                 typename __sateen::Identity<Storage>::Type value) {
  if constexpr (kPacked > 1) {
    constexpr unsigned kMask = (1u << 32 / kPacked) - 1;
    value = (value & kMask) * (0xffffffff / kMask);
  }
#pragma unroll
  for (int i = 0; i < kCount; ++i) fragment.x[i] = value;
}

template <class Use, int kM, int kN, int kInner, class T, class Layout>
SATEEN_DEVICE void load_matrix_sync(fragment<Use, kM, kN, kInner, T, Layout>& operand, const void* matrix,
                                    unsigned stride) {
  __syncwarp();
  details::load<__is_same(Use, matrix_a) == __is_same(Layout, row_major)>(operand, matrix, stride);
  __syncwarp();
}

template <int kM, int kN, int kInner, class T>
SATEEN_DEVICE void load_matrix_sync(fragment<accumulator, kM, kN, kInner, T>& sums, const T* matrix, unsigned stride,
                                    layout_t layout) {
  __syncwarp();
#pragma unroll
  for (int i = 0; i < sums.num_elements; ++i) sums.x[i] = matrix[details::place_of<kM, kN>(i, stride, layout)];
  __syncwarp();
}

template <int kM, int kN, int kInner, class T>
SATEEN_DEVICE void store_matrix_sync(T* matrix, const fragment<accumulator, kM, kN, kInner, T>& sums, unsigned stride,
                                     layout_t layout) {
  __syncwarp();
#pragma unroll
  for (int i = 0; i < sums.num_elements; ++i) matrix[details::place_of<kM, kN>(i, stride, layout)] = sums.x[i];
  __syncwarp();
}

template <int kM, int kN, int kInner, class D, class T, class ALayout, class BLayout, class C>
SATEEN_DEVICE void mma_sync(fragment<accumulator, kM, kN, kInner, D>& d,
                            const fragment<matrix_a, kM, kN, kInner, T, ALayout>& a,
                            const fragment<matrix_b, kM, kN, kInner, T, BLayout>& b,
                            const fragment<accumulator, kM, kN, kInner, C>& c, bool saturate = false) {
  fragment<accumulator, kM, kN, kInner, typename std::conditional<__is_same(C, D), D, float>::type> sums;
#pragma unroll
  for (int i = 0; i < sums.num_elements; ++i) details::assign(sums.x[i], c.x[i]);
  details::accumulate(sums.x, a, b, saturate && __is_same(D, int) ? __sateen_mma_saturate : 0);
#pragma unroll
  for (int i = 0; i < sums.num_elements; ++i) {
    details::assign(d.x[i], sums.x[i]);
    if (saturate && !__is_same(D, int))
      details::make_finite(d.x[i], sizeof(D) == 2 ? 65504 : sizeof(D) == 4 ? __FLT_MAX__ : __DBL_MAX__);
  }
}

SATEEN_REPLACEABLE SATEEN_DEVICE void bmma_sync(
    fragment<accumulator, 8, 8, 128, int>& d,
    const fragment<matrix_a, 8, 8, 128, experimental::precision::b1, row_major>& a,
    const fragment<matrix_b, 8, 8, 128, experimental::precision::b1, col_major>& b,
    const fragment<accumulator, 8, 8, 128, int>& c, experimental::bmmaBitOp operation = experimental::bmmaBitOpXOR,
    experimental::bmmaAccumulateOp = experimental::bmmaAccumulateOpPOPC) {
  d = c;
  details::accumulate(d.x, a, b, operation == experimental::bmmaBitOpAND ? __sateen_mma_and : 0);
}

}  // namespace wmma
}  // namespace nvcuda
#endif
