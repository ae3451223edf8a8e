// The maths and the shuffles of a 16-bit type and its pair, which only device code has. See family.h.

#define SATEEN_MATH(name, expression)            \
  SATEEN_DEVICE SATEEN_H h##name(SATEEN_H a) {   \
    const float x = __sateen::value_of(a);       \
    return SATEEN_NAMED(__float2, )(expression); \
  }                                              \
  SATEEN_DEVICE SATEEN_H2 h2##name(SATEEN_H2 a) { return {h##name(a.x), h##name(a.y)}; }
SATEEN_MATH(ceil, ceilf(x))
SATEEN_MATH(floor, floorf(x))
SATEEN_MATH(trunc, truncf(x))
SATEEN_MATH(rint, rintf(x))
SATEEN_MATH(sqrt, sqrtf(x))
SATEEN_MATH(rsqrt, rsqrtf(x))
SATEEN_MATH(rcp, 1 / x)
SATEEN_MATH(exp, expf(x))
SATEEN_MATH(exp2, exp2f(x))
SATEEN_MATH(exp10, exp10f(x))
SATEEN_MATH(log, logf(x))
SATEEN_MATH(log2, log2f(x))
SATEEN_MATH(log10, log10f(x))
SATEEN_MATH(sin, sinf(x))
SATEEN_MATH(cos, cosf(x))
SATEEN_MATH(tanh, tanhf(x))
SATEEN_MATH(tanh_approx, __tanhf(x))
#undef SATEEN_MATH

SATEEN_SHUFFLES(SATEEN_H)
SATEEN_SHUFFLES(SATEEN_H2)
