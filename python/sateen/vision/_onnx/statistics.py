"""Reductions, and the layers that normalise by them."""

import functools
import math
from collections.abc import Callable
from typing import Any

import numpy as np

from sateen import array as xp
from sateen.vision._detection import softmax
from sateen.vision._onnx.registry import Tensor, axis_in, keeping_layout, numbers, one_of, operator
from sateen.vision._onnx.shapes import padded


def _widened(x: Tensor) -> Tensor:
    return x.astype(np.float32) if x.dtype == np.float16 else x


def _extreme(is_greatest: bool, x: Tensor, **axes: Any) -> Tensor:
    if x.size > 0:
        return (xp.max if is_greatest else xp.min)(x, **axes)
    kind = x.dtype.kind
    ends = (
        (False, True)
        if kind == "b"
        else (-math.inf, math.inf)
        if kind == "f"
        else (np.iinfo(x.dtype).min, np.iinfo(x.dtype).max)
    )
    return xp.full(xp.sum(x, **axes).shape, ends[not is_greatest], dtype=x.dtype)


_REDUCTIONS: dict[str, Callable[..., Tensor]] = {
    "ReduceL1": lambda x, **axes: xp.sum(abs(x), **axes),
    "ReduceL2": lambda x, **axes: xp.sqrt(xp.sum(x * x, **axes)),
    "ReduceMax": functools.partial(_extreme, True),
    "ReduceMean": xp.mean,
    "ReduceMin": functools.partial(_extreme, False),
    "ReduceProd": xp.prod,
    "ReduceSum": xp.sum,
    "ReduceSumSquare": lambda x, **axes: xp.sum(x * x, **axes),
}


def _reduction(reduce: Callable[..., Tensor]) -> Callable[..., Tensor]:
    def apply(x: Tensor, axes: Any = None, *, keepdims: int = 1, noop_with_empty_axes: int = 0) -> Tensor:
        chosen = tuple(numbers(axes)) or (() if noop_with_empty_axes else None)
        return reduce(_widened(x), axis=chosen, keepdims=bool(keepdims)).astype(x.dtype, copy=False)

    return apply


for _name, _reduce in _REDUCTIONS.items():
    operator(_name, steering=(1,))(_reduction(_reduce))


def _log_softmax(x: Tensor, axis: int) -> Tensor:
    shifted = x - xp.max(x, axis=axis, keepdims=True)
    # The 1 of the greatest is left out of the sum, whose rest would vanish beside it.
    rest = xp.sum(xp.where(shifted == 0, 0, xp.exp(shifted)), axis=axis, keepdims=True)
    return shifted - xp.log1p(rest + (xp.sum(shifted == 0, axis=axis, keepdims=True, dtype=x.dtype) - 1))


def _over_axis(function: Callable[[Tensor, int], Tensor]) -> Callable[..., Tensor]:
    def apply(x: Tensor, *, opset: int, axis: int | None = None) -> Tensor:
        if opset >= 13:
            return function(_widened(x), -1 if axis is None else axis).astype(x.dtype, copy=False)
        # It was once over all the axes from this one on.
        rows = _widened(x).reshape(math.prod(x.shape[: 1 if axis is None else axis]), -1)
        return function(rows, 1).reshape(x.shape).astype(x.dtype, copy=False)

    return apply


operator("Softmax")(_over_axis(softmax))
operator("LogSoftmax")(_over_axis(_log_softmax))


def _by_channel(values: Tensor, x: Tensor) -> Tensor:
    return values.reshape(-1, *[1] * (x.ndim - 2))


def _scaled(x: Tensor, mean: Tensor, factor: Tensor, bias: Tensor) -> Tensor:
    return keeping_layout(
        lambda x, mean, factor, bias: ((x - mean) * factor + bias).astype(x.dtype, copy=False), x, mean, factor, bias
    )


@operator("BatchNormalization", objection=one_of(spatial=(1,)))
def _batch_norm(
    x: Tensor,
    scale: Tensor,
    bias: Tensor,
    mean: Tensor,
    variance: Tensor,
    *,
    epsilon: float = 1e-5,
    momentum: float = 0.9,
    training_mode: int = 0,
    spatial: int = 1,
) -> Tensor:
    running = []
    if training_mode:
        found = [each(x, axis=(0, *range(2, x.ndim))) for each in (xp.mean, xp.var)]
        running = [old * momentum + new * (1 - momentum) for old, new in zip((mean, variance), found, strict=True)]
        mean, variance = found
    return _scaled(x, *(_by_channel(each, x) for each in (mean, scale / xp.sqrt(variance + epsilon), bias))), *running


def _moments(x: Tensor, first: int, epsilon: float) -> tuple[Tensor, Tensor]:
    """The mean and the reciprocal of the deviation, over the axes from the first."""
    axes, wide = tuple(range(first, x.ndim)), _widened(x)
    return xp.mean(wide, axis=axes, keepdims=True), 1 / xp.sqrt(xp.var(wide, axis=axes, keepdims=True) + epsilon)


@operator("InstanceNormalization")
def _instance_norm(x: Tensor, scale: Tensor, bias: Tensor, *, epsilon: float = 1e-5) -> Tensor:
    mean, factor = _moments(x, 2, epsilon)
    return _scaled(x, mean, factor * _by_channel(scale, x), _by_channel(bias, x))


@operator("LayerNormalization")
def _layer_norm(
    x: Tensor, scale: Tensor, bias: Tensor = None, *, axis: int = -1, epsilon: float = 1e-5, stash_type: int = 1
) -> Tensor:
    mean, factor = _moments(x, axis_in(axis, x.ndim), epsilon)
    y = ((x - mean) * factor).astype(x.dtype, copy=False) * scale
    return y if bias is None else y + bias, mean, factor


@operator("LRN")
def _local_response(x: Tensor, *, size: int, alpha: float = 1e-4, beta: float = 0.75, bias: float = 1) -> Tensor:
    if size < 1:
        raise ValueError(f"its size is at least 1, not {size}")
    before, after = min((size - 1) // 2, x.shape[1]), min(size // 2, x.shape[1])
    squares = padded(_widened(x) ** 2, [(0, 0), (before, after), *[(0, 0)] * (x.ndim - 2)], 0)
    sums = functools.reduce(xp.add, (squares[:, k : k + x.shape[1]] for k in range(before + 1 + after)))
    return (x / (bias + alpha / size * sums) ** beta).astype(x.dtype, copy=False)
