// Keeps masks in the form that vector units without mask registers compute and consume.
#pragma once
#include "compiler/cpu/builtins.h"
#include "compiler/cpu/target.h"

namespace sateen::cpu {

/// Run it last: InstCombine would undo it.
void keep_masks_as_words(llvm::Function& function, const Target& target);

}  // namespace sateen::cpu
