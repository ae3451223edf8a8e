find_package(CLI11 REQUIRED)

add_executable(sateen_command cache.cpp environment.cpp main.cpp opencl_platform.cpp run.cpp)
set_target_properties(sateen_command PROPERTIES OUTPUT_NAME sateen)
target_compile_definitions(sateen_command PRIVATE SATEEN_VERSION="${PROJECT_VERSION}")
target_link_libraries(sateen_command PRIVATE CLI11::CLI11 sateen_cc_options)
# CLI11 takes most of a minute to optimise.
set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS -O0)
configure_file(sitecustomize.py ${PROJECT_BINARY_DIR}/share/sateen/python/sitecustomize.py COPYONLY)
build_in_batches(sateen_command 0)
