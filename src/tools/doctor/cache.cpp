// The kernel cache. Programs run without it, but compile their kernels at every start.
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <cstring>

#include "support/cache_eviction.h"
#include "support/cache_folder.h"
#include "support/files.h"
#include "tools/doctor/findings.h"

namespace sateen::doctor {
namespace {

constexpr const char* kMoveCache = "set SATEEN_CACHE_DIR to a private folder that you can write and run code from";

/// The folder itself, or else the one that it would be made in.
Path nearest_present(Path folder) {
  while (!monitor::is_present(folder) && folder.has_relative_path()) folder = folder.parent_path();
  return folder;
}

bool examine_cache_access(Section& section, const Path& wanted) {
  const Path folder = nearest_present(wanted);
  try {
    const TemporaryFolder attempt(folder);
  } catch (const UserError& error) {
    section.problem(fmt::format("{}, so kernels are compiled at every start", error.what()), kMoveCache);
    return false;
  }
  return true;
}

void examine_cache_folder(Section& section, const Path& cache) {
  uint64_t bytes = 0;
  for (const CacheEntry& entry : cache_entries(cache)) bytes += entry.bytes;
  const uint64_t limit = cache_limit();
  if (const auto objection = objection_to_cache(cache))
    return section.problem(
        fmt::format("{}, so the cache is not used", *objection),
        "let only its owner write it, with chmod go-w, then run sateen cache clear; or set SATEEN_CACHE_DIR");
  if (!examine_cache_access(section, cache)) return;
  section.good(fmt::format("{} holds {:.1f} of {} MiB", cache.string(), bytes / 1048576.0, limit >> 20));
  for (const char* part : kCacheFolders)
    if (monitor::is_present(cache / part)) examine_cache_access(section, cache / part);
  if (bytes > limit) section.note("that is over the limit, which takes hold as more is written", "sateen cache trim");
  struct statvfs disk{};
  if (statvfs(nearest_present(cache).c_str(), &disk) != 0) return;
  if (disk.f_flag & ST_NOEXEC)
    section.note("it is mounted noexec, so kernels are copied to memory and sateen run builds every time", kMoveCache);
  if (const uint64_t room = disk.f_bavail * disk.f_frsize; disk.f_blocks > 0 && room + bytes < limit)
    section.note(fmt::format("its disk has only {} MiB free", room >> 20), "make room, or lower SATEEN_CACHE_SIZE");
}

}  // namespace

Section examine_cache() {
  Section section{"Cache"};
  try {
    if (const std::optional<Path> cache = cache_location())
      examine_cache_folder(section, *cache);
    else
      section.problem("HOME is not set, so there is no cache, and kernels are compiled at every start", kMoveCache);
  } catch (const UserError& error) {
    section.problem(error.what(), "correct the variable, or unset it");
  }
  section.verdict = section.has_problem() ? "needs attention" : "usable";
  return section;
}

}  // namespace sateen::doctor
