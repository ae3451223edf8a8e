file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(sateen_passes STATIC ${sources})
target_link_libraries(sateen_passes PUBLIC sateen_llvm)
target_include_directories(sateen_passes PRIVATE ${PROJECT_SOURCE_DIR}/include)
