# `cmake --install` and CPack. The installation lies whole in lib/sateen, so that its CUDA headers meet no other toolkit's,
# and nothing in it names its prefix.
set(home lib/sateen)
set(package_files ${PROJECT_SOURCE_DIR}/cmake/package)

foreach(folder bin lib libexec share toolkit)
  install(DIRECTORY ${PROJECT_BINARY_DIR}/${folder} DESTINATION ${home} USE_SOURCE_PERMISSIONS COMPONENT sateen OPTIONAL
          PATTERN __pycache__ EXCLUDE)
endforeach()
install(DIRECTORY include DESTINATION ${home} COMPONENT sateen)
install(FILES LICENSE DESTINATION share/doc/sateen RENAME copyright COMPONENT sateen)
install(FILES src/tools/sateen/completion.bash DESTINATION share/bash-completion/completions RENAME sateen COMPONENT sateen)
install(CODE "
  set(root \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}\")
  file(MAKE_DIRECTORY \"\${root}/bin\")
  foreach(command sateen sateen-cc)
    file(CREATE_LINK ../${home}/bin/\${command} \"\${root}/bin/\${command}\" SYMBOLIC)
  endforeach()
  file(CREATE_LINK sateen \"\${root}/share/bash-completion/completions/sateen-cc\" SYMBOLIC)
  file(CREATE_LINK ../cccl \"\${root}/${home}/include/cccl\" SYMBOLIC)" COMPONENT sateen)
# Thrust, CUB and libcu++ are their makers' to hand out, so they are copied for a local installation but not into a package.
file(REAL_PATH ${PROJECT_BINARY_DIR}/cccl cccl)
install(DIRECTORY ${cccl}/ DESTINATION ${home}/cccl COMPONENT cccl OPTIONAL)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(${PROJECT_BINARY_DIR}/SateenConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
configure_file(${package_files}/sateen.pc sateen.pc @ONLY)
install(FILES ${package_files}/SateenConfig.cmake ${PROJECT_BINARY_DIR}/SateenConfigVersion.cmake DESTINATION lib/cmake/Sateen
        COMPONENT sateen)
install(FILES ${PROJECT_BINARY_DIR}/sateen.pc DESTINATION lib/pkgconfig COMPONENT sateen)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME sateen)
set(CPACK_PACKAGE_CONTACT "The Sateen developers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Runs CUDA, HIP and OpenCL programs on CPUs and GPUs")
set(CPACK_PACKAGE_DESCRIPTION "A compiler, a runtime, maths libraries and tools, with no vendor's toolkit.")
set(CPACK_INSTALL_CMAKE_PROJECTS "${PROJECT_BINARY_DIR};Sateen;sateen;/")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS_PRIVATE_DIRS ${PROJECT_BINARY_DIR}/lib)
# What is run or opened, and so is not seen among the libraries.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "clang-22, lld-22, g++, libsleef-dev, libomp-22-dev, libhwloc15, libopenblas0-pthread")
include(CPack)
