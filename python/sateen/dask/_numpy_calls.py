"""NumPy's functions, which dask.array calls on its chunks, done by ours.

NumPy hands a call to an array that has `__array_function__` and `__array_ufunc__`. To any other caller ours have
neither, and `np.sin(x)` gives a NumPy array. Programs rely on that, so only Dask's code sees the two.
"""

import functools
import inspect
import math
import os
import sys
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np

from sateen import array as xp
from sateen._native import Array
from sateen.frame import FallbackError, FallbackWarning

Function = Callable[..., Any]

# Dask composes its functions with toolz.
_CALLERS = {"dask", "distributed", "toolz", "cytoolz"}
_UFUNC_NAMES = {
    **{"absolute": "abs", "fabs": "abs", "conjugate": "conj", "invert": "bitwise_invert", "power": "pow"},
    **{"left_shift": "bitwise_left_shift", "right_shift": "bitwise_right_shift", "rint": "round"},
}
# They say how to lay out a NumPy array.
_IGNORED = {"order", "subok", "casting", "kind"}


class _ForDask:
    def __init__(self, method: Function) -> None:
        self._method = method

    def __get__(self, x: Array | None, _: type) -> Function:
        if sys._getframe(1).f_globals.get("__name__", "").partition(".")[0] not in _CALLERS:
            raise AttributeError(f"'Array' object has no attribute '_{self._method.__name__}__'")
        return self._method if x is None else functools.partial(self._method, x)


def _mapped(value: Any, kind: type | tuple[type, ...], function: Function) -> Any:
    if isinstance(value, list | tuple):
        parts = [_mapped(each, kind, function) for each in value]
        return parts if isinstance(value, list) else tuple(parts)
    if isinstance(value, dict):
        return {key: _mapped(each, kind, function) for key, each in value.items()}
    return function(value) if isinstance(value, kind) else value


def _on_device(value: Any) -> Any:
    return _mapped(value, np.ndarray, lambda each: xp.asarray(each) if each.dtype.kind in "biufc" else each)


def _by_numpy(name: str, function: Function, arguments: tuple[Any, ...], options: dict[str, Any]) -> Any:
    message = f"numpy.{name} is not native for a chunk with these arguments"
    if os.environ.get("SATEEN_FALLBACK") == "error":
        raise FallbackError(f"{message}, and SATEEN_FALLBACK=error forbids NumPy to do it")
    warnings.warn(f"{message}, so NumPy does it on the host", FallbackWarning, stacklevel=1)
    copies: list[tuple[Array, Any]] = []

    def copied(x: Array) -> Any:
        copies.append((x, x.get()))
        return copies[-1][1]

    result = function(*_mapped(arguments, Array, copied), **_mapped(options, Array, copied))
    written: list[Array] = []
    _mapped(arguments[0] if result is None else options.get("out"), Array, written.append)
    for x, host in copies:
        if any(x is each for each in written):
            x[...] = xp.asarray(host)
    return _on_device(_mapped(result, np.generic, np.asarray))


def _filled(value: object) -> Function:
    def like(x: Array, dtype: Any = None, shape: Any = None, fill_value: Any = value) -> Array:
        wanted = x.dtype if dtype is None else dtype
        return xp.full(x.shape if shape is None else shape, np.asarray(fill_value).astype(wanted).item(), dtype=wanted)

    return like


def _skipping_nan(function: Function, neutral: float) -> Function:
    def reduce(x: Array, axis: Any = None, dtype: Any = None, **options: Any) -> Any:
        return function(xp.where(xp.isnan(x), neutral, x) if x.dtype.kind in "fc" else x, axis, dtype, **options)

    return reduce


def _extreme_of_numbers(function: Function, neutral: float) -> Function:
    def reduce(x: Array, axis: Any = None, keepdims: bool = False) -> Any:
        if x.dtype.kind != "f":
            return function(x, axis=axis, keepdims=keepdims)
        found = function(xp.where(xp.isnan(x), neutral, x), axis=axis, keepdims=keepdims)
        return xp.where(xp.isnan(x).all(axis, keepdims=keepdims), math.nan, found)

    return reduce


def _running(function: Function) -> Function:
    return lambda x, axis=None, dtype=None: function(x.ravel() if axis is None else x, axis=axis, dtype=dtype)


