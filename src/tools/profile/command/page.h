// The profile as one HTML file that needs no other.
#pragma once
#include "support/output.h"
#include "tools/profile/command/summary.h"

namespace sateen::profile {

void write_page(Output& output, const Profile& profile, const Summary& summary);

}  // namespace sateen::profile
