include(${PROJECT_SOURCE_DIR}/cmake/Libraries.cmake)
find_package(PkgConfig REQUIRED)

add_subdirectory(image)
add_subdirectory(augment)
add_subdirectory(infer)
add_subdirectory(video)
