find_package(GTest REQUIRED)

add_executable(kernel_cache_test kernel_cache_test.cpp)
set_target_properties(kernel_cache_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY .)
target_compile_options(kernel_cache_test PRIVATE -O0)
target_link_libraries(kernel_cache_test PRIVATE sateen_runtime GTest::gmock_main)
add_test(NAME kernel_cache COMMAND kernel_cache_test)
