#include "drivers/cpu/job.h"

#include <algorithm>
#include <mutex>

namespace sateen::driver::cpu {

Range Job::claim(uint32_t workers, uint64_t most) {
  if (returned_items_ != 0) {
    const std::scoped_lock lock(returned_lock_);
    if (const auto lowest = std::ranges::min_element(returned_, {}, &Range::begin); lowest != returned_.end()) {
      const uint64_t item = lowest->begin++;
      if (lowest->empty()) returned_.erase(lowest);
      --returned_items_;
      return {.begin = item, .end = item + 1};
    }
  }
  const uint64_t next = next_.load(std::memory_order_relaxed);
  if (next >= items_) return {};
  // An eighth of an even share, since the first items may well be the heaviest.
  const uint64_t size = std::clamp<uint64_t>((items_ - next) / (uint64_t{8} * workers), 1, most);
  const uint64_t begin = next_.fetch_add(size, std::memory_order_relaxed);
  return {.begin = begin, .end = std::min(begin + size, items_)};
}

void Job::give_back(Range range) {
  const std::scoped_lock lock(returned_lock_);
  returned_.push_back(range);
  returned_items_ += range.end - range.begin;
}

void Job::cancel() {
  const std::scoped_lock lock(returned_lock_);
  next_ = items_;
  returned_.clear();
  returned_items_ = 0;
}

uint64_t Job::unclaimed() const { return items_ - std::min<uint64_t>(next_, items_) + returned_items_; }

}  // namespace sateen::driver::cpu
