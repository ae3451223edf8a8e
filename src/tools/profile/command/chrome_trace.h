// The profile in Chrome's trace event format.
#pragma once
#include "support/output.h"
#include "tools/profile/command/summary.h"

namespace sateen::profile {

void write_chrome_trace(Output& output, const Profile& profile, const Summary& summary);

}  // namespace sateen::profile
