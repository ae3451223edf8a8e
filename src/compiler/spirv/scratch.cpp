// CUDA lets each of 1024 threads have hundreds of KiB of private arrays. A processor's OpenCL keeps a whole
// work-group's on one stack, and refuses the kernel or crashes. So large ones lie in global memory, which the driver
// provides for a batch of blocks at a time.
#include "compiler/spirv/passes.h"

using namespace llvm;

namespace sateen::spirv {

void move_large_arrays(Function& kernel, const Launches& launches, spirv_abi::KernelCode& code) {
  constexpr uint64_t kMostForBlock = uint64_t{2} << 20, kMostForThread = 32 << 10;
  std::vector<std::pair<AllocaInst*, uint64_t>> offsets;
  uint64_t bytes = 0;
  Align alignment(16);
  for (AllocaInst* array : all<AllocaInst>(kernel)) {
    if (!array->isStaticAlloca()) continue;
    offsets.emplace_back(array, alignTo(bytes, array->getAlign()));
    bytes = offsets.back().second + *array->getAllocationSize(kernel.getDataLayout());
    alignment = std::max(alignment, array->getAlign());
  }
  if (bytes <= kMostForThread && bytes * launches.threads() <= kMostForBlock) return;
  bytes = alignTo(bytes, alignment);
  code.scratch_bytes = bytes * launches.threads();

  IRBuilder<> builder(&kernel.getEntryBlock().front());
  Type* wide = builder.getInt64Ty();
  Value* group = call_built_in(builder, "get_group_id", wide, {builder.getInt32(0)});
  if (code.numbers_blocks) {
    // Where blocks take turns in one work-group, each needs memory of its own. The grid is then one batch.
    Value* block = builder.getInt64(0);
    for (const unsigned axis : {2, 1, 0}) {
      Value* index = call_pure(builder, kGroupIdCall, builder.getInt32Ty(), {builder.getInt32(axis)});
      block = builder.CreateAdd(builder.CreateMul(block, word(builder, spirv_abi::kGridX + axis)),
                                builder.CreateZExt(index, wide));
    }
    group = builder.CreateSelect(builder.CreateIsNull(word(builder, spirv_abi::kParking)), group, block);
  } else {
    derive_block_index(builder, builder.CreateAdd(word(builder, spirv_abi::kFirstBlock), group));
  }
  Value* thread = builder.CreateAdd(builder.CreateMul(group, builder.getInt64(launches.threads())),
                                    builder.CreateZExt(thread_rank(builder, launches, code.is_flat), wide));
  Value* own = builder.CreatePtrAdd(as_global_pointer(builder, word(builder, spirv_abi::kScratch)),
                                    builder.CreateMul(thread, builder.getInt64(bytes)));
  for (const auto& [array, offset] : offsets)
    array->replaceAllUsesWith(builder.CreatePtrAdd(own, builder.getInt64(offset)));
  for (const auto& [array, offset] : offsets) array->eraseFromParent();
}

}  // namespace sateen::spirv
