// The instructions that can be translated, by family.
#pragma once
#include <span>
#include <string_view>

#include "compiler/ptx/operation.h"

namespace sateen::ptx {

struct Definition {
  std::string_view opcode;
  void (*translate)(Operation&);
  /// The instruction only writes registers, so under a predicate it needs a select and no branch.
  bool is_pure = true;
};

std::span<const Definition> integer_instructions();
std::span<const Definition> bit_instructions();
std::span<const Definition> video_instructions();
/// These take precedence where the instruction's type is a floating one.
std::span<const Definition> floating_instructions();
std::span<const Definition> comparison_instructions();
std::span<const Definition> conversion_instructions();
std::span<const Definition> memory_instructions();
std::span<const Definition> asynchronous_instructions();
std::span<const Definition> thread_instructions();
std::span<const Definition> matrix_instructions();

/// Throws UserError for an opcode that no family has.
const Definition& find_definition(const Operation& operation);

}  // namespace sateen::ptx
