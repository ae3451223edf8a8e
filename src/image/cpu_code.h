// Finished CPU code in an image, as sateen-cc --ahead-of-time attaches it. docs/image-format.md has the bytes.
#pragma once
#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "image/cpu_abi.h"
#include "image/image.h"

namespace sateen::image {

/// The processors that code can be embedded for. Of those that a machine can run, the last is the fastest.
inline constexpr std::array<std::string_view, 5> kCpuTargets = {"x86-64", "x86-64-v2", "x86-64-v3", "x86-64-v4",
                                                                "aarch64"};

/// The launches that some code for a kernel serves. image/cpu_abi.h says what wide means.
struct Launches {
  cpu_abi::Triple block{};  ///< Zeros for any shape.
  bool wide_grid = false, wide_memory = false;

  bool operator==(const Launches&) const = default;
  bool any_shape() const { return block[0] == 0; }
  bool includes(const Launches& other) const;
  /// Adds the options that make sateen-lower write such code.
  void append_options(std::vector<std::string>& arguments) const;
};

/// One shared object that follows image/cpu_abi.h.
struct CpuCode {
  static constexpr uint32_t kVariables = UINT32_MAX;

  uint32_t abi = cpu_abi::kVersion;
  std::string target;
  uint32_t kernel = kVariables;  ///< Its place among the image's kernels.
  Launches launches;
  Stored object;  ///< Set by read_cpu_code.
};

NewAttachment attach(const CpuCode& code, std::string object);
/// Leaves out code of a later version than this release can run. Throws UserError if a label is damaged.
std::vector<CpuCode> read_cpu_code(const Image& image);

/// A place where host code launches a kernel.
struct LaunchSite {
  std::string kernel;       ///< Empty if it is launched through a pointer.
  cpu_abi::Triple block{};  ///< Zeros unless it is constant.
};

/// What code to embed. A relocatable object keeps this for the device link.
struct CpuRequest {
  std::vector<std::string> targets;  ///< Empty for the usual ones.
  std::vector<cpu_abi::Triple> blocks;
  bool large_memory = false;
  std::vector<LaunchSite> sites;

  void merge(const CpuRequest& other);
};

NewAttachment attach(const CpuRequest& request);
std::optional<CpuRequest> read_cpu_request(const Image& image);

}  // namespace sateen::image
