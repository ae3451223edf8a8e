find_package(LLVM 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22)

file(GLOB_RECURSE cases CONFIGURE_DEPENDS *.cu *.hip *.ll)
if(cases)
  add_test(NAME lit COMMAND ${PROJECT_SOURCE_DIR}/build/venv/bin/lit --verbose --param build=${PROJECT_BINARY_DIR}
                            --param llvm_tools=${LLVM_TOOLS_BINARY_DIR} ${CMAKE_CURRENT_SOURCE_DIR})
endif()
