"""The steps of a pipeline, with torchvision's meanings. Colours are from 0 to 1, and `p` is a step's chance."""

import dataclasses
import math
from collections.abc import Sequence
from typing import TypeAlias

import numpy as np

from sateen import _vision
from sateen.vision._arguments import PerChannel, Size, per_channel, size_of, whole

Range: TypeAlias = tuple[float, float]
_TINY = 1e-9


def _range(given: float | Range, name: str, least: float, most: float = 1e9) -> Range:
    low, high = np.broadcast_to(np.asarray(given, float), 2).tolist()
    if not least <= low <= high <= most:
        raise ValueError(f"{name} must be from {least:g} to {most:g}, with the lower end first, not {given!r}")
    return low, high


def _chance(given: float) -> float:
    return _range(float(given), "a chance", 0, 1)[0]


def _size(given: int | Size) -> _vision.Size:
    _vision.require_size(size := size_of(given))
    return size


class Step:
    def __post_init__(self) -> None:
        self._compiled()

    def _compiled(self) -> object:
        raise NotImplementedError


@dataclasses.dataclass(frozen=True)
class RandomResizedCrop(Step):
    """Of a share of the area, and a ratio of width to height."""

    size: int | Size
    scale: Range = (0.08, 1)
    ratio: Range = (3 / 4, 4 / 3)

    def _compiled(self) -> object:
        return _vision.RandomResizedCrop(
            _size(self.size), _range(self.scale, "scale", 0), _range(self.ratio, "ratio", _TINY)
        )


@dataclasses.dataclass(frozen=True)
class Resize(Step):
    """To (width, height). One number is the shorter side."""

    size: int | Size

    def _compiled(self) -> object:
        size = _size(self.size)
        return _vision.Resize(size) if np.ndim(self.size) else _vision.ResizeShorterSide(whole(self.size, "size"))


@dataclasses.dataclass(frozen=True)
class CenterCrop(Step):
    size: int | Size

    def _compiled(self) -> object:
        return _vision.Crop(_size(self.size), False)


@dataclasses.dataclass(frozen=True)
class RandomCrop(Step):
    size: int | Size

    def _compiled(self) -> object:
        return _vision.Crop(_size(self.size), True)


@dataclasses.dataclass(frozen=True)
class Flip(Step):
    """The chances of each."""

    horizontal: float = 0.5
    vertical: float = 0

    def _compiled(self) -> object:
        return _vision.Flip(_chance(self.horizontal), _chance(self.vertical))


@dataclasses.dataclass(frozen=True)
class ColorJitter(Step):
    """In a random order. A number is how far a factor may be from 1, or the hue be turned, in turns."""

    brightness: float | Range = 0
    contrast: float | Range = 0
    saturation: float | Range = 0
    hue: float | Range = 0
    p: float = 1

    def _compiled(self) -> object:
        def around(middle: float, name: str, least: float, most: float = 1e9) -> Range:
            given = getattr(self, name)
            return _range(given if np.ndim(given) else (max(middle - given, least), middle + given), name, least, most)

        factors = around(1, "brightness", 0), around(1, "contrast", 0), around(1, "saturation", 0)
        return _vision.ColourJitter(_chance(self.p), *factors, around(0, "hue", -0.5, 0.5))


@dataclasses.dataclass(frozen=True)
class Blur(Step):
    """A Gaussian. With no size, it reaches three times the greatest sigma each way."""

    sigma: float | Range = (0.1, 2)
    size: int | None = None
    p: float = 1

    def _compiled(self) -> object:
        sigma = _range(self.sigma, "sigma", _TINY, 150)
        size = 2 * math.ceil(3 * sigma[1]) + 1 if self.size is None else whole(self.size, "size")
        if size % 2 == 0 or not 0 < size < 1000:
            raise ValueError(f"a blur's size is odd and under 1000, not {size}")
        return _vision.Blur(_chance(self.p), size, sigma)


@dataclasses.dataclass(frozen=True)
class Noise(Step):
    """Gaussian, after which colours are held between 0 and 1."""

    sigma: float | Range = 0.1
    p: float = 1

    def _compiled(self) -> object:
        return _vision.Noise(_chance(self.p), _range(self.sigma, "sigma", 0))


@dataclasses.dataclass(frozen=True)
class Erase(Step):
    """Sets a box to a value."""

    p: float = 0.5
    scale: Range = (0.02, 0.33)
    ratio: Range = (0.3, 3.3)
    value: float = 0

    def _compiled(self) -> object:
        return _vision.Erase(
            _chance(self.p), _range(self.scale, "scale", 0, 1), _range(self.ratio, "ratio", _TINY), float(self.value)
        )


@dataclasses.dataclass(frozen=True)
class Mixup(Step):
    """Blends each picture with the one before it in its batch, by a share drawn from Beta(alpha, alpha)."""

    alpha: float = 1

    def _compiled(self) -> object:
        _range(float(self.alpha), "alpha", _TINY)
        return _vision.Mixup()


@dataclasses.dataclass(frozen=True)
class Normalize(Step):
    """The defaults are ImageNet's."""

    mean: PerChannel = (0.485, 0.456, 0.406)
    std: PerChannel = (0.229, 0.224, 0.225)

    def _compiled(self) -> object:
        deviations = per_channel(self.std, 3, "std")[:3]
        if 0 in deviations:
            raise ValueError("std must not be 0")
        return _vision.Normalize(per_channel(self.mean, 3, "mean")[:3], deviations)


def compiled(steps: Sequence[Step]) -> list[object]:
    """Checks that the steps make sense in their order."""
    if strangers := [each for each in steps if not isinstance(each, Step)]:
        raise TypeError(f"{strangers[0]!r} is not one of sateen.vision.augment's steps")

    def places(*kinds: type) -> list[int]:
        return [k for k, each in enumerate(steps) if isinstance(each, kinds)]

    framing = places(RandomResizedCrop, Resize, CenterCrop, RandomCrop)
    if not framing or isinstance(steps[framing[-1]]._compiled(), _vision.ResizeShorterSide):
        raise ValueError(
            "a batch needs one size: end the crops and resizes with a step that gives a width and a height"
        )
    if len(places(RandomResizedCrop, Resize)) > 1 or len(places(Mixup)) > 1:
        raise ValueError("a pipeline has at most one step that resizes, and one Mixup")
    if any(k < framing[-1] for k in places(ColorJitter, Blur, Noise, Erase, Mixup, Normalize)):
        raise ValueError("crops and resizes come before the steps that change colours")
    if any(k > first for k in places(ColorJitter, Noise) for first in places(Normalize)):
        raise ValueError("ColorJitter and Noise work on colours from 0 to 1, so they come before Normalize")
    return [each._compiled() for each in steps]
