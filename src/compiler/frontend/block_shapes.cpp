#include "compiler/frontend/block_shapes.h"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

#include "compiler/passes/reachability.h"

using namespace llvm;

namespace sateen::frontend {
namespace {

using cpu_abi::Triple;
using Shapes = std::vector<Triple>;

constexpr uint32_t kMaxThreads = 1024;
/// A kernel gets no more shapes than this, apart from those that the user names.
constexpr size_t kMostFound = 8;

/// Code that reads threadIdx.z as well mostly numbers the threads of a block of any shape, as libraries do.
bool is_planar(Function& kernel) {
  const Function* thread_idx = kernel.getParent()->getFunction("__sateen_thread_idx");
  if (!thread_idx) return false;
  const SetVector<GlobalValue*> reached = reachable_from({&kernel});
  const auto reads = [&](uint64_t axis) {
    return any_of(thread_idx->users(), [&](const User* user) {
      const auto* call = dyn_cast<CallInst>(user);
      const auto* literal = call ? dyn_cast<ConstantInt>(call->getArgOperand(0)) : nullptr;
      return literal && literal->equalsInt(axis) && reached.contains(const_cast<Function*>(call->getFunction()));
    });
  };
  return reads(1) && !reads(2);
}

Shapes common_shapes(const image::Kernel& kernel, Module& module) {
  if (is_planar(*module.getFunction(kernel.name))) return {{16, 16, 1}, {32, 8, 1}, {32, 32, 1}};
  if (kernel.max_threads != 0) return {{kernel.max_threads, 1, 1}};
  return {{128, 1, 1}, {256, 1, 1}, {512, 1, 1}};
}

Shapes shapes_for(const image::Kernel& kernel, const image::CpuRequest& request, Module& module) {
  const uint64_t most_threads = kernel.max_threads != 0 ? std::min(kernel.max_threads, kMaxThreads) : kMaxThreads;
  Shapes shapes;
  const auto add = [&](const Triple& shape, size_t limit) {
    const uint64_t threads = SaturatingMultiply(uint64_t{shape[0]} * shape[1], uint64_t{shape[2]});
    if (threads != 0 && threads <= most_threads && shapes.size() < limit && !is_contained(shapes, shape))
      shapes.push_back(shape);
  };
  bool varies = false;
  for (const image::LaunchSite& site : request.sites) {
    if (site.kernel != kernel.name) continue;
    varies |= site.block == Triple{};
    add(site.block, kMostFound);
  }
  if (varies || shapes.empty()) {
    for (const image::LaunchSite& site : request.sites)
      if (site.kernel.empty()) add(site.block, kMostFound);
    if (request.blocks.empty())
      for (const Triple& shape : common_shapes(kernel, module)) add(shape, kMostFound);
  }
  for (const Triple& shape : request.blocks) add(shape, SIZE_MAX);
  return shapes;
}

}  // namespace

std::vector<Shapes> choose_block_shapes(const image::Image& image, const image::CpuRequest& request) {
  const std::string bitcode = image.portable_ir().bytes;
  LLVMContext context;
  const std::unique_ptr<Module> module = cantFail(parseBitcodeFile(MemoryBufferRef(bitcode, "image"), context));
  std::vector<Shapes> shapes;
  for (const image::Kernel& kernel : image.kernels()) shapes.push_back(shapes_for(kernel, request, *module));
  return shapes;
}

}  // namespace sateen::frontend
