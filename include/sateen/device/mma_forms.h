// The forms of PTX's mma.sync that the device library has, as __sateen_mma_SHAPE_D_INPUT_C.
#pragma once

// clang-format off
/// X(shape, type of D, type of A and B, type of C, then the 32-bit words that a lane holds of D, A, B and C).
/// i8 and i4 are integers of either sign, and f8 is e4m3 or e5m2.
#define SATEEN_MMA_FORMS(X) \
  X(m16n8k8, f16, f16, f16, 2, 2, 1, 2) \
  X(m16n8k8, f32, f16, f32, 4, 2, 1, 4) \
  X(m16n8k16, f16, f16, f16, 2, 4, 2, 2) \
  X(m16n8k16, f32, f16, f32, 4, 4, 2, 4) \
  X(m16n8k8, f32, bf16, f32, 4, 2, 1, 4) \
  X(m16n8k16, f32, bf16, f32, 4, 4, 2, 4) \
  X(m16n8k4, f32, tf32, f32, 4, 2, 1, 4) \
  X(m16n8k8, f32, tf32, f32, 4, 4, 2, 4) \
  X(m16n8k32, f32, f8, f32, 4, 4, 2, 4) \
  X(m8n8k4, f64, f64, f64, 4, 2, 2, 4) \
  X(m8n8k16, s32, i8, s32, 2, 1, 1, 2) \
  X(m16n8k16, s32, i8, s32, 4, 2, 1, 4) \
  X(m16n8k32, s32, i8, s32, 4, 4, 2, 4) \
  X(m8n8k32, s32, i4, s32, 2, 1, 1, 2) \
  X(m16n8k32, s32, i4, s32, 4, 2, 1, 4) \
  X(m16n8k64, s32, i4, s32, 4, 4, 2, 4) \
  X(m8n8k128, s32, b1, s32, 2, 1, 1, 2) \
  X(m16n8k128, s32, b1, s32, 4, 2, 1, 4) \
  X(m16n8k256, s32, b1, s32, 4, 4, 2, 4) \
  X(m8n8k4, f16, f16, f16, 4, 2, 2, 4) \
  X(m8n8k4, f32, f16, f16, 8, 2, 2, 4) \
  X(m8n8k4, f32, f16, f32, 8, 2, 2, 8)
// clang-format on

/// The bits of the functions' last argument.
enum __sateen_MmaOption : unsigned {
  __sateen_mma_other_a = 1,  ///< A is signed (i8, i4), e5m2 (f8) or column-major (m8n8k4 on f16).
  __sateen_mma_other_b = 2,  ///< B is signed, e5m2 or row-major.
  __sateen_mma_saturate = 4,
  __sateen_mma_and = 8,  ///< b1 counts the bits of A & B, not of A ^ B.
};
