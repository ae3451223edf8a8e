// The memory of a graph's allocation node. Its address is fixed when the node is made, so it is allocated then, and
// lives while a graph has the node or the program has yet to free what a launch gave it.
#pragma once
#include "runtime/memory.h"

namespace sateen::runtime {

class GraphMemory : public std::enable_shared_from_this<GraphMemory> {
 public:
  struct Usage {
    size_t current = 0, highest = 0;
  };

  GraphMemory(Device& device, size_t bytes);
  GraphMemory(const GraphMemory&) = delete;
  GraphMemory& operator=(const GraphMemory&) = delete;
  ~GraphMemory();

  std::byte* address() const { return memory_.address(); }
  size_t bytes() const { return memory_.bytes(); }
  Device& device() const { return memory_.device(); }
  void hand_out();
  bool handed_out() const;
  /// Throws if no launch has left this address allocated.
  static void take_back(const void* address);
  static void take_back_all(const Device& device);
  static Usage usage(const Device& device);
  static void forget_highest(const Device& device);

 private:
  OwnedMemory memory_;
};

}  // namespace sateen::runtime
