"""JPEG and PNG."""

from typing import Any

from sateen import _vision
from sateen._devices import DeviceLike, ordinal_of
from sateen._native import Array
from sateen.vision._arguments import PathLike, as_image, whole

_CHANNELS = {"own": 0, "grey": 1, "gray": 1, "rgb": 3, "rgba": 4}


def _channels(mode: str) -> int:
    if str(mode).lower() not in _CHANNELS:
        raise ValueError(f"mode is rgb, grey, rgba or own, not {mode!r}")
    return _CHANNELS[mode.lower()]


def load(path: PathLike, mode: str = "rgb", *, upright: bool = True, device: DeviceLike = None) -> Array:
    """A file's pixels as uint8, turned as its EXIF data says. The mode is rgb, grey, rgba, or the file's `own`."""
    return _vision.load_file(path, _channels(mode), bool(upright), ordinal_of(device))


def decode(data: bytes, mode: str = "rgb", *, upright: bool = True, device: DeviceLike = None) -> Array:
    """As `load`, from a file's bytes."""
    file = data if isinstance(data, bytes) else memoryview(data).tobytes()
    return _vision.decode(file, _channels(mode), bool(upright), ordinal_of(device))


def save(image: Any, path: PathLike, *, quality: int = 90) -> None:
    """Writes a .png, .jpg or .jpeg whole, or leaves what was there."""
    _vision.save_file(as_image(image), path, whole(quality, "quality"))


def encode(image: Any, format: str = "png", *, quality: int = 90) -> bytes:
    return _vision.encode(as_image(image), "." + format.lstrip("."), whole(quality, "quality"))
