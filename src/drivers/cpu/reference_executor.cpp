#include "drivers/cpu/reference_executor.h"

#include <algorithm>
#include <bit>
#include <boost/context/detail/fcontext.hpp>

#include "drivers/cpu/collectives.h"
#include "drivers/cpu/worker.h"

namespace sateen::driver::cpu {
namespace {

// Boost's fiber class unwinds a fiber that it destroys, and lowered code cannot be unwound, so this uses the layer
// below.
namespace context = boost::context::detail;
using cpu_abi::kWarpSize;
using cpu_abi::WarpOp;

/// For recursion, spills and the C library.
constexpr size_t kSpareStack = size_t{256} << 10;
constexpr int kRoundsPerTurn = 32;
/// How long lanes that ask for the active mask wait for the others to rejoin them.
constexpr uint32_t kActiveMaskRounds = 1024;

}  // namespace

void ReferenceExecutor::prepare(const cpu_abi::Block& block, size_t stack_bytes) {
  const auto [width, height, depth] = block.block_dim;
  const uint32_t threads = width * height * depth;
  const size_t stride = std::max(stack_stride_, Mapping::kGuard + round_up(stack_bytes + kSpareStack, Mapping::kGuard));
  // Stacks are missing from the list after a launch that failed.
  if (stride > stack_stride_ || stacks_.size() < stride * threads || free_stacks_.size() != stacks_made_) {
    stacks_ = Mapping(stride * threads, Mapping::Pages::kSmall);
    stack_stride_ = stride;
    stacks_made_ = 0;
    free_stacks_.clear();
    free_stacks_.reserve(stacks_.size() / stride);
  }

  fibers_.resize(threads);
  for (uint32_t i = 0; i < threads; ++i) {
    fibers_[i] = {.thread = {.block = &block,
                             .thread_idx = {i % width, i / width % height, i / width / height},
                             .lane = i % kWarpSize}};
  }
  warps_.resize((threads + kWarpSize - 1) / kWarpSize);
  running_ = fibers_.data();
}

bool ReferenceExecutor::is_stack_guard(const std::byte* address) const {
  return stacks_.contains(address) && (address - stacks_.begin()) % stack_stride_ < Mapping::kGuard;
}

/// A thread takes a stack when it starts, so threads that never wait share one.
std::byte* ReferenceExecutor::take_stack() {
  if (!free_stacks_.empty()) {
    std::byte* top = free_stacks_.back();
    free_stacks_.pop_back();
    return top;
  }
  const size_t index = stacks_made_++;
  stacks_.guard(index * stack_stride_);
  const size_t stagger = index % 8 * 320;  // Keeps the tops of the stacks out of each other's cache sets.
  return stacks_.begin() + ((index + 1) * stack_stride_) - stagger;
}

void ReferenceExecutor::run_block(void (*run_thread)()) {
  run_thread_ = run_thread;
  named_barriers_ = {};
  barrier_votes_ = 0;
  for (size_t first = 0; first < fibers_.size(); first += kWarpSize) {
    const uint32_t lanes = ~uint32_t{0} >> (kWarpSize - std::min<size_t>(kWarpSize, fibers_.size() - first));
    warps_[first / kWarpSize] = {.lanes = &fibers_[first], .live = lanes, .runnable = lanes};
  }
  while (true) {
    polled_ = false;
    for (Warp& warp : warps_) take_turn(warp);
    if (std::ranges::none_of(warps_, &Warp::live)) return;
    release_barriers();
    if (std::ranges::none_of(warps_, &Warp::runnable)) fail_in_deadlock();
    if (polled_) Worker::current()->poll();
  }
}

void ReferenceExecutor::take_turn(Warp& warp) {
  running_warp_ = &warp;
  for (int round = 0; round < kRoundsPerTurn && warp.runnable != 0; ++round) {
    for_each_lane(std::exchange(warp.runnable, 0), [&](uint32_t lane) { resume(warp.lanes[lane]); });
    if (warp.at_collective != 0) {
      const uint32_t finished = finish_collectives(warp.requests, warp.at_collective, warp.live);
      warp.at_collective &= ~finished;
      warp.runnable |= finished;
    }
    if (warp.at_active_mask != 0) resolve_active_masks(warp);
    if (warp.at_named_barrier != 0 && warp.at_named_barrier == warp.live) arrive_at_named_barrier(warp);
  }
}

void ReferenceExecutor::resume(Fiber& fiber) {
  running_ = &fiber;
  if (fiber.context == nullptr) {
    fiber.stack_top = take_stack();
    fiber.context = context::make_fcontext(fiber.stack_top, kSpareStack, [](context::transfer_t from) {
      auto* executor = static_cast<ReferenceExecutor*>(from.data);
      executor->scheduler_context_ = from.fctx;
      executor->run_thread_();
      executor->exit();
    });
  }
  fiber.context = context::jump_fcontext(fiber.context, this).fctx;
  if ((running_warp_->live & bit(fiber.thread.lane)) == 0) {
    fiber.context = nullptr;
    free_stacks_.push_back(fiber.stack_top);
  }
}

void ReferenceExecutor::stop(uint32_t Warp::* reason) {
  running_warp_->*reason |= bit(running_->thread.lane);
  scheduler_context_ = context::jump_fcontext(scheduler_context_, nullptr).fctx;
}

void ReferenceExecutor::request(uint32_t mask, uint32_t value, uint32_t operand) {
  const uint32_t lane = running_->thread.lane;
  running_warp_->requests.mask[lane] = mask;
  running_warp_->requests.value[lane] = value;
  running_warp_->requests.operand[lane] = operand;
}

void ReferenceExecutor::exit() {
  running_warp_->live &= ~bit(running_->thread.lane);
  context::jump_fcontext(scheduler_context_, nullptr);
  __builtin_unreachable();
}

void ReferenceExecutor::yield() {
  polled_ = true;
  stop(&Warp::runnable);
}

int32_t ReferenceExecutor::barrier(int32_t predicate) {
  if (predicate != 0) ++barrier_votes_;
  stop(&Warp::at_barrier);
  return barrier_result_;
}

void ReferenceExecutor::named_barrier(uint32_t id, uint32_t threads, bool wait) {
  request(wait ? 1 : 0, threads, id % kNamedBarriers);
  stop(&Warp::at_named_barrier);
}

uint32_t ReferenceExecutor::warp(WarpOp op, uint32_t mask, uint32_t value, uint32_t operand) {
  running_warp_->requests.op[running_->thread.lane] = static_cast<uint32_t>(op);
  request(mask, value, operand);
  stop(op == WarpOp::kActiveMask ? &Warp::at_active_mask : &Warp::at_collective);
  return running_warp_->requests.value[running_->thread.lane];
}

/// Lanes go on when the rest of the warp has stopped, the earliest call site first, so that diverged lanes rejoin.
void ReferenceExecutor::resolve_active_masks(Warp& warp) {
  const bool overdue = ++warp.active_mask_rounds > kActiveMaskRounds;
  while (warp.at_active_mask != 0 && (warp.runnable == 0 || overdue)) {
    uint32_t site = UINT32_MAX;
    for_each_lane(warp.at_active_mask, [&](uint32_t lane) { site = std::min(site, warp.requests.operand[lane]); });
    const uint32_t group =
        lanes_where(warp.at_active_mask, [&](uint32_t lane) { return warp.requests.operand[lane] == site; });
    for_each_lane(group, [&](uint32_t lane) { warp.requests.value[lane] = group; });
    warp.at_active_mask &= ~group;
    warp.runnable |= group;
  }
  if (warp.at_active_mask == 0) warp.active_mask_rounds = 0;
}

/// Named barriers count whole warps.
void ReferenceExecutor::arrive_at_named_barrier(Warp& warp) {
  const int first = std::countr_zero(warp.live);
  const uint32_t threads = warp.requests.value[first];
  NamedBarrier& barrier = named_barriers_[warp.requests.operand[first]];
  barrier.arrived += kWarpSize;
  barrier.expected = threads != 0 ? threads : warps_.size() * kWarpSize;
  const bool waits = warp.requests.mask[first] != 0;
  (waits ? warp.held : warp.runnable) = std::exchange(warp.at_named_barrier, 0);
  if (waits) barrier.held_warps |= bit(&warp - warps_.data());
  if (barrier.arrived >= barrier.expected) release(barrier);
}

void ReferenceExecutor::release(NamedBarrier& barrier) {
  for_each_lane(barrier.held_warps, [&](uint32_t i) { warps_[i].runnable = std::exchange(warps_[i].held, 0); });
  barrier = {};
}

/// Releases a barrier at which all the threads that have not returned are waiting.
void ReferenceExecutor::release_barriers() {
  if (std::ranges::all_of(warps_, [](const Warp& warp) { return warp.at_barrier == warp.live; })) {
    for (Warp& warp : warps_) warp.runnable = std::exchange(warp.at_barrier, 0);
    barrier_result_ = std::exchange(barrier_votes_, 0);
    return;
  }
  const auto live_warps = std::ranges::count_if(warps_, &Warp::live);
  for (NamedBarrier& barrier : named_barriers_) {
    if (std::popcount(barrier.held_warps) == live_warps) release(barrier);
  }
}

void ReferenceExecutor::fail_in_deadlock() {
  if (const auto warp = std::ranges::find_if(warps_, &Warp::at_collective); warp != warps_.end()) {
    running_ = &warp->lanes[std::countr_zero(warp->at_collective)];
    Worker::current()->fail(Status::kLaunchFailure, "is deadlocked: lanes in a warp operation's mask never reach it");
  }
  const Warp& warp = *std::ranges::find_if(warps_, &Warp::live);
  running_ = &warp.lanes[std::countr_zero(warp.live)];
  Worker::current()->fail(Status::kLaunchFailure, "is deadlocked: its threads wait at different barriers");
}

}  // namespace sateen::driver::cpu
