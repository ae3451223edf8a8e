#!/usr/bin/env python3
"""Checks that a folder includes headers only of the folders before it, that LLVM stays in the compiler, and that
nothing between the drivers and the tools asks whose GPU it has."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

LAYERS = [
    "include",
    "support",
    "image",
    "compiler",
    "drivers",
    "runtime",
    "api",
    "libs",
    "analytics",
    "vision",
    "tools",
]
# These layers are loaded into users' programs, where a second LLVM could clash with theirs.
IN_USERS_PROCESS = {"drivers", "runtime", "api", "libs", "analytics", "vision"}
LLVM = {"llvm", "llvm-c", "clang", "clang-c", "lld"}
INCLUDE = re.compile(r'\s*#\s*include\s*[<"]([^>"]+)[>"]')
# These ask a device what it can do, in driver::Properties.
ABOVE_DRIVERS = IN_USERS_PROCESS - {"drivers"}
VENDOR = re.compile(
    r'"(?:nvidia|amd|opencl|intel|gfx\w*)"|"drivers/(?:nvidia|amd|opencl)/|\b__(?:AMDGCN|AMDGPU|NVPTX|SPIRV)\w*',
    re.IGNORECASE,
)
# The table of drivers, and where "opencl" names the language's folder in the cache.
MAY_NAME_VENDORS = ("src/runtime/device.cpp", "src/api/opencl/compiler.cpp")


def objection(layer: str, header: str) -> str | None:
    """Why a file of `layer` may not include `header`."""
    folder = header.split("/")[0]
    if ".." in header.split("/") and layer != "include":
        return "name a header by its path from src"
    if folder in LLVM and layer != "compiler":
        return "only the compiler uses LLVM"
    if folder == "compiler" and layer in IN_USERS_PROCESS:
        return "the compiler stays out of users' processes"
    if folder in LAYERS and LAYERS.index(folder) > LAYERS.index(layer):
        return f"{folder} comes after {layer}"
    return None


def violations(root: Path) -> Iterator[str]:
    for folder in [root / "include", *sorted(path for path in (root / "src").iterdir() if path.is_dir())]:
        if folder.name not in LAYERS:
            yield f"{folder.relative_to(root)}: this folder has no place in the layering"
            continue
        for path in sorted(path for path in folder.rglob("*") if path.is_file()):
            is_above_drivers = folder.name in ABOVE_DRIVERS and not str(path.relative_to(root)).startswith(
                MAY_NAME_VENDORS
            )
            for number, line in enumerate(path.read_text(errors="replace").splitlines(), 1):
                if (found := INCLUDE.match(line)) and (why := objection(folder.name, found[1])):
                    yield f"{path.relative_to(root)}:{number}: includes {found[1]}, but {why}"
                if is_above_drivers and (found := VENDOR.search(line.split("//")[0])):
                    yield f"{path.relative_to(root)}:{number}: has {found[0]}, but only the drivers know a GPU's vendor"


if __name__ == "__main__":
    sys.exit("\n".join(violations(Path(__file__).resolve().parent.parent)) or 0)
