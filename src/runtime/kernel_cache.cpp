#include "runtime/kernel_cache.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <map>
#include <mutex>
#include <vector>

#include "runtime/base.h"
#include "runtime/tracing.h"
#include "support/cache_eviction.h"
#include "support/cache_folder.h"
#include "support/descriptor.h"
#include "support/error.h"
#include "support/files.h"
#include "support/hash.h"
#include "support/installation.h"
#include "support/process.h"
#include "support/processor.h"

namespace sateen::runtime {
namespace {

namespace fs = std::filesystem;

/// Tells one build of a file from another without reading it.
std::string stamp_of(const fs::path& path) {
  struct stat status{};
  stat(path.c_str(), &status);
  return fmt::format("{} {} {}.{}", path.string(), status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
}

std::string checksum_of(std::string_view code, const std::string& key) { return hash_hex(key + hash_hex(code)); }

std::optional<std::string> read_entry(const fs::path& path, const std::string& key) {
  try {
    std::string entry = read_file(path);
    const std::string_view code = std::string_view(entry).substr(0, entry.size() - key.size());
    if (entry.size() > key.size() && entry.ends_with(checksum_of(code, key))) return entry;
    return std::nullopt;
  } catch (const UserError&) {
    return std::nullopt;
  }
}

bool try_publish(const fs::path& path, std::string_view entry) {
  try {
    publish_file(path, entry);
    return true;
  } catch (const UserError&) {
    return false;
  }
}

/// A mount option or a security policy may forbid it.
bool can_run_code_from(const fs::path& path) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  void* mapping = mmap(nullptr, 1, PROT_READ | PROT_EXEC, MAP_PRIVATE, file.number(), 0);
  return mapping != MAP_FAILED && munmap(mapping, 1) == 0;
}

/// Entries that the folder cannot serve. Each stays open for good, since the loader takes a path that it has seen for
/// the object that it loaded then.
class EntriesInMemory {
 public:
  std::optional<std::string> find(const std::string& key) {
    const std::scoped_lock lock(mutex_);
    const auto found = files_.find(key);
    return found == files_.end() ? std::nullopt : std::optional(path_of(found->second));
  }

  std::string serve(const std::string& key, std::string_view entry) {
    Descriptor file(memfd_create("sateen-kernel", MFD_CLOEXEC));
    if (!file.valid()) throw UserError("cannot hold lowered code in memory: {}", std::strerror(errno));
    write_file(path_of(file), entry);
    const std::scoped_lock lock(mutex_);
    return path_of(files_.try_emplace(key, std::move(file)).first->second);
  }

 private:
  /// Not under /proc/self, which a debugger would take for its own.
  static std::string path_of(const Descriptor& file) {
    return fmt::format("{}/fd/{}", fs::canonical("/proc/self").string(), file.number());
  }

  std::mutex mutex_;
  std::map<std::string, Descriptor> files_;
};

/// Locks one byte, chosen by the key, of the folder's lock file. It only saves work, so any failure is ignored, and a
/// holder that takes too long, as one stopped in a debugger would, is not waited for.
class BuildLock {
 public:
  BuildLock(const fs::path& folder, const std::string& key)
      : file_(open((folder / "lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666)) {
    constexpr int kPauseMicroseconds = 10'000;
    constexpr int kAttempts = 3000;
    const flock byte{
        .l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = std::stol(key.substr(0, 7), nullptr, 16), .l_len = 1};
    for (int i = 0; i < kAttempts && fcntl(file_.number(), F_OFD_SETLK, &byte) != 0 && errno == EAGAIN; ++i) {
      usleep(kPauseMicroseconds);
    }
  }

 private:
  Descriptor file_;
};

}  // namespace

std::string KernelCache::lower(const image::Image& image, std::string_view target,
                               std::span<const std::string> arguments) const {
  const std::string key = key_of(image, target, arguments);
  auto& in_memory = immortal<EntriesInMemory>();
  if (const auto path = in_memory.find(key)) return *path;
  if (!folder_) {
    require_helper();
    return in_memory.serve(key, build(image, target, arguments));
  }

  const fs::path folder = *folder_ / "kernels";
  const fs::path path = folder / (key + ".so");
  std::optional<std::string> entry = read_entry(path, key);
  if (entry) {
    note_cache_hit(path);
  } else {
    require_helper();
    std::error_code ignored;
    fs::create_directories(folder, ignored);
    const BuildLock lock(folder, key);
    entry = read_entry(path, key);
    if (!entry) {
      entry = build(image, target, arguments);
      *entry += checksum_of(*entry, key);
      if (!try_publish(path, *entry)) return in_memory.serve(key, *entry);
      note_cache_entry(*folder_, path);
    }
  }
  return can_run_code_from(path) ? path.string() : in_memory.serve(key, *entry);
}

void KernelCache::require_helper() const {
  if (access(helper().c_str(), X_OK) == 0) return;
  const char* reason = std::strerror(errno);
  throw UserError(
      "cannot run {}: {}. Without it, the CPU runs only what sateen-cc --ahead-of-time built for this processor, and "
      "has no reference mode; an AMD GPU runs only what --amd-targets built",
      helper().string(), reason);
}

std::string KernelCache::key_of(const image::Image& image, std::string_view target,
                                std::span<const std::string> arguments) const {
  const char* cpu_target = std::getenv("SATEEN_CPU_TARGET");
  std::vector<std::string> parts = {
      image.identity(),          std::string(target),
      stamp_of(helper()),        stamp_of(installation_ / "lib" / "sateen" / fmt::format("{}.bc", target)),
      this_processor().identity, cpu_target != nullptr ? cpu_target : ""};
  parts.insert(parts.end(), arguments.begin(), arguments.end());
  std::string text;
  for (const std::string& part : parts) text += part + '\0';
  return hash_hex(text);
}

std::string KernelCache::build(const image::Image& image, std::string_view target,
                               std::span<const std::string> arguments) const {
  const TracedStep step(target == "cpu" ? "Compile for the CPU" : "Compile for the device");
  std::optional<TemporaryFolder> scratch;
  try {
    scratch.emplace();
  } catch (const UserError&) {
    scratch.emplace("/dev/shm");  // A container with a read-only root can still write here.
  }
  const fs::path input = scratch->path() / "image";
  const fs::path output = scratch->path() / "lowered.so";
  write_file(input, image.bytes());
  std::vector<std::string> command = {helper(), std::string(target), "--image", input, "--output", output};
  command.insert(command.end(), arguments.begin(), arguments.end());

  ProcessResult result = run_process(command, ProcessOutput::kCapture);
  // The status is lost to a program that ignores SIGCHLD. The helper's output appears only when it is complete.
  if (result.status.value_or(0) == 0 && fs::exists(output)) return read_file(output);
  result.output.erase(result.output.find_last_not_of('\n') + 1);
  if (!result.output.empty()) throw UserError("{}", result.output);
  throw UserError("{} gave no code and no reason (status {})", helper().string(), result.status.value_or(-1));
}

std::string lower_cached(const image::Image& image, std::string_view target, std::span<const std::string> arguments) {
  std::string path = KernelCache(installation_root(), cache_folder()).lower(image, target, arguments);
  if (tracer) tracer->lowered(path, arguments);
  return path;
}

}  // namespace sateen::runtime
