#include "runtime/graph_memory.h"

#include <algorithm>

#include "runtime/handles.h"

namespace sateen::runtime {
namespace {

struct Ledger {
  std::mutex mutex;
  std::unordered_map<const Device*, GraphMemory::Usage> usage;
};

}  // namespace

GraphMemory::GraphMemory(Device& device, size_t bytes) : memory_(device, bytes, MemoryKind::kDevice, Owner::kGraph) {
  auto& ledger = immortal<Ledger>();
  const std::scoped_lock lock(ledger.mutex);
  Usage& usage = ledger.usage[&device];
  usage.current += bytes;
  usage.highest = std::max(usage.highest, usage.current);
}

GraphMemory::~GraphMemory() {
  auto& ledger = immortal<Ledger>();
  const std::scoped_lock lock(ledger.mutex);
  ledger.usage[&memory_.device()].current -= memory_.bytes();
}

void GraphMemory::hand_out() { handles<GraphMemory>().add(shared_from_this(), address()); }

bool GraphMemory::handed_out() const { return handles<GraphMemory>().find(address()) != nullptr; }

void GraphMemory::take_back(const void* address) { handles<GraphMemory>().remove(address, Status::kInvalidValue); }

void GraphMemory::take_back_all(const Device& device) {
  handles<GraphMemory>().remove_if([&](const GraphMemory& held) { return &held.memory_.device() == &device; });
}

GraphMemory::Usage GraphMemory::usage(const Device& device) {
  auto& ledger = immortal<Ledger>();
  const std::scoped_lock lock(ledger.mutex);
  return ledger.usage[&device];
}

void GraphMemory::forget_highest(const Device& device) {
  auto& ledger = immortal<Ledger>();
  const std::scoped_lock lock(ledger.mutex);
  ledger.usage[&device].highest = ledger.usage[&device].current;
}

}  // namespace sateen::runtime
