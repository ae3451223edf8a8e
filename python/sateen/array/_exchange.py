"""Arrays from other libraries' and the host's, and the protocols by which those take ours."""

from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from sateen import _native
from sateen._devices import Device, DeviceLike, Stream, ordinal_of
from sateen._native import Array
from sateen.array._types import DType, as_dtype, optional_dtype

# DLPack's numbers.
_HOST, _CUDA, _PINNED, _MANAGED = 1, 2, 3, 13
_LEGACY_STREAM, _NO_STREAM = 1, -1
_VERSION = (1, 0)


def _placed(x: Array, dtype: DType | None, device: DeviceLike, copy: bool | None) -> Array:
    moves = device is not None and ordinal_of(device) != x._ordinal
    converts = dtype is not None and dtype != x.dtype
    if copy is False and (moves or converts):
        raise ValueError(f"it takes a copy to make {dtype or x.dtype} on {Device(device)} of {x.dtype} on {x.device}")
    if moves:
        x = _native.copy_to(x, ordinal_of(device))
    if converts or (copy and not moves):
        x = _native.converted(x, dtype or x.dtype)
    return x


def _from_host(host: NDArray[Any], dtype: DType, ordinal: int, copy: bool | None) -> Array:
    fits = host.dtype == dtype and all(each % dtype.itemsize == 0 for each in (host.ctypes.data, *host.strides))
    if not copy and fits and _native.describe(ordinal).shares_host_memory and (host.flags.writeable or copy is False):
        return _native.from_capsule(host.__dlpack__(max_version=_VERSION), ordinal, True)
    if copy is False:
        raise ValueError(f"it takes a copy to make {dtype} on {Device(ordinal)} of this host array of {host.dtype}")
    return _native.upload(np.asarray(host, dtype, order="C"), ordinal)


def _from_cuda_interface(owner: object, interface: dict[str, Any]) -> Array:
    if interface.get("mask") is not None:
        raise BufferError("an array with a mask cannot be shared")
    if not np.dtype(interface["typestr"]).isnative:
        raise BufferError(f"an array of {interface['typestr']} cannot be shared, for its byte order")
    address, is_read_only = interface["data"]
    dtype, strides = as_dtype(interface["typestr"]), interface.get("strides")
    x = _native.from_address(address or 0, dtype, interface["shape"], strides, not is_read_only, owner)
    if interface.get("stream") not in (None, _LEGACY_STREAM):
        _native.Stream.legacy(x._ordinal).order_with(interface["stream"], False)
    return x


def asarray(
    obj: object, /, *, dtype: DTypeLike | None = None, device: DeviceLike = None, copy: bool | None = None
) -> Array:
    """An array of numbers, nested sequences, or any library's array. It shares that one's memory where it can.

    Host memory goes to the current device unless another is named, and only the CPU device shares it.
    """
    wanted = optional_dtype(dtype)
    if isinstance(obj, Array):
        return _placed(obj, wanted, device, copy)
    if isinstance(obj, np.ma.MaskedArray):
        raise TypeError("a masked array would lose its mask: pass its filled() or its data")
    if not isinstance(obj, np.ndarray | np.generic):
        if hasattr(obj, "__dlpack__") and hasattr(obj, "__dlpack_device__"):
            is_on_host = obj.__dlpack_device__()[0] in (_HOST, _PINNED)
            x = from_dlpack(obj, device=device if is_on_host else None, copy=False if copy is False else None)
            return _placed(x, wanted, device, copy)
        if interface := getattr(obj, "__cuda_array_interface__", None):
            return _placed(_from_cuda_interface(obj, interface), wanted, device, copy)
    if isinstance(obj, list | tuple | range | int | float | complex | np.generic):
        if copy is False:
            raise ValueError(f"it takes a copy to make an array of a {type(obj).__name__}")
        host, copy = np.asarray(obj, wanted), True
    else:
        host = np.asarray(obj)
    return _from_host(host, wanted or as_dtype(host.dtype), ordinal_of(device), copy)


def from_dlpack(x: Any, /, *, device: DeviceLike = None, copy: bool | None = None) -> Array:
    """Shares another library's array, after the work that its current stream has for it."""
    try:
        return _placed(x, None, device, copy) if isinstance(x, Array) else _imported(x, device, copy)
    except ValueError as error:
        if copy is False:
            raise BufferError(str(error)) from error
        raise


