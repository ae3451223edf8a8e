#include "tools/profile/recorder/journal.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <ctime>

#include "support/descriptor.h"

namespace sateen::profile {
namespace {

/// Small steps, so that the pause for one hides behind a kernel.
constexpr uint64_t kGrowthSlots = 512;
constexpr size_t kLongestText = 32 << 10;

/// Past its limit on a file's size, a process would get a signal.
uint64_t slots_allowed() {
  rlimit limit{};
  getrlimit(RLIMIT_FSIZE, &limit);
  return limit.rlim_cur / kSlotBytes;
}

}  // namespace

uint64_t now() {
  timespec time{};
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * uint64_t{1'000'000'000} + time.tv_nsec;
}

Journal::Journal(const std::string& folder, uint32_t most_records)
    : path_(folder + "/XXXXXX"), limit_(std::min<uint64_t>(most_records, slots_allowed())) {
  const Descriptor file(mkostemp(path_.data(), O_CLOEXEC));
  void* const mapping = file.valid()
                            ? mmap(nullptr, limit_ * kSlotBytes, PROT_READ | PROT_WRITE, MAP_SHARED, file.number(), 0)
                            : MAP_FAILED;
  if (mapping == MAP_FAILED) {
    error_ = limit_ == 0 ? EFBIG : errno;
  } else {
    base_ = static_cast<std::byte*>(mapping);
    madvise(base_, limit_ * kSlotBytes, MADV_RANDOM);  // Reading ahead would zero megabytes in one pause.
  }
  if (add(HeaderRecord{.process = getpid(), .life = {now(), 0}})) return;
  // The folder is gone for a process that outlives the command.
  if (error_ != ENOENT)
    std::fprintf(stderr, "sateen: this process is not profiled: cannot write in %s: %s\n", folder.c_str(),
                 std::strerror(error_));
}

std::byte* Journal::claim(uint64_t slots) {
  const uint64_t first = claimed_.fetch_add(slots, std::memory_order_relaxed);
  if (first + slots <= capacity_.load(std::memory_order_acquire) || grow_to(first + slots))
    return base_ + first * kSlotBytes;
  if (capacity_ != 0) ++std::atomic_ref(header().dropped);
  return nullptr;
}

// Space is allocated before it is used, since a full disk would otherwise be a SIGBUS. The file is opened anew, because
// the program may have closed a descriptor and used its number again.
bool Journal::grow_to(uint64_t slots) {
  if (slots > limit_) return false;
  const std::scoped_lock lock(growth_mutex_);
  if (slots <= capacity_) return true;
  if (error_ != 0) return false;
  const uint64_t wanted = std::min(slots + kGrowthSlots, limit_);
  const Descriptor file(open(path_.c_str(), O_RDWR | O_CLOEXEC));
  do {
    error_ = file.valid() ? posix_fallocate(file.number(), capacity_ * kSlotBytes, (wanted - capacity_) * kSlotBytes)
                          : errno;
  } while (error_ == EINTR);
  if (error_ == 0) {
    const size_t first = capacity_ * kSlotBytes / getpagesize() * getpagesize();
    madvise(base_ + first, wanted * kSlotBytes - first, MADV_POPULATE_WRITE);
    capacity_ = wanted;
  }
  if (capacity_ != 0) header().error = error_;
  return error_ == 0;
}

Slot Journal::text(std::string_view text) {
  text = text.substr(0, kLongestText);
  const std::scoped_lock lock(text_mutex_);
  if (const auto found = texts_.find(text); found != texts_.end()) return found->second;
  std::byte* const place = claim((sizeof(TextRecord) + text.size() + kSlotBytes - 1) / kSlotBytes);
  if (!place) return 0;
  new (place) TextRecord{.bytes = static_cast<uint32_t>(text.size())};
  std::atomic_thread_fence(std::memory_order_release);
  std::ranges::copy(text, reinterpret_cast<char*>(place + sizeof(TextRecord)));
  return texts_.emplace(text, slot_of(place)).first->second;
}

void Journal::make_room() {
  if (const uint64_t soon = claimed_ + kGrowthSlots / 8; soon > capacity_) grow_to(soon);
}

void Journal::note_exit() {
  if (capacity_ != 0) header().life.end = now();
}

void Journal::disown() {
  constexpr int kOwnPages = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED;
  // NOLINTNEXTLINE(bugprone-unused-return-value): the child has no better way if this fails.
  if (base_) static_cast<void>(mmap(base_, limit_ * kSlotBytes, PROT_READ | PROT_WRITE, kOwnPages, -1, 0));
}

}  // namespace sateen::profile
