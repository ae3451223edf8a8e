"""Records what programs may use: the libraries' public symbols, and the Python package's names and parameters.

It adds what is new, and fails if anything is gone. With --check it changes nothing, and also fails on what is new.
"""

import argparse
import importlib
import inspect
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import sateen

RECORDS = Path(__file__).resolve().parent.parent / "tests/project/recorded"
LIBRARIES = Path(sateen.__file__).parent.parent.parent / "lib"
PACKAGES = [
    "",
    ".array",
    ".array.fft",
    ".array.linalg",
    ".array.random",
    ".array.sparse",
    ".boost",
    ".dask",
    ".frame",
    ".graph",
    ".ml",
    ".vision",
    ".vision.augment",
]
# The C interfaces, and the C++ of include/sateen. The rest is between Sateen's own libraries.
PUBLIC = re.compile(r"sateen_\w+|_ZNK?6sateen(5frame|6vision(5Image|11Video|4load|\w*NS0_5Image))\w*")
PLACED = (inspect.Parameter.POSITIONAL_ONLY, inspect.Parameter.POSITIONAL_OR_KEYWORD)


def symbols() -> Iterator[str]:
    for library in LIBRARIES.glob("libsateen*.so"):
        listing = subprocess.run(
            ["nm", "-D", "--defined-only", library], capture_output=True, text=True, check=True
        ).stdout
        for _, kind, name in map(str.split, listing.splitlines()):
            if kind in "TiDBR" and PUBLIC.fullmatch(name):
                yield f"{library.stem} {name}"


def uses(function: object) -> Iterator[str]:
    """Each way to pass an argument: `2` by place, `name` by name, `2=name` either way, and `?` for leaving it out."""
    try:
        parameters = inspect.signature(function).parameters.values()  # type: ignore[arg-type]
    except (TypeError, ValueError):
        return
    for place, each in enumerate(parameters):
        if each.kind in (each.VAR_POSITIONAL, each.VAR_KEYWORD):
            yield "*" if each.kind is each.VAR_POSITIONAL else "**"
            continue
        ways = [str(place)] * (each.kind in PLACED) + [each.name] * (each.kind is not each.POSITIONAL_ONLY)
        yield "=".join(ways) + "?" * (each.default is not each.empty)


def is_ours(thing: object) -> bool:
    return (getattr(thing, "__module__", None) or "").partition(".")[0] == "sateen"


def python_names() -> Iterator[str]:
    def line(name: str, thing: object) -> str:
        return " ".join([name, *(uses(thing) if is_ours(thing) else ())])

    for module in (importlib.import_module("sateen" + name) for name in PACKAGES):
        for name in getattr(
            module, "__all__", [name for name, thing in vars(module).items() if name[0] != "_" and is_ours(thing)]
        ):
            yield line(f"{module.__name__}.{name}", thing := getattr(module, name))
            if isinstance(thing, type) and is_ours(thing):
                for member in {
                    each for base in thing.__mro__ if is_ours(base) for each in vars(base) if each[0] != "_"
                }:
                    found = inspect.getattr_static(thing, member)
                    yield line(f"{module.__name__}.{name}.{member}", getattr(found, "__func__", found))


def still_holds(old: str, lines: dict[str, list[str]]) -> bool:
    """A parameter may gain a default, and a function may gain parameters that have one."""
    name, *ways = old.split()
    if name not in lines:
        return False
    kept = [way if way in lines[name] else way + "?" for way in ways]
    return set(kept) <= set(lines[name]) and (not ways or all(way[-1] in "?*" for way in set(lines[name]) - set(kept)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true")
    only_checks, faults = parser.parse_args().check, []
    for path, now in ((RECORDS / "symbols.txt", set(symbols())), (RECORDS / "python.txt", set(python_names()))):
        recorded = set(path.read_text().splitlines())
        lines = {name: ways for name, *ways in map(str.split, now)} if path.stem == "python" else {}
        gone = sorted(each for each in recorded - now if not still_holds(each, lines))
        faults += [f"{path.name}: gone or changed, which breaks programs: {each}" for each in gone]
        if only_checks:
            faults += [
                f"{path.name}: new, so record it as CONTRIBUTING.md says: {each}" for each in sorted(now - recorded)
            ]
        elif not gone:
            path.write_text("".join(f"{each}\n" for each in sorted(now)))
    sys.exit("\n".join(faults) or 0)


if __name__ == "__main__":
    main()
