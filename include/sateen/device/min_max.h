// The global min, max and abs of host and device code.
#pragma once
#include <stdlib.h>

#include "attributes.h"

#define SATEEN_INTEGER_MIN_MAX(prefix, Result, A, B)                                                           \
  SATEEN_REPLACEABLE SATEEN_HOST_DEVICE Result prefix##min(A a, B b) { return (Result)b < (Result)a ? b : a; } \
  SATEEN_REPLACEABLE SATEEN_HOST_DEVICE Result prefix##max(A a, B b) { return (Result)a < (Result)b ? b : a; }
// Mixed with an unsigned argument, a signed one is taken as unsigned.
#define SATEEN_MIN_MAX_OF_WIDTH(T)                             \
  SATEEN_INTEGER_MIN_MAX(, T, T, T)                            \
  SATEEN_INTEGER_MIN_MAX(, unsigned T, unsigned T, unsigned T) \
  SATEEN_INTEGER_MIN_MAX(, unsigned T, T, unsigned T)          \
  SATEEN_INTEGER_MIN_MAX(, unsigned T, unsigned T, T)
#define SATEEN_FLOAT_MIN_MAX(suffix, Result, A, B)                                                    \
  SATEEN_REPLACEABLE SATEEN_HOST_DEVICE Result min(A a, B b) { return __builtin_fmin##suffix(a, b); } \
  SATEEN_REPLACEABLE SATEEN_HOST_DEVICE Result max(A a, B b) { return __builtin_fmax##suffix(a, b); }

SATEEN_MIN_MAX_OF_WIDTH(int)
SATEEN_MIN_MAX_OF_WIDTH(long)
SATEEN_MIN_MAX_OF_WIDTH(long long)
SATEEN_INTEGER_MIN_MAX(u, unsigned, unsigned, unsigned)
SATEEN_INTEGER_MIN_MAX(ll, long long, long long, long long)
SATEEN_INTEGER_MIN_MAX(ull, unsigned long long, unsigned long long, unsigned long long)
SATEEN_FLOAT_MIN_MAX(f, float, float, float)
SATEEN_FLOAT_MIN_MAX(, double, double, double)
SATEEN_FLOAT_MIN_MAX(, double, float, double)
SATEEN_FLOAT_MIN_MAX(, double, double, float)

#undef SATEEN_FLOAT_MIN_MAX
#undef SATEEN_MIN_MAX_OF_WIDTH
#undef SATEEN_INTEGER_MIN_MAX

// The most negative value is its own absolute value.
static SATEEN_DEVICE int abs(int x) { return __builtin_elementwise_abs(x); }
static SATEEN_DEVICE long abs(long x) { return __builtin_elementwise_abs(x); }
static SATEEN_DEVICE long long abs(long long x) { return __builtin_elementwise_abs(x); }
static SATEEN_DEVICE long labs(long x) { return __builtin_elementwise_abs(x); }
static SATEEN_DEVICE long long llabs(long long x) { return __builtin_elementwise_abs(x); }

namespace std {
using ::abs;
using ::labs;
using ::llabs;
}  // namespace std
