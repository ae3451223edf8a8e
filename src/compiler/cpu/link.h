// Turns an object file into a shared object.
#pragma once
#include <string>

namespace llvm {
class Module;
}

namespace sateen::cpu {

/// `object` is the code of `module`, whose triple may be another machine's. Throws UserError if the linker fails.
void link_shared_object(const llvm::Module& module, const std::string& object, const std::string& output);

}  // namespace sateen::cpu
