// Build files often name a vendor's toolkit outright. Its headers and libraries must not mix with Sateen's.
#pragma once
#include "tools/cc/command_line.h"

namespace sateen::cc {

/// Takes the vendors' folders out of the command line and out of the compilers' environment variables.
void drop_vendor_paths(CommandLine& line);

}  // namespace sateen::cc
