// A CPU device whose kernels are C++ functions of the test, so that the driver is tried apart from the compiler.
#pragma once
#include <gmock/gmock.h>

#include <cstdlib>
#include <deque>

#include "drivers/driver.h"
#include "image/cpu_abi.h"

// The test program itself is the lowered object.
extern "C" {
[[gnu::visibility("default"), gnu::used]] inline const sateen::cpu_abi::Services* sateen_services;
[[gnu::visibility("default"), gnu::used]] inline sateen::cpu_abi::KernelInfo sateen_kernel;
}

namespace sateen::driver {

class CpuDriver : public testing::Test {
 protected:
  /// The body of a "SIMD" kernel runs once for a block, and that of a scalar one once for each thread.
  enum Kind : size_t { kSimd, kScalar, kFallback, kRefused };
  using Body = std::function<void(const cpu_abi::Thread&)>;

  void SetUp() override { start(2); }
  void TearDown() override { unsetenv("SATEEN_CPU_MODE"); }

  void start(int workers) {
    queue.reset();
    module_.reset();
    setenv("SATEEN_CPU_THREADS", std::to_string(workers).c_str(), 1);
    devices = discover_cpu([this](const image::Image&, std::string_view, std::span<const std::string> arguments) {
                return lower(arguments);
              }).devices;
    module_ = device().load(image_);
    queue = device().create_queue({});
  }

  Device& device() { return *devices[0]; }

  void launch(Kind kind, Triple grid, Triple block, Body body, Queue* on = nullptr) {
    const Body* argument = &bodies_.emplace_back(std::move(body));
    (on != nullptr ? *on : *queue)
        .launch({.kernel = &module_->kernel(kind),
                 .grid = grid,
                 .block = block,
                 .arguments = std::as_bytes(std::span(&argument, 1))});
  }

  void run(Kind kind, uint32_t blocks, uint32_t threads, Body body) {
    launch(kind, {blocks, 1, 1}, {threads, 1, 1}, std::move(body));
    queue->synchronize();
  }

  /// The status that running the kernel ends with. What the driver said is in `message`.
  Status status_of(Kind kind, uint32_t blocks, uint32_t threads, Body body) {
    testing::internal::CaptureStderr();
    Status status = Status::kSuccess;
    message.clear();
    try {
      run(kind, blocks, threads, std::move(body));
    } catch (const Error& error) {
      status = error.status();
      message = error.what();
    }
    message += testing::internal::GetCapturedStderr();
    device().reset();
    return status;
  }

  std::vector<std::unique_ptr<Device>> devices;
  std::vector<std::string> lowerings;  ///< The helper's arguments after the kernel's name, at each call.
  std::string message;

 private:
  static void call_body() {
    const cpu_abi::Thread& thread = *sateen_services->thread();
    (**reinterpret_cast<const Body* const*>(thread.block->arguments))(thread);
  }

  std::string lower(std::span<const std::string> arguments) {
    std::string& options = lowerings.emplace_back();
    for (const std::string& word : arguments.subspan(2)) options += word + " ";
    if (arguments[1] == "refused") throw UserError("a.cu:7: no such thing");
    sateen_kernel = {.run_thread = call_body, .frame_bytes = 64};
    if (arguments[1] == "_Z4simdPi") sateen_kernel.run_block = [](const cpu_abi::Block*) { call_body(); };
    if (arguments[1] == "fallback") sateen_kernel.fallback_reason = "it is odd";
    return "";
  }

  const std::string image_bytes_ = image::serialize(
      std::array<image::Kernel, 4>{
          {{.name = "_Z4simdPi"}, {.name = "scalar"}, {.name = "fallback"}, {.name = "refused"}}},
      {}, std::array{image::Code{.architecture = 800, .bytes = "ir"}});
  const image::Image image_{image_bytes_};
  std::deque<Body> bodies_;
  std::unique_ptr<Module> module_;

 protected:
  std::unique_ptr<Queue> queue;
};

}  // namespace sateen::driver
