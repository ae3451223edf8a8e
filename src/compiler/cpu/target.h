// The processor that code is made for, and LLVM's services for it.
#pragma once
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

namespace llvm {
class Function;
class Module;
class TargetMachine;
}  // namespace llvm

namespace sateen::cpu {

enum class VectorIsa { kSse2, kAvx2, kAvx512, kNeon };

class Target {
 public:
  /// The running processor, or the one that SATEEN_CPU_TARGET names.
  Target();
  ~Target();

  VectorIsa isa() const { return isa_; }
  unsigned vector_bits() const;

  /// Gives a module this target's triple and layout, and drops what Clang said about NVIDIA's.
  void adopt(llvm::Module& module) const;
  /// Runs a pipeline in the syntax of opt's -passes.
  void run(llvm::Module& module, std::string_view pipeline) const;
  void run(llvm::Function& function, std::string_view pipeline) const;
  void write_shared_object(llvm::Module& module, const std::filesystem::path& output) const;

 private:
  std::unique_ptr<llvm::TargetMachine> machine_;
  VectorIsa isa_ = VectorIsa::kSse2;
};

}  // namespace sateen::cpu
