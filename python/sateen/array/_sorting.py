"""Sorting, searching and sets. Every sort is stable, and takes NaN as the greatest number."""

from typing import Literal, NamedTuple

from sateen import _native
from sateen._native import Array
from sateen.array._creation import empty_like, full, ones, zeros
from sateen.array._manipulation import concat, diff, reshape
from sateen.array._types import Number, result_type


class UniqueAll(NamedTuple):
    values: Array
    indices: Array
    inverse_indices: Array
    counts: Array


class UniqueCounts(NamedTuple):
    values: Array
    counts: Array


class UniqueInverse(NamedTuple):
    values: Array
    inverse_indices: Array


def sort(x: Array, /, *, axis: int = -1, descending: bool = False, stable: bool = True) -> Array:
    return _native.sort(x, axis, descending)


def argsort(x: Array, /, *, axis: int = -1, descending: bool = False, stable: bool = True) -> Array:
    return _native.argsort(x, axis, descending)


def nonzero(x: Array, /) -> tuple[Array, ...]:
    return tuple(_native.nonzero(x))


def _beside(x: Array | Number, other: Array | Number) -> Array:
    if isinstance(x, Array):
        return x
    if not isinstance(other, Array):
        raise TypeError(f"at least one argument must be an array, not {type(x).__name__} and {type(other).__name__}")
    return full((), x, dtype=result_type(other, x), device=other.device)


def searchsorted(
    x1: Array, x2: Array | float, /, *, side: Literal["left", "right"] = "left", sorter: Array | None = None
) -> Array:
    if side not in ("left", "right"):
        raise ValueError(f"side must be 'left' or 'right', not {side!r}")
    return _native.search_sorted(x1 if sorter is None else x1[sorter], _beside(x2, x1), side == "right")


def _order(line: Array) -> Array:
    if line.dtype.kind != "c":
        return argsort(line)
    by_imaginary = argsort(line.imag)
    return by_imaginary[argsort(line.real[by_imaginary])]


def _are_first(ordered: Array) -> Array:
    """Which elements differ from the one before. Each NaN does."""
    return concat([ones(min(ordered.size, 1), dtype=bool, device=ordered.device), ordered[1:] != ordered[:-1]])


def _sorted(x: Array) -> Array:
    line = reshape(x, -1)
    return line[_order(line)] if x.dtype.kind == "c" else sort(line)


def _lengths(starts: Array, end: int) -> Array:
    return diff(starts, append=full(1, end, device=starts.device))


def unique_values(x: Array, /) -> Array:
    ordered = _sorted(x)
    return ordered[_are_first(ordered)]


def unique_counts(x: Array, /) -> UniqueCounts:
    ordered = _sorted(x)
    (starts,) = nonzero(_are_first(ordered))
    return UniqueCounts(ordered[starts], _lengths(starts, x.size))


def unique_all(x: Array, /) -> UniqueAll:
    line = reshape(x, -1)
    order = _order(line)
    ordered = line[order]
    are_first = _are_first(ordered)
    (starts,) = nonzero(are_first)
    inverse = empty_like(order)
    inverse[order] = are_first.cumsum() - 1
    return UniqueAll(ordered[starts], order[starts], reshape(inverse, x.shape), _lengths(starts, x.size))


def unique_inverse(x: Array, /) -> UniqueInverse:
    found = unique_all(x)
    return UniqueInverse(found.values, found.inverse_indices)


def isin(x1: Array | Number, x2: Array | Number, /, *, invert: bool = False) -> Array:
    sought, among = _beside(x1, x2), reshape(_beside(x2, x1), -1)
    if among.size == 0:
        found = zeros(sought.shape, dtype=bool, device=sought.device)
    elif "c" in (sought.dtype.kind, among.dtype.kind):
        # A value is among them if it is first met there.
        joined = unique_all(concat([among, sought], axis=None))
        found = reshape(joined.indices[joined.inverse_indices[among.size :]] < among.size, sought.shape)
    else:
        among = sort(among)
        found = among[searchsorted(among[:-1], sought)] == sought
    return ~found if invert else found
