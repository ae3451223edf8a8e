# What the build needs, for a system without Debian's packages. docs/installing.md has the steps.
name: sateen
channels:
  - conda-forge
dependencies:
  - clangdev=22.1
  - clangxx=22.1
  - llvmdev=22.1
  - lld=22.1
  - llvm-openmp=22.1
  - gcc
  - gxx
  - cmake
  - ninja
  - make
  - pkg-config
  - python=3.12
  - cli11
  - ffmpeg
  - fmt=9.1
  - gmock
  - libboost-devel
  - libexif
  - libhwloc
  - libjpeg-turbo
  - libopenblas
  - libpng
  - ncurses
  - nlohmann_json
  - opencl-headers
  - openmpi
  - openssh
  - sleef
  - xxhash
  - zlib
  - zstd-static
