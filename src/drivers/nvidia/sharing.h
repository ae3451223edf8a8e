// Mapped memory and sharing between processes, as NVIDIA's own. Keys and descriptors are those of NVIDIA's runtime.
#pragma once
#include "drivers/nvidia/library.h"
#include "drivers/sharing.h"

namespace sateen::driver::nvidia {

std::unique_ptr<AddressSpace> make_address_space(Context& context);
std::unique_ptr<Sharing> make_sharing(Context& context);

}  // namespace sateen::driver::nvidia
