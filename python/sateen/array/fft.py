"""The array API standard's Fourier transforms, of any lengths and along any axes."""

import math
from collections.abc import Sequence
from typing import Literal, TypeAlias

from numpy.typing import DTypeLike

from sateen import _native
from sateen._devices import DeviceLike
from sateen._native import Array
from sateen.array._creation import arange, zeros
from sateen.array._manipulation import axes_of, moveaxis, roll
from sateen.array._products import conjugated
from sateen.array._types import Axes, as_dtype

__all__ = [
    "fft", "fftfreq", "fftn", "fftshift", "hfft", "ifft", "ifftn", "ifftshift", "ihfft", "irfft", "irfftn", "rfft",
    "rfftfreq", "rfftn",
]  # fmt: skip

Norm: TypeAlias = Literal["backward", "ortho", "forward"]
Sizes: TypeAlias = Sequence[int] | None

_MOST_AXES_AT_ONCE = 3
# The power of the number of points by which a forward transform divides.
_POWERS = {"backward": 0.0, "ortho": 0.5, "forward": 1.0}
_OPPOSITE: dict[str, Norm] = {"backward": "forward", "forward": "backward"}


def _fitted(x: Array, extents: Sequence[int], dtype: str) -> Array:
    """With its last axes cut or padded with zeros."""
    shape = (*x.shape[: x.ndim - len(extents)], *extents)
    if shape == x.shape:
        return x if x.dtype == dtype else x.astype(dtype)
    fitted = zeros(shape, dtype=dtype, device=x.device)
    common = tuple(map(slice, map(min, shape, x.shape)))
    fitted[common] = x[common]
    return fitted


def _transform(
    x: Array, lengths: list[int], axes: tuple[int, ...], power: float, is_real: bool, is_inverse: bool
) -> Array:
    if len(axes) > _MOST_AXES_AT_ONCE:
        # The real transform comes first on the way there, and last on the way back.
        steps = [(lengths[1:], axes[1:], is_real), (lengths[:1], axes[:1], False)]
        for step_lengths, step_axes, step_is_real in reversed(steps) if is_inverse else steps:
            x = _transform(x, step_lengths, step_axes, power, step_is_real, is_inverse)
        return x
    is_single = x.dtype.char in "efF"
    if is_real and not is_inverse:
        extents, dtype = lengths, "float32" if is_single else "float64"
    else:
        extents = [*lengths[:-1], lengths[-1] // 2 + 1] if is_real else lengths
        dtype = "complex64" if is_single else "complex128"
    last = tuple(range(x.ndim - len(axes), x.ndim))
    x = _fitted(x if axes == last else moveaxis(x, axes, last), extents, dtype)
    result = _native.fourier(x, lengths, is_real, is_inverse, math.prod(lengths) ** -power)
    return result if axes == last else moveaxis(result, last, axes)


def _along(x: Array, s: Sizes, axes: Sizes, norm: Norm, *, is_real: bool = False, is_inverse: bool = False) -> Array:
    if norm not in _POWERS:
        raise ValueError(f"norm must be 'backward', 'ortho' or 'forward', not {norm!r}")
    if is_real and not is_inverse and x.dtype.kind == "c":
        raise TypeError(f"a real transform cannot take {x.dtype}")
    axes = axes_of(x, range(-len(s), 0) if axes is None and s is not None else axes)
    if not axes or (s is not None and len(s) != len(axes)):
        raise ValueError(f"a transform needs at least one axis and a length for each, not the axes {axes} and {s}")
    lengths = [x.shape[axis] for axis in axes]
    if is_real and is_inverse:
        lengths[-1] = 2 * (lengths[-1] - 1)
    if s is not None:
        lengths = [x.shape[axis] if given == -1 else given for axis, given in zip(axes, s, strict=True)]
    if min(lengths) < 1:
        raise ValueError(f"a transform needs at least one point along each axis, not {lengths}")
    return _transform(x, lengths, axes, 1 - _POWERS[norm] if is_inverse else _POWERS[norm], is_real, is_inverse)


def _one(n: int | None) -> Sizes:
    if n is not None and n < 1:
        raise ValueError(f"a transform needs at least one point, not {n}")
    return None if n is None else (n,)


def fftn(x: Array, /, *, s: Sizes = None, axes: Sizes = None, norm: Norm = "backward") -> Array:
    return _along(x, s, axes, norm)


def ifftn(x: Array, /, *, s: Sizes = None, axes: Sizes = None, norm: Norm = "backward") -> Array:
    return _along(x, s, axes, norm, is_inverse=True)


def rfftn(x: Array, /, *, s: Sizes = None, axes: Sizes = None, norm: Norm = "backward") -> Array:
    return _along(x, s, axes, norm, is_real=True)


def irfftn(x: Array, /, *, s: Sizes = None, axes: Sizes = None, norm: Norm = "backward") -> Array:
    return _along(x, s, axes, norm, is_real=True, is_inverse=True)


def fft(x: Array, /, *, n: int | None = None, axis: int = -1, norm: Norm = "backward") -> Array:
    return _along(x, _one(n), (axis,), norm)


def ifft(x: Array, /, *, n: int | None = None, axis: int = -1, norm: Norm = "backward") -> Array:
    return _along(x, _one(n), (axis,), norm, is_inverse=True)


def rfft(x: Array, /, *, n: int | None = None, axis: int = -1, norm: Norm = "backward") -> Array:
    return _along(x, _one(n), (axis,), norm, is_real=True)


def irfft(x: Array, /, *, n: int | None = None, axis: int = -1, norm: Norm = "backward") -> Array:
    return _along(x, _one(n), (axis,), norm, is_real=True, is_inverse=True)


def hfft(x: Array, /, *, n: int | None = None, axis: int = -1, norm: Norm = "backward") -> Array:
    return irfft(conjugated(x), n=n, axis=axis, norm=_OPPOSITE.get(norm, norm))


def ihfft(x: Array, /, *, n: int | None = None, axis: int = -1, norm: Norm = "backward") -> Array:
    return conjugated(rfft(x, n=n, axis=axis, norm=_OPPOSITE.get(norm, norm)))


def fftshift(x: Array, /, *, axes: Axes = None) -> Array:
    axes = axes_of(x, axes)
    return roll(x, [x.shape[axis] // 2 for axis in axes], axis=axes)


def ifftshift(x: Array, /, *, axes: Axes = None) -> Array:
    axes = axes_of(x, axes)
    return roll(x, [-(x.shape[axis] // 2) for axis in axes], axis=axes)


def fftfreq(n: int, /, *, d: float = 1.0, dtype: DTypeLike | None = None, device: DeviceLike = None) -> Array:
    bins = ifftshift(arange(-(n // 2), (n + 1) // 2, dtype=float, device=device))
    return (bins * (1 / (n * d))).astype(as_dtype(dtype), copy=False)


def rfftfreq(n: int, /, *, d: float = 1.0, dtype: DTypeLike | None = None, device: DeviceLike = None) -> Array:
    return (arange(n // 2 + 1, dtype=float, device=device) * (1 / (n * d))).astype(as_dtype(dtype), copy=False)