def _isclose(a: Any, b: Any, rtol: float = 1e-5, atol: float = 1e-8, equal_nan: bool = False) -> Array:
    a, b = (xp.asarray(each) + 0.0 for each in (a, b))
    close: Array = ((abs(a - b) <= atol + rtol * abs(b)) & xp.isfinite(b)) | (a == b)
    return close | (xp.isnan(a) & xp.isnan(b)) if equal_nan else close


def _round(x: Array, decimals: int = 0) -> Any:
    if x.dtype.kind in "iu":
        return x if decimals >= 0 else NotImplemented
    return xp.round(x * 10.0**decimals) / 10.0**decimals if decimals >= 0 else NotImplemented


def _unique(x: Array, return_index: bool = False, return_inverse: bool = False, return_counts: bool = False) -> Any:
    # The standard keeps each NaN apart.
    if return_index or return_inverse or return_counts or (x.dtype.kind in "fc" and xp.isnan(x).any()):
        return NotImplemented
    return xp.sort(xp.unique_values(x))


def _swapped(x: Array, axis1: int, axis2: int) -> Array:
    axes = list(range(x.ndim))
    axes[axis1], axes[axis2] = axes[axis2], axes[axis1]
    return x.transpose(axes)


def _with(function: Function, *names: str) -> Function:
    """Takes these options by position too, as NumPy's function does."""

    def call(x: Array, *arguments: Any, **options: Any) -> Any:
        if len(arguments) > len(names) or not options.keys() <= set(names):
            return NotImplemented
        options |= zip(names, arguments, strict=False)
        return function(x, **{key: each for key, each in options.items() if key != "norm" or each is not None})

    return call


