// Defines ldmatrix and movmatrix of sateen/device/matrix_operations.h.
#pragma once
#include "architecture.h"
#include "sateen/device/matrix_operations.h"
#include "warp.h"

// NOLINTBEGIN(misc-definitions-in-headers): library.cpp includes this once.
namespace sateen::devicelib {

SATEEN_EXPORT unsigned __sateen_transpose_matrix(unsigned fragment) {
  if (SATEEN_HAS_ARCHITECTURE(750)) {
    asm volatile("movmatrix.sync.aligned.m8n8.trans.b16 %0, %0;" : "+r"(fragment));
    return fragment;
  }
  const unsigned first = 8 * place_in_group() + own_group() / 2, shift = own_group() % 2 * 16;
  return (from_lane(fragment, first) >> shift & 0xffff) | from_lane(fragment, first + 4) >> shift << 16;
}

#define SATEEN_LOAD_MATRICES(form, registers)                                          \
  asm volatile("ldmatrix.sync.aligned.m8n8." form ".shared.b16 {" registers "}, [%4];" \
               : "=r"(words[0]), "=r"(words[1]), "=r"(words[2]), "=r"(words[3])        \
               : "r"(address)                                                          \
               : "memory")

SATEEN_EXPORT void __sateen_load_matrices(unsigned* fragments, const void* row, unsigned count, int transposed) {
  const unsigned address = __sateen_shared_address(row);
  unsigned words[4] = {};
  if (SATEEN_HAS_ARCHITECTURE(750)) {
    if (count == 1 && !transposed) SATEEN_LOAD_MATRICES("x1", "%0");
    if (count == 2 && !transposed) SATEEN_LOAD_MATRICES("x2", "%0, %1");
    if (count == 4 && !transposed) SATEEN_LOAD_MATRICES("x4", "%0, %1, %2, %3");
    if (count == 1 && transposed) SATEEN_LOAD_MATRICES("x1.trans", "%0");
    if (count == 2 && transposed) SATEEN_LOAD_MATRICES("x2.trans", "%0, %1");
    if (count == 4 && transposed) SATEEN_LOAD_MATRICES("x4.trans", "%0, %1, %2, %3");
  } else {
    // The instruction reads at one moment for all lanes.
    __sateen_warp_sync(kWholeWarp);
#pragma unroll
    for (unsigned i = 0; i < 4; ++i) {
      if (i >= count) continue;
      const void* start = __sateen_shared_pointer(from_lane(address, 8 * i + own_group()));
      __builtin_memcpy(&words[i], static_cast<const unsigned*>(start) + place_in_group(), sizeof(unsigned));
      if (transposed) words[i] = __sateen_transpose_matrix(words[i]);
    }
    __sateen_warp_sync(kWholeWarp);
  }
#pragma unroll
  for (unsigned i = 0; i < 4; ++i)
    if (i < count) fragments[i] = words[i];
}

}  // namespace sateen::devicelib
// NOLINTEND(misc-definitions-in-headers)
