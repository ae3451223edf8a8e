// From the architectures that a build asks for to the passes that serve them.
#pragma once
#include <span>
#include <string_view>

#include "compiler/frontend/options.h"

namespace sateen::cc {

using Architectures = std::vector<nvidia::Architecture>;

/// What a value of -arch or -code asks for. That is nothing for one of AMD's names.
Architectures parse_architecture(std::string_view name);

void choose_passes(std::span<const nvidia::Architecture> asked, frontend::Options& options);

}  // namespace sateen::cc
