#include "compiler/cpu/simd/gang_tuning.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>

#include <cmath>

#include "compiler/cpu/simd/slope.h"

using namespace llvm;

namespace sateen::cpu {
namespace {

/// Whether nothing but the kernel's own reads of threadIdx depends on which thread is which lane.
bool can_reorder_threads(Function& kernel) {
  return !observes_warps(kernel) && calls_to(kernel, Builtin::kLaneId).empty() &&
         none_of(instructions(kernel), calls_scalar_code);
}

/// A guess at the time that the kernel would spend in gathers and scatters if lanes ran along this axis.
double scattered_cost(Function& kernel, const LoopInfo& loops, unsigned axis) {
  constexpr double kTrips = 8, kLoad = 1, kStore = 2;
  constexpr uint64_t kShortStride = 16;
  double cost = 0;
  for (Instruction* access : instructions_of(kernel)) {
    Value* pointer = getLoadStorePointerOperand(access);
    if (!pointer || isa<AllocaInst>(getUnderlyingObject(pointer))) continue;
    IRBuilder<> builder(access);
    const auto* slope = dyn_cast_or_null<ConstantInt>(Slopes(builder, loops, Builtin::kThreadIdx, axis).of(pointer));
    if (!slope || slope->getValue().abs().ugt(kShortStride))
      cost += (isa<StoreInst>(access) ? kStore : kLoad) * std::pow(kTrips, loops.getLoopDepth(access->getParent()));
  }
  return cost;
}

SetVector<const Instruction*> differing_values(Function& kernel) {
  SetVector<const Instruction*> found;
  found.insert_range(calls_to(kernel, Builtin::kLane));
  for (size_t next = 0; next < found.size(); ++next)
    for (const User* user : found[next]->users()) found.insert(cast<Instruction>(user));
  return found;
}

/// Indices and addresses mostly have a stride, and then take no vector.
uint64_t vector_bits_of(const Instruction& value) {
  Type* type = value.getType();
  if (type->isIntegerTy()) return std::min(type->getIntegerBitWidth(), 32U);
  return type->getPrimitiveSizeInBits();
}

}  // namespace

Specialization orient_block(Function& kernel, const Specialization& launch, const Target& target) {
  if (!launch.block || (*launch.block)[1] < kNarrowest || !can_reorder_threads(kernel)) return launch;
  target.run(kernel, "loop-simplify");
  const DominatorTree dominators(kernel);
  const LoopInfo loops(dominators);
  const double along_x = scattered_cost(kernel, loops, 0), along_y = scattered_cost(kernel, loops, 1);
  constexpr double kWorthIt = 0.75;
  if (along_y >= kWorthIt * along_x && ((*launch.block)[0] > 1 || along_y > along_x)) return launch;
  for (CallInst* call : calls_to(kernel, Builtin::kThreadIdx))
    if (const unsigned axis = literal_argument(*call); axis < 2)
      call->setArgOperand(0, ConstantInt::get(call->getArgOperand(0)->getType(), 1 - axis));
  Specialization swapped = launch;
  swapped.block = {(*launch.block)[1], (*launch.block)[0], (*launch.block)[2]};
  return swapped;
}

void narrow_gangs(Function& kernel, GangLayout& gangs, const Target& target) {
  if (!gangs.launch.block || observes_warps(kernel)) return;
  // In vector instructions. Long code has work enough to overlap in two registers for each value, and very long in one.
  constexpr uint64_t kLongCode = 1600, kVeryLongCode = 6000;
  const SetVector<const Instruction*> differing = differing_values(kernel);
  uint64_t code_bits = 0, carried_bits = 0;
  for (const Instruction* value : differing) code_bits += vector_bits_of(*value);
  const DominatorTree dominators(kernel);
  const LoopInfo loops(dominators);
  for (const Loop* loop : loops.getLoopsInPreorder()) {
    uint64_t bits = 0;
    for (const PHINode& phi : loop->getHeader()->phis()) bits += differing.contains(&phi) ? vector_bits_of(phi) : 0;
    if (loop->isInnermost()) carried_bits = std::max(carried_bits, bits);
  }
  const unsigned bits = target.vector_bits(), registers = target.isa() == VectorIsa::kAvx2 ? 16 : 32;
  while (gangs.width > std::max(kNarrowest, bits / 32)) {
    const uint64_t code = code_bits * gangs.width / bits,
                   longest = gangs.width * 32 > 2 * bits ? kLongCode : kVeryLongCode;
    if (code <= longest && carried_bits * gangs.width / bits <= registers) break;
    halve_gangs(kernel, gangs);
  }
}

}  // namespace sateen::cpu
