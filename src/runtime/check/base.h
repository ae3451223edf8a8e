// Small things that all of the checker uses.
#pragma once
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "drivers/cpu/waiting.h"

namespace sateen::check {

using driver::cpu::SpinLock;

/// Logical time. Each block and each transfer draws its epochs from one counter, so an epoch also says whose it is.
using Epoch = uint32_t;
inline constexpr Epoch kNever = UINT32_MAX;

/// Set once, as the checker starts.
struct Options {
  bool leaks = false, strict = false;
};
inline Options options;

/// Kernels may still be running while the program exits.
template <class T>
T& immortal() {
  static T* const object = new T;
  return *object;
}

/// A value that workers share with no lock. Two that write at one instant may lose a record, but never invent one.
template <class T>
class Shared {
 public:
  Shared(T value = T()) : value_(value) {}
  operator T() const { return get(); }
  T get() const { return value_.load(std::memory_order_acquire); }
  Shared& operator=(T value) {
    value_.store(value, std::memory_order_release);
    return *this;
  }
  void raise(T value) {
    for (T seen = get(); seen < value && !value_.compare_exchange_weak(seen, value);) continue;
  }

 private:
  std::atomic<T> value_;
};

/// Zeros, which take memory only where they are touched.
class Zeros {
 public:
  Zeros() = default;
  enum class Pages : bool { kSmall, kHuge };
  /// Throws Error if there is no room.
  explicit Zeros(size_t bytes, Pages pages = Pages::kSmall);
  Zeros(const Zeros&) = delete;
  Zeros& operator=(Zeros&& other) noexcept;
  ~Zeros();

  template <class T>
  T* as() const {
    return static_cast<T*>(start_);
  }
  /// Makes the first `bytes` zero again.
  void clear(size_t bytes = SIZE_MAX);

 private:
  void* start_ = nullptr;
  size_t bytes_ = 0;
};

/// The return addresses of the calling host thread. Empty for most calls of a program that makes very many in a rush.
using Backtrace = std::vector<void*>;
Backtrace capture_backtrace();
/// Where an interpreter has told of its own frames with sateen_check_set_caller, the JSON that it gave.
const char* told_frames(const Backtrace& backtrace);

}  // namespace sateen::check
