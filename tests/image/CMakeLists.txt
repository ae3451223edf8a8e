find_package(GTest REQUIRED)

add_executable(image_test image_test.cpp)
target_compile_definitions(image_test PRIVATE XXH_INLINE_ALL)
target_compile_options(image_test PRIVATE -O0)
target_link_libraries(image_test PRIVATE sateen_image GTest::gtest_main)
set_target_properties(image_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_test(NAME image COMMAND image_test)
