# build/toolkit: what builds expect to find in NVIDIA's and AMD's installations. `sateen env` points them at it.
find_package(LLVM 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22)

set(toolkit ${PROJECT_BINARY_DIR}/toolkit)
file(MAKE_DIRECTORY ${toolkit}/bin ${toolkit}/lib64 ${toolkit}/llvm/bin ${toolkit}/nvvm/libdevice)
file(CREATE_LINK ../../bin/sateen-cc ${toolkit}/bin/nvcc SYMBOLIC)
file(CREATE_LINK ../../bin/sateen-cc ${toolkit}/bin/hipcc SYMBOLIC)
file(CREATE_LINK ../../../bin/sateen-cc ${toolkit}/llvm/bin/clang++ SYMBOLIC)
file(CREATE_LINK ../include ${toolkit}/include SYMBOLIC)
file(CREATE_LINK lib64 ${toolkit}/lib SYMBOLIC)
file(WRITE ${toolkit}/version.txt "CUDA Version 13.0.88\n")
foreach(script hipconfig rocm_agent_enumerator)
  configure_file(${script} ${toolkit}/bin/${script} COPYONLY)
endforeach()
configure_file(hip-config.cmake ${toolkit}/lib64/cmake/hip/hip-config.cmake COPYONLY)
configure_file(hip-config.cmake ${toolkit}/lib64/cmake/hip-lang/hip-lang-config.cmake COPYONLY)
configure_file(hip-config-version.cmake ${toolkit}/lib64/cmake/hip/hip-config-version.cmake COPYONLY)

# The host's linker adds no run-time search path for Sateen. So it links with a stub that gives the runtime's whole path
# as its name, and each of the vendors' libraries is a linker script that leads there.
set(stub ${toolkit}/lib64/libsateen_stub.so)
add_custom_command(
  OUTPUT ${stub}
  COMMAND ${LLVM_TOOLS_BINARY_DIR}/llvm-ifs --input-format=ELF --strip-undefined --strip-needed
          --soname=$<TARGET_FILE:sateen> --output-elf=${stub} $<TARGET_FILE:sateen>
  DEPENDS sateen
  VERBATIM)
add_custom_target(sateen_toolkit ALL DEPENDS ${stub})

set(openmp ${LLVM_LIBRARY_DIR}/libomp.so)
if(EXISTS ${openmp})
  set(also "AS_NEEDED(\"${openmp}\")")
endif()
foreach(library cudart.so cudart_static.a cuda.so nvrtc.so nvToolsExt.so amdhip64.so hiprtc.so)
  file(CONFIGURE OUTPUT ${toolkit}/lib64/lib${library} CONTENT "INPUT(\"${stub}\" ${also})\n")
endforeach()
foreach(library cudadevrt culibos)
  file(CONFIGURE OUTPUT ${toolkit}/lib64/lib${library}.a CONTENT "!<arch>\n")
endforeach()

# Without these, CMake and the linker would go on to find NVIDIA's own, which bring a runtime that knows nothing of
# Sateen's memory.
foreach(library cublas cublasLt cufft curand cusolver cusparse)
  foreach(file lib${library}.so lib${library}_static.a)
    file(CONFIGURE OUTPUT ${toolkit}/lib64/${file} CONTENT "ASSERT(0, \"Sateen does not have ${library}\");\n")
  endforeach()
endforeach()
