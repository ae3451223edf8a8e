// Who uses an AMD GPU: compute processes from KFD, and graphics ones from the fdinfo of DRM's files.
#pragma once
#include "drivers/monitor/system_files.h"

namespace sateen::monitor {

/// A GPU in KFD's topology. A card that is split into partitions has several.
struct KfdNode {
  int64_t number, gpu_id;
  std::string architecture;  ///< Empty on old kernels.
};

std::vector<KfdNode> kfd_nodes(const PciDevice& card);

/// Graphics processes of other users are seen by root alone.
std::vector<Process> amd_processes(const PciDevice& card);

}  // namespace sateen::monitor
