// AQL queues. A packet is checked when the doorbell rings, and its arguments again when it has run.
#pragma once
#include <dlfcn.h>

#include "hooks.h"
#include "loader.h"

struct Packet {
  Ordering ordering;
  hsa_kernel_dispatch_packet_t dispatch{};
  std::string kernel, arguments;  ///< Empty for a barrier.
  std::vector<Block*> used;

  void release() const {
    for (Block* block : used) --block->uses;
  }
};

struct Queue : hsa_queue_t {
  hsa_agent_t agent;
  void (*on_error)(hsa_status_t, hsa_queue_t*, void*);
  void* error_data;
  std::vector<hsa_kernel_dispatch_packet_t> slots;
  uint64_t read = 0, submitted = 0, written = 0;
  std::deque<Packet> packets;
  bool is_active = true, keeps_time = false;
  std::thread processor;
};

inline std::set<const hsa_queue_t*>& queues = *new std::set<const hsa_queue_t*>;
inline hsa_amd_system_event_callback_t on_system_event = nullptr;
inline void* system_event_data = nullptr;

inline Queue& queue_of(const hsa_queue_t* handle) {
  REQUIRE(queues.contains(handle));
  return *static_cast<Queue*>(const_cast<hsa_queue_t*>(handle));
}

inline void check_shape(const hsa_kernel_dispatch_packet_t& packet, uint32_t max_threads) {
  REQUIRE(packet.setup == 3 << HSA_KERNEL_DISPATCH_PACKET_SETUP_DIMENSIONS && !packet.reserved0 && !packet.reserved2);
  const uint32_t threads = packet.workgroup_size_x * packet.workgroup_size_y * packet.workgroup_size_z;
  REQUIRE(threads != 0 && threads <= max_threads);
  for (const auto& [grid, block] : {std::pair{packet.grid_size_x, packet.workgroup_size_x},
                                    {packet.grid_size_y, packet.workgroup_size_y},
                                    {packet.grid_size_z, packet.workgroup_size_z}})
    REQUIRE(grid != 0 && grid % block == 0);
}

inline Packet check_dispatch(const hsa_kernel_dispatch_packet_t& packet, hsa_agent_t agent) {
  char* const address = reinterpret_cast<char*>(packet.kernel_object);
  Block& code = mapped_block(address, 64, agent.handle);
  const auto owner = std::ranges::find(executables, &code, &Executable::block);
  REQUIRE(owner != executables.end() && (*owner)->is_frozen);
  const auto& symbols = (*owner)->symbols;
  const auto symbol = std::ranges::find(symbols, address, [](const auto& entry) { return entry.second.address; });
  REQUIRE(symbol != symbols.end() && symbol->second.is_kernel);
  check_shape(packet, (*owner)->max_threads);

  const auto* descriptor = reinterpret_cast<const uint32_t*>(code.contents_at(address));
  const uint32_t group_bytes = descriptor[0], private_bytes = descriptor[1], argument_bytes = descriptor[2];
  const bool has_dynamic_stack = descriptor[14] >> 11 & 1;
  REQUIRE(packet.group_segment_size >= group_bytes && packet.group_segment_size <= 64 << 10);
  REQUIRE(has_dynamic_stack ? packet.private_segment_size > private_bytes
                            : packet.private_segment_size == private_bytes);
  Block& arguments = mapped_block(packet.kernarg_address, argument_bytes, agent.handle);
  REQUIRE((arguments.flags & kArguments) && reinterpret_cast<uintptr_t>(packet.kernarg_address) % 16 == 0);
  ++code.uses, ++arguments.uses;
  return {Ordering({}, packet.completion_signal),
          packet,
          symbol->first.substr(0, symbol->first.size() - 3),
          std::string(static_cast<const char*>(packet.kernarg_address), argument_bytes),
          {&code, &arguments}};
}

inline Packet check_packet(const hsa_kernel_dispatch_packet_t& slot, hsa_agent_t agent) {
  // CUDA's order within a stream, and its view of memory, need no less.
  constexpr uint16_t kInOrder = 1 << HSA_PACKET_HEADER_BARRIER |
                                HSA_FENCE_SCOPE_SYSTEM << HSA_PACKET_HEADER_SCACQUIRE_FENCE_SCOPE |
                                HSA_FENCE_SCOPE_SYSTEM << HSA_PACKET_HEADER_SCRELEASE_FENCE_SCOPE;
  if (slot.header == (kInOrder | HSA_PACKET_TYPE_KERNEL_DISPATCH)) return check_dispatch(slot, agent);
  const auto barrier = std::bit_cast<hsa_barrier_and_packet_t>(slot);
  REQUIRE(barrier.header == (kInOrder | HSA_PACKET_TYPE_BARRIER_AND));
  REQUIRE(!barrier.reserved0 && !barrier.reserved1 && !barrier.reserved2);
  return {Ordering({std::begin(barrier.dep_signal), std::end(barrier.dep_signal)}, barrier.completion_signal)};
}

void ring_doorbell(Queue& queue, uint64_t index) {
  REQUIRE(queue.is_active && index >= queue.submitted && index < queue.written && index - queue.read < queue.size);
  for (; queue.submitted <= index; ++queue.submitted)
    queue.packets.push_back(check_packet(queue.slots[queue.submitted % queue.size], queue.agent));
  changed.notify_all();
}

