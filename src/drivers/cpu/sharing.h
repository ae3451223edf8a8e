// Memory and events that processes share. A key names a file in memory by its owner's process and descriptor, so only
// the same user's processes, in the same namespace, can open it.
#pragma once
#include "drivers/sharing.h"

namespace sateen::driver::cpu {

/// One serves all of the process's devices.
Sharing& process_sharing();

}  // namespace sateen::driver::cpu
