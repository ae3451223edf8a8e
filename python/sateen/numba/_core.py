"""Stands in for what Numba takes from cuda.core to run kernels: devices, loaded code and launches."""

import ctypes
import functools
import struct
import uuid
import weakref
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np
from cuda.bindings.driver import CUdevice_attribute, CUfunction_attribute, CUstream
from numba.cuda.cudadrv.driver import Stream, driver

from sateen.numba._library import LaunchError, Process, fail, function


class Device:
    def __init__(self, number: int) -> None:
        self.device_id = int(number)
        self.compute_capability = (
            driver.cuDeviceGetAttribute(CUdevice_attribute.CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, number),
            driver.cuDeviceGetAttribute(CUdevice_attribute.CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, number),
        )
        text = ctypes.create_string_buffer(256)
        function("cuDeviceGetUuid", ctypes.c_char_p, ctypes.c_int)(text, self.device_id)
        self.uuid = str(uuid.UUID(bytes=text.raw[:16]))
        function("cuDeviceGetName", ctypes.c_char_p, ctypes.c_int, ctypes.c_int)(text, len(text), self.device_id)
        self.name = text.value.decode()

    def set_current(self) -> None:
        """Numba calls this only to have the primary context made, and then undoes it."""
        self.context = SimpleNamespace(handle=driver.cuDevicePrimaryCtxRetain(self.device_id))


class Kernel:
    def __init__(self, code: "ObjectCode", name: str) -> None:
        self.code = code
        self.handle: int = driver.cuModuleGetFunction(code.handle, name.encode())
        self.attributes = _Attributes(self.handle)
        self.sizes = _sizes_of_parameters(self.handle)


def _sizes_of_parameters(kernel: int) -> bytes:
    ask = function("cudaFuncGetParamInfo", ctypes.c_size_t, ctypes.c_size_t, ctypes.c_void_p, ctypes.c_void_p)
    sizes, offset, size = bytearray(), ctypes.c_size_t(), ctypes.c_size_t()
    while ask(kernel, len(sizes), ctypes.byref(offset), ctypes.byref(size)) == 0:
        sizes.append(min(size.value, 255))
    function("cudaGetLastError")()
    return bytes(sizes)


class _Attributes:
    def __init__(self, kernel: int) -> None:
        self._kernel = kernel

    def __getattr__(self, name: str) -> int:
        value: int = driver.cuFuncGetAttribute(
            getattr(CUfunction_attribute, "CU_FUNC_ATTRIBUTE_" + name.upper()), self._kernel
        )
        return value


class ObjectCode:
    """Whichever kind of code Numba believes it to be, it holds a kernel image. `cache=True` pickles these."""

    def __init__(self, code: bytes | str, name: str = "") -> None:
        self.code = code.encode() if isinstance(code, str) else code
        self.name = name

    def __reduce__(self) -> tuple[object, ...]:
        return ObjectCode, (self.code, self.name)

    @classmethod
    def from_ptx(cls, code: bytes | str, name: str = "") -> "ObjectCode":
        return cls(code, name)

    from_cubin = from_fatbin = from_library = from_ltoir = from_object = from_ptx

    @functools.cached_property
    def handle(self) -> int:
        module: int = driver.cuModuleLoadData(self.code)
        weakref.finalize(self, driver.cuModuleUnload, module).atexit = False
        return module

    def get_kernel(self, name: str) -> Kernel:
        return Kernel(self, name)


def to_stream(stream: Any) -> Stream:
    """Takes Numba's streams, handles, and whatever has the `__cuda_stream__` protocol."""
    if isinstance(stream, Stream):
        return stream
    if not stream or isinstance(stream, int):
        return Stream(CUstream(stream or 0))
    if not hasattr(stream, "__cuda_stream__"):
        raise TypeError(f"Expected a Stream object or 0, got {type(stream).__name__}")
    own = Stream(CUstream(stream.__cuda_stream__()[1]), external=True)
    own.owner = stream
    return own


class LaunchConfig(NamedTuple):
    grid: tuple[int, int, int]
    block: tuple[int, int, int]
    shmem_size: int
    is_cooperative: bool


# One block of memory holds a CUlaunchConfig, the list `extra`, the size that it points to, an attribute that asks for
# a cooperative launch, and the arguments. Each part starts at a multiple of 8.
_HEAD = "@7IPPP" + "5P" + "N" + "Pi60x"
_EXTRA, _SIZE, _ATTRIBUTE, _ARGUMENTS = 56, 96, 104, struct.calcsize(_HEAD)
_BUFFER_POINTER, _BUFFER_SIZE, _COOPERATIVE = 1, 2, 2
_INTEGERS = {2: "h", 4: "i"}  # At 8 bytes, "P" takes both signs.
_MISMATCH = "the arguments do not fit the kernel's signature: compare their number, and each array's dimensions"
_launch = function("cuLaunchKernelEx", *[ctypes.c_void_p] * 4)


def _code_of(kind: Any, size: int) -> str:
    """Numba leaves sizes, addresses and truth values as whatever number it was given, so their parameter decides."""
    if issubclass(kind, ctypes._SimpleCData):
        code = str(kind._type_)
    elif not issubclass(kind, int | float | np.bool_ | np.number):
        raise TypeError(f"a kernel cannot take a {kind.__name__} here")
    elif size == 1:
        code = "?"
    elif issubclass(kind, float | np.inexact):
        code = str(np.dtype(kind).char)
    else:
        code = _INTEGERS.get(size, "P")
    if struct.calcsize(code) != size:
        raise TypeError(_MISMATCH)
    return code


@functools.cache
def _layout(sizes: bytes, *kinds: type) -> tuple[Callable[..., None], Any, int, list[int]]:
    """For arguments of these types: how to pack them, the block's type, their size, and which are of ctypes."""
    if len(kinds) != len(sizes):
        raise TypeError(_MISMATCH)
    layout = struct.Struct(_HEAD + "".join(map(_code_of, kinds, sizes)))
    boxed = [index for index, kind in enumerate(kinds) if issubclass(kind, ctypes._SimpleCData)]
    return layout.pack_into, ctypes.c_uint64 * (layout.size // 8 + 1), layout.size - _ARGUMENTS, boxed


def launch(stream: Stream, config: LaunchConfig, kernel: Kernel, *arguments: Any) -> None:
    if Process.is_stranded:
        Process.refuse()
    pack, block_type, size, boxed = _layout(kernel.sizes, *map(type, arguments))
    values = list(arguments)
    for index in boxed:
        values[index] = 0 if (value := values[index].value) is None else value
    block = block_type()
    at = ctypes.addressof(block)
    grid, threads, shared, cooperative = config
    try:
        # fmt: off
        pack(block, 0, *grid, *threads, shared, int(stream.handle), at + _ATTRIBUTE, cooperative,
             _BUFFER_POINTER, at + _ARGUMENTS, _BUFFER_SIZE, at + _SIZE, 0, size, _COOPERATIVE, 1, *values)
        # fmt: on
    except struct.error as error:
        raise ValueError(f"cannot launch {grid} blocks of {threads} with {shared} shared bytes: {error}") from None
    if status := _launch(at, kernel.handle, None, at + _EXTRA):
        fail("cuLaunchKernel", status, LaunchError)
