// The classes of a 16-bit type and its pair. See family.h.

struct SATEEN_H {
  SATEEN_H() = default;
  __host__ __device__ constexpr SATEEN_H(const SATEEN_RAW& raw) : __x(raw.x) {}
  SATEEN_NARROW_INLINE SATEEN_H& operator=(const SATEEN_RAW& raw) { return __x = raw.x, *this; }
  SATEEN_NARROW_INLINE volatile SATEEN_H& operator=(const SATEEN_RAW& raw) volatile {
    __x = raw.x;
    return *this;
  }
  SATEEN_NARROW_INLINE volatile SATEEN_H& operator=(const volatile SATEEN_RAW& raw) volatile {
    __x = raw.x;
    return *this;
  }
  SATEEN_NARROW_INLINE operator SATEEN_RAW() const { return {__x}; }
  SATEEN_NARROW_INLINE operator SATEEN_RAW() const volatile { return {__x}; }

#ifdef SATEEN_CONVERTS
#define SATEEN_FROM(T, exact)                                             \
  SATEEN_NARROW_INLINE SATEEN_H(T x) : __x(SATEEN_FORMAT::from(exact)) {} \
  SATEEN_NARROW_INLINE SATEEN_H& operator=(T x) { return __x = SATEEN_FORMAT::from(exact), *this; }
#define SATEEN_TO(T)                                                                   \
  SATEEN_NARROW_INLINE operator T() const {                                            \
    return __sateen::to_integer<T>(SATEEN_FORMAT::value(__x), __sateen::Rounding::rz); \
  }
#define SATEEN_INTEGERS(T, exact) \
  SATEEN_FROM(T, exact) SATEEN_TO(T) SATEEN_FROM(unsigned T, exact) SATEEN_TO(unsigned T)
  SATEEN_FROM(float, x)
  SATEEN_FROM(double, x)
  SATEEN_INTEGERS(short, float(x))
  SATEEN_INTEGERS(int, SATEEN_FORMAT::HoldsInt(x))
  SATEEN_INTEGERS(long, __sateen::sticky_double(x))
  SATEEN_INTEGERS(long long, __sateen::sticky_double(x))
  SATEEN_TO(char)
  SATEEN_TO(signed char)
  SATEEN_TO(unsigned char)
#undef SATEEN_INTEGERS
#undef SATEEN_TO
#undef SATEEN_FROM
  SATEEN_NARROW_INLINE operator float() const { return SATEEN_FORMAT::value(__x); }
  __host__ __device__ constexpr operator bool() const { return (__x & 0x7fff) != 0; }

  /// From the other 16-bit type.
  template <class Other, class Format = typename Other::__Format>
  explicit SATEEN_NARROW_INLINE SATEEN_H(const Other& other)
      : __x(SATEEN_FORMAT::from(Format::value(__sateen::same_bits<unsigned short>(other)))) {}
#endif

  typedef SATEEN_FORMAT __Format;

 protected:
  unsigned short __x;
};

struct __align__(4) SATEEN_H2 {
  SATEEN_H x, y;

  SATEEN_H2() = default;
  __host__ __device__ constexpr SATEEN_H2(const SATEEN_H& low, const SATEEN_H& high) : x(low), y(high) {}
  __host__ __device__ constexpr SATEEN_H2(const SATEEN_RAW2& raw) : x(SATEEN_RAW{raw.x}), y(SATEEN_RAW{raw.y}) {}
  SATEEN_NARROW_INLINE operator SATEEN_RAW2() const { return __sateen::same_bits<SATEEN_RAW2>(*this); }
};

namespace __sateen {
SATEEN_NARROW_INLINE unsigned word_of(SATEEN_H x) { return same_bits<unsigned short>(x); }
SATEEN_NARROW_INLINE unsigned word_of(SATEEN_H2 x) { return same_bits<unsigned>(x); }
SATEEN_NARROW_INLINE float value_of(SATEEN_H x) { return SATEEN_FORMAT::value(same_bits<unsigned short>(x)); }
}  // namespace __sateen
