add_executable(sateen-lower amd_command.cpp crash_fallback.cpp main.cpp nvvm_command.cpp spirv_command.cpp)
target_link_libraries(sateen-lower PRIVATE sateen_amd_backend sateen_cpu_backend sateen_nvvm sateen_spirv_backend)
# Of the front end it takes only passes, and so it does not load Clang.
target_link_options(sateen-lower PRIVATE LINKER:--as-needed)
set_target_properties(sateen-lower PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec)
add_dependencies(sateen-lower sateen_devicelib)
build_in_batches(sateen-lower 0)
