// Work that many workers share: the blocks of a launch, or the pieces of a copy.
#pragma once
#include <atomic>
#include <cstdint>
#include <vector>

#include "drivers/cpu/waiting.h"

namespace sateen::driver::cpu {

class Worker;

/// The items from `begin` up to `end`.
struct Range {
  uint64_t begin = 0, end = 0;
  bool empty() const { return begin >= end; }
};

class Job {
 public:
  explicit Job(uint64_t items) : items_(items) {}
  virtual ~Job() = default;

  /// Claims items and does them. The scheduler calls it again while any is unclaimed.
  virtual void run(Worker& worker) = 0;

  /// The lowest unclaimed items, at most `most`. Ranges shrink as the job goes on, so that workers end together.
  Range claim(uint32_t workers, uint64_t most);
  /// Lets others have claimed items that have not been started.
  void give_back(Range range);
  /// Drops the unclaimed items.
  void cancel();
  uint64_t unclaimed() const;

 private:
  const uint64_t items_;
  std::atomic<uint64_t> next_ = 0;
  std::atomic<uint64_t> returned_items_ = 0;
  SpinLock returned_lock_;
  std::vector<Range> returned_;
};

}  // namespace sateen::driver::cpu
