#include "drivers/cpu/collectives.h"

#include <algorithm>

namespace sateen::driver::cpu {
namespace {

using cpu_abi::WarpOp;

uint32_t combine(WarpOp op, uint32_t a, uint32_t b) {
  switch (op) {
    case WarpOp::kAdd:
      return a + b;
    case WarpOp::kSignedMin:
      return std::min<int32_t>(a, b);
    case WarpOp::kSignedMax:
      return std::max<int32_t>(a, b);
    case WarpOp::kUnsignedMin:
      return std::min(a, b);
    case WarpOp::kUnsignedMax:
      return std::max(a, b);
    case WarpOp::kAnd:
      return a & b;
    case WarpOp::kOr:
      return a | b;
    default:
      return a ^ b;
  }
}

uint32_t answer(const cpu_abi::WarpExchange& lanes, uint32_t group, uint32_t asker) {
  const auto op = static_cast<WarpOp>(lanes.op[asker]);
  const uint32_t members = group & lanes.mask[asker];
  switch (op) {
    case WarpOp::kActiveMask:
    case WarpOp::kSync:
      return 0;
    case WarpOp::kBallot:
      return lanes_where(members, [&](uint32_t lane) { return lanes.value[lane] != 0; });
    case WarpOp::kMatchAny:
      return lanes_where(members, [&](uint32_t lane) { return lanes.value[lane] == lanes.value[asker]; });
    case WarpOp::kShuffle: {
      const uint32_t source = lanes.operand[asker] % cpu_abi::kWarpSize;
      return lanes.value[(group & bit(source)) != 0 ? source : asker];
    }
    default: {
      if (members == 0) return 0;
      uint32_t total = lanes.value[std::countr_zero(members)];
      for_each_lane(members & (members - 1), [&](uint32_t lane) { total = combine(op, total, lanes.value[lane]); });
      return total;
    }
  }
}

}  // namespace

uint32_t finish_collectives(cpu_abi::WarpExchange& lanes, uint32_t waiting, uint32_t running) {
  uint32_t finished = 0;
  cpu_abi::WarpExchange::Lanes results{};
  while (waiting != 0) {
    const uint32_t first = std::countr_zero(waiting);
    const uint32_t mask = lanes.mask[first];
    const uint32_t group = lanes_where(
        waiting, [&](uint32_t lane) { return lanes.op[lane] == lanes.op[first] && lanes.mask[lane] == mask; });
    waiting &= ~group;
    // CUDA leaves a caller outside its own mask undefined, but programs have them and expect them to pass.
    const uint32_t passing = (mask & running & ~group) == 0 ? group : group & ~mask;
    if (passing == 0) continue;
    const auto op = static_cast<WarpOp>(lanes.op[first]);
    const bool same_for_all = op != WarpOp::kShuffle && op != WarpOp::kMatchAny;
    const uint32_t common = answer(lanes, group, first);
    for_each_lane(passing, [&](uint32_t lane) { results[lane] = same_for_all ? common : answer(lanes, group, lane); });
    finished |= passing;
  }
  for_each_lane(finished, [&](uint32_t lane) { lanes.value[lane] = results[lane]; });
  return finished;
}

}  // namespace sateen::driver::cpu
