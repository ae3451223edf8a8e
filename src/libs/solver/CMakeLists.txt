add_math_library(solver USES blas common NAMES cusolver cusolverMg hipsolver rocsolver)
build_in_batches(sateen-solver 6)
