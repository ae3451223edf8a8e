"""libsateen.so, and its statuses as Numba's exceptions."""

import ctypes
import functools
import os
from collections.abc import Callable
from typing import NoReturn

from cuda.bindings.driver import CUresult
from cuda.core._utils.cuda_utils import CUDAError
from numba.cuda.cudadrv.driver import CudaAPIError
from numba.cuda.cudadrv.error import CudaDriverError

from sateen import DeviceError, _native
from sateen._callers import with_caller
from sateen._installation import is_checked, prefix

INVALID_VALUE, OUT_OF_MEMORY, INVALID_HANDLE, NOT_READY = 1, 2, 400, 600

library = ctypes.CDLL(str(prefix() / "lib/libsateen.so"))


class OutOfMemoryError(CudaAPIError, MemoryError):  # type: ignore[misc]
    """Programs that were written for Numba catch the one, and others the other."""


class LaunchError(CudaAPIError, CUDAError):  # type: ignore[misc]
    """Numba's launches raise cuda.core's exception, where its other calls raise their own."""


@functools.cache
def function(name: str, *parameters: type) -> Callable[..., int]:
    """A function of the library that gives a status. It runs without the GIL."""
    found = library["sateen_" + name]
    found.argtypes = parameters
    return with_caller(found) if is_checked() else found


def fail(name: str, status: int, kind: type[Exception] = CudaAPIError) -> NoReturn:
    code = CUresult(status)
    raise (OutOfMemoryError if status == OUT_OF_MEMORY else kind)(code, f"Call to {name} results in {code.name}")


class Process:
    """A child of fork has none of the devices' threads."""

    has_started = False
    is_stranded = False

    @classmethod
    def start(cls) -> None:
        """Arrays share the devices, and from here each knows of a fork after the other's use of them."""
        if cls.has_started:
            return
        cls.has_started = True
        if function("cuInit", ctypes.c_int)(0) == 0:
            try:
                _native.device_count()
            except DeviceError:
                cls.is_stranded = True

    @classmethod
    def note_fork(cls) -> None:
        cls.is_stranded = cls.has_started

    @staticmethod
    def refuse() -> NoReturn:
        raise CudaDriverError("CUDA initialized before forking")


os.register_at_fork(after_in_child=Process.note_fork)


@functools.cache
def is_cpu(device: int) -> bool:
    count = ctypes.c_int()
    function("device_processors", ctypes.c_int, ctypes.c_void_p, ctypes.c_void_p)(device, None, ctypes.byref(count))
    return count.value > 0


def current_device() -> int:
    device = ctypes.c_int()
    function("cudaGetDevice", ctypes.c_void_p)(ctypes.byref(device))
    return device.value


def knows(address: int) -> bool:
    """Whether Sateen has allocated or registered the memory there."""
    memory_type = 2
    ask = function("cuPointerGetAttribute", ctypes.c_void_p, ctypes.c_int, ctypes.c_size_t)
    return ask(ctypes.byref(ctypes.c_uint64()), memory_type, address) == 0
