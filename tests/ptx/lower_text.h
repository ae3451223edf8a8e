// Runs the translation of inline PTX on a module in LLVM's text form.
#pragma once
#include <string>

/// Throws what the translation throws, and InternalError if the IR is not valid before or after it.
std::string lower_text(const std::string& ir);
