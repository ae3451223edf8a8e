// Whole files, and temporary folders.
#pragma once
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace sateen {

/// Throws UserError with the system's reason, as the others here do.
std::string read_file(const std::filesystem::path& path);
void write_file(const std::filesystem::path& path, std::string_view bytes);
/// Replaces the file in one step: a reader sees all of the old contents or all of the new.
void publish_file(const std::filesystem::path& path, std::string_view bytes);

/// Whether the file's name is that of a CUDA or HIP source.
bool is_gpu_source(const std::filesystem::path& path);
/// Whether the file exists, and is a source, a script or a binary. A tool's report must not take its place.
bool is_program(const std::filesystem::path& path);

/// A new private folder, removed with all that is in it.
class TemporaryFolder {
 public:
  /// Under TMPDIR, or /tmp.
  TemporaryFolder();
  explicit TemporaryFolder(const std::filesystem::path& parent);
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace sateen
