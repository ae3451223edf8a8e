# The device library: the abstract functions of portable IR, as one bitcode file for each target.
find_program(SATEEN_CLANG clang++ HINTS ${LLVM_TOOLS_BINARY_DIR} NO_DEFAULT_PATH REQUIRED)
find_file(SATEEN_LIBCLC nvptx64--.bc PATHS /usr/lib/clc /usr/share/clc /usr/lib64/clc)
if(NOT SATEEN_LIBCLC)
  message(FATAL_ERROR "libclc was not found. Install the system's package of that name, or set SATEEN_LIBCLC to its "
                      "nvptx64--.bc")
endif()

# Each fused multiply-add is written out, and the kernel that a function lands in decides about subnormals.
set(flags --target=nvptx64-nvidia-cuda -march=sm_70 --cuda-feature=+ptx70 -nogpulib -nostdinc -std=c++20 -O2
    -Wall -Wextra -ffp-contract=off -fdenormal-fp-math=dynamic -fno-strict-aliasing -fno-exceptions -fno-convergent-functions
    -fno-vectorize -fno-slp-vectorize -fno-ident -fomit-frame-pointer -I${PROJECT_SOURCE_DIR}/include)
set(nvidia_flags -Xclang -mlink-builtin-bitcode -Xclang ${SATEEN_LIBCLC})
set(amd_flags ${nvidia_flags} -fconvergent-functions -I${PROJECT_SOURCE_DIR}/src)
set(spirv_flags -fno-jump-tables -I${PROJECT_SOURCE_DIR}/src)

# The part for inline PTX leaves its tests of the architecture to the kernel that it lands in.
set(ptx_flags -fconvergent-functions -mllvm -nvvm-reflect-enable=false -I${PROJECT_SOURCE_DIR}/src)
set(nvidia_ptx_flags -DSATEEN_TARGET_NVIDIA)

function(compile_bitcode name source)
  add_custom_command(
    OUTPUT ${name}.bc
    COMMAND ${SATEEN_CLANG} ${flags} ${ARGN} -MD -MF ${name}.d -emit-llvm -c ${CMAKE_CURRENT_SOURCE_DIR}/${source}
            -o ${name}.bc
    DEPENDS ${source}
    DEPFILE ${name}.d
    VERBATIM)
endfunction()

file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/lib/sateen)
foreach(target cpu nvidia amd spirv)
  compile_bitcode(${target} ${target}.cpp ${${target}_flags})
  compile_bitcode(${target}_ptx ptx/library.cpp ${ptx_flags} ${${target}_ptx_flags})
  set(output ${PROJECT_BINARY_DIR}/lib/sateen/${target}.bc)
  add_custom_command(
    OUTPUT ${output}
    COMMAND ${LLVM_TOOLS_BINARY_DIR}/llvm-link ${target}.bc ${target}_ptx.bc -o ${output}
    DEPENDS ${target}.bc ${target}_ptx.bc
    VERBATIM)
  list(APPEND outputs ${output})
endforeach()
add_custom_target(sateen_devicelib ALL DEPENDS ${outputs})
