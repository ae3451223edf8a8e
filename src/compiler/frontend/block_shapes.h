// Which block shapes of each kernel get their own code ahead of time.
#pragma once
#include <vector>

#include "image/cpu_code.h"

namespace sateen::frontend {

/// A list for each of the image's kernels, in its order. docs/shipping.md states the rules.
std::vector<std::vector<cpu_abi::Triple>> choose_block_shapes(const image::Image& image,
                                                              const image::CpuRequest& request);

}  // namespace sateen::frontend
