// Brings each carry chain into one function.
#pragma once
#include <functional>

namespace llvm {
class CallInst;
class Module;
}  // namespace llvm

namespace sateen::ptx {

/// How an asm statement uses the carry flag.
struct CarryUse {
  bool reads_earlier = false;  ///< It reads the flag before it has set it.
  bool writes = false;
};

/// Inlines calls until no function reads a carry flag that another one sets.
void join_carry_chains(llvm::Module& module, const std::function<CarryUse(const llvm::CallInst&)>& use_of);

}  // namespace sateen::ptx
