// The architectures that host code and CPU kernels can be built for.
#pragma once

namespace sateen {

/// Registers LLVM's x86-64 and AArch64 back ends.
void initialize_host_targets();

}  // namespace sateen
