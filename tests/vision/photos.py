"""Real photographs, which come with scikit-learn and Matplotlib, and a comparison of images."""

import functools
import importlib.util
from pathlib import Path

import numpy as np
from PIL import Image


def _in_package(name, path):
    return Path(importlib.util.find_spec(name).origin).parent / path


FILES = {
    "temple": _in_package("sklearn", "datasets/images/china.jpg"),
    "flower": _in_package("sklearn", "datasets/images/flower.jpg"),
    "portrait": _in_package("matplotlib", "mpl-data/sample_data/grace_hopper.jpg"),
}


@functools.cache
def photo(name="temple", channels=3, dtype="uint8"):
    """Its sides are odd. A fourth channel has all the values, and is clear in places."""
    picture = Image.open(FILES[name]).crop((100, 60, 401, 287))
    pixels = np.asarray(picture.convert("L" if channels == 1 else "RGB"))
    if channels in (2, 4):
        alpha = (np.indices(pixels.shape[:2]).sum(0) * 3 % 400 - 70).clip(0, 255).astype("uint8")
        pixels = np.dstack([pixels[..., : channels - 1], alpha])
    return pixels if dtype == "uint8" else pixels.astype(dtype) / 255


KINDS = [(3, "uint8"), (1, "uint8"), (4, "uint8"), (1, "float32"), (3, "float32")]


def assert_within(ours, theirs, levels):
    """Floats are from 0 to 1, and may differ by a little of a level if bytes must be the same."""
    ours, theirs = ours.get(), np.asarray(theirs)
    assert (ours.shape, ours.dtype) == (theirs.shape, theirs.dtype)
    allowed = levels if ours.dtype == np.uint8 else 0.05 / 255
    assert abs(ours.astype(float) - theirs).max() <= allowed
