#include "compiler/ptx/instructions/table.h"

#include "support/error.h"

namespace sateen::ptx {

const Definition& find_definition(const Operation& operation) {
  const std::optional<Type> type = operation.peek_type();
  const auto preferred = type && type->is_floating() ? floating_instructions() : integer_instructions();
  for (const auto family : {preferred, bit_instructions(), comparison_instructions(), conversion_instructions(),
                            memory_instructions(), thread_instructions(), asynchronous_instructions(),
                            matrix_instructions(), video_instructions(), floating_instructions()})
    for (const Definition& definition : family)
      if (definition.opcode == operation.opcode()) return definition;
  throw UserError("the instruction is not supported");
}

}  // namespace sateen::ptx
