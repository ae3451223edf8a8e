// Accesses to the members of each lane's small struct, such as a float4, as whole vectors and a transposition.
// Structs that do not lie side by side take one move each.
#pragma once
#include <deque>

#include "compiler/cpu/simd/lanes.h"

namespace sateen::cpu {

/// The groups of one block, for one emission of it.
class InterleavedAccesses {
 public:
  InterleavedAccesses(Lanes& lanes, llvm::BasicBlock& block, Mask mask);

  /// Returns whether the instruction belongs to a group, and so needs no other code.
  bool emit(llvm::Instruction& instruction);

 private:
  struct Group {
    llvm::SmallVector<llvm::Instruction*> members;  ///< In the order of their addresses.
    llvm::Instruction* place;                       ///< The first load, or the last store.
    llvm::SmallVector<llvm::Value*> registers;      ///< What was loaded, as it lies in memory.
    bool is_scattered = false;

    /// Scattered structs are padded in registers.
    size_t size() const { return is_scattered ? llvm::PowerOf2Ceil(members.size()) : members.size(); }
  };

  void add_groups(llvm::ArrayRef<std::pair<int64_t, llvm::Instruction*>> accesses);
  llvm::Value* gather(const Group& group);
  void scatter_buffer(const Group& group);
  llvm::SmallVector<llvm::Value*> addresses(const Group& group, unsigned chunk);
  void load(Group& group, unsigned chunk);
  void store(const Group& group, unsigned chunk);

  Lanes& lanes_;
  Mask mask_;
  std::deque<Group> groups_;
  llvm::DenseMap<llvm::Value*, Group*> group_of_;
};

}  // namespace sateen::cpu
