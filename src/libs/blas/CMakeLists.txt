add_math_library(blas USES common NAMES cublas cublasLt hipblas hipblaslt rocblas)
build_in_batches(sateen-blas 8)
# Their names mean other things in the rest of the interface.
set_source_files_properties(api/legacy.cpp api/xt.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
