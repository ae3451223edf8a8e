"""Stands in for cuda.bindings.driver. The types and constants are that module's own, and need no library."""

import ctypes
import sys
from collections.abc import Callable
from typing import Any

from cuda.bindings import driver as types

from sateen import DeviceError, _native
from sateen.numba import _host_memory, _waiting
from sateen.numba._library import INVALID_VALUE, OUT_OF_MEMORY, Process, fail, function

_SUCCESS = types.CUresult.CUDA_SUCCESS
_DONE: tuple[object, ...] = (_SUCCESS,)


class _IpcHandle(ctypes.Structure):
    _fields_ = (("reserved", ctypes.c_ubyte * 64),)

    @property
    def value(self) -> bytes:
        return bytes(self)


class StreamHandle(types.CUstream):  # type: ignore[misc]
    """Numba's callbacks read `value`, which NVIDIA's type lacks."""

    @property
    def value(self) -> int:
        return int(self)


class CUipcMemHandle:
    """Numba pickles `reserved`, which NVIDIA's type has lost."""

    def __init__(self, reserved: bytes = b"") -> None:
        self.reserved = reserved


# For each letter of a signature: the C type, and for a result, Python's.
_RESULTS: dict[str, tuple[Any, Callable[[Any], object]]] = {
    "I": (ctypes.c_int, int),
    "N": (ctypes.c_size_t, int),
    "F": (ctypes.c_float, float),
    "D": (ctypes.c_int, types.CUdevice),
    "P": (ctypes.c_size_t, types.CUdeviceptr),
    "C": (ctypes.c_size_t, types.CUcontext),
    "S": (ctypes.c_size_t, StreamHandle),
    "E": (ctypes.c_size_t, types.CUevent),
    "H": (_IpcHandle, CUipcMemHandle),
}
_ARGUMENTS = {"i": ctypes.c_int, "n": ctypes.c_size_t, "s": ctypes.c_char_p, "h": _IpcHandle}

# The results come first, as they do in C.
_SIGNATURES = {
    "cuCtxDestroy": "n",
    "cuCtxEnablePeerAccess": "ni",
    "cuCtxGetCurrent": "C",
    "cuCtxGetDevice": "D",
    "cuCtxPopCurrent": "C",
    "cuCtxPushCurrent": "n",
    "cuCtxSetCurrent": "n",
    "cuCtxSynchronize": "",
    "cuDeviceCanAccessPeer": "Iii",
    "cuDeviceGetAttribute": "Iii",
    "cuDeviceGetCount": "I",
    "cuDevicePrimaryCtxRelease": "i",
    "cuDevicePrimaryCtxReset": "i",
    "cuDevicePrimaryCtxRetain": "Ci",
    "cuDriverGetVersion": "I",
    "cuEventCreate": "Ei",
    "cuEventDestroy": "n",
    "cuEventElapsedTime": "Fnn",
    "cuEventQuery": "n",
    "cuEventRecord": "nn",
    "cuEventSynchronize": "n",
    "cuFuncGetAttribute": "Iin",
    "cuInit": "i",
    "cuIpcCloseMemHandle": "n",
    "cuIpcGetMemHandle": "Hn",
    "cuIpcOpenMemHandle": "Phi",
    "cuKernelSetAttribute": "iini",
    "cuFuncSetCacheConfig": "ni",
    "cuLibraryGetGlobal": "PNns",
    "cuMemAlloc": "Pn",
    "cuMemAllocAsync": "Pnn",
    "cuMemAllocManaged": "Pni",
    "cuMemFree": "n",
    "cuMemFreeAsync": "nn",
    "cuMemFreeHost": "n",
    "cuMemGetAddressRange": "PNn",
    "cuMemGetInfo": "NN",
    "cuMemHostAlloc": "Nni",
    "cuMemHostGetDevicePointer": "Pni",
    "cuMemHostRegister": "nni",
    "cuMemHostUnregister": "n",
    "cuMemcpyDtoD": "nnn",
    "cuMemcpyDtoDAsync": "nnnn",
    "cuMemcpyDtoH": "nnn",
    "cuMemcpyDtoHAsync": "nnnn",
    "cuMemcpyHtoD": "nnn",
    "cuMemcpyHtoDAsync": "nnnn",
    "cuMemsetD8": "nin",
    "cuMemsetD8Async": "ninn",
    "cuModuleGetFunction": "Nns",
    "cuModuleLoadData": "Ns",
    "cuModuleUnload": "n",
    "cuOccupancyMaxActiveBlocksPerMultiprocessor": "Inin",
    "cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags": "Inini",
    "cuPointerGetAttribute": "Nin",
    "cuProfilerStart": "",
    "cuProfilerStop": "",
    "cuStreamAddCallback": "nnni",
    "cuStreamCreate": "Si",
    "cuStreamDestroy": "n",
    "cuStreamQuery": "n",
    "cuStreamSynchronize": "n",
    "cuStreamWaitEvent": "nni",
}
_FREES = ("cuMemFree", "cuMemFreeHost", "cuMemHostUnregister", "cuModuleUnload")
_WAITS: dict[str, Callable[..., None]] = {
    "cuStreamSynchronize": _waiting.for_stream,
    "cuEventSynchronize": _waiting.for_event,
    "cuMemcpyDtoHAsync": _waiting.for_download,
    **dict.fromkeys(("cuCtxSynchronize", "cuMemcpyDtoH", "cuMemcpyHtoD", *_FREES), _waiting.for_device),
}
_RELEASES = (*_FREES, "cuMemFreeAsync", "cuEventDestroy", "cuStreamDestroy")


