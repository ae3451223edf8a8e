#include "runtime/check/base.h"

#include <execinfo.h>
#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <mutex>
#include <string>
#include <unordered_set>

#include "drivers/status.h"

namespace sateen::check {
namespace {

constexpr size_t kMapped = size_t{64} << 10, kHuge = size_t{16} << 20;

thread_local const char* told_caller = nullptr;

}  // namespace

Zeros::Zeros(size_t bytes, Pages pages) : bytes_(bytes) {
  start_ = bytes < kMapped
               ? std::calloc(1, bytes + 1)
               : mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (start_ == nullptr || start_ == MAP_FAILED) throw driver::Error(driver::Status::kOutOfMemory);
  if (pages == Pages::kHuge && bytes >= kHuge) madvise(start_, bytes, MADV_HUGEPAGE);
}

Zeros& Zeros::operator=(Zeros&& other) noexcept {
  std::swap(start_, other.start_);
  std::swap(bytes_, other.bytes_);
  return *this;
}

Zeros::~Zeros() {
  if (bytes_ < kMapped)
    std::free(start_);
  else
    munmap(start_, bytes_);
}

void Zeros::clear(size_t bytes) {
  if (bytes_ >= kMapped)
    madvise(start_, bytes < bytes_ ? bytes / kMapped * kMapped : bytes_, MADV_DONTNEED);
  else if (start_ != nullptr)
    std::memset(start_, 0, std::min(bytes, bytes_));
}

Backtrace capture_backtrace() {
  if (told_caller) return {nullptr, const_cast<char*>(told_caller)};
  // A walk of the stack costs as much as ten small launches.
  constexpr uint64_t kAlwaysCaptured = 4096, kPause = 200 * driver::cpu::kMicrosecond;
  static std::atomic<uint64_t> calls = 0, latest = 0;
  const uint64_t time = driver::cpu::now();
  if (++calls > kAlwaysCaptured && time - latest < kPause) return {};
  latest = time;
  std::array<void*, 40> frames{};
  Backtrace found(frames.begin(), frames.begin() + backtrace(frames.data(), frames.size()));
  return found;
}

const char* told_frames(const Backtrace& backtrace) {
  return backtrace.size() == 2 && !backtrace[0] ? static_cast<const char*>(backtrace[1]) : nullptr;
}

/// Until it is called with null, this thread's calls come from `frames`: a JSON array of objects with a file, a line
/// and a function, the innermost first.
extern "C" __attribute__((visibility("default"))) void sateen_check_set_caller(const char* frames) {
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  told_caller = frames ? immortal<std::unordered_set<std::string>>().emplace(frames).first->c_str() : nullptr;
}

}  // namespace sateen::check
