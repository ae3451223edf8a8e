// A struct assignment that survives optimisation is a memcpy, which NVPTX expands in pieces of at most 8 bytes.
//
//   memcpy(align 16 to, align 16 from, 32)   ->   two loads, then two stores, of <4 x i32>
//
// Zeroing a struct is a memset, and gets the same treatment.
#include "compiler/nvidia/widen_copies.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace sateen::nvidia {
namespace {

constexpr uint64_t kPieceBytes = 16;
constexpr uint64_t kMaxBytes = 128;

bool is_wide(const MemIntrinsic& operation) {
  const auto* length = dyn_cast<ConstantInt>(operation.getLength());
  if (!length || operation.isVolatile() || length->getZExtValue() % kPieceBytes != 0 ||
      length->getZExtValue() > kMaxBytes || operation.getDestAlign().valueOrOne() < kPieceBytes)
    return false;
  if (const auto* copy = dyn_cast<MemTransferInst>(&operation))
    return copy->getSourceAlign().valueOrOne() >= kPieceBytes;
  const auto* value = dyn_cast<Constant>(cast<MemSetInst>(operation).getValue());
  return value && value->isNullValue();
}

void widen(MemIntrinsic& operation) {
  IRBuilder<> builder(&operation);
  Type* piece = FixedVectorType::get(builder.getInt32Ty(), 4);
  const auto address = [&](Value* base, uint64_t index) {
    return builder.CreateConstInBoundsGEP1_64(piece, base, index);
  };
  SmallVector<Value*> pieces(cast<ConstantInt>(operation.getLength())->getZExtValue() / kPieceBytes,
                             Constant::getNullValue(piece));
  if (auto* copy = dyn_cast<MemTransferInst>(&operation))
    for (size_t index = 0; index < pieces.size(); ++index)
      pieces[index] = builder.CreateAlignedLoad(piece, address(copy->getRawSource(), index), Align(kPieceBytes));
  for (size_t index = 0; index < pieces.size(); ++index)
    builder.CreateAlignedStore(pieces[index], address(operation.getRawDest(), index), Align(kPieceBytes));
  operation.eraseFromParent();
}

}  // namespace

void widen_copies(Function& function) {
  for (Instruction& instruction : make_early_inc_range(instructions(function)))
    if (auto* operation = dyn_cast<MemIntrinsic>(&instruction); operation && is_wide(*operation)) widen(*operation);
}

}  // namespace sateen::nvidia
