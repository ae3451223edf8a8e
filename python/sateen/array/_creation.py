"""New arrays. They are on the current device unless another is named, or they are made like another array."""

import math
import operator
from typing import Literal

import numpy as np
from numpy.typing import DTypeLike

from sateen import _native
from sateen._devices import DeviceLike, ordinal_of
from sateen._native import Array
from sateen.array._types import Number, Shape, as_dtype


def _beside(x: Array, device: DeviceLike) -> int:
    return x._ordinal if device is None else ordinal_of(device)


def _default_type(*numbers: Number) -> DTypeLike:
    if len(numbers) == 1 and isinstance(numbers[0], np.generic):
        return numbers[0].dtype
    return np.result_type(*(0 if type(each) is int else each for each in numbers))


def empty(shape: Shape, *, dtype: DTypeLike | None = None, device: DeviceLike = None) -> Array:
    return _native.empty(shape, as_dtype(dtype), ordinal_of(device))


def full(shape: Shape, fill_value: Number, *, dtype: DTypeLike | None = None, device: DeviceLike = None) -> Array:
    wanted = as_dtype(_default_type(fill_value) if dtype is None else dtype)
    return _native.full(shape, fill_value, wanted, ordinal_of(device))


def zeros(shape: Shape, *, dtype: DTypeLike | None = None, device: DeviceLike = None) -> Array:
    return _native.full(shape, 0, as_dtype(dtype), ordinal_of(device))


def ones(shape: Shape, *, dtype: DTypeLike | None = None, device: DeviceLike = None) -> Array:
    return _native.full(shape, 1, as_dtype(dtype), ordinal_of(device))


def empty_like(x: Array, /, *, dtype: DTypeLike | None = None, device: DeviceLike = None) -> Array:
    return _native.empty(x.shape, as_dtype(dtype, x.dtype), _beside(x, device))


def full_like(x: Array, /, fill_value: Number, *, dtype: DTypeLike | None = None, device: DeviceLike = None) -> Array:
    return _native.full(x.shape, fill_value, as_dtype(dtype, x.dtype), _beside(x, device))


def zeros_like(x: Array, /, *, dtype: DTypeLike | None = None, device: DeviceLike = None) -> Array:
    return full_like(x, 0, dtype=dtype, device=device)


def ones_like(x: Array, /, *, dtype: DTypeLike | None = None, device: DeviceLike = None) -> Array:
    return full_like(x, 1, dtype=dtype, device=device)


def arange(
    start: float,
    /,
    stop: float | None = None,
    step: float = 1,
    *,
    dtype: DTypeLike | None = None,
    device: DeviceLike = None,
) -> Array:
    if stop is None:
        start, stop = 0, start
    if step == 0:
        raise ValueError("the step of arange cannot be 0")
    if all(isinstance(each, int | np.integer) for each in (start, stop, step)):
        count, wanted = -((int(start) - int(stop)) // int(step)), as_dtype(dtype, int)
    else:
        count, wanted = math.ceil((stop - start) / step), as_dtype(dtype)
    return _native.progression(start, step, min(max(count, 0), 2**62), wanted, ordinal_of(device))


def linspace(
    start: complex,
    stop: complex,
    /,
    num: int,
    *,
    dtype: DTypeLike | None = None,
    device: DeviceLike = None,
    endpoint: bool = True,
) -> Array:
    if np.iscomplexobj(start) or np.iscomplexobj(stop):
        points = empty(num, dtype=as_dtype(dtype, complex), device=device)
        points.real[...] = linspace(start.real, stop.real, num, device=device, endpoint=endpoint)
        points.imag[...] = linspace(start.imag, stop.imag, num, device=device, endpoint=endpoint)
        return points
    first, last, steps = float(start.real), float(stop.real), max(num - endpoint, 1)
    step = (last - first) / steps
    if math.isinf(step) and math.isfinite(first) and math.isfinite(last):  # Half the way does not overflow.
        halves = linspace(first / 2, last / 2, num, device=device, endpoint=endpoint)
        return _native.converted(halves * 2, as_dtype(dtype))
    points = _native.progression(first, step, num, as_dtype(dtype), ordinal_of(device))
    if endpoint and num > 1:
        points[-1] = last
    return points


def eye(
    n_rows: int, n_cols: int | None = None, /, *, k: int = 0, dtype: DTypeLike | None = None, device: DeviceLike = None
) -> Array:
    matrix = zeros((n_rows, n_rows if n_cols is None else n_cols), dtype=dtype, device=device)
    _native.diagonal(matrix, k)[...] = 1
    return matrix


def _is_below(x: Array, k: int) -> Array:
    """Which places of the matrices are on or below diagonal `k`."""
    columns, rows = x.mT.shape[-2:]
    k = min(max(operator.index(k), -rows), columns)
    return arange(k, rows + k, device=x._ordinal)[:, None] >= arange(columns, device=x._ordinal)


def tril(x: Array, /, *, k: int = 0) -> Array:
    return _native.where(_is_below(x, k), x, False)


def triu(x: Array, /, *, k: int = 0) -> Array:
    return _native.where(_is_below(x, k - 1), False, x)


def meshgrid(*arrays: Array, indexing: Literal["xy", "ij"] = "xy") -> tuple[Array, ...]:
    if indexing not in ("xy", "ij"):
        raise ValueError(f"indexing must be 'xy' or 'ij', not {indexing!r}")
    axes = list(range(len(arrays)))
    if indexing == "xy":
        axes[:2] = reversed(axes[:2])
    shape = [arrays[which].size for which in axes]
    lines = (
        _native.reshape(x, [x.size if other == axis else 1 for other in range(len(axes))])
        for x, axis in zip(arrays, axes, strict=True)
    )
    return tuple(_native.broadcast_to(line, shape).copy() for line in lines)
