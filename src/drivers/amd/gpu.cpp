#include "drivers/amd/gpu.h"

#include <algorithm>
#include <cstring>

#include "drivers/common/device_services.h"

namespace sateen::driver::amd {
namespace {

/// What every architecture can give a lane.
constexpr size_t kMostStackBytes = size_t{120} << 10;

PoolMemory allocate_zeroed(hsa::Pool pool, size_t bytes, size_t zeroed_bytes) {
  PoolMemory memory = allocate_from(pool, bytes);
  const auto clear = [start = memory.get(), words = zeroed_bytes / sizeof(uint32_t)] {
    return hsa::library().hsa_amd_memory_fill(start, 0, words);
  };
  hsa::check(unless_lost(clear), "clear memory");
  return memory;
}

PoolMemory make_heap(hsa::Pool pool, size_t bytes) {
  const services::Heap head = empty_heap(bytes);
  PoolMemory heap = allocate_zeroed(pool, heap_bytes(head), heap_bookkeeping_bytes(head));
  const auto write = [start = heap.get(), head] { return hsa::library().hsa_memory_copy(start, &head, sizeof head); };
  hsa::check(unless_lost(write), "set up the heap");
  return heap;
}

}  // namespace

std::shared_ptr<Ring> Gpu::take_ring() {
  constexpr size_t kMostRings = 8;
  const std::scoped_lock lock(mutex_);
  const auto least = std::ranges::min_element(rings_, {}, [](const auto& ring) { return ring.use_count(); });
  if (least != rings_.end() && (least->use_count() == 1 || rings_.size() == kMostRings || fault() != Status::kSuccess))
    return *least;
  rings_.push_back(std::make_shared<Ring>(*this));
  if (fault() != Status::kSuccess) rings_.back()->abandon();
  return rings_.back();
}

services::Output& Gpu::output() {
  const services::Output wanted = empty_output(limits_.output);
  if (outputs_.empty() || outputs_.back().head().capacity != wanted.capacity) {
    outputs_.push_back({allocate_for_all(topology().coherent, sizeof wanted + wanted.capacity)});
    std::memset(outputs_.back().memory.get(), 0, sizeof wanted + wanted.capacity);
    outputs_.back().head() = wanted;
  }
  return outputs_.back().head();
}

amd_abi::LaunchFacts Gpu::facts(bool with_heap, bool with_grid_barrier) {
  const std::scoped_lock workspace_lock(workspace_mutex_);
  auto& [heap_limit, heap, grid_barrier] = workspace_;
  if (with_heap && !heap) heap = make_heap(card_.memory, heap_limit);
  if (with_grid_barrier && !grid_barrier)
    grid_barrier = allocate_zeroed(card_.memory, sizeof(unsigned), sizeof(unsigned));
  const std::scoped_lock lock(mutex_);
  return {.output = &output(),
          .heap = reinterpret_cast<services::Heap*>(heap.get()),
          .grid_barrier = with_grid_barrier ? reinterpret_cast<unsigned*>(grid_barrier.get()) : nullptr,
          .processors = static_cast<unsigned>(card_.properties.processors),
          .clock_khz = static_cast<unsigned>(card_.properties.clock_khz),
          .picoseconds_per_tick = 1'000'000'000'000 / std::max<uint64_t>(card_.counter_hertz, 1)};
}

/// Programs choose the limit for NVIDIA's frames. These are larger, and nothing notices an overflow.
uint32_t Gpu::stack_bytes() const {
  const std::scoped_lock lock(mutex_);
  return std::min(4 * limits_.stack, kMostStackBytes) / 16 * 16;
}

void Gpu::set_limit(Limit limit, size_t value) {
  if (limit == Limit::kHeapBytes) return set_heap_limit(value);
  if (limit == Limit::kStackBytes && value > kMostStackBytes)
    throw Error(Status::kInvalidValue, "a thread on an AMD GPU can have {} KiB of stack", kMostStackBytes >> 10);
  const std::scoped_lock lock(mutex_);
  (limit == Limit::kStackBytes ? limits_.stack : limits_.output) = value;
}

void Gpu::set_heap_limit(size_t bytes) {
  const std::scoped_lock lock(workspace_mutex_);
  if (workspace_.heap && bytes != workspace_.heap_limit)
    throw Error(Status::kInvalidValue);  // Kernels hold addresses in it.
  if (bytes > card_.properties.memory_bytes) throw Error(Status::kOutOfMemory);
  workspace_.heap_limit = bytes;
}

void Gpu::reset() {
  const std::scoped_lock workspace_lock(workspace_mutex_);
  std::unique_lock lock(mutex_);
  auto rings = std::exchange(rings_, {});
  // Destroying a queue waits for its error handler, which may want the lock.
  lock.unlock();
  rings.clear();
  lock.lock();
  flush_locked();
  outputs_.clear();
  workspace_ = {};
  cooperative.last.reset();
  limits_ = {};
  fault_ = is_lost() ? Status::kUnavailable : Status::kSuccess;
}

void Gpu::flush_locked() {
  for (OutputBuffer& output : outputs_) print_output(output.head(), output.reported_lost);
}

void Gpu::flush() {
  const std::scoped_lock lock(mutex_);
  flush_locked();
}

void Gpu::finish_wait() {
  flush();
  if (const Status status = fault(); status != Status::kSuccess) throw Error(status);
}

void Gpu::tell_locked(const Error& error) {
  flush_locked();
  fmt::print(stderr, "sateen: on {}, {}\n", card_.properties.name, error.what());
}

void Gpu::fail(const Error& error) {
  const std::scoped_lock lock(mutex_);
  if (fault() != Status::kSuccess) return;
  tell_locked(error);
  fault_ = is_fault(error.status()) ? error.status() : Status::kLaunchFailure;
  for (const std::shared_ptr<Ring>& ring : rings_) ring->abandon();
}

void Gpu::abandon_rings() {
  const std::scoped_lock lock(mutex_);
  for (const std::shared_ptr<Ring>& ring : rings_) ring->abandon();
}

void Gpu::fail_in_queue(hsa::Result result) {
  switch (result) {
    case hsa::Result::kApertureViolation:
    case hsa::Result::kMemoryFault:
      return fail({Status::kIllegalAddress, "a kernel used an address that is not the device's"});
    case hsa::Result::kIllegalInstruction:
      return fail({Status::kIllegalInstruction, "a kernel ran an illegal instruction"});
    case hsa::Result::kException:
      break;
    default:
      return fail({Status::kLaunchFailure, "a kernel could not start: {}", hsa::describe(result)});
  }
  std::unique_lock lock(mutex_);
  services::Fault cause = services::Fault::kNone;
  for (const OutputBuffer& output : outputs_) cause = std::max(cause, std::atomic_ref(output.head().fault).load());
  lock.unlock();
  const Error error = error_of(cause);
  fail({error.status(), "a kernel {}", error.what()});
}

bool Gpu::take_system_event(const hsa::SystemEvent& event) {
  const std::scoped_lock lock(mutex_);
  // With no ring, a memory fault is another library's. A reset is told to every process, whoever has caused it.
  const bool is_own_fault = event.kind == hsa::SystemEvent::kMemoryFault && !rings_.empty();
  if (event.agent != card_.agent || (!is_own_fault && event.kind != hsa::SystemEvent::kHardwareException)) return false;
  const Error error = is_own_fault ? Error(Status::kIllegalAddress,
                                           "a kernel used the address {:#x}, which is not the device's", event.address)
                                   : Error(Status::kLaunchFailure, "the card hung or was reset");
  if (fault() == Status::kSuccess) tell_locked(error);
  declare_loss(error.status());
  return true;
}

}  // namespace sateen::driver::amd
