// Finishes device modules, and gathers them into an image.
#pragma once
#include <span>

#include "compiler/frontend/options.h"
#include "image/image.h"

namespace llvm {
class Module;
}

namespace sateen::frontend {

/// What one device pass gives to an image.
struct DeviceCode {
  std::vector<image::Kernel> kernels;
  std::vector<image::Variable> variables;
  std::vector<image::Code> code;
  std::vector<std::string> warnings;
};

/// For a prepared module that awaits a device link: its IR alone.
DeviceCode relocatable_code(const llvm::Module& module, nvidia::Architecture architecture, Side side);

/// For a prepared module that is whole: its tables, its PTX and, on the portable side, its IR. Throws UserError if it
/// uses something undefined, or passes a limit of CUDA's.
DeviceCode finished_code(llvm::Module& module, nvidia::Architecture architecture, Side side, bool line_info);

/// The tables are those of the first pass.
std::string make_image(std::span<const DeviceCode> passes);

}  // namespace sateen::frontend
