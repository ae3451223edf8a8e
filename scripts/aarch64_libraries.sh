#!/usr/bin/env bash
# Unpacks Debian's arm64 builds of the runtime's libraries into build/aarch64/libraries. The system is left as it is.
set -euo pipefail
cd "$(dirname "$0")/.."
folder=$PWD/build/aarch64/libraries
[[ -d $folder ]] && exit

boost=$(dpkg-query -W -f '${Depends}' libboost-context-dev | cut -d' ' -f1)
sleef=$(dpkg-query -W -f '${Depends}' libsleef-dev | cut -d' ' -f1)
packages=(libzstd-dev "$boost" libsleef-dev "$sleef")
echo "Downloading for arm64: ${packages[*]}"

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
chmod 755 "$scratch"
mkdir -p "$scratch/lists/partial" build/aarch64/lib
options=(-qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o Dir::State::Lists="$scratch/lists"
  -o Dir::State::Status=/dev/null -o Dir::Cache="$scratch" -o APT::Sandbox::User="$(id -un)")
apt-get "${options[@]}" update
(cd "$scratch" && apt-get "${options[@]}" download "${packages[@]}")
for package in "$scratch"/*.deb; do dpkg-deb --extract "$package" "$scratch/tree"; done

# Kernels that are lowered at launch link with SLEEF, and the helper looks for it beside the runtime.
cp --no-dereference "$scratch"/tree/usr/lib/aarch64-linux-gnu/libsleef.so* build/aarch64/lib
mv "$scratch/tree" "$folder"
