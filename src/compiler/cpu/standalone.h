// Fits finished code for shipping.
#pragma once

namespace llvm {
class Module;
}

namespace sateen::cpu {

/// Defines each SLEEF function that the module calls by the C library's, lane by lane, and drops the line tables.
void make_standalone(llvm::Module& module);

}  // namespace sateen::cpu
