find_library(CLANG_LIBRARY clang-cpp HINTS ${LLVM_LIBRARY_DIR} NO_DEFAULT_PATH REQUIRED)

add_subdirectory(dialect)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(sateen_frontend STATIC ${sources})
target_compile_definitions(sateen_frontend PRIVATE SATEEN_LLVM_ROOT="${LLVM_INSTALL_PREFIX}")
target_link_libraries(sateen_frontend PUBLIC sateen_image PRIVATE sateen_dialect sateen_nvidia_backend sateen_ptx)
build_in_batches(sateen_frontend 0)
set_source_files_properties(clang_pass.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# sateen-lower takes these, and must not get Clang with them.
set_source_files_properties(device_code.cpp device_launch.cpp device_module.cpp image_tables.cpp managed.cpp position.cpp
                            PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
