// Emits the transposing copies between the lanes' rows and a buffer of vectors.
#pragma once
#include "compiler/cpu/simd/lanes.h"

namespace sateen::cpu {

/// The most elements of a row that are copied at once.
inline constexpr int64_t kRowWindow = 32;

/// The copy takes this many lanes at a time, so a gang must be as wide.
unsigned rows_in_tile(int64_t element_size);

/// For Builtin::kReadRows and kWriteRows.
void emit_row_copy(Lanes& lanes, llvm::CallInst& call, Mask mask);

}  // namespace sateen::cpu
