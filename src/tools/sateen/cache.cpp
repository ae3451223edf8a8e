// `sateen cache`. It removes only files that Sateen made, since SATEEN_CACHE_DIR may hold the user's own as well.
#include "support/cache_eviction.h"
#include "support/cache_folder.h"
#include "support/error.h"
#include "support/files.h"
#include "tools/sateen/commands.h"

namespace sateen::tool {
namespace {

namespace fs = std::filesystem;

struct Tally {
  uint64_t entries = 0, bytes = 0;

  double mebibytes() const { return bytes / 1048576.0; }
};

/// Of one folder, or of all.
Tally tally(const std::vector<CacheEntry>& files, std::string_view folder = "") {
  Tally sum;
  for (const CacheEntry& file : files) {
    if (!folder.empty() && file.path.parent_path().filename() != folder) continue;
    sum.entries += file.path.extension() != ".manifest";
    sum.bytes += file.bytes;
  }
  return sum;
}

void describe(const fs::path& folder) {
  const uint64_t limit = cache_limit();
  const std::vector<CacheEntry> files = cache_entries(folder);
  fmt::print("{}\n", folder.string());
  for (const std::string_view part : {"kernels", "programs", ""}) {
    const Tally sum = tally(files, part);
    fmt::print("  {:<8} {:>6} {:>8.1f} MiB{}\n", part.empty() ? "in all" : part, sum.entries, sum.mebibytes(),
               part.empty() ? fmt::format(", of a limit of {} MiB", limit >> 20) : "");
  }
}

void shrink(const fs::path& folder, uint64_t bytes) {
  const Eviction eviction = shrink_cache(folder, bytes);
  const Tally removed = tally(eviction.removed);
  fmt::print("Removed {} {}, {:.1f} MiB\n", removed.entries, removed.entries == 1 ? "entry" : "entries",
             removed.mebibytes());
  if (!eviction.failure.empty()) throw UserError("{}", eviction.failure);
}

/// Those who count entries pass over a folder that they cannot read.
void require_readable(const fs::path& cache) {
  for (const char* part : kCacheFolders) {
    std::error_code error;
    const fs::directory_iterator attempt(cache / part, error);
    if (error && error != std::errc::no_such_file_or_directory)
      throw UserError("cannot read {}: {}", (cache / part).string(), error.message());
  }
}

}  // namespace

void cache(const Words& words) {
  const std::string action = words.empty() ? "show" : words.front();
  if (words.size() > 1 ||
      (action != "show" && action != "size" && action != "path" && action != "trim" && action != "clear"))
    throw UserError("'{}' is none of show, size, path, trim and clear", cc::join_words(words));
  const std::optional<fs::path> folder = cache_location();
  if (!folder) throw UserError("there is no cache, since none of SATEEN_CACHE_DIR, XDG_CACHE_HOME and HOME is set");
  if (action == "path") return fmt::print("{}\n", folder->string());
  require_readable(*folder);
  if (action == "show") return describe(*folder);
  if (action == "size") return fmt::print("{}\n", tally(cache_entries(*folder)).bytes);
  shrink(*folder, action == "trim" ? cache_limit() : 0);
}

}  // namespace sateen::tool
