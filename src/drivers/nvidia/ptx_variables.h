// Finds out from an image's PTX whether a kernel may run from a second copy of its module.
#pragma once
#include <span>
#include <string_view>

#include "image/image.h"

namespace sateen::driver::nvidia {

/// Whether the kernel, or any function that is no kernel, names a variable whose value can change.
bool may_use_variables(std::string_view ptx, std::string_view kernel, std::span<const image::Variable> host_visible);

}  // namespace sateen::driver::nvidia
