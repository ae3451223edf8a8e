// Arithmetic, comparisons and operators of a 16-bit type and its pair. See family.h.

// Functions of the bits. A single number is the low one of a pair.
#define SATEEN_ON_WORDS(T, Word, suffix, signs)                                                                      \
  SATEEN_NARROW_INLINE T __hneg##suffix(T a) { return __sateen::same_bits<T>(Word(__sateen::word_of(a) ^ signs)); }  \
  SATEEN_NARROW_INLINE T __habs##suffix(T a) { return __sateen::same_bits<T>(Word(__sateen::word_of(a) & ~signs)); } \
  SATEEN_NARROW_INLINE T __hadd##suffix(T a, T b) {                                                                  \
    return __sateen::same_bits<T>(Word(SATEEN_FORMAT::add(__sateen::word_of(a), __sateen::word_of(b))));             \
  }                                                                                                                  \
  SATEEN_NARROW_INLINE T __hmul##suffix(T a, T b) {                                                                  \
    return __sateen::same_bits<T>(Word(SATEEN_FORMAT::mul(__sateen::word_of(a), __sateen::word_of(b))));             \
  }                                                                                                                  \
  SATEEN_NARROW_INLINE T __hfma##suffix(T a, T b, T c) {                                                             \
    return __sateen::same_bits<T>(                                                                                   \
        Word(SATEEN_FORMAT::fma(__sateen::word_of(a), __sateen::word_of(b), __sateen::word_of(c))));                 \
  }                                                                                                                  \
  SATEEN_NARROW_INLINE T __hsub##suffix(T a, T b) { return __hadd##suffix(a, __hneg##suffix(b)); }                   \
  SATEEN_NARROW_INLINE T __hadd##suffix##_rn(T a, T b) { return __hadd##suffix(a, b); }                              \
  SATEEN_NARROW_INLINE T __hsub##suffix##_rn(T a, T b) { return __hsub##suffix(a, b); }                              \
  SATEEN_NARROW_INLINE T __hmul##suffix##_rn(T a, T b) { return __hmul##suffix(a, b); }
SATEEN_ON_WORDS(SATEEN_H, uint16_t, , 0x8000u)
SATEEN_ON_WORDS(SATEEN_H2, uint32_t, 2, 0x80008000u)
#undef SATEEN_ON_WORDS

SATEEN_NARROW_INLINE bool __hisnan(SATEEN_H a) { return (__sateen::word_of(a) & 0x7fff) > SATEEN_FORMAT::kInfinity; }
SATEEN_NARROW_INLINE int __hisinf(SATEEN_H a) {
  return (__sateen::word_of(a) == SATEEN_FORMAT::kInfinity) -
         (__sateen::word_of(a) == (SATEEN_FORMAT::kInfinity | 0x8000));
}
SATEEN_NARROW_INLINE SATEEN_H2 __hisnan2(SATEEN_H2 a) {
  return SATEEN_NAMED(__floats2, 2_rn)(__hisnan(a.x), __hisnan(a.y));
}

#define SATEEN_COMPARISON(name, test)                                                     \
  SATEEN_NARROW_INLINE bool __h##name(SATEEN_H a, SATEEN_H b) {                           \
    const float x = __sateen::value_of(a), y = __sateen::value_of(b);                     \
    return test;                                                                          \
  }                                                                                       \
  SATEEN_NARROW_INLINE bool __hb##name##2(SATEEN_H2 a, SATEEN_H2 b) {                     \
    return __h##name(a.x, b.x) && __h##name(a.y, b.y);                                    \
  }                                                                                       \
  SATEEN_NARROW_INLINE SATEEN_H2 __h##name##2(SATEEN_H2 a, SATEEN_H2 b) {                 \
    return SATEEN_NAMED(__floats2, 2_rn)(__h##name(a.x, b.x), __h##name(a.y, b.y));       \
  }                                                                                       \
  SATEEN_NARROW_INLINE unsigned __h##name##2_mask(SATEEN_H2 a, SATEEN_H2 b) {             \
    return (__h##name(a.x, b.x) ? 0xffffu : 0) | (__h##name(a.y, b.y) ? 0xffff0000u : 0); \
  }
