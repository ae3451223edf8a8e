find_package(JPEG REQUIRED)
find_package(PNG REQUIRED)
pkg_check_modules(exif REQUIRED IMPORTED_TARGET libexif)

add_math_library(image USES array common)
build_in_batches(sateen-image 0)
target_link_libraries(sateen-image PRIVATE JPEG::JPEG PNG::PNG PkgConfig::exif)
