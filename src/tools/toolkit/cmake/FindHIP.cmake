# Answers find_package(HIP MODULE), the older way to build with HIP: hip_add_executable and hip_add_library send to hipcc
# the .hip and .cu sources, and those marked with HIP_SOURCE_PROPERTY_FORMAT.
include("${CMAKE_CURRENT_LIST_DIR}/hip-config.cmake")
set(HIP_FOUND TRUE)

# Takes add_executable's or add_library's arguments and lists of options. Leaves the target's arguments in _hip_arguments.
function(_hip_compile target)
  cmake_parse_arguments(given "" "" "HIPCC_OPTIONS;CLANG_OPTIONS;NVCC_OPTIONS;HCC_OPTIONS" ${ARGN})
  string(TOUPPER "${CMAKE_BUILD_TYPE}" type)
  string(REPLACE ";" " " flags "${HIP_HIPCC_FLAGS} ${HIP_HIPCC_FLAGS_${type}} ${HIP_CLANG_FLAGS}")
  separate_arguments(flags UNIX_COMMAND "${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${type}} ${flags}")
  if(CMAKE_CXX_STANDARD)
    list(PREPEND flags -std=c++${CMAKE_CXX_STANDARD})
  endif()
  set(folders "$<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>")
  set(macros "$<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>")
  set(arguments)
  foreach(word IN LISTS given_UNPARSED_ARGUMENTS)
    get_source_file_property(marked "${word}" HIP_SOURCE_PROPERTY_FORMAT)
    if(marked OR word MATCHES "\\.(hip|cu)$")
      get_filename_component(source "${word}" ABSOLUTE)
      file(RELATIVE_PATH name "${CMAKE_CURRENT_SOURCE_DIR}" "${source}")
      string(MAKE_C_IDENTIFIER "${target}/${name}" name)
      set(word "${CMAKE_CURRENT_BINARY_DIR}/${name}.o")
      add_custom_command(
        OUTPUT "${word}"
        COMMAND "${HIP_HIPCC_EXECUTABLE}" ${flags} ${given_HIPCC_OPTIONS} ${given_CLANG_OPTIONS}
                "$<$<BOOL:${folders}>:-I$<JOIN:${folders},;-I>>" "$<$<BOOL:${macros}>:-D$<JOIN:${macros},;-D>>"
                -MD -MF "${word}.d" -x hip -c "${source}" -o "${word}"
        DEPENDS "${source}"
        DEPFILE "${word}.d"
        COMMAND_EXPAND_LISTS VERBATIM)
    endif()
    list(APPEND arguments "${word}")
  endforeach()
  set(_hip_arguments "${arguments}" PARENT_SCOPE)
endfunction()

# hipcc links, since it also joins relocatable device code.
macro(_hip_link target)
  set(CMAKE_CXX_LINK_EXECUTABLE
      "\"${HIP_HIPCC_EXECUTABLE}\" <FLAGS> <LINK_FLAGS> <OBJECTS> -o <TARGET> <LINK_LIBRARIES>")
  set_target_properties(${target} PROPERTIES LINKER_LANGUAGE CXX)
  set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES hip::host)
  set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES hip::host)
endmacro()

macro(hip_add_executable target)
  _hip_compile(${target} ${ARGN})
  add_executable(${target} ${_hip_arguments})
  _hip_link(${target})
endmacro()

macro(hip_add_library target)
  _hip_compile(${target} ${ARGN})
  add_library(${target} ${_hip_arguments})
  _hip_link(${target})
endmacro()

macro(hip_include_directories)
  include_directories(${ARGN})
endmacro()
