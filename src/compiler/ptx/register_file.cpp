#include "compiler/ptx/register_file.h"

#include <charconv>

#include "support/error.h"

namespace sateen::ptx {

void RegisterFile::begin_block() {
  if (blocks_.size() > kMaxNesting) throw UserError("blocks nest more than {} deep", kMaxNesting);
  blocks_.emplace_back();
}

void RegisterFile::end_block() {
  if (blocks_.size() == 1) throw UserError("'}}' closes no block");
  blocks_.pop_back();
}

void RegisterFile::declare(const Registers& registers) {
  const std::vector<std::string>& words = registers.modifiers;
  const std::optional<Type> type = find_type(words.back());
  const unsigned elements = words.size() == 1 ? 1 : words[0] == "v2" ? 2 : words[0] == "v4" ? 4 : 0;
  if (!type || !elements) throw UserError("the register {} has an unknown type", registers.name);
  Block& block = blocks_.back();
  (registers.count ? block.numbered : block.single)[registers.name] = {*type, elements, registers.count};
}

std::vector<Register*> RegisterFile::find(const std::string& name, Builder& builder) {
  const std::string stem = name.substr(0, name.find_last_not_of("0123456789") + 1);
  uint64_t number = 0;
  const bool numbered = std::from_chars(name.data() + stem.size(), name.data() + name.size(), number).ec == std::errc();
  if (numbered && stem == "%" && number < operands_.size()) return {&operands_[number]};
  for (auto block = blocks_.rbegin(); block != blocks_.rend(); ++block) {
    if (const auto found = block->single.find(name); found != block->single.end())
      return elements(found->second, 0, builder);
    if (const auto found = block->numbered.find(stem); numbered && found != block->numbered.end())
      if (number < found->second.count) return elements(found->second, number, builder);
  }
  return {};
}

std::vector<Register*> RegisterFile::elements(Declaration& declaration, uint64_t number, Builder& builder) {
  std::vector<Register>& registers = declaration.used[number];
  while (registers.size() < declaration.elements)
    registers.push_back({builder.variable(declaration.type), declaration.type.total_bits()});
  std::vector<Register*> result;
  result.reserve(registers.size());
  for (Register& element : registers) result.push_back(&element);
  return result;
}

Variable RegisterFile::carry(Builder& builder) {
  if (!carry_) carry_ = builder.variable(kPredicate);
  return *carry_;
}

}  // namespace sateen::ptx
