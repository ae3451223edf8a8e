// Runs the translation of inline PTX on a module in LLVM's text form.
#pragma once
#include <string>
#include <string_view>

/// Throws what the translation throws, and InternalError if the IR is not valid before or after it.
std::string lower_text(const std::string& ir);

/// The same for a kernel with one asm statement, which has registers of each size and the operands "=r,l,r".
std::string lower_statement(std::string_view ptx);
