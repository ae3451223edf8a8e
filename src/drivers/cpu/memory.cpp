#include "drivers/cpu/memory.h"

#include <algorithm>
#include <atomic>

#include "drivers/cpu/settings.h"
#include "drivers/status.h"
#include "image/cpu_abi.h"

namespace sateen::driver::cpu {
namespace {

constexpr size_t kAlignment = 512;
constexpr size_t kLarge = size_t{4} << 20;
constexpr size_t kSlab = size_t{16} << 20;
constexpr size_t kSlack = size_t{64} << 10;
constexpr size_t kSlabSpace = kSlab - (2 * kSlack);

// Kernels walk many buffers at one index. If those began at the same offset in a page, and in a huge page, they would
// compete for the same cache sets, and loads would wait for unrelated stores.
constexpr size_t kStagger = 3 * kAlignment;
constexpr size_t kColourStep = 8192 + kStagger;
constexpr size_t kColours = 16;

size_t slab_size_of(size_t bytes) { return round_up(bytes, kAlignment) + (bytes >= 4096 ? kStagger : 0); }

std::atomic<bool> wide_memory = false;

}  // namespace

void note_block_size(size_t bytes) {
  if (bytes >= cpu_abi::kNarrowMemoryLimit) wide_memory = true;
}

bool has_wide_memory() { return wide_memory; }

std::byte* Memory::allocate(size_t bytes) {
  charge(bytes);
  try {
    const std::scoped_lock lock(mutex_);
    std::byte* address = bytes >= kLarge ? allocate_large(bytes) : allocate_small(slab_size_of(bytes));
    note_block_size(bytes);
    return address;
  } catch (...) {
    refund(bytes);
    throw;
  }
}

void Memory::release(std::byte* address, size_t bytes) {
  const std::scoped_lock lock(mutex_);
  refund(bytes);
  if (bytes >= kLarge) {
    release_large(address);
  } else {
    release_small(address, slab_size_of(bytes));
  }
}

size_t Memory::available() const { return std::min(capacity_ - used_, whole_ ? whole_->available() : SIZE_MAX); }

void Memory::charge(size_t bytes) {
  if (whole_) whole_->charge(bytes);
  for (size_t used = used_; bytes <= capacity_ - used;)
    if (used_.compare_exchange_weak(used, used + bytes)) return;
  if (whole_) whole_->refund(bytes);
  throw Error(Status::kOutOfMemory);
}

void Memory::refund(size_t bytes) {
  used_ -= bytes;
  if (whole_) whole_->refund(bytes);
}

Mapping Memory::map(size_t bytes) const {
  Mapping mapping(bytes, Mapping::Pages::kHuge);
  if (node_ >= 0) mapping.prefer_node(node_);
  return mapping;
}

std::byte* Memory::allocate_large(size_t bytes) {
  const size_t size = round_up(bytes + (2 * kSlack) + (kColours * kColourStep), Mapping::kHugePage);
  Mapping mapping;
  if (const auto spare = std::ranges::find(spare_, size, &Mapping::size); spare != spare_.end()) {
    mapping = std::move(*spare);
    spare_.erase(spare);
    spare_bytes_ -= size;
  } else {
    mapping = map(size);
  }
  std::byte* address = mapping.begin() + kSlack + (next_colour_++ % kColours * kColourStep);
  large_.emplace(address, std::move(mapping));
  return address;
}

void Memory::release_large(std::byte* address) {
  spare_.push_back(std::move(large_.extract(address).mapped()));
  spare_bytes_ += spare_.back().size();
  static const size_t most = read_spare_bytes();
  for (; spare_bytes_ > std::min(most, capacity_ / 16); spare_.pop_front()) spare_bytes_ -= spare_.front().size();
}

std::byte* Memory::allocate_small(size_t size) {
  if (holes_by_size_.empty() || holes_by_size_.rbegin()->first < size) {
    Mapping slab = map(kSlab);
    std::byte* start = slab.begin() + kSlack;
    slabs_.emplace(start, std::move(slab));
    add_hole(start, kSlabSpace);
  }
  std::byte* address = holes_by_size_.lower_bound({size, nullptr})->second;
  const size_t hole_size = remove_hole(holes_.find(address));
  if (hole_size > size) add_hole(address + size, hole_size - size);
  return address;
}

void Memory::release_small(std::byte* address, size_t size) {
  if (const auto after = holes_.find(address + size); after != holes_.end()) size += remove_hole(after);
  if (auto before = holes_.lower_bound(address); before != holes_.begin()) {
    --before;
    if (before->first + before->second == address) {
      address = before->first;
      size += remove_hole(before);
    }
  }
  const bool has_empty_slab = !holes_by_size_.empty() && holes_by_size_.rbegin()->first == kSlabSpace;
  if (size == kSlabSpace && has_empty_slab) {
    slabs_.erase(address);
  } else {
    add_hole(address, size);
  }
}

void Memory::add_hole(std::byte* address, size_t size) {
  holes_.emplace(address, size);
  holes_by_size_.emplace(size, address);
}

size_t Memory::remove_hole(std::map<std::byte*, size_t>::iterator hole) {
  const size_t size = hole->second;
  holes_by_size_.erase({size, hole->first});
  holes_.erase(hole);
  return size;
}

}  // namespace sateen::driver::cpu
