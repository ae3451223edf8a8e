# Answers find_package(hip), and the hip-lang package that enable_language(HIP) loads.
get_filename_component(HIP_PATH ${CMAKE_CURRENT_LIST_DIR}/../../.. ABSOLUTE)
set(HIP_PLATFORM amd)
set(HIP_COMPILER clang)
set(HIP_VERSION 6.4.0)
set(HIP_HIPCC_EXECUTABLE ${HIP_PATH}/bin/hipcc)
set(HIP_INCLUDE_DIRS ${HIP_PATH}/include)
set(hip_INCLUDE_DIRS ${HIP_PATH}/include)
set(HIP_LIBRARIES hip::host)
set(hip_LIBRARIES hip::host)

foreach(_hip_target hip::amdhip64 hip::host hip::device hip-lang::amdhip64 hip-lang::host hip-lang::device)
  if(NOT TARGET ${_hip_target})
    add_library(${_hip_target} INTERFACE IMPORTED)
    set_target_properties(
      ${_hip_target} PROPERTIES INTERFACE_COMPILE_DEFINITIONS __HIP_PLATFORM_AMD__
                                INTERFACE_INCLUDE_DIRECTORIES ${HIP_INCLUDE_DIRS}
                                INTERFACE_LINK_LIBRARIES ${HIP_PATH}/lib64/libamdhip64.so)
  endif()
endforeach()
set(_CMAKE_HIP_DEVICE_RUNTIME_TARGET hip-lang::device)
