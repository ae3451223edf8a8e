// Memory that a program maps itself. Pages are files in memory, so they can be mapped twice or sent to another process.
#pragma once
#include "drivers/sharing.h"

namespace sateen::driver::cpu {

/// The device's pages take no more than `capacity` bytes in all.
std::unique_ptr<AddressSpace> make_address_space(size_t capacity);

}  // namespace sateen::driver::cpu
