// cp.async and mbarrier, as calls to the functions of sateen/device/asynchronous_operations.h.
#include <array>

#include "compiler/ptx/instructions/memory.h"
#include "compiler/ptx/instructions/table.h"
#include "support/error.h"

namespace sateen::ptx {
namespace {

Value call(Operation& op, std::string_view name, Type result, const std::vector<Value>& arguments) {
  return op.builder().call(fmt::format("__sateen_{}", name), result, arguments, Effect::kMemory);
}

Value barrier_address(Operation& op, size_t index) {
  op.take_one({"b64"});
  return op.address(index, op.take_any({"shared", "shared::cta"}).empty() ? Space::kGeneric : Space::kShared);
}

void start_copy(Operation& op) {
  Builder& b = op.builder();
  const bool bypass = op.take_one({"ca", "cg"}) == "cg";
  op.take_one({"shared", "shared::cta"});
  op.take_one({"global"});
  const size_t hints = take_cache_hints(op);
  const unsigned size = op.immediate(2, 16);
  if (size != 16 && (bypass || (size != 4 && size != 8))) throw UserError("a copy of {} bytes is not possible", size);
  Value source_size = b.u32(size);
  if (op.operand_count() > 3 + hints) {
    op.expect_operands(4 + hints);
    source_size = op.is_predicate(3) ? select(op.read(3, kPredicate), b.u32(0), source_size) : op.read(3, kU32);
  }
  call(op, "copy_async", kVoid,
       {op.address(0, Space::kShared), op.address(1, Space::kGlobal), b.u32(size), source_size, b.u32(bypass)});
}

void copy(Operation& op) {
  Builder& b = op.builder();
  if (!op.take("async") || op.has("bulk")) throw UserError("the instruction is not supported");
  const std::string_view action = op.take_any({"commit_group", "wait_group", "wait_all", "mbarrier"});
  if (action.empty()) return start_copy(op);
  op.expect_operands(action == "wait_group" || action == "mbarrier" ? 1 : 0);
  if (action == "mbarrier") {
    op.take_one({"arrive"});
    call(op, "copy_async_arrive", kVoid, {barrier_address(op, 0), b.u32(!op.take("noinc"))});
    return;
  }
  if (action != "wait_group") call(op, "copy_async_commit", kVoid, {});
  if (action != "commit_group")
    call(op, "copy_async_wait", kVoid, {b.u32(action == "wait_all" ? 0 : op.immediate(0, 0x7fffffff))});
}

void arrive(Operation& op, bool drop) {
  Builder& b = op.builder();
  op.take_any({"release", "relaxed"});
  op.take("cta");
  const bool has_count = op.operand_count() > 2;
  op.expect_operands(has_count ? 3 : 2);
  op.write(0, call(op, "mbarrier_arrive", kU64,
                   {barrier_address(op, 1), has_count ? op.read(2, kU32) : b.u32(1), b.u32(drop),
                    b.u32(!op.take("noComplete"))}));
}

/// try_wait may give up at any time, so it is a test too.
void test(Operation& op, bool has_time_limit) {
  op.take_any({"acquire", "relaxed"});
  op.take("cta");
  op.expect_operands(has_time_limit ? 4 : 3);
  const bool parity = op.take("parity");
  const Value done = call(op, parity ? "mbarrier_test_parity" : "mbarrier_test", kU32,
                          {barrier_address(op, 1), op.read(2, parity ? kU32 : kU64)});
  op.write(0, done != 0);
}

void memory_barrier(Operation& op) {
  const std::string_view action =
      op.take_one({"init", "inval", "arrive", "arrive_drop", "test_wait", "try_wait", "pending_count"});
  if (action.starts_with("arrive")) return arrive(op, action == "arrive_drop");
  if (action.ends_with("wait")) return test(op, action == "try_wait" && op.operand_count() > 3);
  op.expect_operands(action == "inval" ? 1 : 2);
  if (action == "init")
    call(op, "mbarrier_init", kVoid, {barrier_address(op, 0), op.read(1, kU32)});
  else if (action == "inval")
    call(op, "mbarrier_invalidate", kVoid, {barrier_address(op, 0)});
  else
    op.write(0, call(op, "mbarrier_pending_count", kU32, {op.read(1, op.take_type({"b64"}))}));
}

}  // namespace

std::span<const Definition> asynchronous_instructions() {
  static constexpr auto kDefinitions =
      std::to_array<Definition>({{"cp", copy, false}, {"mbarrier", memory_barrier, false}});
  return kDefinitions;
}

}  // namespace sateen::ptx
