#include "drivers/amd/module.h"

#include <algorithm>

#include "drivers/amd/code_object.h"
#include "support/demangle.h"
#include "support/environment.h"
#include "support/files.h"

namespace sateen::driver::amd {
namespace {

using image::AmdCode;

constexpr uint32_t divide_up(size_t value, size_t step) { return (value + step - 1) / step; }

class AmdModule final : public Module {
 public:
  AmdModule(Gpu& gpu, const image::Image& image, const Lower& lower) : gpu_(gpu), image_(image), lower_(lower) {}

  Kernel& kernel(size_t index) override;
  std::byte* variable(size_t index) override { return find_variable(image_.variables()[index].name); }

  const Card& card() const { return gpu_.card(); }
  const image::Image& image() const { return image_; }
  int architecture() {
    std::call_once(has_architecture_, [&] { architecture_ = static_cast<int>(image_.portable_ir().architecture); });
    return architecture_;
  }

  std::unique_ptr<CodeObject> load(uint32_t kernel, uint32_t max_threads) try {
    gpu_.refuse_if_lost();
    const AmdCode wanted{card().architecture, kernel, max_threads};
    std::optional<std::string> bytes = image::read_amd_code(image_, wanted);
    if (!bytes) bytes = read_file(lower_(image_, "amd", wanted.options(image_)));
    return std::make_unique<CodeObject>(card().agent, std::move(*bytes),
                                        [this](const std::string& name) { return find_variable(name); });
  } catch (const UserError& error) {
    throw Error(Status::kNoCodeForDevice, "{}", error.what());
  }

 private:
  std::byte* find_variable(const std::string& name) {
    const std::scoped_lock lock(variables_mutex_);
    if (!variables_) variables_ = load(AmdCode::kVariables, AmdCode::kMostThreads);
    return variables_->variable(name);
  }

  Gpu& gpu_;
  const image::Image& image_;
  const Lower& lower_;
  std::once_flag has_architecture_;
  int architecture_ = 0;
  std::mutex variables_mutex_, kernels_mutex_;
  std::unique_ptr<CodeObject> variables_;
  std::vector<std::unique_ptr<Kernel>> kernels_;
};

class AmdKernel final : public Kernel {
 public:
  struct Variant {
    Variant(AmdModule& module, uint32_t index, uint32_t max_threads)
        : object(module.load(index, max_threads)), code(object->kernel(module.image().kernels()[index].name)) {}

    const std::unique_ptr<CodeObject> object;
    const KernelCode code;
    const bool uses_heap = object->defines(amd_abi::kHeapMark);
  };

  AmdKernel(AmdModule& module, uint32_t index)
      : module_(module), index_(index), general_(module, index, AmdCode::kMostThreads) {
    if (general_.object->defines(amd_abi::kTurnsMark) && read_variable("SATEEN_REPORT") == "1")
      fmt::print(stderr, "sateen: the lanes of {} take turns, since its threads may wait for one another apart\n",
                 demangle(module.image().kernels()[index].name));
  }

  /// Code that must fit the largest block gets few registers. If it ran out of them, small blocks get their own.
  const Variant& variant_for(uint32_t threads) {
    constexpr uint32_t kSmallBlock = 256, kNearlyAllRegisters = 120;
    const uint32_t bound = module_.image().kernels()[index_].max_threads;
    const bool is_cramped = general_.code.private_bytes != 0 && general_.code.vector_registers >= kNearlyAllRegisters;
    if (!is_cramped || threads > kSmallBlock || (bound != 0 && bound <= kSmallBlock)) return general_;
    const std::scoped_lock lock(mutex_);
    return roomy_ ? *roomy_ : roomy_.emplace(module_, index_, kSmallBlock);
  }

  Resources resources() override {
    return {.registers = static_cast<int>(general_.code.vector_registers),
            .static_shared_bytes = general_.code.shared_bytes,
            .local_bytes = general_.code.private_bytes,
            .architecture = module_.architecture()};
  }

  /// Errs on the low side, since a cooperative grid that does not fit would hang.
  int resident_blocks(uint32_t threads, size_t dynamic_shared) override {
    constexpr uint32_t kSimds = 4, kScalarRegisters = 800, kScalarGranule = 16, kSharedGranule = 1024;
    const KernelCode& code = variant_for(threads).code;
    const image::AmdArchitecture& traits = *module_.card().traits;
    const Properties& properties = module_.card().properties;
    uint32_t per_simd = std::min(traits.waves_per_simd, traits.registers_per_lane / traits.register_granule /
                                                            divide_up(code.vector_registers, traits.register_granule));
    if (code.scalar_registers)
      per_simd =
          std::min(per_simd, kScalarRegisters / kScalarGranule / divide_up(code.scalar_registers, kScalarGranule));
    const uint32_t waves = divide_up(threads, traits.wave_lanes);
    int blocks = std::min<int>(properties.blocks_per_processor,
                               waves <= 2 ? per_simd * kSimds / waves : per_simd / divide_up(waves, kSimds));
    if (const uint32_t granules = divide_up(code.shared_bytes + dynamic_shared, kSharedGranule))
      blocks = std::min<int>(blocks, properties.shared_per_processor / kSharedGranule / granules);
    return blocks;
  }

 private:
  AmdModule& module_;
  const uint32_t index_;
  const Variant general_;
  std::mutex mutex_;
  std::optional<Variant> roomy_;
};

Kernel& AmdModule::kernel(size_t index) {
  auto kernel = std::make_unique<AmdKernel>(*this, index);
  const std::scoped_lock lock(kernels_mutex_);
  return *kernels_.emplace_back(std::move(kernel));
}

}  // namespace

std::unique_ptr<Module> load_module(Gpu& gpu, const image::Image& image, const Lower& lower) {
  return std::make_unique<AmdModule>(gpu, image, lower);
}

Dispatch prepare_dispatch(Gpu& gpu, const Launch& launch) {
  const auto [x, y, z] = launch.block;
  const AmdKernel::Variant& variant = static_cast<AmdKernel*>(launch.kernel)->variant_for(x * y * z);
  const KernelCode& code = variant.code;
  Dispatch dispatch{.packet = {.private_bytes = code.private_bytes + (code.has_dynamic_stack ? gpu.stack_bytes() : 0),
                               .group_bytes = code.shared_bytes + launch.dynamic_shared,
                               .kernel = code.descriptor},
                    .facts = gpu.facts(variant.uses_heap, launch.cooperative)};
  std::ranges::copy(launch.block, dispatch.packet.workgroup.begin());
  std::ranges::copy(launch.block, dispatch.facts.block);
  std::ranges::copy(launch.grid, dispatch.facts.grid);
  dispatch.facts.dynamic_shared = launch.dynamic_shared;
  return dispatch;
}

}  // namespace sateen::driver::amd
