"""Stands in for cuda.bindings.driver. The types and constants are that module's own, and need no library."""

import ctypes
from collections.abc import Callable
from typing import Any

from cuda.bindings import driver as types

from sateen.numba import _waiting
from sateen.numba._library import OUT_OF_MEMORY, Process, fail, function

_SUCCESS = types.CUresult.CUDA_SUCCESS


class _IpcHandle(ctypes.Structure):
    _fields_ = (("reserved", ctypes.c_ubyte * 64),)


class StreamHandle(types.CUstream):  # type: ignore[misc]
    """Numba's callbacks read `value`, which NVIDIA's type lacks."""

    @property
    def value(self) -> int:
        return int(self)


class CUipcMemHandle:
    """Numba pickles `reserved`, which NVIDIA's type has lost."""

    def __init__(self, raw: _IpcHandle | bytes = b"") -> None:
        self.reserved = bytes(raw)


def _scalar(kind: Callable[[Any], object]) -> Callable[[Any], object]:
    return lambda cell: kind(cell.value)


# For each letter of a signature: the C type, and for a result, how to make Python's value.
_RESULTS: dict[str, tuple[type, Callable[[Any], object]]] = {
    "I": (ctypes.c_int, _scalar(int)),
    "N": (ctypes.c_size_t, _scalar(int)),
    "F": (ctypes.c_float, _scalar(float)),
    "D": (ctypes.c_int, _scalar(types.CUdevice)),
    "P": (ctypes.c_size_t, _scalar(types.CUdeviceptr)),
    "C": (ctypes.c_size_t, _scalar(types.CUcontext)),
    "S": (ctypes.c_size_t, _scalar(StreamHandle)),
    "E": (ctypes.c_size_t, _scalar(types.CUevent)),
    "H": (_IpcHandle, CUipcMemHandle),
}
_ARGUMENTS: dict[str, tuple[type, Callable[[Any], object]]] = {
    "i": (ctypes.c_int, int),
    "n": (ctypes.c_size_t, lambda value: int(value or 0)),
    "s": (ctypes.c_char_p, bytes),
    "h": (_IpcHandle, lambda handle: _IpcHandle.from_buffer_copy(handle.reserved)),
}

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
    results = [_RESULTS[letter] for letter in _SIGNATURES[name] if letter.isupper()]
    inputs = [_ARGUMENTS[letter] for letter in _SIGNATURES[name] if letter.islower()]
    native = function(name, *(ctypes.POINTER(kind) for kind, _ in results), *(kind for kind, _ in inputs))
    wait, releases = _WAITS.get(name), name in _RELEASES

    def call(*arguments: object) -> tuple[object, ...]:
        if releases and (Process.is_stranded or _waiting.would_delay_exit()):
            return (_SUCCESS,)
        if Process.is_stranded:
            Process.refuse()
        Process.has_started = True
        values = [convert(argument) for (_, convert), argument in zip(inputs, arguments, strict=True)]
        if wait:
            wait(*values)
        cells = [kind() for kind, _ in results]
        status = native(*cells, *values)
        if status == OUT_OF_MEMORY:
            fail(name, status)
        made = [make(cell) for (_, make), cell in zip(results, cells, strict=True)]
        return (types.CUresult(status) if status else _SUCCESS, *made)

    call.__name__ = name
    return call


def cuKernelSetCacheConfig(kernel: int, preference: int, _device: int) -> tuple[object, ...]:
    return _bind("cuFuncSetCacheConfig")(kernel, preference)


def cuLibraryUnload(_library: int) -> tuple[object, ...]:
    """Several contexts may share a library, which goes when its ObjectCode does."""
    return (_SUCCESS,)


def __getattr__(name: str) -> Any:
    if name in _SIGNATURES:
        found = _bind(name)
    elif name.startswith("cu"):
        raise AttributeError(f"Sateen does not give Numba the driver's function {name}")
    else:
        found = getattr(types, name)
    globals()[name] = found
    return found
