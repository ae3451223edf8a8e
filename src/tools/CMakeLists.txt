find_package(LLVM 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22)

add_subdirectory(cc)
add_subdirectory(sateen)
add_subdirectory(toolkit)
