add_subdirectory(cc)
add_subdirectory(sateen)
add_subdirectory(toolkit)
