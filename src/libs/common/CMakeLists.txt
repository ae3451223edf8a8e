add_math_library(common)
build_in_batches(sateen-common 0)
