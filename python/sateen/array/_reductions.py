"""Reductions and running totals. A device gives the same bits at each run."""

from collections.abc import Callable

from numpy.typing import DTypeLike

from sateen import _native
from sateen._native import Array
from sateen.array._creation import full
from sateen.array._elementwise import sqrt
from sateen.array._manipulation import concat, only_axis
from sateen.array._types import Axes, DType, optional_dtype


def sum(x: Array, /, *, axis: Axes = None, dtype: DTypeLike | None = None, keepdims: bool = False) -> Array:
    return _native.sum(x, axis, keepdims, optional_dtype(dtype))


def prod(x: Array, /, *, axis: Axes = None, dtype: DTypeLike | None = None, keepdims: bool = False) -> Array:
    return _native.prod(x, axis, keepdims, optional_dtype(dtype))


def min(x: Array, /, *, axis: Axes = None, keepdims: bool = False) -> Array:
    return _native.min(x, axis, keepdims)


def max(x: Array, /, *, axis: Axes = None, keepdims: bool = False) -> Array:
    return _native.max(x, axis, keepdims)


def argmin(x: Array, /, *, axis: int | None = None, keepdims: bool = False) -> Array:
    return _native.argmin(x, axis, keepdims)


def argmax(x: Array, /, *, axis: int | None = None, keepdims: bool = False) -> Array:
    return _native.argmax(x, axis, keepdims)


def all(x: Array, /, *, axis: Axes = None, keepdims: bool = False) -> Array:
    return _native.all(x, axis, keepdims)


def any(x: Array, /, *, axis: Axes = None, keepdims: bool = False) -> Array:
    return _native.any(x, axis, keepdims)


def count_nonzero(x: Array, /, *, axis: Axes = None, keepdims: bool = False) -> Array:
    return sum(x.astype(bool, copy=False), axis=axis, keepdims=keepdims)


def mean(x: Array, /, *, axis: Axes = None, keepdims: bool = False) -> Array:
    return _native.mean(x, axis, keepdims)


def var(x: Array, /, *, axis: Axes = None, correction: float = 0.0, keepdims: bool = False) -> Array:
    return _native.var(x, axis, keepdims, correction)


def std(x: Array, /, *, axis: Axes = None, correction: float = 0.0, keepdims: bool = False) -> Array:
    return sqrt(_native.var(x, axis, keepdims, correction))


def _running(
    scan: Callable[[Array, int, DType | None], Array],
    x: Array,
    axis: int | None,
    dtype: DTypeLike | None,
    first: int | None,
) -> Array:
    x = x[None] if x.ndim == 0 else x
    axis = only_axis(x, axis)
    totals = scan(x, axis, optional_dtype(dtype))
    if first is None:
        return totals
    shape = (*x.shape[:axis], 1, *x.shape[axis + 1 :])
    return concat([full(shape, first, dtype=totals.dtype, device=x.device), totals], axis=axis)


def cumulative_sum(
    x: Array, /, *, axis: int | None = None, dtype: DTypeLike | None = None, include_initial: bool = False
) -> Array:
    return _running(_native.cumulative_sum, x, axis, dtype, 0 if include_initial else None)


def cumulative_prod(
    x: Array, /, *, axis: int | None = None, dtype: DTypeLike | None = None, include_initial: bool = False
) -> Array:
    return _running(_native.cumulative_prod, x, axis, dtype, 1 if include_initial else None)
