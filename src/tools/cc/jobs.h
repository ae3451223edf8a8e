// Carries out a command line.
#pragma once
#include "tools/cc/command_line.h"

namespace sateen::cc {

/// Gives the exit status. Throws UserError if a step fails.
int run_jobs(CommandLine line);

}  // namespace sateen::cc
