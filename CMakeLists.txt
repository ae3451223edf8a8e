cmake_minimum_required(VERSION 3.25)
project(Sateen VERSION 0.1.0 LANGUAGES C CXX)

include(cmake/Settings.cmake)

# In layer order: a folder uses only those before it.
foreach(layer support image compiler drivers runtime api tools)
  add_subdirectory(src/${layer})
endforeach()

include(CTest)
if(BUILD_TESTING)
  add_subdirectory(tests)
endif()
