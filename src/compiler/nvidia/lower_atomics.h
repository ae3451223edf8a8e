// Keeps the scope and the ordering of atomics, which LLVM's NVPTX back end drops.
#pragma once

namespace llvm {
class Function;
}

namespace sateen::nvidia {

void lower_atomics(llvm::Function& function);

}  // namespace sateen::nvidia
