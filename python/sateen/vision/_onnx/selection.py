"""Operators that choose elements or boxes."""

import math
from typing import Any

import numpy as np

from sateen import _vision
from sateen import array as xp
from sateen.vision._detection import decode_boxes
from sateen.vision._onnx.registry import Tensor, along, axis_in, library, numbers, one_of, operator


@operator("Gather", works_on_host=True)
def _gather(x: Tensor, indices: Tensor, *, axis: int = 0) -> Tensor:
    return x[(slice(None),) * axis_in(axis, x.ndim) + (indices,)]


@operator("GatherElements", works_on_host=True)
def _gather_elements(x: Tensor, indices: Tensor, *, axis: int = 0) -> Tensor:
    place = axis_in(axis, x.ndim)
    part = x[tuple(slice(None if k == place else count) for k, count in enumerate(indices.shape))]
    return library(x).take_along_axis(part, indices, axis=place)


def _coordinates(indices: Tensor) -> tuple[Tensor, ...]:
    return tuple(indices[..., k] for k in range(indices.shape[-1]))


@operator("GatherND")
def _gather_places(x: Tensor, indices: Tensor, *, batch_dims: int = 0) -> Tensor:
    if not 0 <= batch_dims < indices.ndim or x.shape[:batch_dims] != indices.shape[:batch_dims]:
        raise ValueError(f"they do not share their first {batch_dims} dimensions")
    batches = (xp.arange(n).reshape(n, *[1] * (indices.ndim - 2 - k)) for k, n in enumerate(x.shape[:batch_dims]))
    return x[*batches, *_coordinates(indices)]


@operator("ScatterND", objection=one_of(reduction=("none",)))
def _scatter(x: Tensor, indices: Tensor, updates: Tensor, *, reduction: str = "none") -> Tensor:
    y = x.copy()
    y[_coordinates(indices)] = updates
    return y


@operator("NonZero")
def _nonzero(x: Tensor) -> Tensor:
    return xp.stack(xp.nonzero(x))


@operator("TopK", steering=(1,))
def _top_k(x: Tensor, k: Any, *, axis: int = -1, largest: int = 1, sorted: int = 1) -> Tensor:
    (count,) = numbers(k)
    if not 0 <= count <= x.shape[axis]:
        raise ValueError(f"there is no top {count}")
    places = xp.argsort(x, axis=axis, descending=bool(largest))[along(axis_in(axis, x.ndim), slice(count))]
    return xp.take_along_axis(x, places, axis=axis), places


def _place_of(find: Any) -> Any:
    def apply(x: Tensor, *, axis: int = 0, keepdims: int = 1, select_last_index: int = 0) -> Tensor:
        if select_last_index:
            return x.shape[axis] - 1 - find(xp.flip(x, axis=axis), axis=axis, keepdims=bool(keepdims))
        return find(x, axis=axis, keepdims=bool(keepdims))

    return apply


operator("ArgMax")(_place_of(xp.argmax))
operator("ArgMin")(_place_of(xp.argmin))


@operator("NonMaxSuppression", steering=(2, 3, 4))
def _suppress(
    boxes: Tensor, scores: Tensor, limit: Any = None, iou: Any = None, score: Any = None, *, center_point_box: int = 0
) -> Tensor:
    pictures, classes, _ = scores.shape
    if scores.size == 0:
        return xp.zeros((0, 3), dtype=np.int64)
    corners = decode_boxes(boxes) if center_point_box else boxes
    order = xp.argsort(scores, descending=True)
    are_likely = xp.take_along_axis(scores, order) > [*numbers(score), -math.inf][0]
    # The likely ones come first, and are usually few.
    most = max(int(xp.max(xp.sum(are_likely, axis=-1))), 1)
    order, parts = order[..., :most], are_likely[..., :most].astype(np.int32) - 1
    ordered = xp.take_along_axis(corners[:, None], order[..., None], axis=2)
    are_kept = _vision.suppress(
        ordered.reshape(-1, most, 4), parts.reshape(-1, most), [*numbers(iou), 0][0], [*numbers(limit), 0][0]
    )
    picture, kind, rank = xp.nonzero(are_kept.reshape(pictures, classes, most))
    return xp.stack([picture, kind, order[picture, kind, rank]], axis=1)
