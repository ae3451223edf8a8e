#pragma once

namespace llvm {
class Module;
}

namespace sateen {

/// Turns LLVM's maths intrinsics and calls of the C library's maths into the device library's abstract functions.
/// With `fast`, those that have a fast intrinsic become it, as --use_fast_math asks.
void make_math_abstract(llvm::Module& module, bool fast);

}  // namespace sateen
