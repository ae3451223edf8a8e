// Turns inline PTX into portable IR.
#pragma once

namespace llvm {
class Module;
}

namespace sateen {

/// Replaces every inline assembly statement of the module.
///
/// Throws UserError, with the instruction and the line, for PTX that cannot be translated and that a kernel can reach.
/// Elsewhere such a statement becomes a marked trap; call this again after linking modules to refuse the
/// ones that have become reachable.
void lower_inline_ptx(llvm::Module& module);

}  // namespace sateen
