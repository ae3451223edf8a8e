#pragma once

namespace llvm {
class Function;
}

namespace sateen {

/// Makes a declaration a private function that traps.
void define_as_trap(llvm::Function& function);

}  // namespace sateen
