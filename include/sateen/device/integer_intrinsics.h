// Integer intrinsics: counting and moving bits, wide and narrow products, averages and dot products.
#pragma once
#include "../../vector_types.h"
#include "attributes.h"

// Abstract, because each is one instruction on NVIDIA GPUs that LLVM does not find by itself.
/// PTX's prmt in its default mode: bit 3 of a selector spreads the byte's sign.
SATEEN_PURE_ABSTRACT unsigned __sateen_permute_bytes(unsigned low, unsigned high, unsigned selectors);
SATEEN_PURE_ABSTRACT int __sateen_dot4_signed(unsigned a, unsigned b, int sum);
SATEEN_PURE_ABSTRACT unsigned __sateen_dot4_unsigned(unsigned a, unsigned b, unsigned sum);

SATEEN_DEVICE int __popc(unsigned x) { return __builtin_popcount(x); }
SATEEN_DEVICE int __popcll(unsigned long long x) { return __builtin_popcountll(x); }
SATEEN_DEVICE int __clz(int x) { return __builtin_clzg(unsigned(x), 32); }
SATEEN_DEVICE int __clzll(long long x) { return __builtin_clzg((unsigned long long)x, 64); }
SATEEN_DEVICE int __ffs(int x) { return __builtin_ffs(x); }
SATEEN_DEVICE int __ffsll(long long x) { return __builtin_ffsll(x); }
SATEEN_DEVICE unsigned __brev(unsigned x) { return __builtin_bitreverse32(x); }
SATEEN_DEVICE unsigned long long __brevll(unsigned long long x) { return __builtin_bitreverse64(x); }
SATEEN_DEVICE unsigned short __nv_bswap16(unsigned short x) { return __builtin_bswap16(x); }
SATEEN_DEVICE unsigned __nv_bswap32(unsigned x) { return __builtin_bswap32(x); }
SATEEN_DEVICE unsigned long long __nv_bswap64(unsigned long long x) { return __builtin_bswap64(x); }
SATEEN_DEVICE unsigned __byte_perm(unsigned low, unsigned high, unsigned selectors) {
  return __sateen_permute_bytes(low, high, selectors & 0x7777);
}

/// The position of the offset-th set bit from `base` on, downwards for a negative offset; 0xffffffff if there is none.
SATEEN_DEVICE unsigned __fns(unsigned mask, unsigned base, int offset) {
  if (offset == 0) return mask >> base & 1 ? base : 0xffffffff;
  const int step = offset > 0 ? 1 : -1;
  for (unsigned bit = base; bit < 32; bit += step)
    if (mask >> bit & 1 && (offset -= step) == 0) return bit;
  return 0xffffffff;
}

SATEEN_DEVICE unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift) {
  return __builtin_elementwise_fshl(high, low, shift);
}
SATEEN_DEVICE unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift) {
  return __builtin_elementwise_fshr(high, low, shift);
}
SATEEN_DEVICE unsigned __funnelshift_lc(unsigned low, unsigned high, unsigned shift) {
  return shift < 32 ? __funnelshift_l(low, high, shift) : low;
}
SATEEN_DEVICE unsigned __funnelshift_rc(unsigned low, unsigned high, unsigned shift) {
  return shift < 32 ? __funnelshift_r(low, high, shift) : high;
}

SATEEN_DEVICE int __mul24(int x, int y) { return unsigned(int(unsigned(x) << 8) >> 8) * (int(unsigned(y) << 8) >> 8); }
SATEEN_DEVICE unsigned __umul24(unsigned x, unsigned y) { return (x & 0xffffff) * (y & 0xffffff); }
SATEEN_DEVICE int __mulhi(int x, int y) { return (long long)x * y >> 32; }
SATEEN_DEVICE unsigned __umulhi(unsigned x, unsigned y) { return (unsigned long long)x * y >> 32; }
SATEEN_DEVICE long long __mul64hi(long long x, long long y) { return (__int128)x * y >> 64; }
SATEEN_DEVICE unsigned long long __umul64hi(unsigned long long x, unsigned long long y) {
  return (unsigned __int128)x * y >> 64;
}

SATEEN_DEVICE int __hadd(int x, int y) { return (x & y) + ((x ^ y) >> 1); }
SATEEN_DEVICE int __rhadd(int x, int y) { return (x | y) - ((x ^ y) >> 1); }
SATEEN_DEVICE unsigned __uhadd(unsigned x, unsigned y) { return (x & y) + ((x ^ y) >> 1); }
SATEEN_DEVICE unsigned __urhadd(unsigned x, unsigned y) { return (x | y) - ((x ^ y) >> 1); }
SATEEN_DEVICE unsigned __sad(int x, int y, unsigned sum) { return sum + (x > y ? unsigned(x) - y : unsigned(y) - x); }
SATEEN_DEVICE unsigned __usad(unsigned x, unsigned y, unsigned sum) { return sum + (x > y ? x - y : y - x); }

#define SATEEN_DOT_PRODUCTS(T, Half, Byte, Halves, Bytes, dot4)                                         \
  SATEEN_REPLACEABLE SATEEN_DEVICE T __dp4a(T a, T b, T sum) { return dot4(a, b, sum); }                \
  SATEEN_DEVICE T __dp4a(Bytes a, Bytes b, T sum) {                                                     \
    return dot4(__builtin_bit_cast(unsigned, a), __builtin_bit_cast(unsigned, b), sum);                 \
  }                                                                                                     \
  SATEEN_DEVICE T __dp2a_lo(T a, T b, T sum) {                                                          \
    return unsigned(sum) + (Half)a * (Byte)b + (Half)(a >> 16) * (Byte)(b >> 8);                        \
  }                                                                                                     \
  SATEEN_DEVICE T __dp2a_hi(T a, T b, T sum) { return __dp2a_lo(a, b >> 16, sum); }                     \
  SATEEN_DEVICE T __dp2a_lo(Halves a, Bytes b, T sum) { return unsigned(sum) + a.x * b.x + a.y * b.y; } \
  SATEEN_DEVICE T __dp2a_hi(Halves a, Bytes b, T sum) { return unsigned(sum) + a.x * b.z + a.y * b.w; }
SATEEN_DOT_PRODUCTS(int, short, signed char, short2, char4, __sateen_dot4_signed)
SATEEN_DOT_PRODUCTS(unsigned, unsigned short, unsigned char, ushort2, uchar4, __sateen_dot4_unsigned)
#undef SATEEN_DOT_PRODUCTS
