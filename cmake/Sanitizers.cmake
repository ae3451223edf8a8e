# A build of the runtime and the libraries for a sanitizer, in a folder inside the native build. The commands, the
# compile helper and the objects of .cu sources are that build's. tests/harness.py loads the sanitizer into programs.
cmake_path(GET PROJECT_BINARY_DIR PARENT_PATH SATEEN_NATIVE_BUILD)

if(SATEEN_SANITIZER STREQUAL address)
  # Classes are hidden in each library, so checks of an object's type across two would fail.
  set(flags -fsanitize=address,undefined -fno-sanitize=vptr -fno-sanitize-recover=all)
  set(runtime asan)
elseif(SATEEN_SANITIZER STREQUAL thread)
  set(flags -fsanitize=thread)
  set(runtime tsan)
else()
  message(FATAL_ERROR "SATEEN_SANITIZER is address or thread, not ${SATEEN_SANITIZER}")
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O1 -g1 -fno-omit-frame-pointer")
add_compile_options(${flags})
add_link_options(${flags} -shared-libsan)

execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=libclang_rt.${runtime}-${CMAKE_SYSTEM_PROCESSOR}.so
                OUTPUT_VARIABLE runtime OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
file(CREATE_LINK ${runtime} ${PROJECT_BINARY_DIR}/sanitizer.so SYMBOLIC)
cmake_path(GET runtime PARENT_PATH CMAKE_BUILD_RPATH)

# What a program starts must not inherit its sanitizer.
foreach(command bin/sateen bin/sateen-cc libexec/sateen-lower)
  file(GENERATE OUTPUT ${PROJECT_BINARY_DIR}/${command}
       CONTENT "#!/bin/sh\nunset LD_PRELOAD\nexec \"\${0%/*}/../../${command}\" \"$@\"\n"
       FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
endforeach()
