// nvcc lets inline PTX name a special register with one percent sign, as in `mov.u32 %0, %laneid;`.
#pragma once

namespace clang {
class Preprocessor;
}

namespace sateen::frontend {

/// Doubles such signs in the text of every asm statement that the parser goes on to read.
void escape_special_registers(clang::Preprocessor& preprocessor);

}  // namespace sateen::frontend
