// What can be assumed of a gang that crosses no bound and no row's end, and the shapes that follow.
#pragma once

#include "compiler/cpu/simd/divergence.h"

namespace sateen::cpu {

/// Whether this could be given a shape by an assumption, going by the shapes of its operands.
bool is_assumable(const llvm::Instruction& instruction, llvm::function_ref<Shape(const llvm::Value*)> shape_of,
                  const GangLayout& gangs);

class Assumptions {
 public:
  /// `scope` is the code that will run on them. Its first instruction dominates the rest.
  Assumptions(llvm::ArrayRef<llvm::Instruction*> scope, const Divergence& divergence, const GangLayout& gangs);

  /// Those that spare a gather, a scatter or a division, in the order of the code.
  llvm::ArrayRef<llvm::Instruction*> useful() const { return useful_; }

  /// Emits, ahead of the scope, the value that one of those has if test() holds.
  llvm::Value* emit(llvm::IRBuilder<>& builder, llvm::Value* value);
  llvm::Value* test() const { return test_; }

 private:
  struct Run;

  Shape shape(const llvm::Value* value) const;
  Shape compute(llvm::Instruction& instruction);
  bool is_available(const llvm::Value* value) const;
  void collect(llvm::Value* value);
  void require(llvm::IRBuilder<>& builder, llvm::Value* condition);
  Run emit_run(llvm::IRBuilder<>& builder, llvm::Value* value, bool is_signed);
  llvm::Value* emit_assumed(llvm::IRBuilder<>& builder, llvm::Instruction& instruction);
  llvm::Value* emit_division(llvm::IRBuilder<>& builder, llvm::Instruction& division);

  const Divergence& divergence_;
  const GangLayout& gangs_;
  llvm::DenseSet<const llvm::Value*> inside_, movable_, assumed_, needed_;
  llvm::DenseMap<const llvm::Value*, Shape> shapes_;
  llvm::DenseMap<llvm::Value*, llvm::Value*> emitted_;
  std::vector<llvm::Instruction*> useful_;
  llvm::Value* test_ = nullptr;
};

}  // namespace sateen::cpu
