#pragma once

namespace llvm {
class Module;
}

namespace sateen {

/// Gives atomics and fences the scopes that the device headers mark them with. Must run before any inlining.
void apply_atomic_scopes(llvm::Module& module);

}  // namespace sateen
