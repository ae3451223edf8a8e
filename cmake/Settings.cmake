# Settings that every target shares. The build folder has the shape of an installation: bin, lib, libexec, include.
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2")
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers)
add_link_options(-fuse-ld=lld)

# The compiler of a conda environment comes with that environment's LLVM and libraries, whatever the system has.
if(DEFINED ENV{CONDA_PREFIX})
  set(environment $ENV{CONDA_PREFIX})
  cmake_path(IS_PREFIX environment ${CMAKE_CXX_COMPILER} compiler_is_condas)
  if(compiler_is_condas)
    list(PREPEND CMAKE_PREFIX_PATH ${environment})
  endif()
endif()

option(SATEEN_TOOLS "Build the monitor, the doctor and the other tools that running a program does not need" ON)
option(SATEEN_LIBRARIES "Build the maths libraries" ON)
set(SATEEN_SANITIZER "" CACHE STRING "Build the runtime and the libraries for a sanitizer: address or thread")

# For sources that are quicker to compile than their headers are to read: this many at a time, or with 0 all at once.
# Their private names must differ.
function(build_in_batches target size)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE ${size}
                        UNITY_BUILD_CODE_BEFORE_INCLUDE "// NOLINTNEXTLINE(bugprone-suspicious-include)")
endfunction()

# For a target whose speed matters less than its time to build: one translation unit, not optimised.
function(build_quickly target)
  build_in_batches(${target} 0)
  target_compile_options(${target} PRIVATE -O0)
endfunction()

# pip names its own Python, whose environment has the build's packages. Otherwise scripts/dependencies.sh has made one.
if(SKBUILD)
  execute_process(COMMAND ${Python_EXECUTABLE} -c
                          "import importlib.metadata as m; print(m.distribution('nvidia-cuda-cccl').locate_file(''))"
                  OUTPUT_VARIABLE packages OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  file(CREATE_LINK ${packages}/nvidia/cu13/include/cccl ${PROJECT_BINARY_DIR}/cccl SYMBOLIC)
elseif(NOT DEFINED Python_EXECUTABLE)
  set(Python_EXECUTABLE ${PROJECT_SOURCE_DIR}/build/venv/bin/python)
endif()

# The headers, with CCCL where CUDA 13's build files look for it.
set(headers ${PROJECT_BINARY_DIR}/include)
if(IS_SYMLINK ${headers})
  file(REMOVE ${headers})
endif()
file(MAKE_DIRECTORY ${headers})
file(GLOB entries CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/include/*)
foreach(entry ${entries})
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/include/${entry} ${headers}/${entry} SYMBOLIC)
endforeach()
file(CREATE_LINK ../cccl ${headers}/cccl SYMBOLIC)

find_program(CCACHE ccache)
if(CCACHE)
  set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} ${CCACHE})
endif()
