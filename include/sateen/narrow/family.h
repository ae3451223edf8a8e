// One 16-bit type and its pair, with all their functions. cuda_fp16.h and cuda_bf16.h each include this once, with:
//
//   SATEEN_H, SATEEN_H2, SATEEN_RAW, SATEEN_RAW2   the types
//   SATEEN_FORMAT                                  their struct in formats.h
//   SATEEN_NAMED(before, after)                    a function's name around the word half or bfloat16
//   SATEEN_CONVERTS, SATEEN_OPERATORS, SATEEN_PAIR_OPERATORS   defined, unless the program has turned that part off

// clang-format off
#include "types.inc"
#include "conversions.inc"
#include "arithmetic.inc"
#ifdef __CUDA__
#include "device_functions.inc"
#endif
// clang-format on

#undef SATEEN_H
#undef SATEEN_H2
#undef SATEEN_RAW
#undef SATEEN_RAW2
#undef SATEEN_FORMAT
#undef SATEEN_NAMED
#undef SATEEN_CONVERTS
#undef SATEEN_OPERATORS
#undef SATEEN_PAIR_OPERATORS