SATEEN_COMPARISON(eq, x == y)
SATEEN_COMPARISON(ne, x<y || x> y)
SATEEN_COMPARISON(lt, x < y)
SATEEN_COMPARISON(le, x <= y)
SATEEN_COMPARISON(gt, x > y)
SATEEN_COMPARISON(ge, x >= y)
SATEEN_COMPARISON(equ, !(x < y || x > y))
SATEEN_COMPARISON(neu, x != y)
SATEEN_COMPARISON(ltu, !(x >= y))
SATEEN_COMPARISON(leu, !(x > y))
SATEEN_COMPARISON(gtu, !(x <= y))
SATEEN_COMPARISON(geu, !(x < y))
#undef SATEEN_COMPARISON

// Of equal numbers, only zeros differ in their bits: +0 counts as the greater.
#define SATEEN_EXTREME(name, wins, on_tie)                                                            \
  SATEEN_NARROW_INLINE SATEEN_H name##_nan(SATEEN_H a, SATEEN_H b) {                                  \
    const unsigned x = __sateen::word_of(a), y = __sateen::word_of(b);                                \
    return SATEEN_RAW{uint16_t(wins(a, b) ? x : wins(b, a) ? y : __heq(a, b) ? x on_tie y : 0x7fff)}; \
  }                                                                                                   \
  SATEEN_NARROW_INLINE SATEEN_H name(SATEEN_H a, SATEEN_H b) {                                        \
    return name##_nan(__hisnan(a) ? b : a, __hisnan(b) ? a : b);                                      \
  }
SATEEN_EXTREME(__hmax, __hgt, &)
SATEEN_EXTREME(__hmin, __hlt, |)
#undef SATEEN_EXTREME

namespace __sateen {
SATEEN_NARROW_INLINE SATEEN_H saturated(SATEEN_H x) {
  return value_of(x) > 1 ? SATEEN_NAMED(__float2, )(1) : value_of(x) > 0 ? x : SATEEN_NAMED(__ushort_as_, )(0);
}
}  // namespace __sateen

SATEEN_NARROW_INLINE SATEEN_H __hdiv(SATEEN_H a, SATEEN_H b) {
  return SATEEN_NAMED(__float2, )(__sateen::value_of(a) / __sateen::value_of(b));
}
SATEEN_NARROW_INLINE SATEEN_H __hadd_sat(SATEEN_H a, SATEEN_H b) { return __sateen::saturated(__hadd(a, b)); }
SATEEN_NARROW_INLINE SATEEN_H __hsub_sat(SATEEN_H a, SATEEN_H b) { return __sateen::saturated(__hsub(a, b)); }
SATEEN_NARROW_INLINE SATEEN_H __hmul_sat(SATEEN_H a, SATEEN_H b) { return __sateen::saturated(__hmul(a, b)); }
SATEEN_NARROW_INLINE SATEEN_H __hfma_sat(SATEEN_H a, SATEEN_H b, SATEEN_H c) {
  return __sateen::saturated(__hfma(a, b, c));
}
SATEEN_NARROW_INLINE SATEEN_H __hfma_relu(SATEEN_H a, SATEEN_H b, SATEEN_H c) {
  return __hmax_nan(__hfma(a, b, c), SATEEN_RAW{0});
}

#define SATEEN_PAIRWISE(pair, single) \
  SATEEN_NARROW_INLINE SATEEN_H2 pair(SATEEN_H2 a, SATEEN_H2 b) { return {single(a.x, b.x), single(a.y, b.y)}; }
