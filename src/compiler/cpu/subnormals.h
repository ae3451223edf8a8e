// A processor takes about a hundred cycles over a subnormal number, so a kernel that allows it runs with them as zero.
#pragma once

namespace llvm {
class Function;
}

namespace sateen::cpu {

/// The attribute of such a kernel. Stored programs freeze it.
inline constexpr const char* kMayFlushSubnormals = "sateen-may-flush-subnormals";

/// A function that calls `body` in that mode, and then puts back the thread's own.
llvm::Function* with_subnormals_flushed(llvm::Function& body);

}  // namespace sateen::cpu
