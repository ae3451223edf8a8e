// The devices that train one model together, each driven by a thread or a process of its own.
#pragma once
#include <nccl.h>

#include <span>
#include <string>

#include "libs/array/work.h"

namespace sateen::analytics::boost {

using libs::array::Array, libs::array::Work;

/// Every member makes the same calls in the same order. Each call waits, and throws if a member has failed.
class Team {
 public:
  static std::string make_id();
  Team(const std::string& id, int rank, int size, int device);
  Team(const Team&) = delete;
  ~Team();

  int rank() const { return rank_; }
  int size() const { return size_; }
  /// Makes the others' calls fail.
  void abort();

  /// Of a dense array of 64-bit integers or of doubles.
  Array sum(const Array& terms) const;
  /// In place, in the device's memory.
  void sum(const Work& work, std::span<int64_t* const> parts, int64_t count) const;
  // In place, in the host's memory.
  void sum(std::span<int64_t> numbers) const { combine(numbers, ncclSum); }
  void raise(std::span<int64_t> numbers) const { combine(numbers, ncclMax); }

 private:
  void combine(std::span<int64_t> numbers, ncclRedOp_t operation) const;
  void reduce(const Array& x, ncclRedOp_t operation) const;
  void check(ncclResult_t result) const;
  void finish(const Work& work) const;

  int rank_, size_, device_;
  ncclComm_t communicator_ = nullptr;
};

}  // namespace sateen::analytics::boost
