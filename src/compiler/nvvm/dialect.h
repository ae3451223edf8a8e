// What NVVM IR leaves unsaid, and portable IR must say.
#pragma once
#include "compiler/nvvm/translate.h"

namespace llvm {
class Module;
}

namespace sateen::nvvm {

/// For each module, before the link.
void settle_variables(llvm::Module& module);

void settle_operations(llvm::Module& module, const Settings& settings);

}  // namespace sateen::nvvm
