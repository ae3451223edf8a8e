"""From what users pass to what the compiled module takes."""

import operator
import os
from collections.abc import Sequence
from enum import Enum
from typing import Any, TypeAlias, TypeVar

import numpy as np

from sateen import _vision
from sateen import array as xp
from sateen._native import Array

PathLike: TypeAlias = str | os.PathLike[str]
Size: TypeAlias = tuple[int, int]
PerChannel: TypeAlias = float | Sequence[float]
Choice = TypeVar("Choice", bound=Enum)

_OTHER_SPELLINGS = {
    "gray": "grey",
    "linear": "bilinear",
    "cubic": "bicubic",
    "lanczos4": "lanczos",
    "reflect_101": "reflect101",
}


def as_image(image: Any) -> Array:
    mode = getattr(image, "mode", None)
    if isinstance(mode, str) and mode not in ("L", "LA", "RGB", "RGBA", "F"):
        raise ValueError(f"a Pillow image of mode {mode} must be converted first, as to RGB")
    return xp.asarray(image)


def chosen(choices: type[Choice], name: str, what: str) -> Choice:
    key = str(name).lower()
    if (found := choices.__members__.get(_OTHER_SPELLINGS.get(key, key))) is None:
        raise ValueError(f"{what} is one of {', '.join(choices.__members__)}, not {name!r}")
    return found


def whole(number: Any, what: str) -> int:
    try:
        value = operator.index(number)
    except TypeError:
        raise TypeError(f"{what} is a whole number, not {number!r}") from None
    if abs(value) >= 2**31:
        raise ValueError(f"{what} of {value} is past any limit")
    return value


def pair_of(size: int | Sequence[int]) -> Size:
    """One number stands for a square."""
    sides: Any = (size, size) if np.ndim(size) == 0 else size
    if len(sides) != 2:
        raise ValueError(f"a size is (width, height), not {size!r}")
    return whole(sides[0], "a width"), whole(sides[1], "a height")


def size_of(size: int | Sequence[int]) -> _vision.Size:
    return _vision.Size(*pair_of(size))


def per_channel(values: PerChannel, channels: int, what: str) -> list[float]:
    given = np.ravel(np.asarray(values, float))
    if given.size not in (1, channels):
        raise ValueError(f"{what} is one number, or one for each of the {channels} channels, not {given.size}")
    return [float(each) for each in np.resize(given, 4)]


def channels_of(image: Array) -> int:
    return image.shape[2] if image.ndim == 3 else 1


def outside_of(image: Array, border: str, value: PerChannel) -> _vision.Outside:
    return _vision.Outside(chosen(_vision.Border, border, "border"), per_channel(value, channels_of(image), "value"))


def encoding_of(standard: str, full_range: bool) -> _vision.Encoding:
    return _vision.Encoding(chosen(_vision.Standard, standard, "standard"), bool(full_range))


def on_host(values: Any) -> np.typing.NDArray[np.float64]:
    return np.asarray(values.get() if isinstance(values, Array) else values, float)
