#include "tools/cc/vendor_paths.h"

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <ranges>

namespace sateen::cc {
namespace {

namespace fs = std::filesystem;

bool holds_any(const fs::path& folder, std::initializer_list<const char*> files) {
  std::error_code ignored;
  return std::ranges::any_of(files, [&](const char* file) { return fs::exists(folder / file, ignored); });
}

/// Where a distribution has put a toolkit among the system's files, Sateen's folders come first anyway.
bool is_vendor_folder(const fs::path& folder) {
  if (folder.filename() == "cccl" || folder.filename() == "stubs") return is_vendor_folder(folder.parent_path());
  return holds_any(folder,
                   {"crt/host_config.h", "hip/amd_detail/amd_hip_runtime.h", "libcudadevrt.a", "libamdhip64.so"}) &&
         !holds_any(folder, {"sateen", "sateen_runtime.o", "stdio.h", "libc.so"});
}

void drop_from_flags(Words& flags) {
  Words kept;
  for (size_t at = 0; at < flags.size(); ++at) {
    const std::string& flag = flags[at];
    if ((flag == "-I" || flag == "-isystem") && at + 1 < flags.size() && is_vendor_folder(flags[at + 1]))
      ++at;
    else if (!((flag.starts_with("-I") || flag.starts_with("-L")) && is_vendor_folder(flag.substr(2))))
      kept.push_back(flag);
  }
  flags = std::move(kept);
}

void drop_from_environment(const char* variable) {
  const char* value = std::getenv(variable);
  if (!value) return;
  std::string kept;
  for (const auto part : std::views::split(std::string_view(value), ':'))
    if (const std::string folder(part.begin(), part.end()); !is_vendor_folder(folder)) kept += ":" + folder;
  if (kept.empty())
    unsetenv(variable);
  else
    setenv(variable, kept.substr(1).c_str(), 1);
}

}  // namespace

void drop_vendor_paths(CommandLine& line) {
  drop_from_flags(line.preprocessor_flags);
  drop_from_flags(line.host_flags);
  std::erase_if(line.library_folders, is_vendor_folder);
  for (const char* variable : {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH"})
    drop_from_environment(variable);
}

}  // namespace sateen::cc
