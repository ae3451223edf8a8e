#include "drivers/monitor/amd_processes.h"

#include <algorithm>
#include <map>

namespace sateen::monitor {
namespace {

/// KFD gives each process a file for every GPU, so a user is one with memory or a queue there.
std::optional<Process> compute_use(const Path& folder, const std::vector<KfdNode>& nodes) {
  const Number pid = parse_integer(folder.filename().string());
  Number bytes;
  bool has_queue = false;
  for (const KfdNode& node : nodes) {
    if (const Number own = read_integer(folder / fmt::format("vram_{}", node.gpu_id))) bytes = bytes.value_or(0) + *own;
    for (const Path& queue : list_folder(folder / "queues")) has_queue |= read_integer(queue / "gpuid") == node.gpu_id;
  }
  return pid && (bytes > 0 || has_queue) ? std::optional(Process{*pid, bytes}) : std::nullopt;
}

Number parse_drm_bytes(std::string_view text) {
  const Number number = parse_integer(text);
  return number ? Number(*number << (text.ends_with("MiB") ? 20 : text.ends_with("KiB") ? 10 : 0)) : std::nullopt;
}

std::optional<Process> graphics_use(int64_t pid, const Path& folder, const PciDevice& card) {
  std::map<std::string, Number> clients;  // Descriptors that were duplicated are one client.
  for (const Path& descriptor : list_folder(folder / "fd")) {
    std::error_code ignored;
    if (!std::filesystem::read_symlink(descriptor, ignored).string().starts_with("/dev/dri/")) continue;
    const std::string info = read_text(folder / "fdinfo" / descriptor.filename());
    if (field_of(info, "drm-pdev") != card.slot) continue;
    const Number resident = parse_drm_bytes(field_of(info, "drm-resident-vram"));
    clients[field_of(info, "drm-client-id")] = resident ? resident : parse_drm_bytes(field_of(info, "drm-memory-vram"));
  }
  Process process{.pid = pid, .is_graphics = true};
  for (const auto& [client, bytes] : clients)
    if (bytes) process.memory_bytes = process.memory_bytes.value_or(0) + *bytes;
  return clients.empty() || process.memory_bytes == 0 ? std::nullopt : std::optional(process);
}

}  // namespace

std::vector<KfdNode> kfd_nodes(const PciDevice& card) {
  const PciAddress address = PciAddress::parse(card.slot).value_or(PciAddress{});
  std::vector<KfdNode> nodes;
  for (const Path& folder : list_folder(system_path("sys/class/kfd/kfd/topology/nodes"))) {
    const std::string properties = read_text(folder / "properties");
    const auto property = [&](const char* key) { return parse_integer(field_of(properties, key)).value_or(0); };
    const Number gpu_id = if_positive(read_integer(folder / "gpu_id"));  // A CPU's is 0.
    // The lowest three bits of a location are the function, or the partition.
    if (!gpu_id || property("domain") != address.domain ||
        property("location_id") >> 3 != (address.bus << 5 | address.device))
      continue;
    const int64_t target = property("gfx_target_version");
    nodes.push_back({parse_integer(folder.filename().string()).value_or(0), *gpu_id,
                     target ? fmt::format("gfx{}{:x}{:x}", target / 10000, target / 100 % 100, target % 100) : ""});
  }
  return nodes;
}

std::vector<Process> amd_processes(const PciDevice& card) {
  const std::vector<KfdNode> nodes = kfd_nodes(card);
  std::vector<Process> processes;
  for (const Path& folder : list_folder(system_path("sys/class/kfd/kfd/proc")))
    if (const auto process = compute_use(folder, nodes)) processes.push_back(*process);
  // A compute process has the card's DRM file open as well.
  for (const auto& [pid, folder] : list_processes())
    if (!std::ranges::count(processes, pid, &Process::pid))
      if (const auto process = graphics_use(pid, folder, card)) processes.push_back(*process);
  return processes;
}

}  // namespace sateen::monitor
