"""Operators on each pixel's neighbourhood, channel by channel. They give what OpenCV's give."""

from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from sateen import _vision
from sateen import array as xp
from sateen._native import Array
from sateen.vision._arguments import PerChannel, Size, as_image, on_host, outside_of, pair_of, size_of, whole

_MOST_WEIGHTS = 1 << 16


def _weights(kernel: Any, dimensions: int) -> NDArray[np.float64]:
    found = on_host(kernel)
    if dimensions == 1 and found.size in found.shape:
        found = found.ravel()
    if found.ndim != dimensions or not 0 < found.size <= _MOST_WEIGHTS:
        raise ValueError(
            f"a kernel has {dimensions} dimensions and 1 to {_MOST_WEIGHTS} values, not the shape {found.shape}"
        )
    return found


def _filter(kernel: Any) -> _vision.Filter:
    found = _weights(kernel, 2)
    return _vision.Filter(size_of(found.shape[::-1]), found.ravel().tolist())


def _gives_floats(image: Array, dtype: DTypeLike | None) -> bool:
    if (wanted := np.dtype(image.dtype if dtype is None else dtype)) not in (np.uint8, np.float32):
        raise TypeError(f"an image is of uint8 or float32, not of {wanted}")
    return wanted == np.float32


def correlate(
    image: Any, kernel: Any, *, border: str = "reflect101", value: PerChannel = 0, dtype: DTypeLike | None = None
) -> Array:
    """Sums each neighbourhood by the kernel as it stands, as `cv2.filter2D` does."""
    source = as_image(image)
    return _vision.correlate(source, _filter(kernel), outside_of(source, border, value), _gives_floats(source, dtype))


def correlate_separable(
    image: Any,
    across: Any,
    down: Any,
    *,
    border: str = "reflect101",
    value: PerChannel = 0,
    dtype: DTypeLike | None = None,
) -> Array:
    source, weights = as_image(image), (_weights(across, 1).tolist(), _weights(down, 1).tolist())
    return _vision.correlate_separable(
        source, *weights, outside_of(source, border, value), _gives_floats(source, dtype)
    )


def _turned(kernel: NDArray[np.float64]) -> NDArray[np.float64]:
    """An even side gains a 0, so that the same weight stays at the anchor."""
    return np.pad(np.flip(kernel), [(1 - side % 2, 0) for side in kernel.shape])


def convolve(
    image: Any, kernel: Any, *, border: str = "reflect101", value: PerChannel = 0, dtype: DTypeLike | None = None
) -> Array:
    """With the kernel turned round, as `scipy.ndimage.convolve` has it."""
    return correlate(image, _turned(_weights(kernel, 2)), border=border, value=value, dtype=dtype)


def convolve_separable(
    image: Any,
    across: Any,
    down: Any,
    *,
    border: str = "reflect101",
    value: PerChannel = 0,
    dtype: DTypeLike | None = None,
) -> Array:
    return correlate_separable(
        image, _turned(_weights(across, 1)), _turned(_weights(down, 1)), border=border, value=value, dtype=dtype
    )


def gaussian_blur(
    image: Any,
    sigma: float | tuple[float, float] = 0,
    size: int | Size = 0,
    *,
    border: str = "reflect101",
    value: PerChannel = 0,
) -> Array:
    """Either of sigma and the odd size follows from the other, if it is 0."""
    source, (across, down) = as_image(image), np.broadcast_to(sigma, 2).tolist()
    return _vision.gaussian_blur(source, size_of(size), across, down, outside_of(source, border, value))


def median_blur(image: Any, size: int = 3) -> Array:
    return _vision.median_blur(as_image(image), whole(size, "size"))


def sobel(image: Any, dx: int, dy: int, size: int = 3, *, border: str = "reflect101", value: PerChannel = 0) -> Array:
    """A derivative of those orders, in float32."""
    source = as_image(image)
    return _vision.sobel(
        source, whole(dx, "dx"), whole(dy, "dy"), whole(size, "size"), outside_of(source, border, value)
    )


def canny(image: Any, low: float, high: float, size: int = 3, *, l2: bool = False) -> Array:
    """Edges are 255 and the rest 0. It does not blur the image first."""
    return _vision.canny(as_image(image), low, high, whole(size, "size"), bool(l2))


def _footprint(footprint: Any, shape: str) -> _vision.Filter:
    if shape not in ("rectangle", "ellipse", "cross"):
        raise ValueError(f"shape is rectangle, ellipse or cross, not {shape!r}")
    if np.ndim(footprint) == 2:
        return _filter(footprint)
    width, height = pair_of(footprint)
    if min(width, height) < 1 or width * height > _MOST_WEIGHTS:
        raise ValueError(f"a footprint has 1 to {_MOST_WEIGHTS} places, not {width} by {height}")
    y, x = abs(np.indices((height, width)) - [[[height // 2]], [[width // 2]]])
    if shape == "ellipse":
        return _filter(x <= np.rint(width // 2 * np.sqrt(1 - (y / (height // 2)) ** 2 if height > 1 else 0)))
    return _filter((x * y == 0) | (shape == "rectangle"))


def morphology(
    image: Any, operation: str, footprint: Any = 3, *, shape: str = "rectangle", iterations: int = 1
) -> Array:
    """One of erode, dilate, open, close, gradient, tophat and blackhat.

    The footprint is an array of flags, or the size of a rectangle, an ellipse or a cross.
    """
    source, places = as_image(image), _footprint(footprint, shape)
    if whole(iterations, "iterations") < 1:
        raise ValueError(f"iterations is at least 1, not {iterations}")

    def passes(*are_greatest: bool) -> Array:
        result = source
        for is_greatest in are_greatest:
            for _ in range(iterations):
                result = _vision.extreme_of(result, places, is_greatest)
        return result

    def less(a: Array, b: Array) -> Array:
        return (xp.maximum(a, b) if a.dtype == np.uint8 else a) - b

    operations = {
        "erode": lambda: passes(False),
        "dilate": lambda: passes(True),
        "open": lambda: passes(False, True),
        "close": lambda: passes(True, False),
        "gradient": lambda: less(passes(True), passes(False)),
        "tophat": lambda: less(source, passes(False, True)),
        "blackhat": lambda: less(passes(True, False), source),
    }
    if operation not in operations:
        raise ValueError(f"operation is one of {', '.join(operations)}, not {operation!r}")
    return operations[operation]()


def erode(image: Any, footprint: Any = 3, *, shape: str = "rectangle", iterations: int = 1) -> Array:
    return morphology(image, "erode", footprint, shape=shape, iterations=iterations)


def dilate(image: Any, footprint: Any = 3, *, shape: str = "rectangle", iterations: int = 1) -> Array:
    return morphology(image, "dilate", footprint, shape=shape, iterations=iterations)
