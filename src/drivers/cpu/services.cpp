#include "drivers/cpu/services.h"

#include <dlfcn.h>

#include <algorithm>
#include <atomic>
#include <cstdio>

#include "drivers/common/device_printf.h"
#include "drivers/cpu/collectives.h"
#include "drivers/cpu/debugging.h"
#include "drivers/cpu/device_state.h"
#include "drivers/cpu/worker.h"

namespace sateen::driver::cpu {
namespace {

Worker& worker() { return *Worker::current(); }

ReferenceExecutor& fibers() {
  if (ReferenceExecutor* executor = worker().fibers()) return *executor;
  worker().fail(
      Status::kLaunchFailure,
      "waits for other threads in a function that it calls by pointer, which needs SATEEN_CPU_MODE=reference");
}

void yield() {
  if (ReferenceExecutor* executor = worker().fibers()) executor->yield();
}

void exchange(cpu_abi::WarpExchange* lanes, uint32_t running) {
  const uint32_t waiting = lanes_where(~uint32_t{0}, [&](uint32_t lane) { return lanes->waiting[lane] != 0; });
  for_each_lane(finish_collectives(*lanes, waiting, running), [&](uint32_t lane) { lanes->waiting[lane] = 0; });
}

// Text is put together before any lock is taken, since reading the kernel's strings may fault.

int32_t print(const char* format, const void* arguments) {
  if (format == nullptr) return -1;
  std::string text;
  const int count = format_device_printf(text, format, static_cast<const std::byte*>(arguments));
  worker().device().print(text);
  return count;
}

void print_assertion(std::string_view message, std::string_view file, uint32_t line, std::string_view function) {
  const cpu_abi::Triple& thread = worker().thread().thread_idx;
  const cpu_abi::Triple& block = worker().thread().block->block_idx;
  const std::string text =
      fmt::format("{}:{}: {}: block: [{},{},{}], thread: [{},{},{}] Assertion `{}` failed.\n", file, line, function,
                  block[0], block[1], block[2], thread[0], thread[1], thread[2], message);
  worker().device().flush();
  std::fputs(text.c_str(), stderr);
}

void assert_fail(const char* message, const char* file, uint32_t line, const char* function) {
  print_assertion(message, file, line, function != nullptr ? function : "");
  worker().fail(Status::kAssert, "failed an assertion");
}

void release(void* pointer) {
  if (pointer == nullptr || worker().device().release(pointer)) return;
  worker().fail(Status::kIllegalAddress, "freed a pointer that malloc did not give it, or freed one twice");
}

/// Threads that watch the clock do so side by side, as on a GPU.
uint64_t nanoseconds() {
  yield();
  return now();
}

void sleep(uint32_t duration) {
  // CUDA promises no least duration, and caps it. Under SIMD code a block's threads sleep in turn, so they share it.
  uint64_t share = std::min<uint64_t>(duration, kMillisecond);
  const auto [width, height, depth] = worker().thread().block->block_dim;
  const bool on_fibers = worker().fibers() != nullptr;
  if (!on_fibers) share /= uint64_t{width} * height * depth;
  const uint64_t deadline = now() + share;
  do {
    on_fibers ? yield() : worker().poll();
  } while (now() < deadline);
}

constexpr cpu_abi::Services kServices = {
    .thread = [] { return &worker().thread(); },
    .barrier = [](int32_t predicate) { return fibers().barrier(predicate); },
    .named_barrier = [](uint32_t id, uint32_t threads,
                        int32_t wait) { fibers().named_barrier(id, threads, wait != 0); },
    .warp = [](cpu_abi::WarpOp op, uint32_t mask, uint32_t value,
               uint32_t operand) { return fibers().warp(op, mask, value, operand); },
    .yield = yield,
    .exit = [] { fibers().exit(); },
    .poll = [] { worker().poll(); },
    .exchange = exchange,
    .vprintf = print,
    .assert_fail = assert_fail,
    .trap = [] { worker().fail(Status::kLaunchFailure, "ran a trap"); },
    .malloc = [](size_t size) { return worker().device().allocate(size); },
    .free = release,
    .is_local = [](const void* pointer) -> int32_t { return worker().is_local(pointer) ? 1 : 0; },
    .nanoseconds = nanoseconds,
    .sleep = sleep,
    .grid_barrier = [] { return worker().thread().block->grid_barrier; },
};

}  // namespace

const void* bind_services(void* object, const char* symbol) {
  void* services_slot = object != nullptr ? dlsym(object, cpu_abi::kServicesSymbol) : nullptr;
  const void* address = services_slot != nullptr ? dlsym(object, symbol) : nullptr;
  if (address == nullptr) throw Error(Status::kNoCodeForDevice, "cannot load a kernel's code: {}", dlerror());
  // Modules that load the same code share one object.
  std::atomic_ref(*static_cast<const cpu_abi::Services**>(services_slot))
      .store(debugging::is_on ? &debugging::services(kServices) : &kServices);
  return address;
}

}  // namespace sateen::driver::cpu
