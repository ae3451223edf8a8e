// __managed__ variables. One copy serves the host and all devices, so each side reaches it through a pointer.
#pragma once

namespace llvm {
class GlobalVariable;
}

namespace sateen::frontend {

/// Makes a pointer that takes the variable's name, and sends all code through it. The variable remains, with
/// "_managed_init" after its name, as the initial value. The runtime fills in the pointer.
llvm::GlobalVariable* redirect_managed(llvm::GlobalVariable& variable);

}  // namespace sateen::frontend
