# Answers find_package for hip, hiprtc, hipcub and rocthrust, and the hip-lang package that enable_language(HIP) loads.
get_filename_component(HIP_PATH "${CMAKE_CURRENT_LIST_DIR}/../../.." REALPATH)
set(HIP_ROOT_DIR "${HIP_PATH}")
set(HIP_PLATFORM amd)
set(HIP_COMPILER clang)
set(HIP_VERSION 6.4.0)
set(HIP_VERSION_MAJOR 6)
set(HIP_VERSION_MINOR 4)
set(HIP_VERSION_PATCH 0)
foreach(_hip_name HIP hip)
  set(${_hip_name}_HIPCC_EXECUTABLE "${HIP_PATH}/bin/hipcc")
  set(${_hip_name}_HIPCONFIG_EXECUTABLE "${HIP_PATH}/bin/hipconfig")
  set(${_hip_name}_INCLUDE_DIR "${HIP_PATH}/include")
  set(${_hip_name}_INCLUDE_DIRS "${HIP_PATH}/include")
  set(${_hip_name}_LIBRARY hip::host)
  set(${_hip_name}_LIBRARIES hip::host)
endforeach()

foreach(_hip_target hip::amdhip64 hip::host hip::device hip-lang::amdhip64 hip-lang::host hip-lang::device
                    hiprtc::hiprtc hip::hipcub roc::rocthrust)
  if(NOT TARGET ${_hip_target})
    add_library(${_hip_target} INTERFACE IMPORTED)
    set_target_properties(
      ${_hip_target}
      PROPERTIES INTERFACE_COMPILE_DEFINITIONS __HIP_PLATFORM_AMD__
                 INTERFACE_INCLUDE_DIRECTORIES "${HIP_INCLUDE_DIRS}"
                 INTERFACE_LINK_DIRECTORIES "${HIP_PATH}/lib64"
                 INTERFACE_LINK_LIBRARIES "${HIP_PATH}/lib64/libamdhip64.so")
  endif()
endforeach()
# ROCm's package brings this target with it, and builds name it. It has nothing here, so a call to HSA fails to build.
if(NOT TARGET hsa-runtime64::hsa-runtime64)
  add_library(hsa-runtime64::hsa-runtime64 INTERFACE IMPORTED)
endif()
set(_CMAKE_HIP_DEVICE_RUNTIME_TARGET hip-lang::device)
