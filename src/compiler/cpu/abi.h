// IR that reads and defines the structures of image/cpu_abi.h.
#pragma once
#include <cstddef>

#include "compiler/cpu/builtins.h"

namespace sateen::cpu {

/// Calls the member of Services at this offset.
llvm::CallInst* call_service(llvm::IRBuilderBase& builder, size_t offset, llvm::Type* result,
                             llvm::ArrayRef<llvm::Value*> arguments = {});
llvm::Value* load_field(llvm::IRBuilderBase& builder, llvm::Type* type, llvm::Value* structure, size_t offset);

/// Whether a call to this built-in is answered by a field of Block.
bool reads_block(Builtin builtin);
llvm::Value* load_block_field(llvm::IRBuilderBase& builder, llvm::Value* block, const llvm::CallInst& call);
llvm::Value* load_area_base(llvm::IRBuilderBase& builder, llvm::Value* block, Area area);

struct KernelDescription {
  llvm::Function* run_block = nullptr;
  llvm::Function* run_thread = nullptr;
  std::string fallback_reason;
  std::string report;
  uint64_t frame_bytes = 0;
  uint64_t stack_bytes = 0;
  uint64_t dynamic_shared_offset = 0;
  bool uses_variables = false;
};

void export_kernel(llvm::Module& module, const KernelDescription& kernel);
void export_variables(llvm::Function& initialize, uint64_t bytes, llvm::ArrayRef<uint64_t> offsets);

}  // namespace sateen::cpu
