# OpenCL C's built-in functions: libclc's, with ours in the place of those that it lacks or is slow at.
set(library ${PROJECT_BINARY_DIR}/lib/sateen/opencl_c.bc)
file(GLOB parts CONFIGURE_DEPENDS library/*.cl)
foreach(part ${parts})
  get_filename_component(name ${part} NAME_WE)
  # Unless it is told a PTX version, Clang takes that of NVIDIA's toolkit, and with none, one that it then refuses.
  add_custom_command(
    OUTPUT ${name}.bc
    COMMAND ${SATEEN_CLANG} --driver-mode=gcc --target=nvptx64-nvidia-nvcl -march=sm_70 --cuda-feature=+ptx70
            -nogpulib -cl-std=CL3.0 -O1 -Wall
            -Xclang -cl-ext=+all,-cl_khr_fp16,-__opencl_c_generic_address_space,-__opencl_c_pipes,-__opencl_c_device_enqueue
            -ffp-contract=off -fdenormal-fp-math=dynamic -fno-strict-aliasing -fno-ident -I${PROJECT_SOURCE_DIR}/src
            -MD -MF ${name}.d -emit-llvm -c ${part} -o ${name}.bc
    DEPENDS ${part}
    DEPFILE ${name}.d
    VERBATIM)
  list(APPEND bitcode ${name}.bc)
endforeach()
list(TRANSFORM bitcode PREPEND --override= OUTPUT_VARIABLE overrides)
add_custom_command(
  OUTPUT ${library}
  COMMAND ${LLVM_TOOLS_BINARY_DIR}/llvm-link --suppress-warnings ${SATEEN_LIBCLC} ${overrides} -o ${library}
  DEPENDS ${bitcode}
  VERBATIM)
add_custom_target(sateen_opencl_c DEPENDS ${library})

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(sateen-clc ${sources})
build_in_batches(sateen-clc 0)
target_link_libraries(sateen-clc PRIVATE sateen_frontend sateen_nvidia_backend ${CLANG_LIBRARY})
set_target_properties(sateen-clc PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec)
add_dependencies(sateen-clc sateen_opencl_c sateen_devicelib)
