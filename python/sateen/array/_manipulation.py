"""Rearranging arrays. Each result is a view where that can be."""

import functools
import operator
from collections.abc import Sequence

from numpy.lib.array_utils import normalize_axis_index, normalize_axis_tuple

from sateen import _native
from sateen._native import Array
from sateen.array._creation import arange
from sateen.array._types import Axes, Shape, as_shape


def along(axis: int, item: object) -> tuple[object, ...]:
    """The subscript that applies `item` to an axis, which is not negative."""
    return (*[slice(None)] * axis, item)


def axes_of(x: Array, axes: Axes) -> tuple[int, ...]:
    return tuple(range(x.ndim)) if axes is None else normalize_axis_tuple(as_shape(axes), x.ndim)


def only_axis(x: Array, axis: int | None) -> int:
    if axis is None and x.ndim != 1:
        raise ValueError(f"an axis must be given for an array of shape {x.shape}")
    return normalize_axis_index(axis or 0, x.ndim)


def reshape(x: Array, /, shape: Shape, *, copy: bool | None = None) -> Array:
    if copy is None:
        return _native.reshape(x, shape)
    view = _native.view_as(x.copy() if copy else x, shape)
    if view is None:
        raise ValueError(f"it takes a copy to give the shape {shape} to one of {x.shape} with strides {x.strides}")
    return view


def broadcast_shapes(*shapes: Sequence[int]) -> tuple[int, ...]:
    return functools.reduce(_native.broadcast, shapes, tuple[int, ...]())


def broadcast_to(x: Array, /, shape: Shape) -> Array:
    """It is read-only if an element is repeated."""
    return _native.broadcast_to(x, shape)


def broadcast_arrays(*arrays: Array) -> tuple[Array, ...]:
    shape = broadcast_shapes(*(x.shape for x in arrays))
    return tuple(broadcast_to(x, shape) for x in arrays)


def permute_dims(x: Array, /, axes: Sequence[int]) -> Array:
    return _native.permute(x, axes)


def moveaxis(x: Array, source: Shape, destination: Shape, /) -> Array:
    moved, places = axes_of(x, source), axes_of(x, destination)
    if len(moved) != len(places):
        raise ValueError(f"the axes {source} and their places {destination} differ in number")
    order = [axis for axis in range(x.ndim) if axis not in moved]
    for place, axis in sorted(zip(places, moved, strict=True)):
        order.insert(place, axis)
    return _native.permute(x, order)


def expand_dims(x: Array, /, axis: Shape = 0) -> Array:
    rank = x.ndim + len(as_shape(axis))
    added = normalize_axis_tuple(as_shape(axis), rank)
    return x[tuple(None if each in added else slice(None) for each in range(rank))]


def squeeze(x: Array, /, axis: Axes = None) -> Array:
    dropped = [each for each, extent in enumerate(x.shape) if extent == 1] if axis is None else axes_of(x, axis)
    if any(x.shape[each] != 1 for each in dropped):
        raise ValueError(f"axis {axis} of shape {x.shape} cannot be squeezed, since its extent is not 1")
    return x[tuple(0 if each in dropped else slice(None) for each in range(x.ndim))]


def flip(x: Array, /, *, axis: Axes = None) -> Array:
    flipped = axes_of(x, axis)
    return x[tuple(slice(None, None, -1 if each in flipped else 1) for each in range(x.ndim))]


def concat(arrays: Sequence[Array], /, *, axis: int | None = 0) -> Array:
    return _native.concat([reshape(x, -1) for x in arrays] if axis is None else arrays, axis or 0)


def stack(arrays: Sequence[Array], /, *, axis: int = 0) -> Array:
    if len({x.shape for x in arrays}) > 1:
        raise ValueError(f"arrays to stack need one shape, not {[x.shape for x in arrays]}")
    return _native.concat([expand_dims(x, axis) for x in arrays], axis)


def unstack(x: Array, /, *, axis: int = 0) -> tuple[Array, ...]:
    return tuple(moveaxis(x, axis, 0))


def roll(x: Array, /, shift: Shape, *, axis: Axes = None) -> Array:
    if axis is None:
        return reshape(roll(reshape(x, -1), shift, axis=0), x.shape)
    axes, shifts = as_shape(axis), as_shape(shift)
    if 1 not in (len(axes), len(shifts)) and len(axes) != len(shifts):
        raise ValueError(f"the shifts {shift} do not match the axes {axis}")
    rolled = x
    for each, step in zip(axes * len(shifts) if len(axes) == 1 else axes, shifts * len(axes), strict=False):
        each = normalize_axis_index(each, x.ndim)
        cut = -step % max(x.shape[each], 1)
        rolled = concat([rolled[along(each, slice(cut, None))], rolled[along(each, slice(cut))]], axis=each)
    return x.copy() if rolled is x else rolled


def tile(x: Array, repetitions: Shape, /) -> Array:
    counts = as_shape(repetitions)
    rank = max(x.ndim, len(counts))
    pairs = list(zip((1,) * (rank - len(counts)) + counts, (1,) * (rank - x.ndim) + x.shape, strict=True))
    spread = reshape(x, [each for _, extent in pairs for each in (1, extent)])
    tiled = broadcast_to(spread, [each for pair in pairs for each in pair]).copy()
    return reshape(tiled, [count * extent for count, extent in pairs])


def repeat(x: Array, repeats: int | Array, /, *, axis: int | None = None) -> Array:
    if axis is None:
        x, axis = reshape(x, -1), 0
    axis = normalize_axis_index(axis, x.ndim)
    before, extent, after = x.shape[:axis], x.shape[axis], x.shape[axis + 1 :]
    if not isinstance(repeats, Array):
        spread = broadcast_to(expand_dims(x, axis + 1), (*before, extent, operator.index(repeats), *after))
        return reshape(spread.copy(), (*before, extent * repeats, *after))
    if repeats.dtype.kind not in "iu":
        raise TypeError(f"repeats must be integers, not {repeats.dtype}")
    if (repeats < 0).any():
        raise ValueError("repeats cannot be negative")
    ends = broadcast_to(repeats, extent).cumsum(dtype="int64")
    places = arange(int(ends[-1]) if extent else 0, device=x.device)
    return take(x, _native.search_sorted(ends, places, True), axis=axis)


def take(x: Array, indices: Array, /, *, axis: int | None = None) -> Array:
    if indices.dtype.kind not in "iu":
        raise TypeError(f"indices must be integers, not {indices.dtype}")
    return x[along(only_axis(x, axis), indices)]


def take_along_axis(x: Array, indices: Array, /, *, axis: int = -1) -> Array:
    return _native.take_along(x, indices, axis)


def diff(
    x: Array, /, *, axis: int = -1, n: int = 1, prepend: Array | None = None, append: Array | None = None
) -> Array:
    if n < 0:
        raise ValueError(f"the order of a difference cannot be negative, as {n} is")
    axis = normalize_axis_index(axis, x.ndim)
    if prepend is not None or append is not None or n == 0:
        x = concat([each for each in (prepend, x, append) if each is not None], axis=axis)
    for _ in range(n):
        later, earlier = x[along(axis, slice(1, None))], x[along(axis, slice(-1))]
        x = later != earlier if x.dtype.kind == "b" else later - earlier
    return x
