// Names that CUDA has removed and newer programs use for their own things: `texture<float, 2> image;`, `saturate(x)`.
#pragma once

namespace clang {
class Sema;
class VarDecl;
}  // namespace clang

namespace sateen::frontend {

/// Makes `texture<`, `surface<` and calls to old intrinsics name Sateen's wherever the program has nothing of that
/// name.
void offer_removed_names(clang::Sema& sema);

/// Such a variable exists on both sides, though it has no __device__.
bool is_texture_reference(const clang::VarDecl& variable);

}  // namespace sateen::frontend
