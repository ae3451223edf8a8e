// Turns every way in which a thread can wait for others into a plain barrier or a yield.
#pragma once
#include "compiler/cpu/builtins.h"

namespace sateen::cpu {

/// Whether a function that is called lane by lane could need another thread to run before it returns.
bool may_wait(llvm::Function& function);

/// Lowers counting barriers, and adds Builtin::kYield to each loop that polls. Loops must be in LLVM's simplified form.
void expose_waiting(llvm::Function& kernel);

/// Lets a warp collective wait for lanes that it names but that are elsewhere.
/// With `always`, it yields even when they are all there, which is slower but spares a copy of the code after it.
void defer_collective(llvm::CallInst* call, bool always);

}  // namespace sateen::cpu