SATEEN_PAIRWISE(__h2div, __hdiv)
SATEEN_PAIRWISE(__hadd2_sat, __hadd_sat)
SATEEN_PAIRWISE(__hsub2_sat, __hsub_sat)
SATEEN_PAIRWISE(__hmul2_sat, __hmul_sat)
SATEEN_PAIRWISE(__hmax2, __hmax)
SATEEN_PAIRWISE(__hmin2, __hmin)
SATEEN_PAIRWISE(__hmax2_nan, __hmax_nan)
SATEEN_PAIRWISE(__hmin2_nan, __hmin_nan)
#undef SATEEN_PAIRWISE
SATEEN_NARROW_INLINE SATEEN_H2 __hfma2_sat(SATEEN_H2 a, SATEEN_H2 b, SATEEN_H2 c) {
  return {__hfma_sat(a.x, b.x, c.x), __hfma_sat(a.y, b.y, c.y)};
}
SATEEN_NARROW_INLINE SATEEN_H2 __hfma2_relu(SATEEN_H2 a, SATEEN_H2 b, SATEEN_H2 c) {
  return __hmax2_nan(__hfma2(a, b, c), SATEEN_RAW2{0, 0});
}
/// a b + c, on complex numbers.
SATEEN_NARROW_INLINE SATEEN_H2 __hcmadd(SATEEN_H2 a, SATEEN_H2 b, SATEEN_H2 c) {
  return __hfma2({__hneg(a.y), a.y}, {b.y, b.x}, __hfma2({a.x, a.x}, b, c));
}

#define SATEEN_OPERATOR(T, symbol, function)                                                \
  SATEEN_NARROW_INLINE T operator symbol(const T& a, const T& b) { return function(a, b); } \
  SATEEN_NARROW_INLINE T& operator symbol## = (T & a, const T& b) { return a = function(a, b); }
#define SATEEN_RELATION(T, symbol, function) \
  SATEEN_NARROW_INLINE bool operator symbol(const T& a, const T& b) { return function(a, b); }
#define SATEEN_STEP(T, symbol, step)                                  \
  SATEEN_NARROW_INLINE T& operator symbol(T& a) { return a += step; } \
  SATEEN_NARROW_INLINE T operator symbol(T& a, int) {                 \
    const T old = a;                                                  \
    symbol a;                                                         \
    return old;                                                       \
  }
#define SATEEN_ALL_OPERATORS(T, suffix, both, divide, from_float) \
  SATEEN_OPERATOR(T, +, __hadd##suffix)                           \
  SATEEN_OPERATOR(T, -, __hsub##suffix)                           \
  SATEEN_OPERATOR(T, *, __hmul##suffix)                           \
  SATEEN_OPERATOR(T, /, divide)                                   \
  SATEEN_RELATION(T, ==, __h##both##eq##suffix)                   \
  SATEEN_RELATION(T, !=, __h##both##neu##suffix)                  \
  SATEEN_RELATION(T, <, __h##both##lt##suffix)                    \
  SATEEN_RELATION(T, <=, __h##both##le##suffix)                   \
  SATEEN_RELATION(T, >, __h##both##gt##suffix)                    \
  SATEEN_RELATION(T, >=, __h##both##ge##suffix)                   \
  SATEEN_STEP(T, ++, from_float(1))                               \
  SATEEN_STEP(T, --, from_float(-1))                              \
  SATEEN_NARROW_INLINE T operator+(const T& a) { return a; }      \
  SATEEN_NARROW_INLINE T operator-(const T& a) { return __hneg##suffix(a); }
#ifdef SATEEN_OPERATORS
SATEEN_ALL_OPERATORS(SATEEN_H, , , __hdiv, SATEEN_NAMED(__float2, ))
#endif
#ifdef SATEEN_PAIR_OPERATORS
SATEEN_ALL_OPERATORS(SATEEN_H2, 2, b, __h2div, SATEEN_NAMED(__float2, 2_rn))
#endif
#undef SATEEN_ALL_OPERATORS
#undef SATEEN_STEP
#undef SATEEN_RELATION
#undef SATEEN_OPERATOR
