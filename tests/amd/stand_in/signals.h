#pragma once
#include <deque>

#include "machine.h"

struct SignalState {
  hsa_signal_value_t value;
  int readers = 0;           ///< Packets and copies that have yet to wait for it.
  bool is_promised = false;  ///< A packet or a copy will decrement it.
  uint64_t end_time = 0;     ///< Set by a packet of a queue that keeps times.
  struct Queue* doorbell_of = nullptr;
};

inline std::deque<SignalState>& signals = *new std::deque<SignalState>;

inline SignalState& state_of(hsa_signal_t signal) {
  REQUIRE(signal.handle - 1 < signals.size());
  return signals[signal.handle - 1];
}

inline hsa_signal_t new_signal(hsa_signal_value_t value) {
  signals.push_back({value});
  return {signals.size()};
}

/// The signals of a packet or a copy, from when it is submitted until it ends.
struct Ordering {
  Ordering(std::vector<hsa_signal_t> given, hsa_signal_t completion) : after(std::move(given)), completion(completion) {
    std::erase_if(after, [](hsa_signal_t signal) { return signal.handle == 0; });
    for (const hsa_signal_t signal : after) ++state_of(signal).readers;
    if (!completion.handle) return;
    REQUIRE(state_of(completion).value == 1 && (is_evicted || !state_of(completion).is_promised));
    state_of(completion).is_promised = true;
  }

  bool may_start() const {
    return std::ranges::all_of(after, [](hsa_signal_t signal) { return state_of(signal).value == 0; });
  }

  void drop() const {
    for (const hsa_signal_t signal : after) --state_of(signal).readers;
    if (completion.handle) state_of(completion).is_promised = false;
  }

  void complete(uint64_t time) const {
    drop();
    if (completion.handle) --state_of(completion).value, state_of(completion).end_time = time;
    changed.notify_all();
  }

  std::vector<hsa_signal_t> after;
  hsa_signal_t completion;
};

void ring_doorbell(Queue& queue, uint64_t index);

hsa_status_t hsa_signal_create(hsa_signal_value_t value, uint32_t consumers, const hsa_agent_t*, hsa_signal_t* signal) {
  const std::scoped_lock lock(mutex);
  REQUIRE(consumers == 0);  // Any card may wait for it.
  return answer(signal, new_signal(value));
}

hsa_signal_value_t hsa_signal_load_scacquire(hsa_signal_t signal) {
  const std::scoped_lock lock(mutex);
  return state_of(signal).value;
}

void hsa_signal_store_screlease(hsa_signal_t signal, hsa_signal_value_t value) {
  const std::scoped_lock lock(mutex);
  SignalState& state = state_of(signal);
  if (state.doorbell_of) return ring_doorbell(*state.doorbell_of, value);
  REQUIRE(is_evicted || (!state.is_promised && (value == 0 || state.readers == 0)));
  state.value = value;
  state.end_time = 0;
  changed.notify_all();
}

/// Returns early, as the specification allows.
hsa_signal_value_t hsa_signal_wait_scacquire(hsa_signal_t signal, hsa_signal_condition_t condition,
                                             hsa_signal_value_t bound, uint64_t ticks, hsa_wait_state_t) {
  REQUIRE(condition == HSA_SIGNAL_CONDITION_LT && ticks <= kTicksPerSecond);  // The card may stop for good.
  std::unique_lock lock(mutex);
  changed.wait_for(lock, std::chrono::milliseconds(20), [&] { return state_of(signal).value < bound; });
  return state_of(signal).value;
}

hsa_status_t hsa_amd_profiling_get_dispatch_time(hsa_agent_t agent, hsa_signal_t signal,
                                                 hsa_amd_profiling_dispatch_time_t* time) {
  const std::scoped_lock lock(mutex);
  const SignalState& state = state_of(signal);
  REQUIRE(is_gpu(agent) && state.value == 0 && state.end_time != 0);
  return answer(time, hsa_amd_profiling_dispatch_time_t{state.end_time, state.end_time});
}
