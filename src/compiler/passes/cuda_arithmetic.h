// Gives arithmetic CUDA's meaning where C++ leaves it open.
#pragma once

namespace llvm {
class Function;
}

namespace sateen {

/// Marks a floating-point instruction that a back end may fuse with another, though the source did not ask.
inline constexpr const char* kMayFuse = "sateen.may_fuse";

/// A shift by the width or more gives zero, or the sign, as in PTX.
void clamp_shifts(llvm::Function& function);

/// A conversion to an integer of 8 or 16 bits saturates to 32 and keeps the low ones, as with nvcc.
void wrap_narrow_conversions(llvm::Function& function);

/// Spells out the saturation of conversions to 128-bit integers, for which code generators have only a library call.
void expand_wide_conversions(llvm::Function& function);

/// Turns Clang's `contract` flags into llvm.fmuladd within an expression, and into kMayFuse elsewhere.
void settle_contraction(llvm::Function& function);

}  // namespace sateen
