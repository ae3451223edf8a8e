find_package(GTest REQUIRED)

add_library(lower_text STATIC lower_text.cpp)
target_link_libraries(lower_text PUBLIC sateen_ptx)

# For tests/lit/ptx.
add_executable(lower-ptx lower_ptx.cpp)
target_link_libraries(lower-ptx PRIVATE lower_text)
set_target_properties(lower-ptx PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_executable(ptx_test ptx_test.cpp)
target_link_libraries(ptx_test PRIVATE lower_text GTest::gtest_main)
set_target_properties(ptx_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_test(NAME ptx COMMAND ptx_test)
