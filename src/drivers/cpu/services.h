// The functions that lowered code calls.
#pragma once
#include "image/cpu_abi.h"

namespace sateen::driver::cpu {

/// Gives the services to the object that dlopen has just returned, and returns the address of `symbol` in it. Throws
/// Error if dlopen failed, or the object is no lowered code.
const void* bind_services(void* object, const char* symbol);

}  // namespace sateen::driver::cpu
