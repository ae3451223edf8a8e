// The functions that lowered code calls.
#pragma once
#include "image/cpu_abi.h"

namespace sateen::driver::cpu {

const cpu_abi::Services& services();

}  // namespace sateen::driver::cpu
