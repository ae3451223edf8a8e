add_library(sateen_cc_options STATIC architectures.cpp command_line.cpp cpu_options.cpp option_table.cpp words.cpp)
target_link_libraries(sateen_cc_options PUBLIC sateen_support PRIVATE sateen_nvidia_driver)
target_compile_options(sateen_cc_options PUBLIC -O1)

add_executable(sateen-cc host_tools.cpp jobs.cpp main.cpp vendor_paths.cpp)
target_compile_definitions(sateen-cc PRIVATE SATEEN_VERSION="${PROJECT_VERSION}"
                                             SATEEN_CLANG_VERSION="${LLVM_PACKAGE_VERSION}")
target_link_libraries(sateen-cc PRIVATE sateen_cc_options sateen_frontend)
# It reads the device library to write PTX.
add_dependencies(sateen-cc sateen_devicelib)
build_in_batches(sateen_cc_options 0)
build_in_batches(sateen-cc 0)
