// From Clang's device IR to portable IR.
#pragma once
#include <string>

#include "compiler/frontend/options.h"

namespace llvm {
class Module;
}

namespace sateen::frontend {

/// Gives one source's module CUDA's meaning. On the portable side it also lowers inline PTX, and throws UserError for
/// what only NVIDIA's GPUs can do.
void prepare_device_module(llvm::Module& module, const Options& options, Side side);

/// For a module that nothing more will join: keeps what kernels and the host can reach, and makes the rest private.
void close_device_module(llvm::Module& module, Side side);

std::string to_bitcode(const llvm::Module& module);

}  // namespace sateen::frontend
