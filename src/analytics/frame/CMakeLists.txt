add_math_library(frame USES array primitives common)
