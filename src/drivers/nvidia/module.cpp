#include "drivers/nvidia/module.h"

#include <bit>
#include <deque>

namespace sateen::driver::nvidia {
namespace {

enum FunctionAttribute : uint8_t {
  kMaxThreads = 0,
  kStaticShared = 1,
  kLocalBytes = 3,
  kRegisters = 4,
  kMaxDynamicShared = 8,
  kSharedCarveout = 9,
};

class NvidiaKernel final : public Kernel {
 public:
  NvidiaKernel(Context& context, Object function, const image::Kernel& signature, int architecture)
      : context_(context), function_(function), parameters_(signature.parameters), architecture_(architecture) {}

  Resources resources() override {
    return {attribute(kMaxThreads), attribute(kRegisters), static_cast<size_t>(attribute(kStaticShared)),
            static_cast<size_t>(attribute(kLocalBytes)), architecture_};
  }

  int resident_blocks(uint32_t threads, size_t dynamic_shared) override {
    int blocks = 0;
    check(context_.enter().cuOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, function_, static_cast<int>(threads),
                                                                       dynamic_shared));
    return blocks;
  }

  void set(Setting setting, int value) override {
    const int attribute = setting == Setting::kMaxDynamicShared ? kMaxDynamicShared : kSharedCarveout;
    check(context_.enter().cuFuncSetAttribute(function_, attribute, value));
  }

  void launch(const Library& library, Object stream, const Launch& launch) const {
    std::array<const void*, 32> few;
    std::vector<const void*> many(parameters_.size() > few.size() ? parameters_.size() : 0);
    const void** const arguments = many.empty() ? few.data() : many.data();
    for (size_t index = 0; index < parameters_.size(); ++index)
      arguments[index] = launch.arguments.data() + parameters_[index].offset;
    const Triple &grid = launch.grid, &block = launch.block;
    check(launch.cooperative
              ? library.cuLaunchCooperativeKernel(function_, grid[0], grid[1], grid[2], block[0], block[1], block[2],
                                                  launch.dynamic_shared, stream, arguments)
              : library.cuLaunchKernel(function_, grid[0], grid[1], grid[2], block[0], block[1], block[2],
                                       launch.dynamic_shared, stream, arguments, nullptr));
  }

 private:
  int attribute(FunctionAttribute which) {
    int value = 0;
    check(context_.enter().cuFuncGetAttribute(&value, which, function_));
    return value;
  }

  Context& context_;
  const Object function_;
  const std::span<const image::Parameter> parameters_;
  const int architecture_;
};

class NvidiaModule final : public Module {
 public:
  NvidiaModule(Context& context, const image::Image& image, const image::Code& ptx)
      : context_(context), image_(image), architecture_(static_cast<int>(ptx.architecture)) {
    constexpr std::array kErrorLogAndItsSize{5, 6};
    std::string log(4096, '\0');
    std::array<void*, 2> values{log.data(), std::bit_cast<void*>(log.size() - 1)};
    const Result result = context.enter().cuModuleLoadDataEx(&module_, ptx.bytes.c_str(), values.size(),
                                                             kErrorLogAndItsSize.data(), values.data());
    if (result != 0 && log.front())
      throw Error(static_cast<Status>(result), "NVIDIA's driver refused the PTX: {}", log.c_str());
    check(result);
  }
  NvidiaModule(const NvidiaModule&) = delete;
  NvidiaModule& operator=(const NvidiaModule&) = delete;
  ~NvidiaModule() override { context_.enter_quietly().cuModuleUnload(module_); }

  Kernel& kernel(size_t index) override {
    const image::Kernel& signature = image_.kernels()[index];
    Object function = nullptr;
    check_found(context_.enter().cuModuleGetFunction(&function, module_, signature.name.c_str()), signature.name);
    const std::scoped_lock lock(mutex_);
    return kernels_.emplace_back(context_, function, signature, architecture_);
  }

  std::byte* variable(size_t index) override {
    const std::string& name = image_.variables()[index].name;
    std::byte* address = nullptr;
    check_found(context_.enter().cuModuleGetGlobal_v2(&address, nullptr, module_, name.c_str()), name);
    return address;
  }

 private:
  static void check_found(Result result, const std::string& name) {
    if (static_cast<Status>(result) == Status::kNotFound)
      throw Error(Status::kInvalidImage, "the kernel image lists '{}', which its PTX lacks", name);
    check(result);
  }

  Context& context_;
  const image::Image& image_;
  const int architecture_;
  Object module_ = nullptr;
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
