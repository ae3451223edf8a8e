#include "compiler/ptx/special_registers.h"

#include <array>
#include <utility>

namespace sateen::ptx {
namespace {

Value lane(Builder& b) { return b.call("__sateen_lane_id", kU32, {}); }
Value lanes_below(Builder& b) { return (b.u32(1) << lane(b)) - 1; }
Value lanes_up_to(Builder& b) { return (b.u32(2) << lane(b)) - 1; }
Value ticks(Builder& b) { return b.call("__sateen_clock", kU64, {}, Effect::kMemory); }
Value nanoseconds(Builder& b) { return b.call("__sateen_nanoseconds", kU64, {}, Effect::kMemory); }

Value warp(Builder& b) {
  const auto thread = [&](int axis) { return b.call("__sateen_thread_idx", kU32, {b.u32(axis)}); };
  const auto size = [&](int axis) { return b.call("__sateen_block_dim", kU32, {b.u32(axis)}); };
  return ((thread(2) * size(1) + thread(1)) * size(0) + thread(0)) >> 5;
}

constexpr auto kWithAxis = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"%tid", "__sateen_thread_idx"},
    {"%ntid", "__sateen_block_dim"},
    {"%ctaid", "__sateen_block_idx"},
    {"%nctaid", "__sateen_grid_dim"},
});

constexpr auto kScalars = std::to_array<std::pair<std::string_view, Value (*)(Builder&)>>({
    {"%laneid", lane},
    {"%lanemask_eq", [](Builder& b) { return b.u32(1) << lane(b); }},
    {"%lanemask_lt", lanes_below},
    {"%lanemask_le", lanes_up_to},
    {"%lanemask_gt", [](Builder& b) { return ~lanes_up_to(b); }},
    {"%lanemask_ge", [](Builder& b) { return ~lanes_below(b); }},
    {"%warpid", warp},
    {"%nwarpid", [](Builder& b) { return b.u32(64); }},
    {"%smid", [](Builder& b) { return b.call("__sateen_processor_id", kU32, {}); }},
    {"%nsmid", [](Builder& b) { return b.call("__sateen_processor_count", kU32, {}); }},
    {"%dynamic_smem_size", [](Builder& b) { return b.call("__sateen_dynamic_shared_size", kU32, {}); }},
    {"%clock", [](Builder& b) { return ticks(b).to(kU32); }},
    {"%clock_hi", [](Builder& b) { return ticks(b).field(32, kU32); }},
    {"%clock64", ticks},
    {"%globaltimer", nanoseconds},
    {"%globaltimer_lo", [](Builder& b) { return nanoseconds(b).to(kU32); }},
    {"%globaltimer_hi", [](Builder& b) { return nanoseconds(b).field(32, kU32); }},
});

}  // namespace

std::optional<Value> read_special_register(Builder& builder, std::string_view name, std::string_view suffix) {
  if (suffix == "x" || suffix == "y" || suffix == "z")
    for (const auto& [known, function] : kWithAxis)
      if (known == name) return builder.call(function, kU32, {builder.u32(suffix[0] - 'x')});
  if (suffix.empty())
    for (const auto& [known, read] : kScalars)
      if (known == name) return read(builder);
  return std::nullopt;
}

}  // namespace sateen::ptx
