"""Operators on each pixel's values."""

from typing import Any

import numpy as np

from sateen import _vision
from sateen._native import Array
from sateen.vision._arguments import PerChannel, as_image, channels_of, chosen, encoding_of, per_channel, whole


def convert(image: Any, source: str, target: str, *, standard: str = "bt601", full_range: bool = False) -> Array:
    """Between any two of rgb, bgr, rgba, grey, hsv, yuv, nv12 and i420. The options are of the last three."""
    spaces = (chosen(_vision.Space, each, "a colour space") for each in (source, target))
    return _vision.convert(as_image(image), next(spaces), next(spaces), encoding_of(standard, full_range))


def normalize(
    image: Any, mean: PerChannel = 0, std: PerChannel = 1, *, scale: float | None = None, channels_first: bool = False
) -> Array:
    """(value * scale - mean) / std in float32. The scale is 1 / 255 for bytes and 1 for floats, unless it is given."""
    source = as_image(image)
    if scale is None:
        scale = 1 / 255 if source.dtype == np.uint8 else 1
    count = channels_of(source)
    return _vision.normalize(
        source, scale, per_channel(mean, count, "mean"), per_channel(std, count, "std"), bool(channels_first)
    )


def histogram(image: Any, bins: int = 256, range: tuple[float, float] | None = None) -> Array:
    """Counts of shape (bins,) or (channels, bins). A range leaves out its end. The default is all of 0 to 255, or 1."""
    source = as_image(image)
    low, high = range or (0, 256 if source.dtype == np.uint8 else 1 + 2**-40)
    return _vision.histogram(source, whole(bins, "bins"), low, high)


def equalize(image: Any) -> Array:
    """Spreads the values of each channel of bytes evenly."""
    return _vision.equalize(as_image(image))
