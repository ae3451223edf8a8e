// Kernel images on an NVIDIA GPU. The driver library compiles the embedded PTX, and keeps its own cache of the results.
#pragma once
#include "drivers/nvidia/library.h"

namespace sateen::driver::nvidia {

/// `architecture` is 900 for sm_90.
std::unique_ptr<Module> load_module(Context& context, const image::Image& image, uint32_t architecture);

/// The launch's kernel comes from load_module.
void launch_kernel(Context& context, Object stream, const Launch& launch);

}  // namespace sateen::driver::nvidia
