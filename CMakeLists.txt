cmake_minimum_required(VERSION 3.25)
project(Sateen VERSION 0.1.0 LANGUAGES C CXX)

include(cmake/Settings.cmake)

# In layer order: a folder uses only those before it.
set(layers support image compiler drivers runtime api libs analytics vision tools)
if(NOT SATEEN_LIBRARIES)
  list(REMOVE_ITEM layers libs analytics vision)
endif()
if(CMAKE_CROSSCOMPILING)
  # The runtime alone. Under qemu-user it can start the helper of the native build, which is the folder above.
  list(REMOVE_ITEM layers compiler tools)
  file(CREATE_LINK ../libexec ${PROJECT_BINARY_DIR}/libexec SYMBOLIC)
endif()
foreach(layer ${layers})
  add_subdirectory(src/${layer})
endforeach()
if(SATEEN_LIBRARIES)
  add_subdirectory(python)
endif()

if(NOT SKBUILD AND NOT CMAKE_CROSSCOMPILING)
  include(cmake/Install.cmake)
endif()

include(CTest)
if(BUILD_TESTING)
  add_subdirectory(tests)
endif()
