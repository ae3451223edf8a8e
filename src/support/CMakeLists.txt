find_path(FMT_HEADERS fmt/format.h REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(sateen_support STATIC ${sources})
target_include_directories(sateen_support PUBLIC ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(sateen_support PUBLIC ${CMAKE_DL_LIBS})
