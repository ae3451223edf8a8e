add_math_library(primitives USES common)
build_in_batches(sateen-primitives 0)
