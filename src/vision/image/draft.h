#pragma once
#include <filesystem>

namespace sateen::vision {

/// A file to be written, which takes the named one's place only once it is whole. The system's errors are thrown as
/// std::filesystem::filesystem_error.
class Draft {
 public:
  explicit Draft(const std::filesystem::path& named);
  Draft(const Draft&) = delete;
  ~Draft();

  std::filesystem::path path() const { return folder_ / "draft"; }
  void publish() const;

 private:
  std::filesystem::path target_, folder_;
};

}  // namespace sateen::vision
