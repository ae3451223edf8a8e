add_math_library(random USES common NAMES curand hiprand rocrand)

# Joe and Kuo's direction numbers come in SciPy's package.
set(script ${PROJECT_SOURCE_DIR}/scripts/generate_random_tables.py)
add_custom_command(
  OUTPUT joe_kuo.c
  COMMAND ${Python_EXECUTABLE} ${script} sobol joe_kuo.c
  DEPENDS ${script}
  VERBATIM)
target_sources(sateen-random PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/joe_kuo.c)
configure_file(LICENSE.joe-kuo ${PROJECT_BINARY_DIR}/lib/libsateen-random.LICENSE.joe-kuo COPYONLY)
build_in_batches(sateen-random 0)
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/joe_kuo.c PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
