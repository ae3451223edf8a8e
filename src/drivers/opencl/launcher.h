// Launches kernels in one queue, and reads what they printed and why they failed.
#pragma once
#include "drivers/opencl/command_queue.h"
#include "drivers/opencl/module.h"

namespace sateen::driver::opencl {

class Launcher {
 public:
  Launcher(Context& context, CommandQueue& queue) : context_(context), queue_(queue) {}

  void launch(const Launch& launch);

 private:
  struct Records;

  /// Where a work-group keeps the blocks that wait for a turn. Null if each runs one block to its end.
  std::byte* parking(const Launch& launch, const Program& program);
  void enqueue(const Launch& launch, Program& program, const std::vector<std::byte>& arguments);
  void run(const Launch& launch, Program& program, Triple groups, std::span<const uint64_t> words,
           const std::vector<std::byte>& arguments);
  Records* records();
  void read_records(const Program& program);

  Context& context_;
  CommandQueue& queue_;
  Context::Block records_, parking_;  ///< Only the queue's steps use these four.
  size_t output_bytes_ = 0, parking_bytes_ = 0;
};

}  // namespace sateen::driver::opencl
