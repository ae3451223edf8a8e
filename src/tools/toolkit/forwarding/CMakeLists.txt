# What the host's linker gets for -lcudart and its kin.
#
# That linker adds no run-time search path for Sateen, and a library named by its whole path would tie the program to
# this machine. So the program gets forwarders, which look for libsateen.so by name and then in this build folder.
function(add_forwarders object library names)
  set(ir ${CMAKE_CURRENT_BINARY_DIR}/${object}.ll)
  add_custom_command(
    OUTPUT ${object}.o
    COMMAND ${CMAKE_COMMAND} -D NM=${LLVM_TOOLS_BINARY_DIR}/llvm-nm -D LIBRARY=${library} -D NAMES=${names}
            -D OUTPUT=${ir} ${ARGN} -P ${CMAKE_CURRENT_SOURCE_DIR}/generate.cmake
    COMMAND ${CMAKE_C_COMPILER} -O1 -fPIC -Wno-override-module -c ${ir} -o ${object}.o
    DEPENDS generate.cmake ${library}
    VERBATIM)
endfunction()

add_forwarders(runtime $<TARGET_FILE:sateen> "sateen_[A-Za-z0-9_]+" -D LOAD_AT_START=ON)
add_library(sateen_forwarding STATIC find_function.c)
set_target_properties(sateen_forwarding PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${toolkit}/lib64)
add_custom_command(
  OUTPUT ${toolkit}/lib64/sateen_runtime.o
  COMMAND ${CMAKE_COMMAND} -E copy runtime.o ${toolkit}/lib64/sateen_runtime.o
  DEPENDS runtime.o)
add_custom_target(sateen_toolkit ALL DEPENDS ${toolkit}/lib64/sateen_runtime.o sateen_forwarding)
# A linker looks beside the script for these, so the folder can be moved.
set(inputs "sateen_runtime.o libsateen_forwarding.a")

# A .cu source's OpenMP needs libomp, and g++'s objects must then use it too, or each side sees threads that the other
# does not. Its object names __kmpc_global_thread_num, which draws in forwarders that overrule libgomp's functions.
find_file(openmp NAMES libomp.so.5 libomp.so PATHS ${LLVM_LIBRARY_DIR} NO_DEFAULT_PATH NO_CACHE)
if(openmp)
  add_forwarders(openmp ${openmp} "(omp_|GOMP_|__kmpc_global_thread_num)[A-Za-z0-9_]*")
  target_sources(sateen_forwarding PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/openmp.o)
  string(APPEND inputs " AS_NEEDED(\"${openmp}\")")
endif()

foreach(library cudart.so cudart_static.a cuda.so nvrtc.so nvrtc_static.a nvJitLink.so nvToolsExt.so amdhip64.so hiprtc.so)
  file(CONFIGURE OUTPUT ${toolkit}/lib64/lib${library} CONTENT "INPUT(${inputs})\n")
endforeach()

# The other libraries load when they are first called. Beside each vendor's name is a link, lib/libNAME.sateen.so, by
# which sateen-cc's own links find the library whatever folders a build names.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
get_property(libraries GLOBAL PROPERTY SATEEN_LINKED_LIBRARIES)
foreach(library ${libraries})
  add_forwarders(${library} $<TARGET_FILE:sateen-${library}> "sateen_[A-Za-z0-9_]+")
  set(object ${toolkit}/lib64/sateen_${library}.o)
  add_custom_command(OUTPUT ${object} COMMAND ${CMAKE_COMMAND} -E copy ${library}.o ${object} DEPENDS ${library}.o)
  add_custom_target(sateen_toolkit_${library} ALL DEPENDS ${object})
  get_target_property(names sateen-${library} VENDOR_NAMES)
  foreach(name ${names})
    foreach(file lib${name}.so lib${name}_static.a)
      file(CONFIGURE OUTPUT ${toolkit}/lib64/${file}
           CONTENT "INPUT(sateen_${library}.o libsateen_forwarding.a)\n")
    endforeach()
    file(CREATE_LINK libsateen-${library}.so ${PROJECT_BINARY_DIR}/lib/lib${name}.sateen.so SYMBOLIC)
  endforeach()
endforeach()
