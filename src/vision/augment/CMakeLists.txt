add_math_library(augment USES image array common)
build_in_batches(sateen-augment 0)
