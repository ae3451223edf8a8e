add_math_library(array USES blas solver fft random sparse primitives common)
build_in_batches(sateen-array 0)
