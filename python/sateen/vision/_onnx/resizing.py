"""Resize and Upsample, one axis at a time. The host works out which inputs each output sums."""

import dataclasses
import functools
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sateen import _vision
from sateen import array as xp
from sateen._native import Array
from sateen.vision._onnx.registry import Tensor, axis_in, numbers, one_of, operator, require_size

Reals = NDArray[np.float64]
_ROUNDINGS: dict[str, Callable[[Reals], Reals]] = {
    "round_prefer_floor": lambda x: np.ceil(x - 0.5),
    "round_prefer_ceil": lambda x: np.floor(x + 0.5),
    "floor": np.floor,
    "ceil": np.ceil,
}
_TRANSFORMS = (
    "half_pixel", "half_pixel_symmetric", "pytorch_half_pixel", "align_corners", "asymmetric",
    "tf_half_pixel_for_nn", "tf_crop_and_resize",
)  # fmt: skip


@dataclasses.dataclass(frozen=True)
class _Axis:
    inputs: int
    outputs: int
    scale: float
    region: tuple[float, float]
    mode: str
    transform: str
    rounding: str
    slope: float
    antialiases: bool
    excludes_outside: bool

    def sources(self) -> Reals:
        out, last, length = np.arange(self.outputs, dtype=float), self.inputs - 1, self.scale * self.inputs
        if self.transform == "tf_crop_and_resize":
            start, end = self.region
            return start * last + (
                out * (end - start) * last / (self.outputs - 1) if self.outputs > 1 else out + (end - start) * last / 2
            )
        if self.transform == "align_corners":
            return out * last / max(self.outputs - 1, 1)
        if self.transform in ("asymmetric", "tf_half_pixel_for_nn"):
            return (out + (0 if self.transform == "asymmetric" else 0.5)) / self.scale
        if self.transform == "pytorch_half_pixel" and self.outputs == 1:
            return out
        shift = self.inputs / 2 * (1 - self.outputs / length) if self.transform == "half_pixel_symmetric" else 0
        return (out + 0.5) / self.scale - 0.5 + shift

    def taps(self) -> tuple[Reals, Reals]:
        sources = self.sources()[:, None]
        if self.mode == "nearest":
            return _ROUNDINGS[self.rounding](sources), np.ones_like(sources)
        narrowing = min(self.scale, 1) if self.antialiases else 1
        reach = int(np.ceil((2 if self.mode == "cubic" else 1) / narrowing))
        places = np.floor(sources) + np.arange(1.0 - reach, reach + 1)
        x, a = abs(places - sources) * narrowing, self.slope
        if self.mode == "cubic":
            weights = np.where(x <= 1, ((a + 2) * x - a - 3) * x * x + 1, (((x - 5) * x + 8) * x - 4) * a * (x < 2))
        else:
            weights = np.maximum(1 - x, 0)
        if self.excludes_outside:
            weights *= (places >= 0) & (places < self.inputs)
        return places, weights / weights.sum(axis=1, keepdims=True)


@functools.lru_cache(256)
def _tables(axis: _Axis, device: int) -> tuple[Array, Array]:
    places, weights = axis.taps()
    return (
        xp.asarray(places.clip(0, axis.inputs - 1), dtype=np.int32, device=device, copy=True),
        xp.asarray(weights, dtype=np.float32, device=device, copy=True),
    )


def _along(x: Tensor, place: int, axis: _Axis, outside: float) -> Tensor:
    places, weights = _tables(axis, x.device.id)
    if x.dtype != np.float32 and axis.mode == "nearest":
        y = xp.take(x, places[:, 0], axis=place)
    else:
        y = _vision.interpolate(x.astype(np.float32, copy=False), place, places, weights)
    if axis.transform != "tf_crop_and_resize":
        return y
    sources = axis.sources().reshape(-1, *[1] * (x.ndim - 1 - place))
    return xp.where(xp.asarray((sources < 0) | (sources > axis.inputs - 1)), y.dtype.type(outside), y)


@operator(
    "Resize",
    "Upsample",
    steering=(1, 2, 3),
    objection=one_of(
        mode=("nearest", "linear", "bilinear", "cubic"),
        nearest_mode=_ROUNDINGS,
        coordinate_transformation_mode=_TRANSFORMS,
        keep_aspect_ratio_policy=("stretch", "not_larger", "not_smaller"),
    ),
)
def _resize(
    x: Tensor,
    roi: Any = None,
    scales: Any = None,
    sizes: Any = None,
    *,
    opset: int,
    antialias: int = 0,
    axes: Sequence[int] | None = None,
    coordinate_transformation_mode: str = "half_pixel",
    cubic_coeff_a: float = -0.75,
    exclude_outside: int = 0,
    extrapolation_value: float = 0,
    keep_aspect_ratio_policy: str = "stretch",
    mode: str = "nearest",
    nearest_mode: str = "round_prefer_floor",
) -> Tensor:
    transform = coordinate_transformation_mode
    if opset < 11:
        roi, scales, transform, nearest_mode = None, scales if roi is None else roi, "asymmetric", "floor"
    places = [axis_in(each, x.ndim) for each in axes or range(x.ndim)]
    inputs = np.array([x.shape[each] for each in places])
    if numbers(sizes):
        counts = np.array(numbers(sizes))
        factors = counts / inputs
        if keep_aspect_ratio_policy != "stretch":
            factors[:] = factors.min() if keep_aspect_ratio_policy == "not_larger" else factors.max()
            counts = np.floor(factors * inputs + 0.5)
    else:
        factors = np.array(numbers(scales), float)
        # The product is rounded as the scales were, so 0.7 of 10 is 7.
        counts = np.floor((factors * inputs).astype(np.float32))
    if not (counts >= 1).all():
        raise ValueError(f"the sizes {counts.tolist()} are empty")
    require_size([*counts.tolist(), *(n for k, n in enumerate(x.shape) if k not in places)])
    crops = transform == "tf_crop_and_resize"
    corners = np.reshape(numbers(roi) if crops else [0] * len(places) + [1] * len(places), (2, -1)).T.tolist()
    y = x
    for place, count, factor, (start, end) in zip(places, counts.tolist(), factors.tolist(), corners, strict=True):
        if factor != 1 or (start, end) != (0, 1):
            manner = mode, transform, nearest_mode, cubic_coeff_a, bool(antialias), bool(exclude_outside)
            y = _along(y, place, _Axis(x.shape[place], int(count), factor, (start, end), *manner), extrapolation_value)
    if y.dtype != x.dtype and x.dtype.kind != "f":
        y = xp.clip(xp.round(y), np.iinfo(x.dtype).min, np.iinfo(x.dtype).max)
    return y.astype(x.dtype, copy=False)
