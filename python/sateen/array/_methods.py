"""The methods of arrays that are written in Python. Beyond the standard's, they are the commonest of NumPy's."""

import sys
from collections.abc import Callable, Iterator
from types import ModuleType
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from sateen import _native
from sateen._devices import Device
from sateen._native import Array
from sateen.array import _elementwise, _exchange, _manipulation, _reductions
from sateen.array._types import VERSIONS, Axes, as_dtype


def _namespace(x: Array, /, *, api_version: str | None = None) -> ModuleType:
    if api_version is not None and api_version not in VERSIONS:
        raise ValueError(f"the versions of the array API standard are {', '.join(VERSIONS)}, not {api_version!r}")
    return sys.modules["sateen.array"]


def _index(x: Array) -> int:
    if x.ndim or x.dtype.kind not in "iu":
        raise TypeError(f"only one integer is an index, not {x.dtype} of shape {x.shape}")
    return int(x.item())


def _length(x: Array) -> int:
    if not x.ndim:
        raise TypeError("an array with no dimensions has no length, and cannot be iterated")
    return x.shape[0]


def _rows(x: Array) -> Iterator[Array]:
    return (x[index] for index in range(len(x)))


def _shown(x: Array) -> np.typing.NDArray[Any]:
    """On the host. A long axis keeps the ends that NumPy prints, and one element for it to leave out."""
    options = np.get_printoptions()
    edge = options["edgeitems"]
    if x.size <= options["threshold"]:
        return _exchange.asnumpy(x)
    for axis, extent in enumerate(x.shape):
        if extent > 2 * edge + 1:
            ends = (x[_manipulation.along(axis, part)] for part in (slice(edge + 1), slice(extent - edge, None)))
            x = _manipulation.concat(list(ends), axis=axis)
    return _exchange.asnumpy(x)


def _text(x: Array, **options: Any) -> str:
    is_long = x.size > np.get_printoptions()["threshold"]
    return np.array2string(_shown(x), threshold=0 if is_long else None, **options)


def _describe(x: Array) -> str:
    shape = f", shape={x.shape}" if not 0 < x.size <= np.get_printoptions()["threshold"] else ""
    return f"Array({_text(x, separator=', ', prefix='Array(')}{shape}, dtype={x.dtype}, device={x._ordinal})"


def _restored(host: np.typing.NDArray[Any]) -> Array:
    """Pickles name this. An array comes back on the current device."""
    return _exchange.asarray(host, copy=True)


def _reshape(x: Array, /, *shape: Any) -> Array:
    return _native.reshape(x, shape[0] if len(shape) == 1 else shape)


def _view(x: Array, dtype: DTypeLike) -> Array:
    return _native.reinterpreted(x, as_dtype(dtype))


def _transpose(x: Array, *axes: Any) -> Array:
    order = axes[0] if len(axes) == 1 else axes or None
    return _native.permute(x, tuple(range(x.ndim))[::-1] if order is None else order)


def _as_numpy_calls_it(function: Callable[..., Array]) -> Callable[..., Array]:
    def method(
        x: Array, axis: Axes = None, *, dtype: DTypeLike | None = None, out: None = None, **options: Any
    ) -> Array:
        if out is not None:
            raise TypeError("a reduction takes no `out`: assign its result")
        if "ddof" in options:
            options["correction"] = options.pop("ddof")
        if function in (_reductions.sum, _reductions.prod):
            options["dtype"] = dtype
        elif dtype is not None:
            x = x.astype(dtype, copy=False)
        return function(x, axis=axis, **options)

    return method


def _part(function: Callable[[Array], Array]) -> property:
    def assign(x: Array, values: object) -> None:
        if function is _elementwise.imag and x.dtype.kind != "c":
            raise TypeError(f"an array of {x.dtype} has no imaginary part to set")
        function(x)[...] = values

    return property(function, assign)


def _multiply_in_place(x: Array, other: Array, /) -> Array:
    product = x @ other
    if product.shape != x.shape or not np.can_cast(product.dtype, x.dtype, "same_kind"):
        raise ValueError(
            f"{x.dtype} of shape {x.shape} cannot take a product of {product.dtype} and shape {product.shape}"
        )
    x[...] = product
    return x


def _cumsum(x: Array, axis: int | None = None, dtype: DTypeLike | None = None) -> Array:
    return _reductions.cumulative_sum(_native.reshape(x, -1) if axis is None else x, axis=axis, dtype=dtype)


def add_to_array() -> None:
    members: dict[str, object] = {
        "__module__": "sateen.array",
        # NumPy's operators give way to ours.
        "__array_priority__": 100,
        "__array_namespace__": _namespace,
        "__array__": _exchange.as_host_array,
        "__cuda_array_interface__": property(_exchange.cuda_interface),
        "__dlpack__": _exchange.to_dlpack,
        "__dlpack_device__": _exchange.dlpack_device,
        "__bool__": lambda x, /: bool(x.item()),
        "__int__": lambda x, /: int(x.item()),
        "__float__": lambda x, /: float(x.item()),
        "__complex__": lambda x, /: complex(x.item()),
        "__round__": lambda x, digits=None: round(x.item(), digits),
        "__divmod__": lambda x, other: (x // other, x % other),
        "__imatmul__": _multiply_in_place,
        "__index__": _index,
        "__len__": _length,
        "__iter__": _rows,
        "__contains__": lambda x, value: bool((x == value).any()),
        "__repr__": _describe,
        "__str__": lambda x: _text(x) if x.ndim else str(_exchange.asnumpy(x)),
        "__format__": lambda x, form: format(x.item(), form) if form else str(x),
        "__copy__": lambda x: x.copy(),
        "__deepcopy__": lambda x, _: x.copy(),
        "__reduce__": lambda x: (_restored, (_exchange.asnumpy(x),)),
        "device": property(lambda x: Device(x._ordinal)),
        "T": property(_transpose),
        "real": _part(_elementwise.real),
        "imag": _part(_elementwise.imag),
        "to_device": _exchange.to_device,
        "astype": _exchange.astype,
        "get": _exchange.asnumpy,
        "tolist": lambda x: _exchange.asnumpy(x).tolist(),
        "reshape": _reshape,
        "ravel": lambda x: _native.reshape(x, -1),
        "flatten": lambda x: _native.reshape(x.copy(), -1),
        "squeeze": _manipulation.squeeze,
        "transpose": _transpose,
        "view": _view,
        "conj": _elementwise.conj,
        "cumsum": _cumsum,
    }
    for name in ("all", "any", "argmax", "argmin", "max", "mean", "min", "prod", "std", "sum", "var"):
        members[name] = _as_numpy_calls_it(getattr(_reductions, name))
    for name, member in members.items():
        setattr(Array, name, member)
