#include "drivers/amd/topology.h"

#include <algorithm>
#include <optional>

namespace sateen::driver::amd {
namespace {

using hsa::agent_info;
using hsa::AgentInfo;

template <class Handle>
hsa::Result collect(Handle handle, void* list) {
  static_cast<std::vector<Handle>*>(list)->push_back(handle);
  return hsa::Result::kSuccess;
}

template <class T>
T pool_info(hsa::Pool pool, hsa::PoolInfo which) {
  T value{};
  hsa::check(hsa::library().hsa_amd_memory_pool_get_info(pool, which, &value), "describe a pool of memory");
  return value;
}

/// One that has exactly these flags.
std::optional<hsa::Pool> find_pool(hsa::Agent agent, uint32_t flags) {
  std::vector<hsa::Pool> pools;
  hsa::check(hsa::library().hsa_amd_agent_iterate_memory_pools(agent, collect<hsa::Pool>, &pools), "list memory");
  for (const hsa::Pool pool : pools)
    if (pool_info<uint32_t>(pool, hsa::PoolInfo::kSegment) == hsa::kGlobalSegment &&
        pool_info<bool>(pool, hsa::PoolInfo::kCanAllocate) && pool_info<uint32_t>(pool, hsa::PoolInfo::kFlags) == flags)
      return pool;
  return std::nullopt;
}

std::string agent_text(hsa::Agent agent, AgentInfo which) {
  return agent_info<std::array<char, 65>>(agent, which).data();
}

Properties read_properties(const Card& card) {
  const auto number = [&](AgentInfo which) { return static_cast<int>(agent_info<uint32_t>(card.agent, which)); };
  Properties properties;
  const std::string product = agent_text(card.agent, AgentInfo::kProductName);
  properties.name = fmt::format("{} ({})", product.empty() ? "AMD GPU" : product, card.architecture);
  std::string uuid = agent_text(card.agent, AgentInfo::kUuid);
  // Many Radeons have no serial number, and programs tell cards apart by this.
  if (uuid == "GPU-XX")
    uuid = fmt::format("GPU-{:08x}{:08x}", number(AgentInfo::kPciDomain), number(AgentInfo::kPciAddress));
  uuid.copy(reinterpret_cast<char*>(properties.uuid.data()), properties.uuid.size(), uuid.find('-') + 1);
  properties.processors = std::max<int>(1, number(AgentInfo::kComputeUnits) / card.traits->units_per_processor);
  // Its eight engines have unequal numbers of units, and ROCr lets a cooperative grid count on no more than this.
  if (card.architecture == "gfx90a") properties.processors = std::max(1, properties.processors / 8 * 8 - 8);
  properties.clock_khz = 1000 * number(AgentInfo::kClockMhz);
  properties.memory_clock_khz = 1000 * number(AgentInfo::kMemoryClockMhz);
  properties.memory_bus_bits = number(AgentInfo::kMemoryBusBits);
  properties.l2_bytes = agent_info<std::array<int, 4>>(card.agent, AgentInfo::kCacheBytes)[1];
  properties.blocks_per_processor = 16;  // It has so many barriers.
  properties.shared_per_block_optin = properties.shared_per_processor = 64 * 1024;
  properties.pci_domain = number(AgentInfo::kPciDomain);
  properties.pci_bus = number(AgentInfo::kPciAddress) >> 8 & 0xff;
  properties.pci_device = number(AgentInfo::kPciAddress) >> 3 & 0x1f;
  properties.memory_bytes = pool_info<size_t>(card.memory, hsa::PoolInfo::kBytes);
  return properties;
}

void add_gpu(Topology& found, hsa::Agent agent) {
  Card card{.agent = agent, .architecture = agent_text(agent, AgentInfo::kArchitecture)};
  card.traits = image::find_amd_architecture(card.architecture);
  const auto memory = find_pool(agent, hsa::kCoarseGrained);
  if (!card.traits || !memory) return found.unsupported.push_back(card.architecture);
  if (hsa::library().hsa_agent_get_info(agent, AgentInfo::kCounterHertz, &card.counter_hertz) != hsa::Result::kSuccess)
    throw UserError("this ROCr is too old; install that of ROCm 6 or later");
  card.memory = *memory;
  card.properties = read_properties(card);
  found.cards.push_back(std::move(card));
  found.agents.push_back(agent);
}

Topology read_topology() {
  const hsa::Library& library = hsa::library();
  Topology found{};
  hsa::check(library.hsa_system_get_info(hsa::kTimestampHertz, &found.timestamp_hertz), "give its clock's rate");
  std::vector<hsa::Agent> agents;
  hsa::check(library.hsa_iterate_agents(collect<hsa::Agent>, &agents), "list the devices");
  bool has_host = false;
  for (const hsa::Agent agent : agents) {
    const auto kind = agent_info<hsa::AgentKind>(agent, AgentInfo::kKind);
    if (kind == hsa::AgentKind::kGpu) add_gpu(found, agent);
    if (kind != hsa::AgentKind::kCpu || has_host) continue;
    const auto arguments = find_pool(agent, hsa::kFineGrained | hsa::kKernelArguments);
    if (!arguments) continue;  // A socket may have no memory.
    has_host = true;
    found.host = agent;
    found.arguments = *arguments;
    found.coherent = find_pool(agent, hsa::kFineGrained).value_or(*arguments);
  }
  if (!has_host) throw UserError("ROCr offers none of the host's memory to GPUs");
  return found;
}

}  // namespace

const Topology& topology() {
  static const Topology& found = *new Topology(read_topology());  // Work may be in flight at exit.
  return found;
}

}  // namespace sateen::driver::amd
