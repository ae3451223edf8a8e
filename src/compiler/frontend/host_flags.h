// The host compiler's flags, which may be GCC's or Intel's, as Clang can take them.
#pragma once
#include "compiler/frontend/options.h"

namespace sateen::frontend {

/// Leaves out what Clang does not know, and what has no meaning on that side.
std::vector<std::string> usable_flags(const std::vector<std::string>& flags, Side side);

}  // namespace sateen::frontend
