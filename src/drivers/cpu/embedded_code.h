// The finished code that an image holds for this processor, if it was built ahead of time.
#pragma once
#include <string>
#include <vector>

#include "drivers/cpu/settings.h"
#include "image/cpu_code.h"

namespace sateen::driver::cpu {

class EmbeddedCode {
 public:
  /// Takes the fastest target that this machine runs and the settings allow.
  EmbeddedCode(const image::Image& image, const Settings& settings);

  bool in_use() const { return !code_.empty(); }
  /// The fastest code that serves these launches of a kernel, or null.
  const image::CpuCode* find(uint32_t kernel, const image::Launches& launches) const;
  /// What `code` is, and how to get faster code for these launches if there is a way.
  std::string describe(const image::CpuCode& code, const image::Launches& launches) const;
  /// Loads the code for good, and returns its KernelInfo. Throws Error, as load_variables does.
  const void* load(const image::CpuCode& code) const;
  const void* load_variables() const;

 private:
  const image::Image& image_;
  std::vector<image::CpuCode> code_;  ///< By kernel, and the fastest first.
};

}  // namespace sateen::driver::cpu
