#!/usr/bin/env bash
# Installs what is missing for one purpose. Each purpose includes those before it: demo, build, test, and then
# lint, sanitizers, figures or aarch64. Apart from those, `opencl` installs the OpenCL runtimes that some tests need.
set -euo pipefail
cd "$(dirname "$0")/.."
sudo=()
((EUID == 0)) || sudo=(sudo)

demo=(cmake ninja-build g++ clang-22 lld-22 llvm-22-dev libclang-22-dev libclang-cpp22-dev libclc-22 libsleef-dev
  libboost-context-dev libcli11-dev libfmt-dev libxxhash-dev libzstd-dev opencl-c-headers zlib1g-dev)
build=(libomp-22-dev libgtest-dev libgmock-dev libmpfr-dev llvm-22-tools python3-dev python3-venv nlohmann-json3-dev
  libhwloc15 libncurses-dev libopenblas0-pthread libopenmpi-dev pkgconf libjpeg-dev libpng-dev libexif-dev
  libavcodec-dev libavformat-dev)
test=(dataset-fashion-mnist gdb libblas-test libfftw3-double3 libfftw3-single3 iproute2 openmpi-bin tmux
  libhsa-runtime-dev ocl-icd-opencl-dev ffmpeg libegl-dev libgl-dev libegl-mesa0 libgl1-mesa-dri)
lint=(clang-format-22 clang-tidy-22 git)

# Each has a folder of its own, since the two need different versions of some libraries.
install_opencl_runtime() {
  [[ -d build/opencl/$1/etc/OpenCL/vendors ]] && return
  if ! command -v micromamba >/dev/null; then
    echo "The OpenCL runtimes come from conda-forge: install micromamba first" >&2
    exit 1
  fi
  echo "Installing into build/opencl/$1: $2"
  micromamba create --yes --quiet --prefix "$PWD/build/opencl/$1" --channel conda-forge "$2"
}

case "${1:-}" in
  demo) packages=("${demo[@]}") requirements=() ;;
  build) packages=("${demo[@]}" "${build[@]}") requirements=(build) ;;
  test) packages=("${demo[@]}" "${build[@]}" "${test[@]}") requirements=(build test) ;;
  lint) packages=("${demo[@]}" "${build[@]}" "${test[@]}" "${lint[@]}") requirements=(build test lint) ;;
  sanitizers) packages=("${demo[@]}" "${build[@]}" "${test[@]}" libclang-rt-22-dev) requirements=(build test) ;;
  figures) packages=("${demo[@]}" "${build[@]}" "${test[@]}" libfftw3-dev) requirements=(build test figures) ;;
  aarch64) packages=("${demo[@]}" "${build[@]}" g++-aarch64-linux-gnu qemu-user) requirements=(build test) ;;
  opencl)
    install_opencl_runtime intel intel-opencl-rt=2026.2
    install_opencl_runtime pocl pocl-cpu=7.1
    exit
    ;;
  *)
    echo "usage: $0 demo|build|test|lint|sanitizers|figures|aarch64|opencl" >&2
    exit 2
    ;;
esac

# Debian 12 has Clang 22 among its security updates, which a minimal system leaves out. Mirrors keep those beside the rest.
add_security_updates() {
  local mirror list=/etc/apt/sources.list.d/bookworm-security.list
  # shellcheck disable=SC2016
  mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Codename: bookworm' | sed -n '1s,/$,,p')
  if [[ -z $mirror ]]; then
    echo "apt has no clang-22 on this system: docs/installing.md tells how to build with conda-forge's" >&2
    exit 1
  fi
  echo "Clang 22 comes with Debian's security updates: adding $list"
  echo "deb $mirror-security bookworm-security main" | "${sudo[@]}" tee "$list" >/dev/null
  "${sudo[@]}" apt-get update -qq && return
  "${sudo[@]}" rm "$list"
  echo "$mirror has no security updates beside it: add a source that has bookworm-security" >&2
  exit 1
}

install_with_apt() {
  echo "Installing with apt: $*"
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@"
}

install_system_packages() {
  local package missing=()
  for package in "${packages[@]}"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  "${sudo[@]}" apt-get update -qq
  apt-cache show clang-22 &>/dev/null || add_security_updates
  install_with_apt "${missing[@]}"
}

# All that environment.yml cannot bring. LLVM reads the bitcode of its earlier versions.
install_libclc() {
  [[ -e /usr/lib/clc/nvptx64--.bc ]] && return
  "${sudo[@]}" apt-get update -qq
  install_with_apt "$(apt-cache pkgnames libclc- | grep -xE 'libclc-(1[0-9]|2[0-2])' | sort | tail -1)"
}

# A copy of each list in the environment shows that it has been installed.
install_python_packages() {
  local list=scripts/requirements/$1.txt installed=build/venv/requirements-$1.txt
  [[ -x build/venv/bin/pip ]] || python3 -m venv build/venv
  cmp -s "$list" "$installed" && return
  echo "Installing into build/venv: $(grep -v '^#' "$list" | xargs)"
  build/venv/bin/pip install --quiet --disable-pip-version-check -r "$list"
  cp "$list" "$installed"
}

if ! command -v apt-get >/dev/null; then
  command -v clang-22 >/dev/null || echo "This system has no apt: docs/installing.md tells how to build on it" >&2
elif [[ -n ${CONDA_PREFIX:-} && -x $CONDA_PREFIX/bin/clang-22 ]]; then
  install_libclc
else
  install_system_packages
fi
for name in "${requirements[@]}"; do install_python_packages "$name"; done

# sateen-cc looks for Thrust, CUB and libcu++ in build/cccl, and the environment imports the package from build/python.
if ((${#requirements[@]})); then
  packages_folder=$(build/venv/bin/python -c 'import sysconfig; print(sysconfig.get_path("purelib"))')
  ln --symbolic --relative --force --no-dereference "$packages_folder/nvidia/cu13/include/cccl" build/cccl
  realpath --canonicalize-missing --relative-to "$packages_folder" build/python >"$packages_folder/sateen.pth"
fi
