#pragma once

namespace llvm {
class Module;
}

namespace sateen::frontend {

/// If kernels of a closed module launch kernels: defines their queue, marks those that use it, and turns the addresses
/// of kernels into numbers that the runtime knows them by.
void prepare_device_launches(llvm::Module& module);

}  // namespace sateen::frontend