/// As ROCr does it: a trap goes to the queue's handler, and a memory fault to the system's alone.
inline void report(Queue& queue, StandInOutcome outcome) {
  if (outcome == StandInOutcome::kTrap) return queue.on_error(HSA_STATUS_ERROR_EXCEPTION, &queue, queue.error_data);
  is_evicted = true;
  // The event of a reset is later than Debian's headers. It too starts with the agent.
  hsa_amd_event_t event{.event_type = HSA_AMD_GPU_MEMORY_FAULT_EVENT};
  if (outcome == StandInOutcome::kReset) answer(&event.event_type, 1);
  event.memory_fault = {queue.agent, 0xdead000, HSA_AMD_MEMORY_FAULT_PAGE_NOT_PRESENT};
  REQUIRE(on_system_event && on_system_event(&event, system_event_data) == HSA_STATUS_SUCCESS);
}

inline void process_packets(Queue& queue) {
  const auto run_kernel = reinterpret_cast<decltype(&stand_in_run_kernel)>(dlsym(RTLD_DEFAULT, "stand_in_run_kernel"));
  for (std::unique_lock lock(mutex);;) {
    changed.wait(lock, [&] {
      return !queue.is_active || (!is_evicted && !queue.packets.empty() && queue.packets.front().ordering.may_start());
    });
    if (!queue.is_active) return;
    const Packet packet = queue.packets.front();
    // The slot is free before its packet has ended.
    queue.slots[queue.read++ % queue.size].header = HSA_PACKET_TYPE_INVALID;
    if (!packet.kernel.empty() && run_kernel) {
      lock.unlock();
      const StandInOutcome outcome =
          run_kernel(packet.kernel.c_str(), architecture_of(queue.agent).c_str(), &packet.dispatch);
      if (outcome != StandInOutcome::kDone) return report(queue, outcome);
      lock.lock();
      if (!queue.is_active) return;
    }
    REQUIRE(packet.kernel.empty() ||
            packet.arguments ==
                std::string_view(static_cast<char*>(packet.dispatch.kernarg_address), packet.arguments.size()));
    packet.release();
    packet.ordering.complete(queue.keeps_time ? ticks_now() : 0);
    queue.packets.pop_front();
  }
}

hsa_status_t hsa_amd_register_system_event_handler(hsa_amd_system_event_callback_t handler, void* data) {
  REQUIRE(!std::exchange(on_system_event, handler));
  system_event_data = data;
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_queue_create(hsa_agent_t agent, uint32_t size, hsa_queue_type32_t type,
                              void (*on_error)(hsa_status_t, hsa_queue_t*, void*), void* data, uint32_t, uint32_t,
                              hsa_queue_t** handle) {
  const std::scoped_lock lock(mutex);
  REQUIRE(is_gpu(agent) && std::has_single_bit(size) && size >= 64 && size <= 1 << 17 && type == HSA_QUEUE_TYPE_MULTI &&
          on_error);
  auto* queue = new Queue{{.type = type, .doorbell_signal = new_signal(0), .size = size}, agent, on_error, data};
  queue->slots.resize(size, {.header = HSA_PACKET_TYPE_INVALID});
  queue->base_address = queue->slots.data();
  state_of(queue->doorbell_signal).doorbell_of = queue;
  queue->processor = std::thread(process_packets, std::ref(*queue));
  queues.insert(*handle = queue);
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_queue_inactivate(hsa_queue_t* handle) {
  const std::scoped_lock lock(mutex);
  Queue& queue = queue_of(handle);
  queue.is_active = false;
  for (const Packet& packet : std::exchange(queue.packets, {})) packet.release(), packet.ordering.drop();
  changed.notify_all();
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_queue_destroy(hsa_queue_t* handle) {
  std::unique_lock lock(mutex);
  const std::unique_ptr<Queue> queue(&queue_of(handle));
  // ROCr waits for the error handler, so that must not be the caller. After a memory fault the wait may never end.
  REQUIRE(!is_evicted && queue->packets.empty() && queue->processor.get_id() != std::this_thread::get_id());
  queue->is_active = false;
  state_of(queue->doorbell_signal) = {.value = 0, .is_promised = true};
  changed.notify_all();
  lock.unlock();
  queue->processor.join();
  lock.lock();
  queues.erase(handle);
  return HSA_STATUS_SUCCESS;
}

uint64_t hsa_queue_load_read_index_scacquire(const hsa_queue_t* handle) {
  const std::scoped_lock lock(mutex);
  return queue_of(handle).read;
}

uint64_t hsa_queue_add_write_index_screlease(const hsa_queue_t* handle, uint64_t count) {
  const std::scoped_lock lock(mutex);
  Queue& queue = queue_of(handle);
  return std::exchange(queue.written, queue.written + count);
}

hsa_status_t hsa_amd_profiling_set_profiler_enabled(hsa_queue_t* handle, int enable) {
  const std::scoped_lock lock(mutex);
  REQUIRE(queue_of(handle).written == 0);
  queue_of(handle).keeps_time = enable != 0;
  return HSA_STATUS_SUCCESS;
}
