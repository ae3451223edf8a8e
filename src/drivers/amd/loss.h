// After a memory fault or a reset of a card, the kernel's driver runs none of the process's queues there again: not new
// ones, and not those behind ROCr's copies. And ROCr reports only the first such event. So every card is then given up
// for good, and nothing may wait for one.
#pragma once
#include <chrono>

#include "drivers/amd/hsa.h"

namespace sateen::driver::amd {

/// How often a thread that waits for a card asks whether it is lost.
inline constexpr std::chrono::milliseconds kLossInterval{50};

/// The fault by which the cards were lost, or kSuccess.
Status loss();
inline bool is_lost() { return loss() != Status::kSuccess; }
void declare_loss(Status fault);

/// Makes a call in which ROCr waits for a card. Throws the loss if that comes first, and then leaves the call behind.
hsa::Result unless_lost(std::function<hsa::Result()> call);

}  // namespace sateen::driver::amd
