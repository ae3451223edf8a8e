// Keeps the copy of a float4 or a like struct as one 16-byte access.
#pragma once

namespace llvm {
class Function;
}

namespace sateen::nvidia {

void widen_copies(llvm::Function& function);

}  // namespace sateen::nvidia
