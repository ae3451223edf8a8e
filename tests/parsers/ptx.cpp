// Inline PTX, from its text to valid IR.
#include "../ptx/lower_text.h"
#include "fuzzing.h"

void try_input(std::string_view input) { lower_statement(input); }
