// A kernel can take more registers than nvcc's build of it does, and then too many for the block that its program asks
// for. Such a launch comes from a second copy of the module, compiled with a limit. A copy has variables of its own, so
// this serves only kernels that use none.
#include "drivers/nvidia/module.h"

#include <bit>
#include <deque>
#include <map>

#include "drivers/nvidia/ptx_variables.h"

namespace sateen::driver::nvidia {
namespace {

enum FunctionAttribute : uint8_t {
  kMaxThreads = 0,
  kStaticShared = 1,
  kLocalBytes = 3,
  kRegisters = 4,
  kMaxDynamicShared = 8,
  kSharedCarveout = 9,
  kLargeClusters = 14,
};

constexpr int kLargestBlock = 1024;

/// A block's warps are dealt to four schedulers, each with 512 registers a lane that it hands out in eights.
unsigned registers_for(uint32_t threads) { return 512 / ((threads + 127) / 128) / 8 * 8; }

void check_found(Result result, const std::string& name) {
  if (static_cast<Status>(result) == Status::kNotFound)
    throw Error(Status::kInvalidImage, "the kernel image lists '{}', which its PTX lacks", name);
  check(result);
}

/// A launch in the form that can name a cluster.
class ClusterLaunch {
 public:
  ClusterLaunch(const Launch& launch, Object stream)
      : attributes_{{{kCooperative, {launch.cooperative}},
                     {kCluster, {launch.cluster[0], launch.cluster[1], launch.cluster[2]}}}},
        config_{launch.grid, launch.block, launch.dynamic_shared, stream, attributes_.data(), 2} {}
  ClusterLaunch(const ClusterLaunch&) = delete;
  ClusterLaunch& operator=(const ClusterLaunch&) = delete;

  static bool is_needed(const Launch& launch) { return launch.cluster != Triple{1, 1, 1}; }
  const LaunchConfig* config() const { return &config_; }

 private:
  static constexpr int kCooperative = 2, kCluster = 4;
  const std::array<LaunchAttribute, 2> attributes_;
  const LaunchConfig config_;
};

/// The modules that one PTX text has been loaded as.
class Copies {
 public:
  static constexpr unsigned kNoLimit = 0;

  Copies(Context& context, image::Code ptx) : context_(context), ptx_(std::move(ptx)) {}
  Copies(const Copies&) = delete;
  Copies& operator=(const Copies&) = delete;
  ~Copies() {
    for (const auto& [limit, module] : loaded_) context_.enter_quietly().cuModuleUnload(module);
  }

  const image::Code& ptx() const { return ptx_; }

  Object module(unsigned max_registers) {
    const std::scoped_lock lock(mutex_);
    if (const auto found = loaded_.find(max_registers); found != loaded_.end()) return found->second;
    return loaded_.emplace(max_registers, load(max_registers)).first->second;
  }

  Object function(const std::string& name, unsigned max_registers) {
    Object found = nullptr;
    Object from = module(max_registers);
    check_found(context_.enter().cuModuleGetFunction(&found, from, name.c_str()), name);
    return found;
  }

 private:
  Object load(unsigned max_registers) {
    constexpr std::array kErrorLogItsSizeAndMaxRegisters{5, 6, 0};
    std::string log(4096, '\0');
    std::array<void*, 3> values{log.data(), std::bit_cast<void*>(log.size() - 1),
                                std::bit_cast<void*>(size_t{max_registers})};
    Object module = nullptr;
    const Result result =
        context_.enter().cuModuleLoadDataEx(&module, ptx_.bytes.c_str(), max_registers == kNoLimit ? 2 : 3,
                                            kErrorLogItsSizeAndMaxRegisters.data(), values.data());
    if (result != 0 && log.front())
      throw Error(static_cast<Status>(result), "NVIDIA's driver refused the PTX: {}", log.c_str());
    check(result);
    return module;
  }

  Context& context_;
  const image::Code ptx_;
  std::mutex mutex_;
  std::map<unsigned, Object> loaded_;
};

class NvidiaKernel final : public Kernel {
 public:
  NvidiaKernel(Context& context, Copies& copies, const image::Image& image, const image::Kernel& signature)
      : context_(context),
        copies_(copies),
        name_(signature.name),
        function_(copies.function(name_, Copies::kNoLimit)),
        parameters_(signature.parameters),
        max_threads_(attribute(kMaxThreads)),
        may_limit_registers_(max_threads_ < kLargestBlock && signature.max_threads == 0 &&
                             !may_use_variables(copies.ptx().bytes, name_, image.variables())) {}

