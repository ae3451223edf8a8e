#include "compiler/cpu/abi.h"

#include <llvm/ADT/SmallVectorExtras.h>

#include "support/error.h"

using namespace llvm;
using sateen::cpu_abi::Block;

namespace sateen::cpu {
namespace {

GlobalVariable* services(Module& module) {
  if (GlobalVariable* existing = module.getNamedGlobal(cpu_abi::kServicesSymbol)) return existing;
  auto* pointer = PointerType::getUnqual(module.getContext());
  auto* variable = new GlobalVariable(module, pointer, false, GlobalValue::ExternalLinkage,
                                      ConstantPointerNull::get(pointer), cpu_abi::kServicesSymbol);
  variable->setVisibility(GlobalValue::ProtectedVisibility);
  return variable;
}

Constant* define_constant(Module& module, Constant* value, StringRef exported_name = "") {
  const auto linkage = exported_name.empty() ? GlobalValue::PrivateLinkage : GlobalValue::ExternalLinkage;
  return new GlobalVariable(module, value->getType(), true, linkage, value, exported_name);
}

}  // namespace

Value* load_field(IRBuilderBase& builder, Type* type, Value* structure, size_t offset) {
  return builder.CreateLoad(type, builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), structure, offset));
}

CallInst* call_service(IRBuilderBase& builder, size_t offset, Type* result, ArrayRef<Value*> arguments) {
  Value* table = builder.CreateLoad(builder.getPtrTy(), services(*builder.GetInsertBlock()->getModule()));
  auto* type = FunctionType::get(result, map_to_vector(arguments, std::mem_fn(&Value::getType)), false);
  return builder.CreateCall(type, load_field(builder, builder.getPtrTy(), table, offset), arguments);
}

bool reads_block(Builtin builtin) {
  return is_contained({Builtin::kBlockIdx, Builtin::kBlockDim, Builtin::kGridDim, Builtin::kProcessorId,
                       Builtin::kProcessorCount, Builtin::kDynamicSharedSize},
                      builtin);
}

Value* load_block_field(IRBuilderBase& builder, Value* block, const CallInst& call) {
  const auto field = [&](size_t offset) {
    const size_t axis = call.arg_empty() ? 0 : literal_argument(call);
    return load_field(builder, builder.getInt32Ty(), block, offset + axis * sizeof(uint32_t));
  };
  switch (builtin_of(&call)) {
    case Builtin::kBlockIdx:
      return field(offsetof(Block, block_idx));
    case Builtin::kBlockDim:
      return field(offsetof(Block, block_dim));
    case Builtin::kGridDim:
      return field(offsetof(Block, grid_dim));
    case Builtin::kProcessorId:
      return field(offsetof(Block, processor_id));
    case Builtin::kProcessorCount:
      return field(offsetof(Block, processor_count));
    case Builtin::kDynamicSharedSize:
      return field(offsetof(Block, dynamic_shared_size));
    default:
      throw InternalError("a block has no field for {}", call.getCalledOperand()->getName().str());
  }
}

Value* load_area_base(IRBuilderBase& builder, Value* block, Area area) {
  constexpr size_t kOffsets[] = {offsetof(Block, arguments), offsetof(Block, variables), offsetof(Block, shared),
                                 offsetof(Block, dynamic_shared), offsetof(Block, frame)};
  return load_field(builder, builder.getPtrTy(), block, kOffsets[static_cast<size_t>(area)]);
}

void export_kernel(Module& module, const KernelDescription& kernel) {
  IRBuilder<> builder(module.getContext());
  Constant* null = ConstantPointerNull::get(builder.getPtrTy());
  Constant* reason = null;
  if (!kernel.fallback_reason.empty())
    reason = define_constant(module, ConstantDataArray::getString(module.getContext(), kernel.fallback_reason));
  Constant* fields[] = {kernel.run_block ? kernel.run_block : null,
                        kernel.run_thread ? kernel.run_thread : null,
                        reason,
                        builder.getInt64(kernel.frame_bytes),
                        builder.getInt64(kernel.stack_bytes),
                        builder.getInt64(kernel.dynamic_shared_offset),
                        builder.getInt64(kernel.uses_variables)};
  static_assert(sizeof fields == sizeof(cpu_abi::KernelInfo));
  define_constant(module, ConstantStruct::getAnon(fields), cpu_abi::kKernelSymbol);
  if (!kernel.report.empty())
    define_constant(module, ConstantDataArray::getString(module.getContext(), kernel.report), cpu_abi::kReportSymbol);
  services(module);
}

void export_variables(Function& initialize, uint64_t bytes, ArrayRef<uint64_t> offsets) {
  Module& module = *initialize.getParent();
  Constant* fields[] = {ConstantInt::get(Type::getInt64Ty(module.getContext()), bytes),
                        define_constant(module, ConstantDataArray::get(module.getContext(), offsets)), &initialize};
  static_assert(sizeof fields == sizeof(cpu_abi::VariablesInfo));
  define_constant(module, ConstantStruct::getAnon(fields), cpu_abi::kVariablesSymbol);
  services(module);
}

}  // namespace sateen::cpu
