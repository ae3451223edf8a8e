# add_math_library(NAME [USES other...] [NAMES cublas...]) makes lib/libsateen-NAME.so of the current folder's sources,
# and lets builds link it by each of the vendors' NAMES.
#
# sateen-cc compiles the .cu sources, and holds no CPU back end, so a change to that rebuilds none of them. A source
# whose name ends in _sm90.cu is also compiled for Hopper GPUs, with its inline PTX as written.
function(add_math_library name)
  cmake_parse_arguments(PARSE_ARGV 1 given "" "" "USES;NAMES")
  file(GLOB_RECURSE host_sources CONFIGURE_DEPENDS *.cpp)
  file(GLOB_RECURSE device_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cu)
  set(objects)
  foreach(source ${device_sources})
    string(REPLACE / _ object ${source}.o)
    if(SATEEN_SANITIZER)
      file(RELATIVE_PATH folder ${PROJECT_BINARY_DIR} ${CMAKE_CURRENT_BINARY_DIR})
      list(APPEND objects ${SATEEN_NATIVE_BUILD}/${folder}/${object})
      continue()
    endif()
    set(architectures -arch=sm_80)
    if(source MATCHES "_sm90\\.cu$")
      set(architectures -gencode arch=compute_90a,code=sm_90a)
    endif()
    add_custom_command(
      OUTPUT ${object}
      COMMAND sateen-cc -std=c++20 -O2 --extended-lambda ${architectures} -Xcompiler -fPIC,-Wall,-Wextra
              -Xcompiler -Wno-missing-field-initializers -I ${PROJECT_SOURCE_DIR}/src -MD -MF ${object}.d
              -c ${CMAKE_CURRENT_SOURCE_DIR}/${source} -o ${CMAKE_CURRENT_BINARY_DIR}/${object}
      DEPENDS ${source} sateen-cc
      DEPFILE ${object}.d
      COMMENT "Building CUDA object ${name}/${source}"
      VERBATIM)
    list(APPEND objects ${object})
  endforeach()

  add_library(sateen-${name} SHARED ${host_sources} ${objects})
  # The layers above use the typed interface.
  set_target_properties(sateen-${name} PROPERTIES CXX_VISIBILITY_PRESET default LINKER_LANGUAGE CXX)
  target_include_directories(sateen-${name} PUBLIC ${PROJECT_SOURCE_DIR}/src)
  target_include_directories(sateen-${name} SYSTEM PUBLIC ${PROJECT_SOURCE_DIR}/include)
  list(TRANSFORM given_USES PREPEND sateen-)
  target_link_libraries(sateen-${name} PUBLIC sateen ${given_USES} PRIVATE sateen_support)
  target_link_options(sateen-${name} PRIVATE LINKER:-z,nodelete,-z,defs,-Bsymbolic,--as-needed)
  if(given_NAMES)
    set_property(GLOBAL APPEND PROPERTY SATEEN_LINKED_LIBRARIES ${name})
    set_target_properties(sateen-${name} PROPERTIES VENDOR_NAMES "${given_NAMES}")
  endif()
endfunction()
