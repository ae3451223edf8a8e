"""Operators that make tensors, or move their elements."""

import itertools
import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from sateen import array as xp
from sateen.vision._onnx.graph import dtype_for, is_supported
from sateen.vision._onnx.registry import (
    Tensor,
    along,
    axis_in,
    has_channels_last,
    library,
    numbers,
    one_of,
    operator,
    require_size,
)

operator("Identity", works_on_host=True)(lambda x: x)
operator("Shape", works_on_host=True)(lambda x, *, start=0, end=None: np.array(x.shape[start:end], np.int64))
operator("Size", works_on_host=True)(lambda x: np.array(x.size, np.int64))
operator("Transpose", works_on_host=True)(
    lambda x, *, perm=None: library(x).permute_dims(x, tuple(perm or range(x.ndim)[::-1]))
)


@operator("Range", steering=(0, 1, 2))
def _range(start: Any, limit: Any, delta: Any, *, stash_type: int = 1) -> Tensor:
    require_size([max((limit.item() - start.item()) / delta.item(), 0)])
    return np.arange(start.item(), limit.item(), delta.item()).astype(start.dtype, copy=False)


@operator("Tile", steering=(1,), works_on_host=True)
def _tile(x: Tensor, repeats: Any) -> Tensor:
    require_size(n * times for n, times in zip(x.shape, numbers(repeats), strict=True))
    return library(x).tile(x, tuple(numbers(repeats)))


def _odd_value(attributes: dict[str, Any]) -> str | None:
    dtype = attributes["value"].dtype if "value" in attributes else np.dtype(np.float32)
    return None if is_supported(dtype) else f"a value of {dtype}"


@operator("Constant", objection=_odd_value)
def _constant(
    *,
    value: Any = None,
    value_float: Any = None,
    value_floats: Any = None,
    value_int: Any = None,
    value_ints: Any = None,
) -> Tensor:
    if value_float is not None or value_floats is not None:
        return np.array(value_floats if value_float is None else value_float, np.float32)
    return np.array(value_ints if value_int is None else value_int, np.int64) if value is None else value


@operator("ConstantOfShape", steering=(0,), objection=_odd_value)
def _filled(shape: Any, *, value: Any = None) -> Tensor:
    require_size(numbers(shape))
    element = np.float32(0) if value is None else value.ravel()[0]
    return (np if math.prod(numbers(shape)) <= 64 else xp).full(
        tuple(numbers(shape)), element.item(), dtype=element.dtype
    )


@operator(
    "Cast", works_on_host=True, objection=lambda given: None if is_supported(to := dtype_for(given["to"])) else f"{to}"
)
def _cast(x: Tensor, *, to: int, saturate: int = 1, round_mode: str = "up") -> Tensor:
    return x.astype(dtype_for(to), copy=False)


@operator("CastLike", works_on_host=True)
def _cast_like(x: Tensor, model: Tensor, *, saturate: int = 1, round_mode: str = "up") -> Tensor:
    return x.astype(model.dtype, copy=False)


@operator("Dropout", steering=(1, 2))
def _dropout(
    x: Tensor, ratio: Any = None, training_mode: Any = None, *, outputs: int, seed: int | None = None
) -> Tensor:
    if training_mode is None or not training_mode:
        return x if outputs == 1 else (x, xp.ones(x.shape, dtype=bool))
    share = 0.5 if ratio is None else float(ratio)
    mask = xp.asarray(np.random.RandomState(seed).uniform(size=x.shape) >= share)
    return x * mask / (1 - share), mask


@operator("Reshape", steering=(1,), works_on_host=True)
def _reshape(x: Tensor, shape: Any, *, allowzero: int = 0) -> Tensor:
    return x.reshape(tuple(size if size or allowzero else x.shape[k] for k, size in enumerate(numbers(shape))))


@operator("Flatten", works_on_host=True)
def _flatten(x: Tensor, *, axis: int = 1) -> Tensor:
    return x.reshape(math.prod(x.shape[:axis]), math.prod(x.shape[axis:]))


@operator("Squeeze", steering=(1,), works_on_host=True)
def _squeeze(x: Tensor, axes: Any = None) -> Tensor:
    return x.squeeze(None if axes is None else tuple(numbers(axes)))


@operator("Unsqueeze", steering=(1,), works_on_host=True)
def _unsqueeze(x: Tensor, axes: Any) -> Tensor:
    return library(x).expand_dims(x, axis=tuple(numbers(axes)))


@operator("Expand", steering=(1,), works_on_host=True)
def _expand(x: Tensor, shape: Any) -> Tensor:
    require_size(wanted := np.broadcast_shapes(x.shape, tuple(numbers(shape))))
    return library(x).broadcast_to(x, wanted)


