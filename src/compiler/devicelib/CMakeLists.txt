# The device library: the abstract functions of portable IR, as one bitcode file for each target.
find_program(SATEEN_CLANG clang++ HINTS ${LLVM_TOOLS_BINARY_DIR} NO_DEFAULT_PATH REQUIRED)
find_file(SATEEN_LIBCLC nvptx64--.bc PATHS /usr/lib/clc /usr/share/clc /usr/lib64/clc REQUIRED)

# Each fused multiply-add is written out, and the kernel that a function lands in decides about subnormals.
set(flags --target=nvptx64-nvidia-cuda -march=sm_70 --cuda-feature=+ptx70 -nogpulib -nostdinc -std=c++20 -O2
    -Wall -Wextra -ffp-contract=off -fdenormal-fp-math=dynamic -fno-strict-aliasing -fno-exceptions -fno-convergent-functions
    -fno-vectorize -fno-slp-vectorize -fno-ident -fomit-frame-pointer -I${PROJECT_SOURCE_DIR}/include)
set(nvidia_flags -Xclang -mlink-builtin-bitcode -Xclang ${SATEEN_LIBCLC})

file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/lib/sateen)
foreach(target cpu nvidia)
  set(output ${PROJECT_BINARY_DIR}/lib/sateen/${target}.bc)
  add_custom_command(
    OUTPUT ${output}
    COMMAND ${SATEEN_CLANG} ${flags} ${${target}_flags} -MD -MF ${target}.d -emit-llvm
            -c ${CMAKE_CURRENT_SOURCE_DIR}/${target}.cpp -o ${output}
    DEPENDS ${target}.cpp
    DEPFILE ${target}.d
    VERBATIM)
  list(APPEND outputs ${output})
endforeach()
add_custom_target(sateen_devicelib ALL DEPENDS ${outputs})
