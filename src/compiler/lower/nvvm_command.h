// `sateen-lower nvvm`, which stands in for libNVVM. The options have that library's names.
#pragma once
#include <llvm/Support/CommandLine.h>

namespace sateen {

struct NvvmCommand {
  using Switch = llvm::cl::opt<bool>;
  using Help = llvm::cl::desc;

  llvm::cl::SubCommand command{"nvvm", "Read modules of NVVM IR, with NUL between them, and write PTX with an image"};
  llvm::cl::sub own{command};
  llvm::cl::opt<unsigned> architecture{"architecture", Help("From 700 to 890"), llvm::cl::init(800), own};
  Switch fuse{"fma", Help("Fuse multiplies and adds"), llvm::cl::init(true), own};
  Switch flush{"ftz", Help("Flush subnormal floats to zero"), own};
  Switch exact_division{"prec-div", Help("Round quotients of floats correctly"), llvm::cl::init(true), own};
  Switch exact_root{"prec-sqrt", Help("Round square roots of floats correctly"), llvm::cl::init(true), own};
  Switch debug{"g", Help("Keep variables in memory"), own};

  /// Returns the exit status.
  int run() const;
};

}  // namespace sateen
