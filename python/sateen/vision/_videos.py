"""H.264 as frames on a device. FFmpeg's libraries are loaded when the first reader or writer is made."""

import weakref
from collections.abc import Iterator
from threading import Lock
from typing import Any, NamedTuple, Self

from sateen import _vision
from sateen._devices import DeviceLike, ordinal_of
from sateen._native import Array
from sateen.vision._arguments import PathLike, Size, as_image, chosen, encoding_of, size_of, whole


class Frame(NamedTuple):
    image: Array
    # In seconds from the first.
    time: float


class VideoReader:
    """The frames of an MP4, Matroska or raw H.264 file, as rgb, nv12 or i420. It decodes a few ahead on its own thread.

    A damaged file gives its good frames, and then raises ValueError. `hardware` asks for the card's decoder.
    """

    def __init__(
        self, path: PathLike, format: str = "rgb", *, device: DeviceLike = None, hardware: bool = False
    ) -> None:
        from sateen import _video

        self._reader = _video.Reader(path, chosen(_vision.Space, format, "format"), bool(hardware), ordinal_of(device))
        self._lock = Lock()
        weakref.finalize(self, _closing, self._lock, self._reader.close)
        width, height, self.fps, self.frame_count, self.duration, standard, self.full_range = self._reader.facts()
        self.size, self.standard = (width, height), standard.name

    def read(self) -> Frame | None:
        """The next frame, or None at the end."""
        with self._lock:
            found = self._reader.read()
        return Frame(*found) if found else None

    def seek(self, time: float) -> None:
        """The next frame is then the one that shows at this many seconds."""
        with self._lock:
            self._reader.seek(time)

    def close(self) -> None:
        _closing(self._lock, self._reader.close)

    def __iter__(self) -> Iterator[Frame]:
        return iter(self.read, None)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class VideoWriter:
    """Writes a .mp4, .mov, .mkv, .h264 or .264 file, which appears when it is closed. It encodes on its own thread.

    `quality` is from 0, which loses nothing of NV12, to 51, and is not used with a `bit_rate`. `hardware` asks for the
    card's encoder. A `with` block that ends in an exception writes nothing.
    """

    def __init__(
        self,
        path: PathLike,
        size: Size,
        fps: float = 30,
        *,
        format: str = "rgb",
        quality: int = 23,
        bit_rate: int = 0,
        preset: str = "medium",
        standard: str = "bt709",
        full_range: bool = False,
        hardware: bool = False,
    ) -> None:
        from sateen import _video

        space, encoding = chosen(_vision.Space, format, "format"), encoding_of(standard, full_range)
        rates = float(fps), whole(quality, "quality"), whole(bit_rate, "bit_rate")
        self._writer = _video.Writer(
            path, _video.Settings(size_of(size), *rates, preset, space, encoding, bool(hardware))
        )
        self._lock = Lock()
        # One that is dropped keeps its frames, as a file does.
        self._finish = weakref.finalize(self, _closing, self._lock, self._writer.close)

    def write(self, image: Any, time: float | None = None) -> None:
        """With no time, it comes 1 / fps after the last."""
        with self._lock:
            self._writer.write(as_image(image), time)

    def close(self) -> None:
        self._finish()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, *_: object) -> None:
        if kind is not None:
            _closing(self._lock, self._writer.discard)
        self.close()


def _closing(lock: Lock, close: Any) -> None:
    with lock:
        close()
