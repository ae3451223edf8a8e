"""Operators that move pixels. A pixel's coordinates are those of its centre, from (0, 0) at the top left."""

import math
from typing import Any

import numpy as np

from sateen import _vision
from sateen._native import Array
from sateen.vision._arguments import PerChannel, Size, as_image, chosen, on_host, outside_of, size_of, whole


def resize(image: Any, size: Size, method: str = "bilinear", like: str = "pillow") -> Array:
    """Gives what the library named gives. Pillow's methods average more pixels as they shrink, and OpenCV's do not.

    Both have nearest, bilinear, bicubic and lanczos. Pillow also has box and hamming, and OpenCV has area.
    """
    if np.ndim(size) == 0:
        raise TypeError(f"a size is (width, height), not {size!r}")
    choices = chosen(_vision.Method, method, "method"), chosen(_vision.Like, like, "like")
    return _vision.resize(as_image(image), size_of(size), *choices)


def crop(image: Any, x: int, y: int, width: int, height: int) -> Array:
    return _vision.crop(as_image(image), whole(x, "x"), whole(y, "y"), size_of((width, height)))


def flip(image: Any, direction: str = "horizontal") -> Array:
    if direction not in ("horizontal", "vertical", "both"):
        raise ValueError(f"direction is horizontal, vertical or both, not {direction!r}")
    return _vision.flip(as_image(image), direction != "vertical", direction != "horizontal")


def _extent(image: Array) -> Size:
    if image.ndim < 2:
        raise ValueError(f"an image has a height and a width, not the shape {image.shape}")
    return image.shape[1], image.shape[0]


def warp_perspective(
    image: Any,
    matrix: Any,
    size: Size | None = None,
    *,
    method: str = "bilinear",
    border: str = "constant",
    value: PerChannel = 0,
    inverse: bool = False,
) -> Array:
    """The 3 by 3 matrix takes the image's points to the result's, or with `inverse` the other way."""
    source, given = as_image(image), on_host(matrix)
    if given.shape != (3, 3) or not np.isfinite(given).all():
        raise ValueError(f"a perspective warp needs a finite matrix of shape (3, 3), not {given.tolist()}")
    to_source = (given if inverse else np.linalg.inv(given)).ravel().tolist()
    size = _extent(source) if size is None else size
    return _vision.warp(
        source, to_source, size_of(size), chosen(_vision.Method, method, "method"), outside_of(source, border, value)
    )


def warp_affine(
    image: Any,
    matrix: Any,
    size: Size | None = None,
    *,
    method: str = "bilinear",
    border: str = "constant",
    value: PerChannel = 0,
    inverse: bool = False,
) -> Array:
    """The same with a 2 by 3 matrix."""
    if (given := on_host(matrix)).shape != (2, 3):
        raise ValueError(f"an affine warp needs a matrix of shape (2, 3), not {given.shape}")
    square = np.vstack([given, [0, 0, 1]])
    return warp_perspective(image, square, size, method=method, border=border, value=value, inverse=inverse)


def rotate(
    image: Any,
    degrees: float,
    *,
    expand: bool = False,
    method: str = "bilinear",
    border: str = "constant",
    value: PerChannel = 0,
) -> Array:
    """Counter-clockwise about the middle. With `expand` the result is large enough to hold all of the image."""
    source = as_image(image)
    given = np.array(_extent(source))
    if not math.isfinite(degrees):
        raise ValueError(f"an angle is finite, not {degrees}")
    if degrees % (90 if expand or given[0] == given[1] else 180) == 0:
        return _vision.turn(source, int(degrees // 90 % 4))
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    turn = np.array([[cos, sin], [-sin, cos]])
    reach = abs(turn) @ given
    size = (np.ceil((given + reach) / 2) - np.floor((given - reach) / 2)).astype(int) if expand else given
    matrix = np.column_stack([turn, (size - 1) / 2 - turn @ (given - 1) / 2])
    return warp_affine(source, matrix, (size[0], size[1]), method=method, border=border, value=value)
