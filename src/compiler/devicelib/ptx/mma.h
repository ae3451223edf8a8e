// Defines mma of sateen/device/matrix_operations.h: the tensor cores' instruction where the architecture has it.
#pragma once
#include "architecture.h"
#include "portable_mma.h"
#include "sateen/device/matrix_operations.h"

namespace sateen::devicelib {

/// The first architecture that has a form, which grows with the size of its fragments.
template <class Input, unsigned kAWords, unsigned kBWords>
SATEEN_HELPER int first_architecture(unsigned options) {
  if (__is_same(Input, element::f8)) return 890;
  if (__is_same(Input, element::f16)) return kAWords == kBWords ? 700 : kAWords == 2 ? 750 : 800;
  return kAWords == 1 && !(options & __sateen_mma_and) ? 750 : 800;
}

template <unsigned kCount>
SATEEN_HELPER void copy_words(unsigned* to, const unsigned* from) {
#pragma unroll
  for (unsigned i = 0; i < kCount; ++i) to[i] = from[i];
}

// One asm statement serves every form: it has operands for the largest fragments, and the text names those it needs.
#define SATEEN_D2 "{%0, %1}"
#define SATEEN_D4 "{%0, %1, %2, %3}"
#define SATEEN_D8 "{%0, %1, %2, %3, %4, %5, %6, %7}"
#define SATEEN_A1 "{%8}"
#define SATEEN_A2 "{%8, %9}"
#define SATEEN_A4 "{%8, %9, %10, %11}"
#define SATEEN_B1 "{%12}"
#define SATEEN_B2 "{%12, %13}"
#define SATEEN_C2 "{%14, %15}"
#define SATEEN_C4 "{%14, %15, %16, %17}"
#define SATEEN_C8 "{%14, %15, %16, %17, %18, %19, %20, %21}"
// The other inputs are immediates. As registers they would all be one, with uses enough to stall the code generator.
#define SATEEN_INPUT_A1 "r"(x[0]), "n"(0), "n"(0), "n"(0)
#define SATEEN_INPUT_A2 "r"(x[0]), "r"(x[1]), "n"(0), "n"(0)
#define SATEEN_INPUT_A4 "r"(x[0]), "r"(x[1]), "r"(x[2]), "r"(x[3])
#define SATEEN_INPUT_B1 "r"(y[0]), "n"(0)
#define SATEEN_INPUT_B2 "r"(y[0]), "r"(y[1])
#define SATEEN_INPUT_C2 "r"(z[0]), "r"(z[1])
#define SATEEN_INPUT_C4 SATEEN_INPUT_C2, "r"(z[2]), "r"(z[3])
#define SATEEN_INPUT_C8 SATEEN_INPUT_C4, "r"(z[4]), "r"(z[5]), "r"(z[6]), "r"(z[7])
#define SATEEN_OPERANDS(d, a, b, c) SATEEN_D##d ", " SATEEN_A##a ", " SATEEN_B##b ", " SATEEN_C##c
#define SATEEN_INPUTS(d, a, b, c) SATEEN_INPUT_A##a, SATEEN_INPUT_B##b, SATEEN_INPUT_C##c
// `words` is (d, a, b, c): how many a lane holds of each fragment.
#define SATEEN_ASM(text, words)                                                                                        \
  asm(text                                                                                                             \
      : "=r"(out[0]), "=r"(out[1]), "=r"(out[2]), "=r"(out[3]), "=r"(out[4]), "=r"(out[5]), "=r"(out[6]), "=r"(out[7]) \
      : SATEEN_INPUTS words)
#define SATEEN_CASE(wanted, shape, modifiers, words) \
  if (options == (wanted)) SATEEN_ASM("mma.sync.aligned." shape "." modifiers " " SATEEN_OPERANDS words ";", words);

// The cases of each input type, by the value of `options`.
#define SATEEN_PAIRS(base, shape, before, one, other, after, words) \
  SATEEN_CASE(base, shape, before one "." one after, words)         \
  SATEEN_CASE((base) + 1, shape, before other "." one after, words) \
  SATEEN_CASE((base) + 2, shape, before one "." other after, words) \
  SATEEN_CASE((base) + 3, shape, before other "." other after, words)
#define SATEEN_INTEGERS(bits, shape, words)                                 \
  SATEEN_PAIRS(0, shape, "row.col.s32.", "u" bits, "s" bits, ".s32", words) \
  SATEEN_PAIRS(__sateen_mma_saturate, shape, "row.col.satfinite.s32.", "u" bits, "s" bits, ".s32", words)
#define SATEEN_CASES_i8(shape, d, c, words) SATEEN_INTEGERS("8", shape, words)
#define SATEEN_CASES_i4(shape, d, c, words) SATEEN_INTEGERS("4", shape, words)
#define SATEEN_CASES_f8(shape, d, c, words) SATEEN_PAIRS(0, shape, "row.col.f32.", "e4m3", "e5m2", ".f32", words)
#define SATEEN_CASES_bf16(shape, d, c, words) SATEEN_CASE(0, shape, "row.col.f32.bf16.bf16.f32", words)
#define SATEEN_CASES_tf32(shape, d, c, words) SATEEN_CASE(0, shape, "row.col.f32.tf32.tf32.f32", words)
#define SATEEN_CASES_b1(shape, d, c, words)                      \
  SATEEN_CASE(0, shape, "row.col.s32.b1.b1.s32.xor.popc", words) \
  SATEEN_CASE(__sateen_mma_and, shape, "row.col.s32.b1.b1.s32.and.popc", words)
#define SATEEN_CASES_f16(shape, d, c, words)               \
  SATEEN_CASE(0, shape, "row.col." d ".f16.f16." c, words) \
  SATEEN_CASE(1, shape, "col.col." d ".f16.f16." c, words) \
  SATEEN_CASE(2, shape, "row.row." d ".f16.f16." c, words) \
  SATEEN_CASE(3, shape, "col.row." d ".f16.f16." c, words)
#define SATEEN_CASES_f64(shape, d, c, words)                                                                  \
  SATEEN_ASM(                                                                                                 \
      "{ .reg .f64 a, b, c0, c1; mov.b64 a, {%8, %9}; mov.b64 b, {%12, %13}; mov.b64 c0, {%14, %15};"         \
      "mov.b64 c1, {%16, %17}; mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {c0, c1}, {a}, {b}, {c0, c1};" \
      "mov.b64 {%0, %1}, c0; mov.b64 {%2, %3}, c1; }",                                                        \
      words);

#define SATEEN_DEFINE_MMA(shape, d_type, input, c_type, d_words, a_words, b_words, c_words)                   \
  SATEEN_EXPORT void __sateen_mma_##shape##_##d_type##_##input##_##c_type(                                    \
      unsigned* d, const unsigned* a, const unsigned* b, const unsigned* c, unsigned options) {               \
    unsigned out[8] = {}, x[4] = {}, y[2] = {}, z[8] = {};                                                    \
    copy_words<a_words>(x, a);                                                                                \
    copy_words<b_words>(y, b);                                                                                \
    copy_words<c_words>(z, c);                                                                                \
    if (SATEEN_HAS_ARCHITECTURE((first_architecture<element::input, a_words, b_words>(options)))) {           \
      SATEEN_CASES_##input(#shape, #d_type, #c_type, (d_words, a_words, b_words, c_words))                    \
    } else {                                                                                                  \
      portable_mma<element::d_type, element::input, element::c_type, d_words, a_words, b_words>(out, x, y, z, \
                                                                                                options);     \
    }                                                                                                         \
    copy_words<d_words>(d, out);                                                                              \
  }
SATEEN_MMA_FORMS(SATEEN_DEFINE_MMA)  // NOLINT(misc-definitions-in-headers): library.cpp includes this once.

}  // namespace sateen::devicelib
