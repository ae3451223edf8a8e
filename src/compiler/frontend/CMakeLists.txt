find_library(CLANG_LIBRARY clang-cpp HINTS ${LLVM_LIBRARY_DIR} NO_DEFAULT_PATH REQUIRED)

add_subdirectory(dialect)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(sateen_frontend STATIC ${sources})
target_compile_definitions(sateen_frontend PRIVATE SATEEN_LLVM_ROOT="${LLVM_INSTALL_PREFIX}")
target_link_libraries(sateen_frontend PUBLIC sateen_image PRIVATE sateen_dialect sateen_nvidia_backend sateen_ptx)
