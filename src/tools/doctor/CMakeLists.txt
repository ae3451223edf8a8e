file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(sateen-doctor ${sources})
set_target_properties(sateen-doctor PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec)
target_compile_definitions(sateen-doctor PRIVATE SATEEN_VERSION="${PROJECT_VERSION}")
target_link_libraries(sateen-doctor PRIVATE sateen_monitor)
build_quickly(sateen-doctor)

# The conformance suite is those of the project's self-checking programs that every driver is held to.
set(programs ${PROJECT_SOURCE_DIR}/tests/programs)
file(GLOB conformance CONFIGURE_DEPENDS RELATIVE ${programs} ${programs}/core/*.cu)
list(APPEND conformance
  expect.h
  compiler/calls_and_wide_integers.cu compiler/cuda_arithmetic.cu compiler/managed_variables.cu compiler/objects.cu
  compiler/scoped_atomics.cu
  dynamic_parallelism/nested_launches.cu
  language/cases.h language/cooperative_groups.cu language/fast_math.cu language/grid_sync.cu
  language/integer_intrinsics.cu language/narrow_floats.cu language/ordered_atomics.cu language/printf_and_heap.cu
  language/rounding.cu language/warps_with_different_jobs.cu language/wmma.cu language/work_before_returning.cu
  math/accuracy.h math/oracle.h math/double_accuracy.cu math/float_accuracy.cu
  ptx/approximations.cu ptx/instruction_cases.inc ptx/instructions.cu ptx/matrices.cu ptx/named_barriers.cu
  runtime/expect_error.h runtime/device_reset.cu runtime/graphs.cu runtime/memory_and_copies.cu
  runtime/sticky_fault.cu runtime/stream_ordering.cu runtime/textures.cu
  scheduling/blocks_wait_for_others.cu
  simd/parted_lanes.cu simd/polling.cu)
foreach(file ${conformance})
  configure_file(${programs}/${file} ${PROJECT_BINARY_DIR}/share/sateen/conformance/${file} COPYONLY)
endforeach()