def _imported(x: Any, device: DeviceLike, copy: bool | None) -> Array:
    kind, number = x.__dlpack_device__()
    if kind in (_HOST, _PINNED):
        host = np.from_dlpack(x)
        return _from_host(host, as_dtype(host.dtype), ordinal_of(device), copy)
    for ordinal in range(_native.device_count()):
        described = _native.describe(ordinal)
        if kind in (_CUDA, _MANAGED) and (described.dlpack_kind, described.dlpack_number) == (_CUDA, number):
            try:
                capsule = x.__dlpack__(stream=_LEGACY_STREAM, max_version=_VERSION)
            except TypeError:  # The protocol has consumers ask again in its first form.
                capsule = x.__dlpack__(stream=_LEGACY_STREAM)
            return _placed(_native.from_capsule(capsule, ordinal, False), None, device, copy)
    raise BufferError(f"the array is on DLPack's device {(int(kind), number)}, which SATEEN_DEVICE does not choose")


def astype(x: Array, dtype: DTypeLike, /, *, copy: bool = True, device: DeviceLike = None) -> Array:
    wanted = as_dtype(dtype)
    if x.dtype.kind == "c" and wanted.kind not in "cb":
        raise TypeError(f"{x.dtype} would lose its imaginary part as {wanted}: take real() or imag() first")
    return _placed(x, wanted, device, copy or None)


def to_device(x: Array, device: DeviceLike, /, *, stream: Stream | None = None) -> Array:
    if stream is None:
        return _placed(x, None, Device(device), None)
    target = Device(device)
    with stream:
        return _placed(x, None, target, None)


def asnumpy(x: Array, /) -> NDArray[Any]:
    """A copy on the host."""
    host = np.empty(x.shape, x.dtype)
    _native.download(x, host)
    return host


def as_host_array(x: Array, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
    """A view where the host can see the device's memory, and otherwise a copy."""
    if _native.describe(x._ordinal).shares_host_memory and not copy:
        _native.lend_to_host(x)
        return np.asarray(np.from_dlpack(_native.as_dlpack(x)), dtype, copy=copy)
    if copy is False:
        raise ValueError(f"the host cannot see an array on {x.device} without a copy")
    return np.asarray(asnumpy(x), dtype)


def dlpack_device(x: Array) -> tuple[int, int]:
    described = _native.describe(x._ordinal)
    return described.dlpack_kind, 0 if described.dlpack_kind == _HOST else described.dlpack_number


def to_dlpack(
    x: Array,
    /,
    *,
    stream: int | None = None,
    max_version: tuple[int, int] | None = None,
    dl_device: tuple[int, int] | None = None,
    copy: bool | None = None,
) -> object:
    own = dlpack_device(x)
    wanted = own if dl_device is None else (int(dl_device[0]), dl_device[1])
    if wanted[0] == _HOST and not _native.describe(x._ordinal).shares_host_memory and copy is not False:
        return asnumpy(x).__dlpack__(max_version=max_version)
    if wanted != own or own[0] not in (_HOST, _CUDA):
        raise BufferError(f"an array on {x.device} cannot be shared as one on DLPack's device {wanted}")
    # PyTorch has no negative strides.
    is_backwards = own[0] == _CUDA and any(stride < 0 for stride in x.strides)
    needs_copy = not x._is_writable and (max_version or (0, 0)) < _VERSION
    if needs_copy and copy is False:
        raise BufferError("only DLPack 1.0 and later can say that an array is read-only")
    if copy or needs_copy or (is_backwards and copy is None):
        x = x.copy()
    if own[0] == _HOST:
        _native.lend_to_host(x)
    elif stream != _NO_STREAM:
        _native.lend_to_legacy_stream(x)
        if stream not in (None, 0, _LEGACY_STREAM):
            _native.Stream.legacy(x._ordinal).order_with(stream, True)
    return _native.as_dlpack(x).__dlpack__(max_version=max_version)


def cuda_interface(x: Array) -> dict[str, Any]:
    """Its stream is always the legacy one, which is the only one that both NVIDIA's runtime and ours know."""
    _native.lend_to_legacy_stream(x)
    return {
        "version": 3,
        "shape": x.shape,
        "typestr": x.dtype.str,
        "data": (x._address if x.size else 0, not x._is_writable),
        "strides": None if x._is_dense else x.strides,
        "stream": _LEGACY_STREAM,
    }
