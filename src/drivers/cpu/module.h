// Images on a CPU device. A kernel is lowered when it is first launched, and again for each new block shape.
#pragma once
#include <atomic>
#include <deque>
#include <memory>
#include <mutex>
#include <optional>

#include "drivers/cpu/kernel_job.h"
#include "drivers/cpu/memory.h"
#include "drivers/cpu/settings.h"
#include "drivers/driver.h"

namespace sateen::driver::cpu {

class CpuModule;

class CpuKernel final : public Kernel {
 public:
  CpuKernel(CpuModule& module, const image::Kernel& description) : module_(module), description_(description) {}

  Resources resources() override;
  int resident_blocks(uint32_t threads, size_t dynamic_shared) override;
  /// Throws Error if the kernel cannot be lowered.
  std::unique_ptr<Job> make_job(const Launch& launch, DeviceState& device);

 private:
  struct Key {
    Triple block{};  ///< Zeros for any shape.
    bool wide_grid = false, wide_memory = false;
    bool operator==(const Key&) const = default;
  };
  struct Variant {
    Key key;
    KernelCode code;
  };

  Variant& variant_for(Key key);
  Variant& lower(const Key& key);

  CpuModule& module_;
  const image::Kernel& description_;
  std::atomic<Variant*> last_ = nullptr;
  std::mutex mutex_;
  std::deque<Variant> variants_;
  std::optional<Error> refusal_;
};

class CpuModule final : public Module {
 public:
  CpuModule(const image::Image& image, const Lower& lower, const Settings& settings, Memory& memory);
  ~CpuModule() override;

  Kernel& kernel(size_t index) override;
  std::byte* variable(size_t index) override;

  const Settings& settings() const { return settings_; }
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
  std::vector<std::unique_ptr<CpuKernel>> kernels_;
  std::mutex mutex_;
  int architecture_ = 0;
  const cpu_abi::VariablesInfo* variables_info_ = nullptr;
  std::byte* variables_block_ = nullptr;
  std::atomic<std::byte*> variables_ = nullptr;
};

}  // namespace sateen::driver::cpu
