#include "runtime/lifetime.h"

#include "runtime/capture.h"
#include "runtime/checker.h"
#include "runtime/event.h"
#include "runtime/executable_graph.h"
#include "runtime/exposure.h"
#include "runtime/graph_memory.h"
#include "runtime/graphics.h"
#include "runtime/pool.h"
#include "runtime/texture.h"
#include "runtime/tracing.h"

namespace sateen::runtime {
namespace {

Allocation starting_at(const void* address, Status otherwise = Status::kInvalidValue) {
  const auto allocation = find_allocation(address);
  if (!allocation) fail(otherwise);
  require(allocation->address == address);
  return *allocation;
}

void wait_and_release(const Allocation& allocation) {
  require(allocation.owner == Owner::kProgram);
  release_after_users(allocation);
}

}  // namespace

void free_device_memory(const void* address) {
  refuse_unsafe_call();
  const Allocation allocation = starting_at(address);
  require(allocation.kind == MemoryKind::kDevice || allocation.kind == MemoryKind::kManaged ||
          allocation.owner == Owner::kPool);
  if (allocation.owner == Owner::kOtherProcess) return close_shared_memory(address);
  if (allocation.owner == Owner::kGraph) {
    GraphMemory::take_back(address);
    if (checker) synchronize_users(allocation), checker->reclaim(nullptr, address);
    return;
  }
  if (allocation.owner != Owner::kPool) return wait_and_release(allocation);
  synchronize_users(allocation);
  Pool::free(address, nullptr);
}

void free_pinned_memory(const void* address) {
  refuse_unsafe_call();
  const Allocation allocation = starting_at(address);
  require(allocation.kind == MemoryKind::kPinned);
  wait_and_release(allocation);
}

void unregister_host_memory(const void* address) {
  const Allocation allocation = starting_at(address, Status::kNotRegistered);
  require(allocation.kind == MemoryKind::kRegistered);
  wait_and_release(allocation);
}

std::byte* allocate_in_order(Stream& stream, size_t bytes, Handle pool) {
  const auto source = pool ? handles<Pool>().at(pool, Status::kInvalidValue) : Pool::current_for(stream.device());
  if (!bytes) return nullptr;
  if (!stream.capturing()) return source->allocate(bytes, stream);
  if (source->settings().kind != MemoryKind::kDevice || source->settings().keys)
    throw Error(Status::kNotSupported, "capturing an allocation from a shared, host or managed pool is not supported");
  const auto memory = std::make_shared<GraphMemory>(source->device(), bytes);
  capture(stream, AllocateMemory{memory});
  return memory->address();
}

void free_in_order(Stream& stream, const void* address) {
  const Allocation allocation = starting_at(address);
  if (allocation.owner == Owner::kGraph) return submit(stream, FreeMemory{address});
  require(!stream.capturing());
  if (allocation.owner == Owner::kPool) return Pool::free(address, &stream);
  if (allocation.owner == Owner::kOtherProcess) return close_shared_memory(address);
  require(allocation.kind == MemoryKind::kDevice);
  wait_and_release(allocation);
}

void reset_device(Device& device) {
  device.streams().clear();
  if (tracer) tracer->forget(device);
  handles<Event>().remove_if([&](const Event& event) { return &event.device() == &device; });
  handles<ExecutableGraph>().remove_if([&](const ExecutableGraph& graph) { return graph.recorded_on(device); });
  handles<GraphicsResource>().remove_if([&](const GraphicsResource& each) { return &each.device == &device; });
  forget_textures(device);
  forget_arrays(device);
  Pool::forget_all(device);
  GraphMemory::take_back_all(device);
  Module::unload_all(device);
  device.drop_retired();
  close_all_shared_memory(device);
  release_all(device);
  end_exposure(device);
  device.reset();
  Module::restore_all();
}

}  // namespace sateen::runtime
