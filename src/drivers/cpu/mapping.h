// Address space that is zero at first and takes memory only where it is touched.
#pragma once
#include <cstddef>
#include <utility>

#include "support/rounding.h"

namespace sateen::driver::cpu {

class Mapping {
 public:
  static constexpr size_t kHugePage = size_t{2} << 20;
  /// A multiple of every page size.
  static constexpr size_t kGuard = size_t{64} << 10;
  enum class Pages : bool { kSmall, kHuge };

  Mapping() = default;
  /// At least `bytes`, between two guards. Throws Error if there is no room.
  Mapping(size_t bytes, Pages pages);
  Mapping(Mapping&& other) noexcept { *this = std::move(other); }
  Mapping& operator=(Mapping&& other) noexcept;
  ~Mapping();

  std::byte* begin() const { return begin_; }
  std::byte* end() const { return begin_ + size_; }
  size_t size() const { return size_; }
  bool contains(const void* address) const { return address >= begin() && address < end(); }
  /// Makes the kGuard bytes at `offset` fault.
  void guard(size_t offset);
  /// A hint of the NUMA node that pages should come from.
  void prefer_node(int node);

 private:
  std::byte *reserved_ = nullptr, *begin_ = nullptr;
  size_t reserved_size_ = 0, size_ = 0;
  int splits_ = 0;
};

}  // namespace sateen::driver::cpu
