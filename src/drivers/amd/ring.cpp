#include "drivers/amd/ring.h"

#include <algorithm>
#include <cstring>
#include <thread>

#include "drivers/amd/gpu.h"
#include "support/rounding.h"

namespace sateen::driver::amd {
namespace {

constexpr uint32_t kPackets = 4096;
constexpr size_t kPageBytes = size_t{256} << 10;
/// No parameter asks for more, and no two launches' arguments share a cache line.
constexpr size_t kArgumentAlignment = 256;

}  // namespace

Ring::Ring(Gpu& gpu) : gpu_(gpu) {
  const auto on_error = [](hsa::Result result, hsa::Queue* /*queue*/, void* owner) {
    static_cast<Gpu*>(owner)->fail_in_queue(result);
  };
  hsa::check(hsa::library().hsa_queue_create(gpu.card().agent, kPackets, hsa::kManyProducers, on_error, &gpu,
                                             UINT32_MAX, UINT32_MAX, &queue_),
             "make a queue");
  // The command processor reads this setting once, so it cannot wait for the first timed event.
  hsa::library().hsa_amd_profiling_set_profiler_enabled(queue_, 1);
}

Ring::~Ring() {
  stand_in_.drain();
  // After a memory fault, some releases of ROCr would wait for ever for the queue's error handler.
  if (!is_lost()) hsa::library().hsa_queue_destroy(queue_);
}

void Ring::dispatch(hsa::DispatchPacket packet, std::span<const std::byte> arguments,
                    const amd_abi::LaunchFacts& facts) {
  const size_t facts_offset = round_up(arguments.size(), alignof(amd_abi::LaunchFacts));
  const std::scoped_lock lock(mutex_);
  if (is_abandoned_) return;
  std::byte* const room = room_for_arguments(facts_offset + sizeof facts);
  std::ranges::copy(arguments, room);
  std::memcpy(room + facts_offset, &facts, sizeof facts);
  packet.arguments = room;
  publish(&packet);
}

void Ring::barrier(std::span<const SharedSignal> after, const SharedSignal& completion) {
  constexpr size_t kPerPacket = hsa::BarrierPacket().after.size();
  const std::scoped_lock lock(mutex_);
  for (; after.size() > kPerPacket; after = after.subspan(kPerPacket))
    push_barrier({{after.begin(), after.begin() + kPerPacket}, std::make_shared<Signal>()});
  push_barrier({{after.begin(), after.end()}, completion});
}

void Ring::abandon() {
  const std::scoped_lock lock(mutex_);
  is_abandoned_ = true;
  hsa::library().hsa_queue_inactivate(queue_);
  for (Barrier& barrier : in_flight_) finish_on_host(std::move(barrier));
  in_flight_.clear();
}

void Ring::push_barrier(Barrier barrier) {
  barrier.completion->is_submitted = true;
  if (is_abandoned_) return finish_on_host(std::move(barrier));
  while (!in_flight_.empty() && in_flight_.front().completion->done()) in_flight_.pop_front();
  hsa::BarrierPacket packet{.completion = barrier.completion->handle()};
  std::ranges::transform(barrier.after, packet.after.begin(), &Signal::handle);
  in_flight_.push_back(std::move(barrier));
  publish(&packet);
}

void Ring::finish_on_host(Barrier barrier) {
  stand_in_.push([barrier = std::move(barrier)] {
    for (const SharedSignal& signal : barrier.after) signal->wait();
    barrier.completion->finish();
  });
}

/// A kernel reads its arguments until it ends, so a full page is fenced by a barrier before it is used again.
std::byte* Ring::room_for_arguments(size_t bytes) {
  if (bytes > kPageBytes) throw Error(Status::kInvalidValue, "a kernel has over {} bytes of arguments", kPageBytes);
  if (pages_.empty() || page_used_ + bytes > kPageBytes) {
    if (!pages_.empty()) push_barrier({{}, pages_.back().last_use = std::make_shared<Signal>()});
    if (!pages_.empty() && pages_.front().last_use->done()) {
      pages_.push_back({std::move(pages_.front().memory)});
      pages_.pop_front();
    } else {
      pages_.push_back({allocate_for_all(topology().arguments, kPageBytes)});
    }
    page_used_ = 0;
  }
  return pages_.back().memory.get() + std::exchange(page_used_, page_used_ + round_up(bytes, kArgumentAlignment));
}

/// The command processor may read a slot at any time, and takes it for a packet as soon as its first word says so.
void Ring::publish(const void* packet) {
  const hsa::Library& library = hsa::library();
  while (written_ - library.hsa_queue_load_read_index_scacquire(queue_) >= queue_->size - 1) {
    if (gpu_.fault() != Status::kSuccess) return;  // The ring is about to be abandoned.
    std::this_thread::sleep_for(std::chrono::microseconds(50));
  }
  auto* const slot = static_cast<uint32_t*>(queue_->packets) + written_ % queue_->size * (hsa::kPacketBytes / 4);
  std::array<uint32_t, hsa::kPacketBytes / 4> words{};
  std::memcpy(words.data(), packet, sizeof words);
  library.hsa_queue_add_write_index_screlease(queue_, 1);
  std::copy(words.begin() + 1, words.end(), slot + 1);
  std::atomic_ref(*slot).store(words[0], std::memory_order_release);
  library.hsa_signal_store_screlease(queue_->doorbell, static_cast<int64_t>(written_++));
}

}  // namespace sateen::driver::amd
