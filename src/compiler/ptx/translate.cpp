#include "compiler/ptx/translate.h"

#include <map>

#include "compiler/ptx/instructions/table.h"
#include "support/error.h"

namespace sateen::ptx {
namespace {

class Translator {
 public:
  Translator(Builder& builder, RegisterFile& registers, bool is_volatile)
      : builder_(&builder), registers_(&registers), is_volatile_(is_volatile) {}

  void run(std::span<const Statement> statements) {
    find_labels(statements);
    for (size_t i = 0; i < statements.size(); ++i) {
      block_ = block_of_[i];
      std::visit([&](const auto& statement) { translate(statement); }, statements[i]);
    }
  }

 private:
  /// A label is seen throughout its block and the blocks inside that, within its own asm statement.
  struct Block {
    size_t parent = 0;
    std::map<std::string, llvm::BasicBlock*> labels;
  };

  void find_labels(std::span<const Statement> statements) {
    size_t block = 0;
    for (const Statement& statement : statements) {
      block_of_.push_back(block);
      if (std::holds_alternative<BlockBegin>(statement)) {
        blocks_.push_back({.parent = block});
        block = blocks_.size() - 1;
      } else if (std::holds_alternative<BlockEnd>(statement)) {
        block = blocks_[block].parent;
      } else if (const auto* label = std::get_if<Label>(&statement)) {
        if (!blocks_[block].labels.emplace(label->name, builder_->new_block()).second)
          throw UserError("the label {} is defined twice", label->name);
      }
    }
  }

  llvm::BasicBlock* target(const Operand& operand) const {
    if (operand.kind != Operand::Kind::kName) throw UserError("expected a label");
    for (size_t block = block_;; block = blocks_[block].parent) {
      const auto& labels = blocks_[block].labels;
      if (const auto found = labels.find(operand.name); found != labels.end()) return found->second;
      if (block == 0) throw UserError("the label {} is not in this asm statement's scope", operand.name);
    }
  }

  void translate(BlockBegin /*unused*/) { registers_->begin_block(); }
  void translate(BlockEnd /*unused*/) { registers_->end_block(); }
  void translate(const Registers& registers) { registers_->declare(registers); }
  void translate(const Label& label) { builder_->begin(blocks_[block_].labels.at(label.name)); }

  void translate(const Instruction& instruction) try {
    Operation operation(instruction, *builder_, *registers_, is_volatile_);
    std::optional<Value> guard;
    if (!instruction.guard.empty()) {
      guard = operation.read(
          {.kind = Operand::Kind::kName, .name = instruction.guard, .inverted = instruction.guard_inverted},
          kPredicate);
    }

    if (instruction.opcode == "bra") {
      operation.take("uni");
      operation.expect_operands(1);
      builder_->branch_if(guard.value_or(builder_->constant(kPredicate, 1)), target(operation.operand(0)));
    } else if (const Definition& definition = find_definition(operation); guard && !definition.is_pure) {
      llvm::BasicBlock* after = builder_->new_block();
      builder_->branch_if(~*guard, after);
      definition.translate(operation);
      builder_->begin(after);
    } else {
      operation.write_only_if(guard);
      definition.translate(operation);
    }
    operation.finish();
  } catch (const UserError& error) {
    throw UserError("'{}': {}", instruction.text, error.what());
  }

  Builder* builder_;
  RegisterFile* registers_;
  bool is_volatile_;
  std::vector<Block> blocks_ = std::vector<Block>(1);
  std::vector<size_t> block_of_;
  size_t block_ = 0;
};

}  // namespace

void translate(std::span<const Statement> statements, Builder& builder, RegisterFile& registers, bool is_volatile) {
  Translator(builder, registers, is_volatile).run(statements);
}

}  // namespace sateen::ptx
