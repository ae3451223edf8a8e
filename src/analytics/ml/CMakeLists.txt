add_math_library(ml USES array primitives common)
