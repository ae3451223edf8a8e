// Conversions of a 16-bit type, and moves between its pairs. See family.h.

SATEEN_NARROW_INLINE SATEEN_H SATEEN_NAMED(__ushort_as_, )(unsigned short bits) { return SATEEN_RAW{bits}; }
SATEEN_NARROW_INLINE SATEEN_H SATEEN_NAMED(__short_as_, )(short bits) { return SATEEN_RAW{(unsigned short)bits}; }
SATEEN_NARROW_INLINE unsigned short SATEEN_NAMED(__, _as_ushort)(SATEEN_H x) { return SATEEN_RAW(x).x; }
SATEEN_NARROW_INLINE short SATEEN_NAMED(__, _as_short)(SATEEN_H x) { return short(SATEEN_RAW(x).x); }

SATEEN_NARROW_INLINE float SATEEN_NAMED(__, 2float)(SATEEN_H x) { return __sateen::value_of(x); }
SATEEN_NARROW_INLINE SATEEN_H SATEEN_NAMED(__float2, )(float x) { return SATEEN_RAW{SATEEN_FORMAT::from(x)}; }
SATEEN_NARROW_INLINE SATEEN_H SATEEN_NAMED(__double2, )(double x) { return SATEEN_RAW{SATEEN_FORMAT::from(x)}; }

#define SATEEN_FROM(mode, name, T, exact)                                    \
  SATEEN_NARROW_INLINE SATEEN_H SATEEN_NAMED(__##name##2, _##mode)(T x) {    \
    return SATEEN_RAW{SATEEN_FORMAT::from(exact, __sateen::Rounding::mode)}; \
  }
#define SATEEN_TO(mode, name, T)                                                     \
  SATEEN_NARROW_INLINE T SATEEN_NAMED(__, 2##name##_##mode)(SATEEN_H x) {            \
    return __sateen::to_integer<T>(__sateen::value_of(x), __sateen::Rounding::mode); \
  }
#define SATEEN_INTEGERS(mode, name, T, exact) \
  SATEEN_FROM(mode, name, T, exact)           \
  SATEEN_TO(mode, name, T) SATEEN_FROM(mode, u##name, unsigned T, exact) SATEEN_TO(mode, u##name, unsigned T)
#define SATEEN_CONVERSIONS(mode)                              \
  SATEEN_FROM(mode, float, float, x)                          \
  SATEEN_INTEGERS(mode, short, short, float(x))               \
  SATEEN_INTEGERS(mode, int, int, SATEEN_FORMAT::HoldsInt(x)) \
  SATEEN_INTEGERS(mode, ll, long long, __sateen::sticky_double(x))
SATEEN_CONVERSIONS(rn)
SATEEN_CONVERSIONS(rz)
SATEEN_CONVERSIONS(ru)
SATEEN_CONVERSIONS(rd)
SATEEN_TO(rz, char, signed char)
SATEEN_TO(rz, uchar, unsigned char)
#undef SATEEN_CONVERSIONS
#undef SATEEN_INTEGERS
#undef SATEEN_TO
#undef SATEEN_FROM

SATEEN_NARROW_INLINE SATEEN_H2 SATEEN_NAMED(make_, 2)(SATEEN_H low, SATEEN_H high) { return {low, high}; }
SATEEN_NARROW_INLINE SATEEN_H2 SATEEN_NAMED(__halves2, 2)(SATEEN_H low, SATEEN_H high) { return {low, high}; }
SATEEN_NARROW_INLINE SATEEN_H2 SATEEN_NAMED(__floats2, 2_rn)(float low, float high) {
  return {SATEEN_NAMED(__float2, )(low), SATEEN_NAMED(__float2, )(high)};
}
SATEEN_NARROW_INLINE SATEEN_H2 SATEEN_NAMED(__float2, 2_rn)(float x) { return SATEEN_NAMED(__floats2, 2_rn)(x, x); }
SATEEN_NARROW_INLINE SATEEN_H2 SATEEN_NAMED(__float22, 2_rn)(float2 v) {
  return SATEEN_NAMED(__floats2, 2_rn)(v.x, v.y);
}
SATEEN_NARROW_INLINE float __low2float(SATEEN_H2 v) { return __sateen::value_of(v.x); }
SATEEN_NARROW_INLINE float __high2float(SATEEN_H2 v) { return __sateen::value_of(v.y); }
SATEEN_NARROW_INLINE float2 SATEEN_NAMED(__, 22float2)(SATEEN_H2 v) { return {__low2float(v), __high2float(v)}; }
SATEEN_NARROW_INLINE SATEEN_H SATEEN_NAMED(__low2, )(SATEEN_H2 v) { return v.x; }
SATEEN_NARROW_INLINE SATEEN_H SATEEN_NAMED(__high2, )(SATEEN_H2 v) { return v.y; }
SATEEN_NARROW_INLINE SATEEN_H2 SATEEN_NAMED(__low2, 2)(SATEEN_H2 v) { return {v.x, v.x}; }
SATEEN_NARROW_INLINE SATEEN_H2 SATEEN_NAMED(__high2, 2)(SATEEN_H2 v) { return {v.y, v.y}; }
SATEEN_NARROW_INLINE SATEEN_H2 SATEEN_NAMED(__lows2, 2)(SATEEN_H2 a, SATEEN_H2 b) { return {a.x, b.x}; }
SATEEN_NARROW_INLINE SATEEN_H2 SATEEN_NAMED(__highs2, 2)(SATEEN_H2 a, SATEEN_H2 b) { return {a.y, b.y}; }
SATEEN_NARROW_INLINE SATEEN_H2 __lowhigh2highlow(SATEEN_H2 v) { return {v.y, v.x}; }
