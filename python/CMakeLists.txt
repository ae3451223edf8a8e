# The Python package. build/python holds it as links to the sources, beside the compiled modules.
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

set(package ${PROJECT_BINARY_DIR}/python/sateen)
function(add_bindings name folder library)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  nanobind_add_module(${name} NB_DOMAIN sateen NB_SUPPRESS_WARNINGS ${sources})
  build_in_batches(${name} 0)
  target_include_directories(${name} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(${name} PRIVATE ${library})
  set_target_properties(${name} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package} INSTALL_RPATH $ORIGIN/_prefix/lib)
endfunction()
add_bindings(_native bindings sateen-array)
add_bindings(_frame bindings/frame sateen-frame)
add_bindings(_graph bindings/graph sateen-graph)
add_bindings(_boost bindings/boost sateen-boost)
add_bindings(_ml bindings/ml sateen-ml)
add_bindings(_vision bindings/vision "sateen-augment;sateen-infer")
add_bindings(_video bindings/video sateen-video)

file(MAKE_DIRECTORY ${package})
file(GLOB entries CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/sateen sateen/*)
list(REMOVE_ITEM entries __pycache__)
foreach(entry ${entries})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/sateen/${entry} ${package}/${entry} SYMBOLIC)
endforeach()

if(SKBUILD)
  install(TARGETS _native _frame _graph _boost _ml _vision _video DESTINATION sateen)
  install(CODE "execute_process(COMMAND [[${Python_EXECUTABLE}]] [[${PROJECT_SOURCE_DIR}/scripts/copy_for_wheel.py]]
                [[${PROJECT_BINARY_DIR}]] \"\${CMAKE_INSTALL_PREFIX}/sateen/_prefix\" COMMAND_ERROR_IS_FATAL ANY)")
else()
  execute_process(COMMAND ${Python_EXECUTABLE} ${PROJECT_SOURCE_DIR}/scripts/describe_package.py
                          ${PROJECT_BINARY_DIR}/python COMMAND_ERROR_IS_FATAL ANY)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/pyproject.toml)
endif()
