// Abstract arithmetic that is one instruction in PTX, and would be several if inline PTX spelled it out.
#pragma once
#include "attributes.h"

/// a * b + c on two bfloats, rounded once, to nearest.
SATEEN_PURE_ABSTRACT unsigned __sateen_fma_bf16x2(unsigned a, unsigned b, unsigned c);

// The .approx.ftz instructions: subnormal arguments and results count as zero.
SATEEN_PURE_ABSTRACT float __sateen_flushing_exp2f(float x);
SATEEN_PURE_ABSTRACT float __sateen_flushing_log2f(float x);
SATEEN_PURE_ABSTRACT float __sateen_flushing_rcpf(float x);
SATEEN_PURE_ABSTRACT float __sateen_flushing_rsqrtf(float x);
SATEEN_PURE_ABSTRACT float __sateen_flushing_sqrtf(float x);
