// Images on a CPU device. A kernel is lowered when it is first launched, and again for each new block shape, unless the
// image has finished code for this processor. The two kinds never mix: their variables might be laid out differently.
#pragma once
#include <atomic>
#include <deque>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "drivers/cpu/embedded_code.h"
#include "drivers/cpu/kernel_job.h"
#include "drivers/cpu/memory.h"
#include "drivers/cpu/settings.h"
#include "drivers/driver.h"

namespace sateen::driver::cpu {

class CpuModule;

class CpuKernel final : public Kernel {
 public:
  CpuKernel(CpuModule& module, uint32_t index, const image::Kernel& description)
      : module_(module), index_(index), description_(description) {}

  Resources resources() override;
  int resident_blocks(uint32_t threads, size_t dynamic_shared) override;
  /// Throws Error if the kernel cannot be lowered.
  std::unique_ptr<Job> make_job(const Launch& launch, DeviceState& device);

 private:
  using Key = image::Launches;
  struct Variant {
    Key key;
    KernelCode code;
  };

  Variant& variant_for(Key key);
  const image::CpuCode& embedded_for(const Key& key);
  const void* lower(const Key& key) const;
  Variant& add_variant(const Key& key, const void* kernel_info);

  CpuModule& module_;
  const uint32_t index_;
  const image::Kernel& description_;
  std::atomic<Variant*> last_ = nullptr;
  std::mutex mutex_;
  std::deque<Variant> variants_;
  std::vector<Key> reported_;
  std::optional<Error> refusal_;
};

class CpuModule final : public Module {
 public:
  CpuModule(const image::Image& image, const Lower& lower, const Settings& settings, Memory& memory);
  ~CpuModule() override;

  Kernel& kernel(size_t index) override;
  std::byte* variable(size_t index) override;

  const Settings& settings() const { return settings_; }
  const EmbeddedCode& embedded() const { return embedded_; }
  int architecture();
  /// The start of the variables, which are made on first use.
  std::byte* variables();
  /// Lowers the image with these arguments, loads the result for good, and returns the address of `symbol` in it.
  const void* load(std::span<const std::string> arguments, const char* symbol) const;

 private:
  const image::Image& image_;
  const Lower& lower_;
  const Settings& settings_;
  Memory& memory_;
  const EmbeddedCode embedded_;
  std::vector<std::unique_ptr<CpuKernel>> kernels_;
  std::mutex mutex_;
  int architecture_ = 0;
  const cpu_abi::VariablesInfo* variables_info_ = nullptr;
  std::byte* variables_block_ = nullptr;
  std::atomic<std::byte*> variables_ = nullptr;
};

}  // namespace sateen::driver::cpu
