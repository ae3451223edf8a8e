// The passes that take a kernel from portable IR to what LLVM's SPIR-V back end can be trusted with. lower.cpp has
// their order. Each is in the file of its name, and throws UserError for what a device cannot do.
#pragma once
#include "compiler/spirv/ir.h"

namespace sateen::spirv {

// calls.cpp
/// Links what the kernel needs of the device library, and inlines every call that is direct and not recursive.
void inline_calls(llvm::Function& kernel);

// recursion.cpp
/// Moves the functions that the kernel still calls into it, with their frames in a private array.
void embed_recursion(llvm::Function& kernel, uint32_t stack_bytes);

// built_ins.cpp
bool uses_warp_collectives(const llvm::Module& module);
/// Replaces the portable IR's built-ins, but those about address spaces, by this back end's calls.
void lower_built_ins(llvm::Function& kernel, const Launches& launches, bool is_flat);
/// The thread's number in its block.
llvm::Value* thread_rank(llvm::IRBuilderBase& builder, const Launches& launches, bool is_flat);
/// Takes the block's index from its number in the grid, and not from its work-group. The builder is ahead of every use.
void derive_block_index(llvm::IRBuilderBase& builder, llvm::Value* number);

// scratch.cpp
/// Moves private arrays to global memory if a block's are too large for a device, and writes `scratch_bytes`.
void move_large_arrays(llvm::Function& kernel, const Launches& launches, spirv_abi::KernelCode& code);

// waits.cpp
/// Adds the waits that the source leaves unsaid. Returns whether the kernel polls memory.
bool expose_waits(llvm::Function& kernel);
/// Spells out the waits, and the blocks' indices. It adds the shared memory that this takes to the code's.
/// Returns whether the kernel runs in rounds.
bool lower_waits(llvm::Function& kernel, const Launches& launches, spirv_abi::KernelCode& code);

// rounds.cpp
/// `block` is what the device library's functions take last: the exchange, the thread's rank and the block's size. All
/// of it comes from the kernel's entry block. It writes the code's `parked_bytes`.
void run_in_rounds(llvm::Function& kernel, llvm::ArrayRef<llvm::Value*> block, bool has_whole_warps,
                   spirv_abi::KernelCode& code);

// atomics.cpp
/// Leaves only the atomics on 32-bit and 64-bit integers that every device has, as calls.
void expand_atomics(llvm::Function& kernel, const Launches& launches);

// intrinsics.cpp
void expand_intrinsics(llvm::Function& kernel, const Launches& launches);
/// Does the same for one call, if it counts bits.
void expand_bit_count(llvm::IntrinsicInst& count);

// aggregates.cpp, integers.cpp, halves.cpp
void split_aggregates(llvm::Function& kernel);
/// Leaves integers of 1, 8, 16, 32 and 64 bits.
void legalize_integers(llvm::Function& kernel);
/// Leaves 16-bit floats only in conversions, and only if the device has them.
void soften_halves(llvm::Function& kernel, const Launches& launches);

// address_spaces.cpp
/// Gives each pointer the narrowest of SPIR-V's address spaces that is sure to hold it.
void assign_address_spaces(llvm::Function& kernel);

// lanes.cpp
/// For a device that is a processor.
void suit_lanes(llvm::Function& kernel, const Launches& launches);

// workarounds.cpp
void work_round_compilers(llvm::Function& kernel, const Launches& launches, bool is_flat, bool in_rounds);

// emit.cpp
/// Gives the kernel its parameters, and writes the code's `words` and `spirv`.
void emit(llvm::Function& kernel, const Launches& launches, spirv_abi::KernelCode& code);

}  // namespace sateen::spirv
