// What must be changed or refused in device code before Clang generates it.
#pragma once

namespace clang {
class FunctionDecl;
}  // namespace clang

namespace sateen::frontend {

/// Clang folds `1u << 32` to poison before any pass could clamp it.
void clamp_constant_shifts(clang::FunctionDecl& function);

/// A long double is a double on a device, so an object that holds one has another layout there.
void check_long_double(const clang::FunctionDecl& kernel);

}  // namespace sateen::frontend
