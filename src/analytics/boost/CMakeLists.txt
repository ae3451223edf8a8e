add_math_library(boost USES array collectives primitives common)