  Resources resources() override {
    return {may_limit_registers_ ? kLargestBlock : max_threads_, attribute(kRegisters),
            static_cast<size_t>(attribute(kStaticShared)), static_cast<size_t>(attribute(kLocalBytes)),
            static_cast<int>(copies_.ptx().architecture)};
  }

  int resident_blocks(uint32_t threads, size_t dynamic_shared) override {
    int blocks = 0;
    check(context_.enter().cuOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, function_, static_cast<int>(threads),
                                                                       dynamic_shared));
    return blocks;
  }

  int resident_clusters(const Launch& launch) override {
    int clusters = 0;
    check(context_.enter().cuOccupancyMaxActiveClusters(&clusters, function_, ClusterLaunch(launch, nullptr).config()));
    return clusters;
  }

  void set(Setting setting, int value) override {
    constexpr std::array kAttributes{kMaxDynamicShared, kSharedCarveout, kLargeClusters};
    check(context_.enter().cuFuncSetAttribute(function_, kAttributes[static_cast<size_t>(setting)], value));
    if (setting == Setting::kLargeClusters) large_clusters_ = value;
  }

  void launch(const Library& library, Object stream, const Launch& launch) const {
    std::array<const void*, 32> few;
    std::vector<const void*> many(parameters_.size() > few.size() ? parameters_.size() : 0);
    const void** const arguments = many.empty() ? few.data() : many.data();
    for (size_t index = 0; index < parameters_.size(); ++index)
      arguments[index] = launch.arguments.data() + parameters_[index].offset;
    const Triple &grid = launch.grid, &block = launch.block;
    Object function = function_for(block[0] * block[1] * block[2]);
    if (ClusterLaunch::is_needed(launch))
      return check(library.cuLaunchKernelEx(ClusterLaunch(launch, stream).config(), function, arguments, nullptr));
    check(launch.cooperative
              ? library.cuLaunchCooperativeKernel(function, grid[0], grid[1], grid[2], block[0], block[1], block[2],
                                                  launch.dynamic_shared, stream, arguments)
              : library.cuLaunchKernel(function, grid[0], grid[1], grid[2], block[0], block[1], block[2],
                                       launch.dynamic_shared, stream, arguments, nullptr));
  }

 private:
  Object function_for(uint32_t threads) const {
    if (static_cast<int>(threads) <= max_threads_ || !may_limit_registers_) return function_;
    Object limited = copies_.function(name_, registers_for(threads));
    for (const FunctionAttribute setting : {kMaxDynamicShared, kSharedCarveout})
      check(context_.enter().cuFuncSetAttribute(limited, setting, attribute(setting)));
    if (const int allowed = large_clusters_; allowed != kUnset)
      check(context_.enter().cuFuncSetAttribute(limited, kLargeClusters, allowed));
    return limited;
  }

  int attribute(FunctionAttribute which) const {
    int value = 0;
    check(context_.enter().cuFuncGetAttribute(&value, which, function_));
    return value;
  }

  Context& context_;
  Copies& copies_;
  const std::string& name_;
  const Object function_;
  const std::span<const image::Parameter> parameters_;
  const int max_threads_;  ///< With no limit on its registers.
  const bool may_limit_registers_;
  static constexpr int kUnset = -1;
  std::atomic<int> large_clusters_ = kUnset;  ///< A GPU without clusters is never asked for it.
};

class NvidiaModule final : public Module {
 public:
  NvidiaModule(Context& context, const image::Image& image, image::Code ptx)
      : context_(context), image_(image), copies_(context, std::move(ptx)), module_(copies_.module(Copies::kNoLimit)) {}

  Kernel& kernel(size_t index) override {
    const std::scoped_lock lock(mutex_);
    return kernels_.emplace_back(context_, copies_, image_, image_.kernels()[index]);
  }

  std::byte* variable(size_t index) override {
    const std::string& name = image_.variables()[index].name;
    std::byte* address = nullptr;
    check_found(context_.enter().cuModuleGetGlobal_v2(&address, nullptr, module_, name.c_str()), name);
    return address;
  }

 private:
  Context& context_;
  const image::Image& image_;
  Copies copies_;
  const Object module_;
  std::mutex mutex_;
  std::deque<NvidiaKernel> kernels_;
};

}  // namespace

std::unique_ptr<Module> load_module(Context& context, const image::Image& image, uint32_t architecture) {
  return std::make_unique<NvidiaModule>(context, image, image.ptx_for(architecture));
}

void launch_kernel(Context& context, Object stream, const Launch& launch) {
  static_cast<const NvidiaKernel*>(launch.kernel)->launch(context.enter(), stream, launch);
}

}  // namespace sateen::driver::nvidia
