"""Where the package's commands and libraries are, and its optional companions."""

import contextlib
import importlib
import json
import os
import warnings
from pathlib import Path
from types import ModuleType


def prefix() -> Path:
    """The folder with bin, lib, libexec and include: inside an installed package, and above build/python."""
    package = Path(__file__).parent
    return package / "_prefix" if (package / "_prefix").is_dir() else package.parent.parent


def is_checked() -> bool:
    """Whether the program runs under `sateen check`."""
    return os.environ.get("SATEEN_CPU_VARIANT") == "check"


def restore_links() -> None:
    """A wheel cannot hold symbolic links, so it lists them, and the first command to run makes them."""
    root = prefix()
    listing = root / "links.json"
    links = json.loads(listing.read_text()) if listing.exists() else {}
    missing = [name for name in links if not (root / name).is_symlink()]
    if not missing:
        return
    packages = root.parent.parent
    try:
        for name in missing:
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            with contextlib.suppress(FileExistsError):
                (root / name).symlink_to(links[name])
        # So that they are uninstalled with the rest.
        for record in packages.glob("sateen-*.dist-info/RECORD"):
            with record.open("a") as lines:
                lines.writelines(f"{(root / name).relative_to(packages)},,\n" for name in missing)
    except OSError as error:
        warnings.warn(
            f"Thrust, the vendors' library names and `sateen env` need links that cannot be made ({error}): "
            "run `sateen --version` once as the user who installed the package",
            stacklevel=2,
        )


def require(module: str, extra: str) -> ModuleType:
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as missing:
        raise ModuleNotFoundError(
            f"this needs {missing.name}, which is not installed: pip install 'sateen[{extra}]'", name=missing.name
        ) from missing
