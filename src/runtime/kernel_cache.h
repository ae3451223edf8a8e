// Lowered code, made by the helper process and kept on disk. The cache is never trusted and never needed.
//
// An entry is the helper's output followed by a checksum of that and of its key; ELF loaders ignore the extra bytes.
// Entries appear in one step, and a lock keeps processes that start together from all building the same one. If the
// folder cannot be written, or code cannot be run from it, the entry is served from memory.
#pragma once
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "image/image.h"

namespace sateen::runtime {

class KernelCache {
 public:
  /// `installation` holds libexec/sateen-lower and the device libraries.
  KernelCache(std::filesystem::path installation, std::optional<std::filesystem::path> folder)
      : installation_(std::move(installation)), folder_(std::move(folder)) {}

  /// The path of what `sateen-lower TARGET ARGUMENTS...` makes of the image. Throws UserError with the helper's words.
  std::string lower(const image::Image& image, std::string_view target, std::span<const std::string> arguments) const;

 private:
  void require_helper() const;
  std::string key_of(const image::Image& image, std::string_view target, std::span<const std::string> arguments) const;
  std::string build(const image::Image& image, std::string_view target, std::span<const std::string> arguments) const;
  std::filesystem::path helper() const { return installation_ / "libexec" / "sateen-lower"; }

  std::filesystem::path installation_;
  std::optional<std::filesystem::path> folder_;
};

/// Uses this installation's helper and the user's cache.
std::string lower_cached(const image::Image& image, std::string_view target, std::span<const std::string> arguments);

}  // namespace sateen::runtime
