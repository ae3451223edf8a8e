# The parser and the meaning of each instruction are free of LLVM, which only three files here include.
add_library(sateen_ptx_parser STATIC parser.cpp)
target_link_libraries(sateen_ptx_parser PUBLIC sateen_support)

file(GLOB sources CONFIGURE_DEPENDS *.cpp instructions/*.cpp)
list(FILTER sources EXCLUDE REGEX "/parser.cpp$")
add_library(sateen_ptx STATIC ${sources})
target_link_libraries(sateen_ptx PUBLIC sateen_passes sateen_ptx_parser)
target_include_directories(sateen_ptx PRIVATE ${PROJECT_SOURCE_DIR}/include)
