#include "compiler/passes/host_targets.h"

#include <llvm-c/Target.h>

#include <initializer_list>

namespace sateen {

void initialize_host_targets() {
  for (void (*initialize)() :
       {LLVMInitializeX86TargetInfo, LLVMInitializeX86Target, LLVMInitializeX86TargetMC, LLVMInitializeX86AsmPrinter,
        LLVMInitializeX86AsmParser, LLVMInitializeAArch64TargetInfo, LLVMInitializeAArch64Target,
        LLVMInitializeAArch64TargetMC, LLVMInitializeAArch64AsmPrinter, LLVMInitializeAArch64AsmParser})
    initialize();
}

}  // namespace sateen
