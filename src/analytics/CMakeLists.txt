include(${PROJECT_SOURCE_DIR}/cmake/Libraries.cmake)

add_subdirectory(frame)
add_subdirectory(graph)
add_subdirectory(boost)
add_subdirectory(ml)
