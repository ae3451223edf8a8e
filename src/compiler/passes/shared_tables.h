// Constant tables of shared variables' addresses.
#pragma once

namespace llvm {
class Module;
}

namespace sateen {

/// Clang initialises `int* buffers[] = {first, second}` by a copy from a constant, but the address of a shared variable
/// differs from block to block, and no constant can hold it. Each function that reads such a table now builds its own.
void localize_shared_tables(llvm::Module& module);

}  // namespace sateen
