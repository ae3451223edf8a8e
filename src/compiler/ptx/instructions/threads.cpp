// Barriers, warp collectives, and the instructions that pause or end a thread.
#include <array>

#include "compiler/ptx/instructions/table.h"
#include "support/error.h"

namespace sateen::ptx {
namespace {

Value collective(Operation& op, std::string_view name, const std::vector<Value>& arguments, Type result = kU32) {
  return op.builder().call(fmt::format("__sateen_{}", name), result, arguments, Effect::kCollective);
}

Value own_lane(Operation& op) { return op.builder().call("__sateen_lane_id", kU32, {}); }

/// The operand after the first `count`. The forms without .sync, which CUDA dropped, take the active lanes.
Value member_mask(Operation& op, size_t count) {
  const bool has_mask = op.take("sync");
  op.expect_operands(count + has_mask);
  return has_mask ? op.read(count, kU32) : collective(op, "active_mask", {});
}

Value ballot(Operation& op, Value mask, Value predicate) {
  return collective(op, "ballot", {mask, predicate.to(kU32)});
}

void reduce_block(Operation& op) {
  if (op.operand_count() == 4) throw UserError("a reduction over part of a block is not supported");
  op.expect_operands(3);
  op.read(1, kU32);
  const std::string_view how = op.take_one({"popc", "and", "or"});
  op.take_one({how == "popc" ? "u32" : "pred"});
  const Value predicate = op.read(2, kPredicate);
  const Value count = collective(op, "barrier_count", {(how == "and" ? ~predicate : predicate).to(kU32)});
  op.write(0, how == "popc" ? count : how == "and" ? count == 0 : count != 0);
}

void barrier(Operation& op) {
  if (op.take("warp")) {
    collective(op, "warp_sync", {member_mask(op, 0)}, kVoid);
    return;
  }
  op.take("cta");
  op.take("aligned");
  const std::string_view action = op.take_one({"sync", "arrive", "red"});
  if (action == "red") return reduce_block(op);
  const Value id = op.read(0, kU32);
  if (action == "arrive" || op.operand_count() > 1) {
    op.expect_operands(2);
    collective(op, action == "sync" ? "named_barrier" : "named_barrier_arrive", {id, op.read(1, kU32)}, kVoid);
  } else {
    // When every thread waits, which barrier it waits at makes no difference.
    collective(op, "barrier", {}, kVoid);
  }
}

void shuffle(Operation& op) {
  op.take_one({"b32"});
  const std::string_view mode = op.take_one({"up", "down", "bfly", "idx"});
  const Value mask = member_mask(op, 4), value = op.read(1, kU32), b = op.read(2, kU32), c = op.read(3, kU32);
  const auto [result, in_range] = op.pair(0);
  op.write(result, collective(op, fmt::format("shuffle_{}", mode == "bfly" ? "xor" : mode), {mask, value, b, c}));
  if (in_range.kind == Operand::Kind::kSink) return;

  const Value own = own_lane(op).as(kS32), step = b & 31, segment = c >> 8 & 31;
  const Value limit = (own & segment) | (c & 31 & ~segment);
  if (mode == "up") return op.write(in_range, own - step >= limit);
  const Value source = mode == "down" ? own + step : mode == "bfly" ? own ^ step : (own & segment) | (step & ~segment);
  op.write(in_range, source <= limit);
}

void vote(Operation& op) {
  const std::string_view mode = op.take_one({"all", "any", "uni", "ballot"});
  op.take_one({mode == "ballot" ? "b32" : "pred"});
  const Value mask = member_mask(op, 2), predicate = op.read(1, kPredicate);
  if (mode == "all") return op.write(0, ballot(op, mask, ~predicate) == 0);
  const Value lanes = ballot(op, mask, predicate);
  if (mode == "uni") return op.write(0, (lanes == 0) | (ballot(op, mask, ~predicate) == 0));
  op.write(0, mode == "any" ? lanes != 0 : lanes);
}

void match(Operation& op) {
  const bool all = op.take_one({"any", "all"}) == "all";
  const Value mask = member_mask(op, 2), value = op.read(1, op.take_type({"b32", "b64"}));
  Value same = collective(op, "match_any", {mask, value.to(kU32)});
  if (value.type.bits == 64) same = same & collective(op, "match_any", {mask, value.field(32, kU32)});
  if (!all) return op.write(0, same);
  const Value agree = same == collective(op, "ballot", {mask, mask.constant(1)});
  const auto [lanes, predicate] = op.pair(0);
  op.write(lanes, select(agree, same, same.constant(0)));
  op.write(predicate, agree);
}

void reduce_warp(Operation& op) {
  const std::string_view how = op.take_one({"add", "min", "max", "and", "or", "xor"});
  const Type type = op.take_type({"u32", "s32", "b32"});
  const char* sign = !how.starts_with('m') ? "" : type.is_signed() ? "s" : "u";
  op.write(0, collective(op, fmt::format("reduce_{}{}", sign, how), {member_mask(op, 2), op.read(1, type)}));
}

void elect(Operation& op) {
  const Value mask = member_mask(op, 1), lanes = collective(op, "ballot", {mask, mask.constant(1)});
  const Value leader = intrinsic("cttz", {lanes, op.builder().constant(kPredicate, 0)});
  const auto [id, is_leader] = op.pair(0);
  op.write(id, leader);
  op.write(is_leader, own_lane(op) == leader);
}

void active_mask(Operation& op) {
  op.expect_operands(1);
  op.take_one({"b32"});
  op.write(0, collective(op, "active_mask", {}));
}

void sleep(Operation& op) {
  op.expect_operands(1);
  op.builder().call("__sateen_sleep", kVoid, {op.read(0, op.take_type({"u32"}))}, Effect::kMemory);
}

void stop(Operation& op) {
  op.expect_operands(0);
  op.builder().call(op.opcode() == "exit" ? "__sateen_exit" : "llvm.trap", kVoid, {}, Effect::kMemory);
  op.builder().stop();
}

}  // namespace

std::span<const Definition> thread_instructions() {
  static constexpr auto kDefinitions = std::to_array<Definition>({
      {"bar", barrier, false},
      {"barrier", barrier, false},
      {"shfl", shuffle, false},
      {"vote", vote, false},
      {"match", match, false},
      {"redux", reduce_warp, false},
      {"elect", elect, false},
      {"activemask", active_mask, false},
      {"nanosleep", sleep, false},
      {"exit", stop, false},
      {"trap", stop, false},
      {"brkpt", stop, false},
  });
  return kDefinitions;
}

}  // namespace sateen::ptx