def _bind(name: str) -> Callable[..., tuple[object, ...]]:
    """Numba makes several of these calls for each copy, so the usual kinds take a short way."""
    signature = _SIGNATURES[name]
    results = [_RESULTS[letter] for letter in signature if letter.isupper()]
    inputs = [_ARGUMENTS[letter] for letter in signature if letter.islower()]
    native = function(name, *(ctypes.POINTER(kind) for kind, _ in results), *inputs)
    wait, releases = _WAITS.get(name), name in _RELEASES
    convert: Callable[[Any], object] = _to_c if {"s", "h"} & set(signature) else lambda value: int(value or 0)
    kind, make = results[0] if len(results) == 1 else (None, int)

    def call(*arguments: Any) -> tuple[object, ...]:
        if releases and (Process.is_stranded or _waiting.would_delay_exit()):
            return _DONE
        if Process.is_stranded:
            Process.refuse()
        if arguments:
            arguments = tuple(map(convert, arguments))
        if wait:
            wait(*arguments)
        if not results:
            status, answer = native(*arguments), _DONE
        elif kind:
            status = native(cell := kind(), *arguments)
            answer = _SUCCESS, make(cell.value)
        else:
            cells = [each() for each, _ in results]
            status = native(*cells, *arguments)
            answer = _SUCCESS, *(made(cell.value) for (_, made), cell in zip(results, cells, strict=True))
        if status == INVALID_VALUE and name.startswith("cuMemcpy") and any(map(_host_memory.is_lent, arguments[:2])):
            status = _host_memory.copy(*arguments[:3])
        if status == OUT_OF_MEMORY:
            fail(name, status)
        return (types.CUresult(status), *answer[1:]) if status else answer

    Process.start()  # Numba asks for a function when it first calls it.
    call.__name__ = name
    return call


def _to_c(value: Any) -> object:
    if isinstance(value, CUipcMemHandle):
        return _IpcHandle.from_buffer_copy(value.reserved)
    return value if isinstance(value, bytes) else int(value)


def cuKernelSetCacheConfig(kernel: int, preference: int, _device: int) -> tuple[object, ...]:
    return _bind("cuFuncSetCacheConfig")(kernel, preference)


def cuDevicePrimaryCtxReset(device: int) -> tuple[object, ...]:
    """Numba has freed what it owns. A reset would also take Sateen's arrays and streams, so only a fault brings one."""
    if "sateen._devices" in sys.modules and not _has_faulted(device):
        return _DONE
    return _bind("cuDevicePrimaryCtxReset")(device)


def _has_faulted(device: int) -> bool:
    flags, is_active = ctypes.c_uint(), ctypes.c_int()
    ask = function("cuDevicePrimaryCtxGetState", ctypes.c_int, ctypes.c_void_p, ctypes.c_void_p)
    ask(device, ctypes.byref(flags), ctypes.byref(is_active))
    try:
        if is_active:
            _native.wait_for_device(device)
    except DeviceError:
        return True
    return False


def cuLibraryUnload(_library: int) -> tuple[object, ...]:
    """Several contexts may share a library, which goes when its ObjectCode does."""
    return _DONE


def __getattr__(name: str) -> Any:
    if name in _SIGNATURES:
        found = _bind(name)
    elif name.startswith("cu"):
        raise AttributeError(f"Sateen does not give Numba the driver's function {name}")
    else:
        found = getattr(types, name)
    globals()[name] = found
    return found
