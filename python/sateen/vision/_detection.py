"""From a network's outputs to answers. A box is (left, top, right, bottom)."""

from typing import Any, NamedTuple

import numpy as np

from sateen import _vision
from sateen import array as xp
from sateen._native import Array


class Detections(NamedTuple):
    boxes: Array
    scores: Array
    classes: Array


def softmax(x: Array, axis: int = -1) -> Array:
    powers = xp.exp(x - xp.max(x, axis=axis, keepdims=True))
    return powers / xp.sum(powers, axis=axis, keepdims=True)


def top_k(scores: Any, k: int = 5, *, probabilities: bool = False) -> tuple[Array, Array]:
    """The k greatest along the last axis, and their places. Of equals the first comes first.

    With `probabilities`, the scores are logits and go through a softmax.
    """
    values = xp.asarray(scores)
    if values.ndim == 0 or not 0 <= k <= values.shape[-1]:
        raise ValueError(f"scores of shape {values.shape} have no top {k}")
    places = xp.argsort(values, descending=True)[..., :k]
    return xp.take_along_axis(softmax(values) if probabilities else values, places), places


def _boxes(given: Any) -> Array:
    boxes = xp.asarray(given, dtype=np.float32)
    if boxes.shape[-1:] != (4,):
        raise ValueError(f"boxes have four numbers along their last axis, not the shape {boxes.shape}")
    return boxes


def decode_boxes(boxes: Any, anchors: Any = None, *, variances: tuple[float, float] = (1, 1)) -> Array:
    """Corners from (centre x, centre y, width, height).

    With `anchors` in that form, the boxes are offsets from them: shares of their sizes, and logarithms of ratios.
    """
    given = _boxes(boxes)
    centres, sizes = given[..., :2], given[..., 2:]
    if anchors is not None:
        base = _boxes(xp.asarray(anchors, device=given.device))
        centres = base[..., :2] + centres * variances[0] * base[..., 2:]
        sizes = base[..., 2:] * xp.exp(sizes * variances[1])
    return xp.concat([centres - sizes / 2, centres + sizes / 2], axis=-1)


def nms(boxes: Any, scores: Any, iou: float = 0.5, *, classes: Any = None, limit: int | None = None) -> Array:
    """The places of the boxes that no better one of their class overlaps by more than `iou`, the best first."""
    corners = _boxes(boxes)
    values = xp.asarray(scores, device=corners.device)
    kinds = (
        xp.zeros_like(values, dtype=np.int32)
        if classes is None
        else xp.asarray(classes, dtype=np.int32, device=corners.device)
    )
    if not (corners.ndim == 2 and values.shape == kinds.shape == corners.shape[:1]):
        raise ValueError(f"boxes {corners.shape} need as many scores {values.shape} and classes {kinds.shape}")
    if not 0 <= iou <= 1:
        raise ValueError(f"iou is from 0 to 1, not {iou}")
    if values.size == 0:
        return xp.zeros_like(values, dtype=np.int64)
    order = xp.argsort(values, descending=True)
    parts = xp.where(xp.isnan(values), -1, kinds - xp.min(kinds))[order][None]
    return order[_vision.suppress(corners[order][None], parts, iou, values.size if limit is None else limit)[0]]


def detections(
    output: Any, *, score: float = 0.25, iou: float = 0.45, limit: int = 300, objectness: bool = False
) -> list[Detections]:
    """For each picture, what a YOLO-style detector found.

    The output is (pictures, 4 + classes, candidates), as from YOLOv8 on. With `objectness` it is
    (pictures, candidates, 5 + classes), as in YOLOv5.
    """
    found = xp.asarray(output)
    if found.ndim != 3 or found.shape[2 if objectness else 1] < 5 + objectness:
        raise ValueError(f"an output of shape {found.shape} has no room for boxes and classes")
    results = []
    for rows in found if objectness else found.mT:
        by_class = rows[:, 5:] * rows[:, 4:5] if objectness else rows[:, 4:]
        best = xp.max(by_class, axis=1)
        (likely,) = xp.nonzero(best > score)
        boxes, scores, classes = decode_boxes(rows[likely, :4]), best[likely], xp.argmax(by_class, axis=1)[likely]
        kept = nms(boxes, scores, iou, classes=classes, limit=limit)
        results.append(Detections(boxes[kept], scores[kept], classes[kept]))
    return results
