// What decides a graph's conditional node: a word of device memory, whose address is the handle that kernels are given.
// The host reads it when the node's turn comes, so a launch of such a graph returns only after its last decision.
#pragma once
#include "runtime/command.h"

namespace sateen::runtime {

class Condition {
 public:
  Condition(Device& device, std::optional<uint32_t> initial);

  std::byte* address() const { return memory_.address(); }
  /// Gives it its initial value, if it has one, at the start of a launch.
  void prepare(Stream& stream) const;
  /// Waits for the stream.
  uint32_t read(Stream& stream) const;

 private:
  const OwnedMemory memory_;
  const std::optional<uint32_t> initial_;
};

void run(Stream& stream, const Conditional& node);

}  // namespace sateen::runtime
