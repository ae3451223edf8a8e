"""GPU computing on every processor: arrays, CUDA kernels and Numba, on whichever device is there.

Importing this touches no device. Each part is loaded when it is first used.
"""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sateen import array, numba
    from sateen import frame as frame
    from sateen._devices import Device, Event, MemoryPool, Stream, devices, synchronize
    from sateen._kernel import Kernel

__version__ = "0.1.0"
__all__ = [
    "CompileError",
    "Device",
    "DeviceError",
    "Event",
    "Kernel",
    "MemoryPool",
    "Stream",
    "array",
    "devices",
    "numba",
    "synchronize",
]

# Those that need an extra are left out of __all__, so that `import *` works without it.
_PACKAGES = ("array", "boost", "dask", "frame", "graph", "ml", "numba", "vision")


class DeviceError(RuntimeError):
    """A device is missing or has failed, or cannot be used in this process."""


class CompileError(Exception):
    """A kernel's source does not compile. The message holds the compiler's own."""


def __getattr__(name: str) -> object:
    if name in _PACKAGES:
        return importlib.import_module(f"sateen.{name}")
    if name not in __all__:
        raise AttributeError(f"module 'sateen' has no attribute {name!r}")
    found = getattr(importlib.import_module("sateen._kernel" if name == "Kernel" else "sateen._devices"), name)
    globals()[name] = found
    return found


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
