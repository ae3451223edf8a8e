# Every file here needs Sema's headers, which are slow to read, so they compile as one.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(sateen_dialect STATIC ${sources})
set_target_properties(sateen_dialect PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0
                      UNITY_BUILD_CODE_BEFORE_INCLUDE "// NOLINTNEXTLINE(bugprone-suspicious-include)")
target_link_libraries(sateen_dialect PUBLIC ${CLANG_LIBRARY} sateen_llvm)
