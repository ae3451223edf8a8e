add_math_library(fft USES common NAMES cufft hipfft rocfft)

if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  set_source_files_properties(cpu/vectors_32.cpp PROPERTIES COMPILE_OPTIONS "-mavx2;-mfma")
  set_source_files_properties(cpu/vectors_64.cpp PROPERTIES COMPILE_OPTIONS "-mavx512f;-mprefer-vector-width=512")
endif()
build_in_batches(sateen-fft 8)
# Beside the engine, the kernel's definition would be instantiated for every width, with no wide instruction.
set_source_files_properties(api/rocfft.cpp api/spread.cpp cpu/vectors_16.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
