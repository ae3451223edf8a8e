"""Convolutions in one or two dimensions."""

from collections.abc import Sequence
from typing import Any

from sateen import _vision
from sateen import array as xp
from sateen.vision._onnx.registry import Tensor, keeping_layout, one_of, operator, require_size
from sateen.vision._onnx.shapes import padded

_NONE = _vision.Activation(_vision.Function.identity, 0, 0)
AUTO_PAD = one_of(auto_pad=("NOTSET", "VALID", "SAME_UPPER", "SAME_LOWER", ""))
Sizes = Sequence[int] | None


def _objection(attributes: dict[str, Any]) -> str | None:
    return "three dimensions or more" if len(attributes.get("kernel_shape", ())) > 2 else AUTO_PAD(attributes)


def _halves(total: int, auto_pad: str) -> tuple[int, int]:
    return (total // 2, total - total // 2) if auto_pad == "SAME_UPPER" else (total - total // 2, total // 2)


def margins(
    extents: Sequence[int],
    kernel: Sequence[int],
    strides: Sequence[int],
    dilations: Sequence[int],
    pads: Sizes,
    auto_pad: str,
) -> list[tuple[int, int]]:
    """Before and after each axis."""
    if not auto_pad.startswith("SAME"):
        given = pads or [0] * 2 * len(extents)
        return list(zip(given[: len(extents)], given[len(extents) :], strict=True))
    axes = zip(extents, kernel, strides, dilations, strict=True)
    return [_halves(max(((n - 1) // step) * step + (k - 1) * gap + 1 - n, 0), auto_pad) for n, k, step, gap in axes]


def _as_planes(x: Tensor) -> Tensor:
    return x[:, :, None] if x.ndim == 3 else x


def _pair(given: Sequence[int], otherwise: int) -> list[int]:
    if len(given) not in (1, 2):
        raise ValueError("only convolutions in one or two dimensions are supported")
    return [otherwise, *given][-2:]


@operator("Conv", objection=_objection)
def _convolve(
    x: Tensor,
    w: Tensor,
    bias: Tensor = None,
    residual: Tensor = None,
    *,
    auto_pad: str = "NOTSET",
    dilations: Sizes = None,
    group: int = 1,
    kernel_shape: Sizes = None,
    pads: Sizes = None,
    strides: Sizes = None,
    activation: _vision.Activation = _NONE,
    tf32: bool = False,
) -> Tensor:
    """The residual, the activation and `tf32` come from fusion."""
    ones = [1] * (x.ndim - 2)
    strides, dilations = strides or ones, dilations or ones
    around = margins(x.shape[2:], w.shape[2:], strides, dilations, pads, auto_pad)
    common = [min(each) for each in around]
    if any(before != after for before, after in around):
        x = padded(x, [(0, 0), (0, 0), *((a - min(a, b), b - min(a, b)) for a, b in around)], 0)
    window = _vision.Window(_pair(common, 0), _pair(strides, 1), _pair(dilations, 1))
    axes = zip(x.shape[2:], w.shape[2:], common, strides, dilations, strict=True)
    shape = (len(x), len(w), *((n + 2 * pad - (k - 1) * gap - 1) // step + 1 for n, k, pad, step, gap in axes))
    require_size(shape)
    if len(x) == 0:
        return xp.empty(shape, dtype=x.dtype)
    is_fused = residual is None or (residual.shape == shape and residual.dtype == x.dtype)
    added = _as_planes(residual) if residual is not None and is_fused else None
    y = _vision.convolve(
        _as_planes(x), _as_planes(w), bias, added, window, group, activation if is_fused else _NONE, tf32
    )
    y = y[:, :, 0] if x.ndim == 3 else y
    if is_fused:
        return y
    y = keeping_layout(xp.add, y, residual)
    return y if activation is _NONE else _vision.activate(y, activation, True)


@operator("ConvTranspose", objection=_objection)
def _convolve_transposed(
    x: Tensor,
    w: Tensor,
    bias: Tensor = None,
    *,
    auto_pad: str = "NOTSET",
    dilations: Sizes = None,
    group: int = 1,
    kernel_shape: Sizes = None,
    output_padding: Sizes = None,
    output_shape: Sizes = None,
    pads: Sizes = None,
    strides: Sizes = None,
) -> Tensor:
    rank = x.ndim - 2
    strides, extra = strides or [1] * rank, output_padding or [0] * rank
    y: Tensor = _vision.convolve_transposed(
        _as_planes(x), _as_planes(w), _pair(strides, 1), _pair(dilations or [1], 1), group
    )
    y = y[:, :, 0] if rank == 1 else y
    if not output_shape and auto_pad.startswith("SAME"):
        output_shape = [n * step for n, step in zip(x.shape[2:], strides, strict=True)]
    around = margins(y.shape[2:], (), (), (), pads, "")
    if output_shape:
        totals = [n + more - wanted for n, more, wanted in zip(y.shape[2:], extra, output_shape[-rank:], strict=True)]
        around = [_halves(total, auto_pad) if total > 0 else (0, total) for total in totals]
    y = padded(y, [(0, 0), (0, 0), *((-a, more - b) for (a, b), more in zip(around, extra, strict=True))], 0)
    return y if bias is None else keeping_layout(xp.add, y, bias.reshape(-1, *[1] * rank))
