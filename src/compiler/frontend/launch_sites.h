// The block shapes that host code launches its kernels with.
#pragma once
#include <vector>

#include "image/cpu_code.h"

namespace llvm {
class Module;
}

namespace sateen::frontend {

/// Takes the host's module as Clang made it. The answer is a guide to what is worth compiling, and may miss launches.
std::vector<image::LaunchSite> find_launch_sites(const llvm::Module& host);

}  // namespace sateen::frontend
