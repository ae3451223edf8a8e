// What code and data a kernel can get to.
#pragma once
#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/SetVector.h>

namespace llvm {
class GlobalValue;
}

namespace sateen {

/// The roots, and every function and variable that they name, directly or not, in the order found.
llvm::SetVector<llvm::GlobalValue*> reachable_from(llvm::ArrayRef<llvm::GlobalValue*> roots);

}  // namespace sateen