# Each has NumPy's parameters, or those of them that it serves. It may give NotImplemented.
_FUNCTIONS: dict[str, Function] = {
    **{name: getattr(Array, name) for name in ("all", "any", "argmax", "argmin", "max", "min", "ravel")},
    **{name: getattr(xp, name) for name in ("broadcast_arrays", "imag", "moveaxis", "nonzero", "real", "result_type")},
    **{
        name: lambda x, axis=None, dtype=None, keepdims=False, name=name: getattr(x, name)(
            axis, dtype=dtype, keepdims=keepdims
        )
        for name in ("mean", "prod", "sum")
    },
    **{f"{name}_like": _filled(value) for name, value in (("empty", 0), ("ones", 1), ("zeros", 0))},
    **{name: _with(getattr(xp, name), "axis") for name in ("argsort", "expand_dims", "flip", "sort", "squeeze")},
    **{name: _with(getattr(xp, name), "k") for name in ("tril", "triu")},
    **{
        name: _with(getattr(xp.fft, name), "n", "axis", "norm")
        for name in ("fft", "hfft", "ifft", "ihfft", "irfft", "rfft")
    },
    **{
        name: _with(getattr(xp.fft, name), "s", "axes", "norm")
        for name in ("fft2", "fftn", "ifft2", "ifftn", "irfftn", "rfftn")
    },
    **{name: getattr(xp.linalg, name) for name in ("cholesky", "det", "inv", "solve")},
    **dict.fromkeys(("array", "asanyarray", "asarray"), lambda x, dtype=None: xp.asarray(x, dtype=dtype)),
    **dict.fromkeys(("around", "round"), _round),
    "amax": Array.max,
    "amin": Array.min,
    "arange": lambda start, stop=None, step=1, dtype=None: xp.asarray(np.arange(start, stop, step, dtype=dtype)),
    "broadcast_to": lambda x, shape: xp.broadcast_to(x, shape),
    "clip": lambda x, a_min=None, a_max=None: xp.clip(x, a_min, a_max),
    "concatenate": lambda arrays, axis=0: xp.concat(arrays, axis=axis),
    "copy": lambda x: x.copy(),
    "count_nonzero": _with(xp.count_nonzero, "axis", "keepdims"),
    "cumprod": _running(xp.cumulative_prod),
    "cumsum": _running(xp.cumulative_sum),
    "dot": lambda a, b: a @ b if 0 < np.ndim(a) <= 2 and 0 < np.ndim(b) <= 2 else NotImplemented,
    "full_like": lambda x, fill_value, dtype=None, shape=None: _filled(fill_value)(x, dtype, shape),
    "hstack": lambda arrays: xp.concat(arrays, axis=1) if arrays[0].ndim > 1 else xp.concat(arrays, axis=None),
    "isclose": _isclose,
    "iscomplexobj": lambda x: x.dtype.kind == "c",
    "isin": lambda x, test, assume_unique=False, invert=False: xp.isin(x, xp.asarray(test), invert=invert),
    "may_share_memory": lambda a, b: True,
    "nanmax": _extreme_of_numbers(xp.max, -math.inf),
    "nanmin": _extreme_of_numbers(xp.min, math.inf),
    "ndim": lambda x: x.ndim,
    "outer": lambda a, b: xp.linalg.outer(a.ravel(), b.ravel()),
    "qr": _with(xp.linalg.qr),
    "repeat": lambda x, repeats, axis=None: xp.repeat(x, repeats, axis=axis),
    "reshape": lambda x, shape: x.reshape(shape),
    "roll": lambda x, shift, axis=None: xp.roll(x, shift, axis=axis),
    "searchsorted": lambda x, v, side="left": xp.searchsorted(x, xp.asarray(v), side=side),
    "shape": lambda x: x.shape,
    "size": lambda x: x.size,
    "stack": lambda arrays, axis=0: xp.stack(arrays, axis=axis),
    "svd": _with(xp.linalg.svd, "full_matrices"),
    "swapaxes": _swapped,
    "take": lambda x, indices, axis=None: (
        x.ravel()[indices] if axis is None else x[(slice(None),) * (axis % x.ndim) + (indices,)]
    ),
    "take_along_axis": lambda x, indices, axis=-1: xp.take_along_axis(x, indices, axis=axis),
    "tensordot": lambda a, b, axes=2: xp.tensordot(a, b, axes=axes),
    "transpose": lambda x, axes=None: x.transpose(axes),
    "unique": _unique,
    "unravel_index": lambda x, shape: NotImplemented if x.ndim else np.unravel_index(int(x), shape),
    "vstack": lambda arrays: xp.concat([each if each.ndim > 1 else each.reshape(1, -1) for each in arrays]),
    "where": lambda condition, x, y: xp.where(xp.asarray(condition, dtype=bool), x, y),
}
for _name, _neutral in (("sum", 0), ("prod", 1), ("cumsum", 0), ("cumprod", 1)):
    _FUNCTIONS[f"nan{_name}"] = _skipping_nan(_FUNCTIONS[_name], _neutral)

_signature = functools.cache(inspect.signature)


def _are_known(types: Any) -> bool:
    """Another library's array, such as Dask's own, takes the call."""
    return all(issubclass(each, Array | np.ndarray) for each in types)


def _array_function(_: Array, function: Function, types: Any, arguments: Any, options: dict[str, Any]) -> Any:
    if not _are_known(types):
        return NotImplemented
    own = _FUNCTIONS.get(function.__name__)
    given = {key: each for key, each in options.items() if key not in _IGNORED and (key != "out" or each is not None)}
    if own is not None and options.get("order") != "F":
        try:
            _signature(own).bind(*arguments, **given)
        except TypeError:
            pass
        else:
            if (result := own(*_on_device(arguments), **_on_device(given))) is not NotImplemented:
                return result
    return _by_numpy(function.__name__, function, arguments, options)


def _array_ufunc(_: Array, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
    if not _are_known(type(each) for each in inputs if hasattr(type(each), "__array_ufunc__")):
        return NotImplemented
    name = ufunc.__name__
    own = getattr(xp, _UFUNC_NAMES.get(name, name.replace("arc", "a")), None)
    if own is None or method != "__call__" or not options.keys() <= {"dtype"}:
        return _by_numpy(name, getattr(ufunc, method), inputs, options)
    operands = [xp.asarray(each) if isinstance(each, list | tuple) else _on_device(each) for each in inputs]
    if options.get("dtype") is not None:
        operands = [xp.asarray(each, dtype=options["dtype"]) for each in operands]
    return own(*operands)


def register() -> None:
    for method in (_array_function, _array_ufunc):
        setattr(Array, f"_{method.__name__}__", _ForDask(method))
