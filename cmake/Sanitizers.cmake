# A build of the runtime and the libraries for a sanitizer, in a folder inside the native build. The commands, the
# compile helper and the objects of .cu sources are that build's. tests/harness.py loads the sanitizer into programs.
cmake_path(GET PROJECT_BINARY_DIR PARENT_PATH SATEEN_NATIVE_BUILD)

if(SATEEN_SANITIZER STREQUAL address)
  # Classes are hidden in each library, so checks of an object's type across two would fail. And a C caller may
  # pass any number for an enumeration, which the APIs then refuse.
  set(flags -fsanitize=address,undefined -fno-sanitize=vptr,enum -fno-sanitize-recover=all)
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

# The CPU driver runs kernels on stacks of its own, and abandons them. So the sanitizer keeps no account of its frames.
function(leave_frames_unwatched)
  if(SATEEN_SANITIZER STREQUAL thread)
    target_compile_options(sateen_cpu_driver PRIVATE -fno-sanitize-thread-func-entry-exit)
    target_compile_options(cpu_driver_test PRIVATE -fno-sanitize-thread-func-entry-exit)
  else()
    set(source ${PROJECT_BINARY_DIR}/no_return.cpp)
    file(GENERATE OUTPUT ${source} CONTENT "extern \"C\" void __asan_handle_no_return() {}\n")
    target_sources(sateen PRIVATE ${source})
    target_compile_options(sateen_cpu_driver PRIVATE "SHELL:-mllvm -asan-stack=0")
  endif()
endfunction()
cmake_language(DEFER CALL leave_frames_unwatched)
