if(TARGET sateen-frame)
  find_package(GTest REQUIRED)

  add_executable(expressions_test expressions_test.cpp)
  target_compile_options(expressions_test PRIVATE -O0)
  target_link_libraries(expressions_test PRIVATE sateen-frame sateen-array GTest::gtest_main)
  set_target_properties(expressions_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  add_test(NAME expressions COMMAND expressions_test)
endif()
