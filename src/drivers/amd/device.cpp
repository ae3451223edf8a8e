// AMD GPUs: finding them, and their memory.
#include <fmt/ranges.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <set>

#include "drivers/amd/module.h"
#include "drivers/amd/queue.h"
#include "support/environment.h"

namespace sateen::driver {
namespace amd {
namespace {

/// Without a handler, ROCr aborts the process at a memory fault. It cannot be taken away, so the GPUs live for good.
Gpu& gpu_of(const Card& card) {
  static std::deque<Gpu>& gpus = []() -> std::deque<Gpu>& {
    auto* const all = new std::deque<Gpu>;
    for (const Card& each : topology().cards) all->emplace_back(each);
    const auto handle = [](const hsa::SystemEvent* event, void* list) {
      auto& every = *static_cast<std::deque<Gpu>*>(list);
      if (std::ranges::none_of(every, [&](Gpu& gpu) { return gpu.take_system_event(*event); }))
        return hsa::Result::kError;
      for (Gpu& gpu : every) gpu.abandon_rings();
      return hsa::Result::kSuccess;
    };
    hsa::check(hsa::library().hsa_amd_register_system_event_handler(handle, all), "take a handler for faults");
    return *all;
  }();
  return gpus[&card - topology().cards.data()];
}

class AmdDevice final : public Device {
 public:
  AmdDevice(const Card& card, Lower lower) : card_(card), gpu_(gpu_of(card)), lower_(std::move(lower)) {}

  const Properties& properties() const override { return card_.properties; }
  size_t free_memory() override { return hsa::agent_info<uint64_t>(card_.agent, hsa::AgentInfo::kFreeBytes); }

  std::byte* allocate(size_t bytes, MemoryKind kind) override {
    if (kind != MemoryKind::kDevice) return allocate_for_all(topology().coherent, bytes).release();
    gpu_.refuse_if_lost();
    PoolMemory memory = allocate_from(card_.memory, bytes);
    const std::scoped_lock lock(mutex_);
    if (users_.size() > 1) admit_users(memory.get());
    allocations_.insert(memory.get());
    return memory.release();
  }

  std::byte* pin(std::byte* host, size_t bytes) override {
    const std::vector<hsa::Agent>& agents = topology().agents;
    std::byte* address = nullptr;
    hsa::check(hsa::library().hsa_amd_memory_lock_to_pool(host, bytes, agents.data(), static_cast<int>(agents.size()),
                                                          topology().coherent, 0, &address),
               "pin the memory");
    return address;
  }

  void release(std::byte* address, size_t /*bytes*/, MemoryKind kind) override {
    if (kind == MemoryKind::kRegistered) {
      hsa::library().hsa_amd_memory_unlock(address);
      return;
    }
    const PoolMemory freed(address);
    const std::scoped_lock lock(mutex_);
    allocations_.erase(address);
  }

  std::unique_ptr<Queue> create_queue(QueueOptions /*options*/) override { return make_queue(gpu_); }
  std::unique_ptr<Event> create_event(EventOptions /*options*/) override { return make_event(gpu_); }
  std::unique_ptr<Module> load(const image::Image& image) override { return load_module(gpu_, image, lower_); }
  void set_limit(Limit limit, size_t value) override { gpu_.set_limit(limit, value); }
  void reset() override { gpu_.reset(); }

  bool is_foreign_memory(const std::byte* address) override { return locate(address, 1).on_device != nullptr; }

  bool reach(Device& peer, bool enable) override {
    auto& other = static_cast<AmdDevice&>(peer);
    int access = hsa::kNeverAllowed;
    hsa::check(
        hsa::library().hsa_amd_agent_memory_pool_get_info(card_.agent, other.card_.memory, hsa::kPoolAccess, &access),
        "say whether two cards are linked");
    if (access == hsa::kNeverAllowed) return false;
    const std::scoped_lock lock(other.mutex_);
    if (enable && std::ranges::count(other.users_, card_.agent) == 0) {
      other.users_.push_back(card_.agent);
      for (const std::byte* allocation : other.allocations_) other.admit_users(allocation);
    }
    return true;
  }

 private:
  void admit_users(const std::byte* allocation) const {
    hsa::check(hsa::library().hsa_amd_agents_allow_access(users_.size(), users_.data(), nullptr, allocation),
               "map memory for another card");
  }

  const Card& card_;
  Gpu& gpu_;
  const Lower lower_;
  std::mutex mutex_;
  std::vector<hsa::Agent> users_{card_.agent};  ///< The cards whose kernels may use this one's memory.
  std::set<const std::byte*> allocations_;
};

bool can_open_kernel_driver() {
  return access((std::string(read_variable("SATEEN_SYSROOT")) + "/dev/kfd").c_str(), R_OK | W_OK) == 0;
}

}  // namespace
}  // namespace amd

bool serves_amd_card(std::string_view architecture) {
  return image::find_amd_architecture(architecture) && amd::can_open_kernel_driver() && amd::hsa::is_installed();
}

Discovery discover_amd(const Lower& lower) {
  // This one system call is all that a machine without AMD's kernel driver pays.
  if (!amd::can_open_kernel_driver())
    return {.advice = fmt::format("/dev/kfd cannot be opened: {}", std::strerror(errno))};
  Discovery discovery;
  try {
    const amd::Topology& found = amd::topology();
    for (const amd::Card& card : found.cards)
      discovery.devices.push_back(std::make_unique<amd::AmdDevice>(card, lower));
    if (found.cards.empty())
      discovery.advice = found.unsupported.empty()
                             ? "ROCr sees no GPU"
                             : fmt::format("Sateen has no code for {}, only for {}",
                                           fmt::join(found.unsupported, " or "), image::kAmdArchitectures);
  } catch (const std::runtime_error& error) {
    discovery.advice = error.what();
  }
  return discovery;
}

}  // namespace sateen::driver
