# find_package(Sateen) gives Sateen::runtime, and a target for each library, such as Sateen::blas and Sateen::image. If it comes
# before enable_language(CUDA), and no other compiler was chosen, Sateen compiles the CUDA sources.
get_filename_component(Sateen_HOME "${CMAKE_CURRENT_LIST_DIR}/../../sateen" REALPATH)

if(NOT CMAKE_CUDA_COMPILER)
  set(CMAKE_CUDA_COMPILER "${Sateen_HOME}/toolkit/bin/nvcc")
endif()
if(TARGET Sateen::runtime)
  return()
endif()

add_library(Sateen::runtime SHARED IMPORTED)
set_target_properties(Sateen::runtime PROPERTIES IMPORTED_LOCATION "${Sateen_HOME}/lib/libsateen.so" IMPORTED_SONAME libsateen.so
                      INTERFACE_INCLUDE_DIRECTORIES "${Sateen_HOME}/include")
foreach(_name blas solver sparse fft random dnn collectives nvml frame image video)
  if(EXISTS "${Sateen_HOME}/lib/libsateen-${_name}.so")
    add_library(Sateen::${_name} SHARED IMPORTED)
    set_target_properties(Sateen::${_name} PROPERTIES IMPORTED_LOCATION "${Sateen_HOME}/lib/libsateen-${_name}.so"
                          IMPORTED_SONAME libsateen-${_name}.so INTERFACE_LINK_LIBRARIES Sateen::runtime)
  endif()
endforeach()
if(TARGET Sateen::video)
  set_property(TARGET Sateen::video APPEND PROPERTY INTERFACE_LINK_LIBRARIES Sateen::image)
endif()
unset(_name)
