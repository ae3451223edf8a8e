"""Runs Numba's CUDA kernels on Sateen's devices. Importing this imports nothing of Numba."""

import importlib
import importlib.util
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, SourceFileLoader
from types import ModuleType

from sateen._installation import require

__all__ = ["install"]

_OLDEST, _TOO_NEW = "0.30.4", "0.31"
_installed = False


def install() -> None:
    """Sends this process's `numba.cuda` to Sateen's compiler and devices.

    Call it before or after that module is imported, but before the module first uses a device. Further calls do
    nothing.

    Raises:
        ImportError: numba-cuda is absent, or its version is not one that Sateen knows.
        RuntimeError: `numba.cuda` has already started NVIDIA's driver.
    """
    global _installed
    if _installed:
        return
    _check_version(require("numba_cuda", "numba").__version__)
    if "numba.cuda" in sys.modules:
        _attach()
    else:
        sys.meta_path.insert(0, _Finder())
    _installed = True


def _check_version(found: str) -> None:
    version = require("packaging.version", "numba").Version
    if not version(_OLDEST).release <= version(found).release < version(_TOO_NEW).release:
        raise ImportError(
            f"Sateen works with numba-cuda from {_OLDEST} to before {_TOO_NEW}, and this is {found}; "
            f"run pip install 'numba-cuda>={_OLDEST},<{_TOO_NEW}'"
        )


def _attach() -> None:
    if not sys.modules["numba.cuda"].config.ENABLE_CUDASIM:
        importlib.import_module("sateen.numba._seam").attach()


class _Loader(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        # As it loads, numba-cuda asks NVIDIA's runtime library for its version, and fails if there is none.
        runtime = importlib.import_module("cuda.bindings.runtime")
        real = runtime.getLocalRuntimeVersion
        vars(runtime)["getLocalRuntimeVersion"] = lambda: (0, 13000)
        try:
            super().exec_module(module)
        finally:
            vars(runtime)["getLocalRuntimeVersion"] = real
        _attach()


class _Finder:
    """Waits for the import, since a program may first want to set Numba's environment variables."""

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        if name != "numba.cuda":
            return None
        folder = importlib.import_module("numba_cuda").__path__[0] + "/numba/cuda"
        file = folder + "/__init__.py"
        return importlib.util.spec_from_file_location(name, file, loader=_Loader(name, file))