@operator("Concat", works_on_host=True)
def _concatenate(*parts: Tensor, axis: int) -> Tensor:
    if not any(map(has_channels_last, parts)):
        return library(parts[0]).concat(parts, axis=axis)
    turned = [each.transpose(0, 2, 3, 1) for each in parts]
    return library(parts[0]).concat(turned, axis=(0, 3, 1, 2)[axis]).transpose(0, 3, 1, 2)


@operator("Split", steering=(1,), works_on_host=True)
def _split(x: Tensor, split: Any = None, *, outputs: int, axis: int = 0, num_outputs: int | None = None) -> Tensor:
    if split is not None and sum(numbers(split)) != x.shape[axis]:
        raise ValueError(f"the parts {numbers(split)} do not add up to {x.shape[axis]}")
    ends = itertools.accumulate(numbers(split) or [-(-x.shape[axis] // outputs)] * outputs, initial=0)
    return [x[along(axis_in(axis, x.ndim), slice(*each))] for each in itertools.pairwise(ends)]


@operator("Slice", steering=(1, 2, 3, 4), works_on_host=True)
def _slice(x: Tensor, starts: Any, ends: Any, axes: Any = None, steps: Any = None) -> Tensor:
    parts, count = [slice(None)] * x.ndim, len(numbers(starts))
    for axis, start, end, step in zip(
        numbers(axes) or range(count), numbers(starts), numbers(ends), numbers(steps) or [1] * count, strict=True
    ):
        parts[axis] = slice(max(start, -x.shape[axis]), end, step)
    return x[tuple(parts)]


def padded(x: Tensor, around: Sequence[tuple[int, int]], value: float) -> Tensor:
    """A negative margin cuts. The layout in memory is kept."""
    shape = [n + a + b for n, (a, b) in zip(x.shape, around, strict=True)]
    x = x[tuple(slice(max(-a, 0), max(n + min(b, 0), 0)) for n, (a, b) in zip(x.shape, around, strict=True))]
    if list(x.shape) == shape:
        return x
    require_size(shape)
    if has_channels_last(x):
        y = xp.full((shape[0], *shape[2:], shape[1]), value, dtype=x.dtype).transpose(0, 3, 1, 2)
    else:
        y = xp.full(tuple(shape), value, dtype=x.dtype)
    y[tuple(slice(max(a, 0), max(a, 0) + n) for n, (a, _) in zip(x.shape, around, strict=True))] = x
    return y


@operator("Pad", steering=(1, 2, 3), objection=one_of(mode=("constant", "reflect", "edge", "wrap")))
def _pad(x: Tensor, pads: Any, value: Any = None, axes: Any = None, *, mode: Any = "constant") -> Tensor:
    around = [(0, 0)] * x.ndim
    for axis, before, after in zip(numbers(axes) or range(x.ndim), *np.reshape(pads, (2, -1)).tolist(), strict=True):
        around[axis] = before, after
    require_size(n + a + b for n, (a, b) in zip(x.shape, around, strict=True))
    if mode == "constant":
        return padded(x, around, [*numbers(value), 0][0])
    x = padded(x, [(min(a, 0), min(b, 0)) for a, b in around], 0)
    for axis, (a, b) in enumerate(around):
        if max(a, b) > 0:
            x = xp.take(x, xp.asarray(np.pad(np.arange(x.shape[axis]), (max(a, 0), max(b, 0)), mode)), axis=axis)
    return x


@operator("DepthToSpace", objection=one_of(mode=("DCR", "CRD")))
def _depth_to_space(x: Tensor, *, blocksize: int, mode: str = "DCR") -> Tensor:
    (n, _, h, w), b = x.shape, blocksize
    cells = (
        x.reshape(n, b, b, -1, h, w).transpose(0, 3, 4, 1, 5, 2)
        if mode == "DCR"
        else x.reshape(n, -1, b, b, h, w).transpose(0, 1, 4, 2, 5, 3)
    )
    return cells.reshape(n, -1, h * b, w * b)


@operator("SpaceToDepth", objection=one_of(mode=("DCR", "CRD")))
def _space_to_depth(x: Tensor, *, blocksize: int, mode: str = "DCR") -> Tensor:
    (n, c, h, w), b = x.shape, blocksize
    cells = x.reshape(n, c, h // b, b, w // b, b).transpose((0, 3, 5, 1, 2, 4) if mode == "DCR" else (0, 1, 3, 5, 2, 4))
    return cells.reshape(n, -1, h // b, w // b)
