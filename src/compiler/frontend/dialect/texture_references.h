// The old-style `texture<float, 2> image;`. CUDA 12 removed it, and newer programs use the name for their own things.
#pragma once

namespace clang {
class Sema;
class VarDecl;
}  // namespace clang

namespace sateen::frontend {

/// Makes `texture<` and `surface<` name Sateen's templates wherever the program has nothing of that name.
void offer_texture_templates(clang::Sema& sema);

/// Such a variable exists on both sides, though it has no __device__.
bool is_texture_reference(const clang::VarDecl& variable);

}  // namespace sateen::frontend
