include(${PROJECT_SOURCE_DIR}/cmake/Libraries.cmake)

add_subdirectory(frame)
