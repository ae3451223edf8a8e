// Runs a block with each thread as scalar code on a fiber.
//
// A warp goes in rounds. In a round, each lane that can run goes on to its next stop: a volatile or atomic access, a
// collective, a barrier, or its end. Collectives are resolved between rounds. So code that counts on lock-step sees it,
// and yet no lane waits for one that spins. After some rounds the next warp has a turn.
#pragma once
#include <array>
#include <cstdint>
#include <vector>

#include "drivers/cpu/mapping.h"
#include "image/cpu_abi.h"

namespace sateen::driver::cpu {

class ReferenceExecutor {
 public:
  /// Gets ready for the blocks of a launch. `block` stays in place. Throws Error if there is no memory.
  void prepare(const cpu_abi::Block& block, size_t stack_bytes);
  void run_block(void (*run_thread)());
  const Mapping& stacks() const { return stacks_; }
  bool is_stack_guard(const std::byte* address) const;

  // These are called on a fiber, and are the services of the same names.
  cpu_abi::Thread& thread() { return running_->thread; }
  int32_t barrier(int32_t predicate);
  void named_barrier(uint32_t id, uint32_t threads, bool wait);
  uint32_t warp(cpu_abi::WarpOp op, uint32_t mask, uint32_t value, uint32_t operand);
  void yield();
  [[noreturn]] void exit();

 private:
  static constexpr uint32_t kNamedBarriers = 16;

  struct Fiber {
    cpu_abi::Thread thread{};
    void* context = nullptr;  ///< Null until it starts.
    std::byte* stack_top = nullptr;
  };

  /// Each live lane is in one of the other sets.
  struct Warp {
    Fiber* lanes = nullptr;
    uint32_t live = 0, runnable = 0;
    uint32_t at_collective = 0, at_active_mask = 0, at_barrier = 0, at_named_barrier = 0;
    uint32_t held = 0;  ///< Counted by a named barrier that is not yet complete.
    uint32_t active_mask_rounds = 0;
    cpu_abi::WarpExchange requests{};  ///< What each lane stopped for. The answer replaces `value`.
  };

  struct NamedBarrier {
    uint32_t arrived = 0, expected = 0;
    uint32_t held_warps = 0;
  };

  void take_turn(Warp& warp);
  void resume(Fiber& fiber);
  void stop(uint32_t Warp::* reason);
  void request(uint32_t mask, uint32_t value, uint32_t operand);
  std::byte* take_stack();
  static void resolve_active_masks(Warp& warp);
  void arrive_at_named_barrier(Warp& warp);
  void release(NamedBarrier& barrier);
  void release_barriers();
  [[noreturn]] void fail_in_deadlock();

  Mapping stacks_;
  size_t stack_stride_ = 0, stacks_made_ = 0;
  std::vector<std::byte*> free_stacks_;

  std::vector<Fiber> fibers_;
  std::vector<Warp> warps_;
  std::array<NamedBarrier, kNamedBarriers> named_barriers_{};
  void (*run_thread_)() = nullptr;
  void* scheduler_context_ = nullptr;
  Fiber* running_ = nullptr;
  Warp* running_warp_ = nullptr;
  int32_t barrier_votes_ = 0, barrier_result_ = 0;
  bool polled_ = false;
};

}  // namespace sateen::driver::cpu
