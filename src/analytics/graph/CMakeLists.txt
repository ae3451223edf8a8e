add_math_library(graph USES array primitives common)
