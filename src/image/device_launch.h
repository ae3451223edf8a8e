// How an image shows that its kernels launch kernels. Binaries depend on these names and numbers.
#pragma once
#include <cstdint>
#include <string>
#include <string_view>

#include "support/hash.h"

namespace sateen::image {

/// The variable that holds a __sateen::LaunchQueue.
inline constexpr std::string_view kLaunchQueueVariable = "__sateen_launch_queue";

/// An image has a variable of this name if the kernel may use the queue.
inline std::string launcher_mark(std::string_view kernel) { return std::string(kernel) + "_uses_launch_queue"; }

/// What device code has in place of a kernel's address.
inline uint64_t kernel_number(std::string_view kernel) {
  return std::stoull(hash_hex(kernel).substr(0, 16), nullptr, 16) | 0x100;
}

}  // namespace sateen::image
