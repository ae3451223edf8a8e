add_subdirectory(cc)
