add_math_library(collectives USES common NAMES nccl rccl)
# Ranks on different processors must round alike.
set_source_files_properties(arithmetic.cpp PROPERTIES COMPILE_OPTIONS "-ffp-contract=off;-Wno-pass-failed")
build_in_batches(sateen-collectives 8)
