// The built-ins, and what code for a whole warp makes of them.
#pragma once
#include "compiler/devicelib/target.h"

// The library is not compiled as CUDA, so the built-ins' `device` attribute has no meaning here.
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wignored-attributes"
#include "sateen/device/builtins.h"
#pragma clang diagnostic pop

namespace sateen::devicelib {

inline constexpr unsigned kWholeWarp = 0xffffffff;

SATEEN_HELPER unsigned from_lane(unsigned value, unsigned lane) {
  return __sateen_shuffle_idx(kWholeWarp, value, lane, 31);
}

/// Matrices are spread over eight groups of four lanes. A group holds a row of A, C and D, and a column of B.
SATEEN_HELPER unsigned own_group() { return __sateen_lane_id() / 4; }
SATEEN_HELPER unsigned place_in_group() { return __sateen_lane_id() % 4; }

}  // namespace sateen::devicelib
