// What warp collectives compute, and when they are complete.
#pragma once
#include <bit>
#include <cstdint>

#include "image/cpu_abi.h"

namespace sateen::driver::cpu {

constexpr uint32_t bit(uint32_t lane) { return uint32_t{1} << lane; }

template <class Function>
void for_each_lane(uint32_t lanes, Function function) {
  for (; lanes != 0; lanes &= lanes - 1) function(static_cast<uint32_t>(std::countr_zero(lanes)));
}

template <class Predicate>
uint32_t lanes_where(uint32_t lanes, Predicate predicate) {
  uint32_t found = 0;
  for_each_lane(lanes, [&](uint32_t lane) { found |= predicate(lane) ? bit(lane) : 0; });
  return found;
}

/// Finishes the collectives of the lanes in `waiting` that need no other lane of `running`. Stores their results in
/// `value`, and returns those lanes. Lanes meet by operation and mask, not by call site, as they do from Volta on.
uint32_t finish_collectives(cpu_abi::WarpExchange& lanes, uint32_t waiting, uint32_t running);

}  // namespace sateen::driver::cpu
