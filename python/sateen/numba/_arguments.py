"""Arrays as kernels' arguments. Numba leaves these to cuda.core, which would ask NVIDIA's driver about them."""

import ctypes
import functools
import warnings
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

import numba.cuda.typing.typeof as typing
import numpy as np
from cuda.bindings import driver as nvidia
from cuda.core.utils import StridedMemoryView
from numba.cuda import api, config, types
from numba.cuda.api_util import prepare_shape_strides_dtype
from numba.cuda.args import In
from numba.cuda.core.errors import NumbaPerformanceWarning
from numba.cuda.cudadrv.devicearray import sentry_contiguous
from numba.cuda.cudadrv.driver import Stream, driver, is_device_memory
from numba.cuda.np.numpy_support import from_dtype

from sateen import _native
from sateen.numba import _host_memory
from sateen.numba._library import INVALID_HANDLE, current_device, function, is_cpu, knows
from sateen.numba._waiting import query_stream

_LEGACY_STREAM = 1
_NON_BLOCKING = 1
_their_import = api.from_cuda_array_interface
_their_dlpack_type = typing._typeof_dlpack


class _View:
    """What Numba reads of a StridedMemoryView."""

    def __init__(self, address: int, shape: tuple[int, ...], strides: tuple[int, ...], dtype: np.dtype[Any]) -> None:
        self.ptr, self.shape, self.dtype = address, shape, dtype
        self.size = 1
        for length in shape:
            self.size *= length
        self._layout = SimpleNamespace(strides_in_bytes=strides, is_contiguous_c=True, is_contiguous_f=False)


class _Copy(_View):
    """A host array's bytes on the device, for the length of one launch."""

    def __init__(self, host: np.ndarray[Any, Any], stream: Stream) -> None:
        super().__init__(0, host.shape, host.strides, host.dtype)
        sentry_contiguous(host)
        self._host, self._stream = host, stream
        self._start, end = np.lib.array_utils.byte_bounds(host)
        self._bytes = end - self._start if host.size else 0
        if self._bytes:
            self.ptr = int(driver.cuMemAllocAsync(self._bytes, stream.handle))

    def upload(self) -> None:
        if self._bytes:
            driver.cuMemcpyHtoDAsync(self.ptr, self._start, self._bytes, self._stream.handle)

    def download(self) -> None:
        if self._bytes and self._host.flags.writeable:
            driver.cuMemcpyDtoHAsync(self._start, self.ptr, self._bytes, self._stream.handle)
        if not int(self._stream.handle):
            self._stream.synchronize()

    def __del__(self) -> None:
        if self.ptr:  # The status is dropped, since after a fault the launch has already reported it.
            function("cuMemFreeAsync", ctypes.c_size_t, ctypes.c_size_t)(self.ptr, int(self._stream.handle))


def _interface_of(value: Any) -> dict[str, Any] | None:
    """Nothing for a type that only DLPack can name, such as bfloat16."""
    interface: dict[str, Any] | None = getattr(value, "__cuda_array_interface__", None)
    return None if interface and interface["typestr"][1] == "V" and hasattr(value, "__dlpack__") else interface


def _require_device(array: _native.Array) -> None:
    if array._ordinal != (current := current_device()):
        raise ValueError(
            f"this array is on device {array._ordinal}, and Numba's current device is {current}; "
            "move it with to_device, or launch within `with array.device:`"
        )


def _refuse_on_cpu(owner: object) -> None:
    if is_cpu(current_device()):
        raise ValueError(f"this {type(owner).__name__} is on a GPU, and the current device is the CPU; copy it first")


def _admit(interface: dict[str, Any], owner: Any, sync: bool) -> int | None:
    """Checks that kernels can reach an array, and orders them after another library's work on it.

    Returns the array's stream, if that is one of Sateen's.
    """
    address, stream = interface["data"][0], interface.get("stream")
    if isinstance(owner, _native.Array):
        _require_device(owner)
        _host_memory.note(owner)
        return stream
    if not address or knows(address):
        return stream
    _refuse_on_cpu(owner)
    if stream is None and sync and hasattr(owner, "__dlpack__"):
        owner.__dlpack__(stream=_LEGACY_STREAM)  # PyTorch names no stream, but will order its own before this one.
    if stream is None or query_stream(stream) != INVALID_HANDLE:
        return stream
    if sync:
        nvidia.cuStreamSynchronize(stream)
    return None


