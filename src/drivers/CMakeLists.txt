add_library(sateen_drivers INTERFACE)
add_subdirectory(cpu)
add_subdirectory(nvidia)
