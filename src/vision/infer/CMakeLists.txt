add_math_library(infer USES dnn array common)