def from_cuda_array_interface(desc: dict[str, Any], owner: Any = None, sync: bool = True) -> Any:
    stream = _admit(desc, owner, sync and config.CUDA_ARRAY_INTERFACE_SYNC)
    return _their_import({**desc, "stream": stream}, owner, sync)


def _geometry(interface: dict[str, Any]) -> tuple[tuple[int, ...], tuple[int, ...], np.dtype[Any]]:
    shape, strides, dtype = prepare_shape_strides_dtype(
        interface["shape"], interface.get("strides"), interface["typestr"], order="C"
    )
    return tuple(shape), tuple(strides), dtype


def type_of_dlpack(method: Any, context: object) -> Any:
    array = getattr(method, "__self__", None)
    if isinstance(array, _native.Array):
        return _array_type(array.shape, array.strides, array.dtype, not array._is_writable)
    interface = _interface_of(array)
    if not interface:
        return _their_dlpack_type(method, context)
    return _array_type(*_geometry(interface), interface["data"][1])


@functools.lru_cache(maxsize=256)
def _array_type(shape: tuple[int, ...], strides: tuple[int, ...], dtype: np.dtype[Any], is_read_only: bool) -> Any:
    flags = np.lib.stride_tricks.as_strided(np.empty(0, dtype), shape, strides).flags
    layout = "C" if flags.c_contiguous else "F" if flags.f_contiguous else "A"
    return types.Array(from_dtype(dtype), len(shape), layout, readonly=is_read_only)


def to_device(hint: Any, retr: list[Callable[[], object]], stream: Stream) -> Any:
    """The method of In, Out and InOut. `retr` takes what is to be done after the launch."""
    value = hint.value
    if is_device_memory(value):
        return value._strided_memory_view_shim
    if not isinstance(value, np.ndarray | np.generic):
        if isinstance(value, StridedMemoryView):
            return value
        if isinstance(value, _native.Array):
            return _borrow(value, retr, stream)
        if interface := _interface_of(value):
            theirs = _admit(interface, value, config.CUDA_ARRAY_INTERFACE_SYNC)
            if theirs is not None and config.CUDA_ARRAY_INTERFACE_SYNC:
                _follow(theirs, stream)
            return _View(interface["data"][0], *_geometry(interface))
        if hasattr(value, "__dlpack__"):
            view = StridedMemoryView.from_dlpack(value, stream_ptr=_LEGACY_STREAM)
            if view.is_device_accessible and view.ptr and not knows(view.ptr):
                _refuse_on_cpu(value)
            return view

    copy = _Copy(np.asanyarray(value), stream)
    if isinstance(hint, In) or hint.copy_input:
        warns = config.CUDA_WARN_ON_IMPLICIT_COPY and not config.DISABLE_PERFORMANCE_WARNINGS
        if warns and isinstance(value, np.ndarray):
            message = "Host array used in CUDA kernel will incur copy overhead to/from device."
            warnings.warn(NumbaPerformanceWarning(message), stacklevel=1)
        copy.upload()
    retr.append((lambda: copy) if isinstance(hint, In) else copy.download)
    return copy


def _borrow(array: _native.Array, retr: list[Callable[[], object]], stream: Stream) -> _View:
    """One of Sateen's own. The launch counts as the default stream's, which the array's later uses wait for."""
    _require_device(array)
    _native.lend_to_legacy_stream(array)
    if (handle := int(stream.handle)) and _is_non_blocking(handle):
        default = _native.Stream.legacy(array._ordinal)
        default.order_with(handle, True)
        retr.append(lambda: default.order_with(handle, False))
    if array._is_shared_with_host:
        retr.append(stream.synchronize)
    return _View(array._address, array.shape, array.strides, array.dtype)


def _is_non_blocking(stream: int) -> bool:
    flags = ctypes.c_uint()
    function("cuStreamGetFlags", ctypes.c_size_t, ctypes.c_void_p)(stream, ctypes.byref(flags))
    return bool(flags.value & _NON_BLOCKING)


def _follow(earlier: int, stream: Stream) -> None:
    if (earlier or _LEGACY_STREAM) != (int(stream.handle) or _LEGACY_STREAM):
        api.external_stream(earlier).synchronize()
