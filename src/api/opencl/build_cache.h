// Finished builds, kept in the user's cache. As with kernels, an entry is never trusted and never needed.
//
// The key covers the request and the compiler. The entry lists each path that the compiler looked for, found or not,
// with a hash of what was there. So a build is done again when a header changes, or another comes to hide it.
#pragma once
#include <filesystem>

#include "api/opencl/compiler.h"

namespace sateen::opencl {

class CachedBuild {
 public:
  /// `name` is what diagnostics call the source.
  CachedBuild(const BuildRequest& request, std::string_view name);

  std::optional<BuildResult> find() const;
  /// For a build that succeeded, and that began after this object was made.
  void store(const BuildResult& result, std::span<const std::string> paths) const;

 private:
  const std::optional<std::filesystem::path> cache_;
  const std::filesystem::file_time_type started_ = std::filesystem::file_time_type::clock::now();
  std::string key_;
  std::filesystem::path file_;
};

}  // namespace sateen::opencl
