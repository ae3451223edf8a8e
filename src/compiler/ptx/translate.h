// Translates the PTX of one asm statement: its blocks, labels, branches and predicates.
#pragma once
#include <span>

#include "compiler/ptx/operation.h"
#include "compiler/ptx/parser.h"

namespace sateen::ptx {

/// Throws UserError, naming the instruction.
void translate(std::span<const Statement> statements, Builder& builder, RegisterFile& registers, bool is_volatile);

}  // namespace sateen::ptx
