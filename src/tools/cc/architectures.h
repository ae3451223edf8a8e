// From the architectures that a build asks for to the passes that serve them.
#pragma once
#include <span>
#include <string_view>

#include "compiler/frontend/options.h"

namespace sateen::cc {

/// Reads a value of -arch or -code. Gives nothing for a name that asks for no particular one, such as `native`.
std::optional<nvidia::Architecture> parse_architecture(std::string_view name);

void choose_passes(std::span<const nvidia::Architecture> asked, frontend::Options& options);

}  // namespace sateen::cc
