"""Pooling. The tensor library has the usual kinds, and the rest combine one strided view for each place of a window."""

import functools
import itertools
import math
from collections.abc import Iterator, Sequence

import numpy as np

from sateen import _vision
from sateen import array as xp
from sateen.vision._onnx.convolutions import AUTO_PAD, Sizes, margins
from sateen.vision._onnx.registry import Tensor, operator, require_size
from sateen.vision._onnx.shapes import padded

_MOST_VIEWS = 2**16


class _Windows:
    def __init__(
        self,
        x: Tensor,
        kernel: Sequence[int],
        strides: Sizes,
        dilations: Sizes,
        pads: Sizes,
        auto_pad: str,
        rounds_up: int,
    ) -> None:
        self.x, self.kernel = x, kernel
        self.strides, self.dilations = strides or [1] * len(kernel), dilations or [1] * len(kernel)
        self.around = margins(x.shape[2:], kernel, self.strides, self.dilations, pads, auto_pad)
        # The number of windows along each axis, and how far the last goes past the padding.
        self.counts, self.overhangs = [], []
        for n, k, step, gap, (before, after) in zip(
            x.shape[2:], kernel, self.strides, self.dilations, self.around, strict=True
        ):
            room = n + before + after - (k - 1) * gap - 1
            last = room // step + bool(rounds_up and room % step)
            last -= bool(rounds_up and last * step >= n + before)
            if last < 0:
                raise ValueError("the window is larger than the input")
            self.counts.append(last + 1)
            self.overhangs.append(max(last * step - room, 0))
        require_size([*x.shape[:2], *self.counts])
        self.is_usual = x.ndim == 4 and x.dtype.kind == "f" and x.size > 0 and max(self.dilations) == 1

    def pooled(self, kind: _vision.Pool) -> Tensor:
        return _vision.pool(self.x, kind, self.kernel, [before for before, _ in self.around], self.strides, self.counts)

    def views(self, x: Tensor, padding: float, beyond: float) -> Iterator[Tensor]:
        if math.prod(self.kernel) > _MOST_VIEWS:
            raise ValueError(f"a window of this kind is past the limit of {_MOST_VIEWS} places")
        x = padded(x, [(0, 0), (0, 0), *self.around], padding)
        x = padded(x, [(0, 0), (0, 0), *((0, each) for each in self.overhangs)], beyond)
        for place in itertools.product(*map(range, self.kernel)):
            axes = zip(place, self.dilations, self.counts, self.strides, strict=True)
            yield x[..., *(slice(k * gap, k * gap + (count - 1) * step + 1, step) for k, gap, count, step in axes)]


@operator("MaxPool", objection=AUTO_PAD)
def _max_pool(
    x: Tensor,
    *,
    kernel_shape: Sequence[int],
    outputs: int,
    auto_pad: str = "NOTSET",
    ceil_mode: int = 0,
    dilations: Sizes = None,
    pads: Sizes = None,
    storage_order: int = 0,
    strides: Sizes = None,
) -> Tensor:
    windows = _Windows(x, kernel_shape, strides, dilations, pads, auto_pad, ceil_mode)
    if windows.is_usual and outputs == 1:
        return windows.pooled(_vision.Pool.maximum)
    least = -math.inf if x.dtype.kind == "f" else np.iinfo(x.dtype).min
    views = list(windows.views(x, least, least))
    most = functools.reduce(xp.maximum, views)
    if outputs == 1:
        return most
    places = xp.arange(x.size).reshape(x.shape)
    if storage_order:
        places = places.reshape(*x.shape[:2], *x.shape[:1:-1]).transpose(0, 1, *range(x.ndim - 1, 1, -1))
    found = xp.full(most.shape, -1)
    for view, place in zip(views, windows.views(places, -1, -1), strict=True):
        found = xp.where((found < 0) & (view == most), place, found)
    return most, found


@operator("AveragePool", objection=AUTO_PAD)
def _average_pool(
    x: Tensor,
    *,
    kernel_shape: Sequence[int],
    auto_pad: str = "NOTSET",
    ceil_mode: int = 0,
    count_include_pad: int = 0,
    dilations: Sizes = None,
    pads: Sizes = None,
    strides: Sizes = None,
) -> Tensor:
    windows = _Windows(x, kernel_shape, strides, dilations, pads, auto_pad, ceil_mode)
    counts_padding = bool(count_include_pad) and any(map(any, windows.around))
    if windows.is_usual and not (counts_padding and (any(windows.overhangs) or any(a != b for a, b in windows.around))):
        return windows.pooled(_vision.Pool.mean_with_padding if counts_padding else _vision.Pool.mean_without_padding)
    ones = xp.ones((1, 1, *x.shape[2:]), dtype=x.dtype)
    # ONNX's reference also counts what a window overhangs, and PyTorch, which has no dilation here, does not.
    counts = windows.views(ones, counts_padding, bool(count_include_pad) and max(windows.dilations) > 1)
    return functools.reduce(xp.add, windows.views(x, 0, 0)) / functools.reduce(xp.add, counts)


operator("GlobalAveragePool")(lambda x: xp.mean(x, axis=tuple(range(2, x.ndim)), keepdims=True))
operator("GlobalMaxPool")(lambda x: xp.max(x, axis=tuple(range(2, x.ndim)), keepdims=True))
