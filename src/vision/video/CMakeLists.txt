pkg_check_modules(ffmpeg REQUIRED IMPORTED_TARGET libavcodec libavformat libavutil)

add_math_library(video USES image array common)
build_in_batches(sateen-video 0)
target_link_libraries(sateen-video PRIVATE PkgConfig::ffmpeg)
