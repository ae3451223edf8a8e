#include "compiler/cpu/simd/vectorize.h"

#include <fmt/core.h>

#include "compiler/cpu/prepare.h"
#include "compiler/cpu/scalar.h"
#include "compiler/cpu/simd/address.h"
#include "compiler/cpu/simd/collectives.h"
#include "compiler/cpu/simd/conversions.h"
#include "compiler/cpu/simd/flatten.h"
#include "compiler/cpu/simd/gang_tuning.h"
#include "compiler/cpu/simd/grid_stride.h"
#include "compiler/cpu/simd/interior.h"
#include "compiler/cpu/simd/mask_registers.h"
#include "compiler/cpu/simd/prefetch.h"
#include "compiler/cpu/simd/private_memory.h"
#include "compiler/cpu/simd/row_walks.h"
#include "compiler/cpu/simd/schedule.h"
#include "compiler/cpu/simd/stranding.h"
#include "compiler/cpu/simd/unsupported.h"
#include "compiler/cpu/simd/waiting.h"
#include "compiler/passes/dump.h"
#include "compiler/passes/reachability.h"

using namespace llvm;

namespace sateen::cpu {
namespace {

bool calls_user_code(const CallInst* call) { return calls_scalar_code(*call) && !call->hasFnAttr(kServiceAttribute); }

/// A lane that is inside scalar code cannot let the others go on.
void refuse_calls_that_wait(Function& kernel, bool pointed_to_code_waits) {
  for (CallInst* call : instructions_of<CallInst>(kernel)) {
    if (!calls_user_code(call)) continue;
    auto* callee = dyn_cast<GlobalValue>(call->getCalledOperand());
    bool waits = !callee && pointed_to_code_waits;
    for (GlobalValue* reached : reachable_from(callee ? ArrayRef(callee) : ArrayRef<GlobalValue*>())) {
      auto* function = dyn_cast<Function>(reached);
      if (!function || function->hasFnAttribute(kServiceAttribute)) continue;
      waits |= may_wait(*function) || (pointed_to_code_waits && any_of(instructions_of<CallInst>(*function),
                                                                       std::mem_fn(&CallInst::isIndirectCall)));
    }
    if (waits) throw Unsupported(*call, "a recursive or indirect call to code that waits for other threads");
  }
}

/// Returns whether there were any.
bool defer_stranded_collectives(Function& kernel, const GangLayout& gangs, const Target& target) {
  // Each adds a region. One that may be skipped also copies all the code up to the next barrier.
  constexpr size_t kAlwaysSkippable = 3, kMaxCopied = 2000, kMaxDeferred = 256;
  const std::vector<CallInst*> collectives = number_collectives(kernel);
  if (collectives.empty()) return false;
  const Regions regions = cut_into_regions(kernel, target);
  const auto stranded = find_stranded_collectives(regions, Divergence(regions, gangs, Divergence::Scope::kGang));
  if (stranded.size() > kMaxDeferred)
    throw Unsupported(*collectives[*stranded.begin()], "too many warp collectives that lanes can reach apart");
  const bool always = stranded.size() > kAlwaysSkippable && stranded.size() * kernel.getInstructionCount() > kMaxCopied;
  for (const unsigned number : stranded) defer_collective(collectives[number], always);
  return !stranded.empty();
}

/// Rewrites the regions to spare gathers and scatters, and keeps `divergence` current. Returns the size that the start
/// of the frame has grown to.
uint64_t straighten_accesses(Regions& regions, std::optional<Divergence>& divergence, const GangLayout& gangs,
                             uint64_t private_bytes, Report& report, const Target& target) {
  // What follows a yield is mostly a copy of other code, for the rare case, and further copies would be slow to
  // compile.
  const auto apply = [&](function_ref<bool(Function&)> step) {
    bool changed = false;
    for (Region& region : regions.list)
      if (!region.follows_yield && step(*region.function)) rebuild(region, target), changed = true;
    if (changed) divergence.emplace(regions, gangs, Divergence::Scope::kGang);
    return changed;
  };
  const uint64_t first_byte = alignTo(private_bytes, cpu_abi::kMargin);
  uint64_t buffer_bytes = 0;
  apply([&](Function& region) {
    const uint64_t bytes = buffer_row_walks(region, *divergence, gangs, first_byte);
    buffer_bytes = std::max(buffer_bytes, bytes);
    return bytes != 0;
  });
  DenseSet<const BasicBlock*> general;
  const auto add_versions = [&](Function& region) {
    return add_interior_versions(region, *divergence, gangs, general, report);
  };
  // The second time reaches the loops inside the first time's copies.
  if (apply(add_versions)) apply(add_versions);
  return first_byte + buffer_bytes;
}

SimdKernel emit_block(Function& kernel, const GangLayout& gangs, const SimdRequest& request, uint64_t private_bytes,
                      uint64_t dynamic_shared_offset, const Target& target) {
  const bool defers = defer_stranded_collectives(kernel, gangs, target);
  Regions regions = cut_into_regions(kernel, target);
  const Divergence in_block(regions, gangs, Divergence::Scope::kBlock);
  std::optional<Divergence> in_gang(std::in_place, regions, gangs, Divergence::Scope::kGang);
  Report report;
  private_bytes = straighten_accesses(regions, in_gang, gangs, private_bytes, report, target);
  dump(*kernel.getParent(), "regions", /*check=*/false);
  SimdKernel result =
      build_block_function(kernel,
                           {regions, gangs, *in_gang, in_block, report, request.argument_bytes, private_bytes,
                            dynamic_shared_offset, defers, any_of(instructions_of<CallInst>(kernel), calls_user_code)},
                           target);
  result.report = fmt::format("{} threads at a time\n{}", gangs.width, report.text());
  return result;
}

/// Most of the emitter's variables are never read, and mem2reg would walk the dominator tree for each.
void erase_unread_variables(Function& function) {
  for (AllocaInst* variable : instructions_of<AllocaInst>(function)) {
    const auto overwrites = [](const Use& use) {
      return isa<StoreInst>(use.getUser()) && use.getOperandNo() == StoreInst::getPointerOperandIndex();
    };
    if (!all_of(variable->uses(), overwrites)) continue;
    for (User* store : make_early_inc_range(variable->users())) cast<Instruction>(store)->eraseFromParent();
    variable->eraseFromParent();
  }
}

}  // namespace

SimdKernel vectorize(Function& kernel, const SimdRequest& request, Placement& placement, const Target& target) {
  Module& module = *kernel.getParent();
  flatten(kernel, target);
  specialize_launch(kernel, request.launch);
  GangLayout gangs = choose_gangs(kernel, orient_block(kernel, request.launch, target), target);
  place_threads(kernel, gangs);
  for (Function& function : module)
    if (!function.isDeclaration()) optimize_scalar(function, target);
  narrow_gangs(kernel, gangs, target);
  dump(module, "optimized");

  refuse_calls_that_wait(kernel, request.pointed_to_code_waits);
  legalize(kernel, target);
  expose_waiting(kernel);
  order_grid_strides(kernel);
  const uint64_t private_bytes = lay_out_private_memory(kernel, gangs, placement);
  placement.apply();
  insert_prefetches(kernel, gangs);
  pass_position_to_calls(kernel, gangs);
  dump(module, "legal");

  SimdKernel result = emit_block(kernel, gangs, request, private_bytes, placement.dynamic_shared_offset(), target);
  kernel.eraseFromParent();
  for (Function& function : module)
    if (&function != result.body) lower_to_scalar(function, target);
  dump(module, "vectorized");

  erase_unread_variables(*result.body);
  target.run(*result.body, "mem2reg,dce,simplifycfg,early-cse,instcombine<no-verify-fixpoint>");
  lower_permutes(*result.body, target);
  target.run(*result.body,
             "simplifycfg,loop-mssa(licm),early-cse<memssa>,instcombine<no-verify-fixpoint>,adce,simplifycfg");
  // A lone thread's loops are scalar, and are all the parallelism that there is.
  if (request.launch.block == cpu_abi::Triple{1, 1, 1})
    target.run(*result.body, "loop(loop-rotate,indvars),loop-vectorize,instcombine<no-verify-fixpoint>,simplifycfg");
  expand_conversions(*result.body, target);
  if (request.launch.block != cpu_abi::Triple{1, 1, 1}) keep_masks_as_words(*result.body, target);
  narrow_chosen_indices(*result.body);
  return result;
}

}  // namespace sateen::cpu
