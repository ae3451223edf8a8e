#!/usr/bin/env python3
"""Copies the installation out of a build folder, for a wheel: copy_for_wheel.py BUILD DESTINATION.

Links to what lies outside it are followed. The others are listed in links.json, since a wheel cannot hold them.
"""

import json
import shutil
import sys
from pathlib import Path

FOLDERS = ("bin", "include", "lib", "libexec", "share", "toolkit")


def copy(source: Path, name: Path, destination: Path, links: dict[str, str]) -> None:
    if source.is_symlink() and not source.readlink().is_absolute():
        links[str(name)] = str(source.readlink())
    elif source.is_dir():
        for entry in sorted(source.iterdir()):
            copy(entry, name / entry.name, destination, links)
    else:
        (destination / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(source, destination / name)


def main(build: Path, destination: Path) -> None:
    # CCCL is a package of its own, beside ours.
    links = {"cccl": "../../nvidia/cu13/include/cccl"}
    for folder in FOLDERS:
        copy(build / folder, Path(folder), destination, links)
    (destination / "links.json").write_text(json.dumps(links, indent=0))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
