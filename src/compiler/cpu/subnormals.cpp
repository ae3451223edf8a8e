#include "compiler/cpu/subnormals.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicsAArch64.h>
#include <llvm/IR/IntrinsicsX86.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace sateen::cpu {

Function* with_subnormals_flushed(Function& body) {
  constexpr uint64_t kMxcsrFlushes = 0x8040, kFpcrFlushes = 1 << 24;
  Module& module = *body.getParent();
  Function* const outer = Function::Create(body.getFunctionType(), body.getLinkage(), "sateen.flushed", module);
  outer->setAttributes(body.getAttributes());
  IRBuilder<> builder(BasicBlock::Create(module.getContext(), "entry", outer));
  const bool is_x86 = module.getTargetTriple().isX86();
  Value* const word = builder.CreateAlloca(builder.getInt32Ty());
  const auto set_mode = [&](Value* mode) {
    if (is_x86) builder.CreateStore(mode, word);
    builder.CreateIntrinsic(
        is_x86 ? Intrinsic::ID{Intrinsic::x86_sse_ldmxcsr} : Intrinsic::ID{Intrinsic::aarch64_set_fpcr},
        {is_x86 ? word : mode});
  };
  Value* own = is_x86 ? builder.CreateIntrinsic(Intrinsic::x86_sse_stmxcsr, {word})
                      : builder.CreateIntrinsic(Intrinsic::aarch64_get_fpcr, {});
  if (is_x86) own = builder.CreateLoad(builder.getInt32Ty(), word);
  set_mode(builder.CreateOr(own, is_x86 ? kMxcsrFlushes : kFpcrFlushes));
  Value* const result = builder.CreateCall(&body, to_vector_of<Value*>(make_pointer_range(outer->args())));
  set_mode(own);
  builder.CreateRet(result->getType()->isVoidTy() ? nullptr : result);
  return outer;
}

}  // namespace sateen::cpu
