"""Which files make each batch, and the threads that make batches ahead."""

import collections
import contextlib
import dataclasses
import os
import queue
import warnings
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sateen import _vision
from sateen import array as xp
from sateen._devices import DeviceLike, Stream, ordinal_of
from sateen._native import Array
from sateen.vision._arguments import PathLike, whole
from sateen.vision.augment._steps import Mixup, Step, compiled

_SUFFIXES = (".jpg", ".jpeg", ".png")
_ORDER, _KEYS, _SHARES = range(3)


class CorruptFileError(ValueError):
    """A pipeline's file cannot be read. `path` is the file."""

    path: Path


@dataclasses.dataclass(frozen=True)
class Batch:
    """It unpacks as `images, labels`."""

    # Of shape (pictures, 3, height, width), in float32.
    images: Array
    # After a Mixup, each picture's share of each class.
    labels: Array | None
    # The places of the pictures among the pipeline's files.
    indices: NDArray[np.int64]
    # For each picture, those of its boxes that are still in view.
    boxes: list[NDArray[np.float32]] | None

    def __iter__(self) -> Iterator[Array | None]:
        return iter((self.images, self.labels))


def _in_folder(folder: Path) -> tuple[list[Path], list[int] | None, list[str]]:
    """Each subfolder is a class. With none, the pictures have no labels."""

    def pictures(paths: Iterator[Path]) -> list[Path]:
        return sorted(
            each
            for each in paths
            if each.suffix.lower() in _SUFFIXES and not each.name.startswith(".") and not each.is_dir()
        )

    classes = sorted(each.name for each in folder.iterdir() if each.is_dir() and not each.name.startswith("."))
    loose = pictures(folder.iterdir())
    if not classes:
        return loose, None, []
    if loose:
        raise ValueError(f"{loose[0]} is beside the folders of the classes, and so has none")
    found = [(path, label) for label, name in enumerate(classes) for path in pictures((folder / name).rglob("*"))]
    return [path for path, _ in found], [label for _, label in found], classes


def _box_table(given: Any) -> NDArray[np.float32]:
    table = np.asarray(given, np.float32)
    if table.size and (table.ndim != 2 or table.shape[1] < 4):
        raise ValueError(
            f"a picture's boxes are rows of left, top, right, bottom and any more, not of shape {table.shape}"
        )
    return table


def _moved(boxes: NDArray[np.float32], placement: list[float], size: tuple[int, ...]) -> NDArray[np.float32]:
    corners = np.sort(boxes[:, :4].reshape(-1, 2, 2) * placement[::2] + placement[1::2], axis=1).clip(0, size)
    moved = np.hstack([corners.reshape(-1, 4), boxes[:, 4:]], dtype=np.float32)
    return moved[(corners[:, 0] < corners[:, 1]).all(axis=1)]


class Pipeline:
    """Batches of augmented pictures, from a list of files or from a folder with a subfolder for each class.

    Each pass over it is an epoch, and advances `epoch`. What happens to a picture depends only on the seed, the epoch
    and its place among the files. Of `world_size` ranks, each gets as many pictures, of which a few may repeat.
    """

    def __init__(
        self,
        files: PathLike | Sequence[PathLike],
        steps: Sequence[Step],
        batch_size: int = 64,
        *,
        labels: Any = None,
        boxes: Sequence[Any] | None = None,
        shuffle: bool = True,
        seed: int = 0,
        rank: int = 0,
        world_size: int = 1,
        drop_last: bool = False,
        skip_corrupt: bool = False,
        channels_last: bool = False,
        workers: int | None = None,
        device: DeviceLike = None,
    ) -> None:
        self.classes: list[str] = []
        if isinstance(files, str | os.PathLike):
            self.files, of_folders, self.classes = _in_folder(Path(files))
            labels = of_folders if labels is None else labels
        else:
            self.files = [Path(each) for each in files]
        self.labels = None if labels is None else np.asarray(labels)
        if not self.files:
            raise ValueError(f"there is no JPEG or PNG in {files}")
        for name, given in (("labels", self.labels), ("boxes", boxes)):
            if given is not None and len(given) != len(self.files):
                raise ValueError(f"{len(self.files)} files need as many {name}, not {len(given)}")
        if self.labels is not None and self.labels.dtype.kind not in "biuf":
            raise TypeError(f"labels are numbers, not {self.labels.dtype}")
        tables = [_box_table(each) for each in (() if boxes is None else boxes)]
        columns = next((each.shape[1] for each in tables if each.size), 4)
        self._boxes = [each if each.size else each.reshape(0, columns) for each in tables]
        self._steps = compiled(steps := list(steps))
        self._mixup = next((each for each in steps if isinstance(each, Mixup)), None)
        self._workers = len(os.sched_getaffinity(0)) if workers is None else whole(workers, "workers")
        if not (
            0 < whole(batch_size, "batch_size") < 2**16 and 0 <= rank < world_size and self._workers > 0 and seed >= 0
        ):
            raise ValueError(
                "batch_size is from 1 to 65535, rank is below world_size, workers is above 0, and seed is not negative"
            )
        if self._mixup and self.labels is not None and self.labels.dtype.kind in "iu":
            if self.labels.min() < 0:
                raise ValueError("Mixup needs classes that are not negative")
            self._class_count = max(len(self.classes), int(self.labels.max()) + 1)
        self.batch_size, self.epoch = batch_size, 0
        # Why each file was skipped.
        self.skipped: dict[Path, str] = {}
        self._shuffles, self._seed, self._rank, self._world_size = shuffle, seed, rank, world_size
        self._drops_last, self._skips, self._has_channels_last = drop_last, skip_corrupt, bool(channels_last)
        self._device = ordinal_of(device)
        self._idle: queue.SimpleQueue[tuple[_vision.Loader, Stream]] = queue.SimpleQueue()

    def __len__(self) -> int:
        own = -(-len(self.files) // self._world_size)
        return own // self.batch_size if self._drops_last else -(-own // self.batch_size)

    def __iter__(self) -> Iterator[Batch]:
        self.epoch += 1
        return self._batches(self.epoch - 1)

    def torch(self) -> Iterator[tuple[Any, Any]]:
        """An epoch's images and labels as PyTorch's tensors, which share their memory through DLPack."""
        import torch

        for batch in self:
            yield torch.from_dlpack(batch.images), None if batch.labels is None else torch.from_dlpack(batch.labels)

    def _batches(self, epoch: int) -> Iterator[Batch]:
        def random(purpose: int, *more: int) -> np.random.Generator:
            return np.random.default_rng([self._seed, epoch, purpose, *more])

        count, ranks = len(self.files), self._world_size
        order = random(_ORDER).permutation(count) if self._shuffles else np.arange(count)
        own = np.resize(order, -(-count // ranks) * ranks)[self._rank :: ranks]
        keys = random(_KEYS).bit_generator.random_raw(count)
        alpha = self._mixup.alpha if self._mixup else 1
        shares = random(_SHARES, self._rank).beta(alpha, alpha, len(self)).tolist()
        ahead: collections.deque[Future[tuple[Batch | None, dict[Path, str]]]] = collections.deque()
        threads = ThreadPoolExecutor(self._workers, "sateen-augment")
        try:
            for k in range(len(self) + self._workers + 1):
                if k < len(self):
                    indices = own[k * self.batch_size : (k + 1) * self.batch_size]
                    ahead.append(threads.submit(self._make, indices, keys[indices].tolist(), shares[k]))
                if k > self._workers:
                    batch, failures = ahead.popleft().result()
                    self._report(failures)
                    if batch:
                        yield batch
        finally:
            threads.shutdown(wait=False, cancel_futures=True)

    def _report(self, failures: dict[Path, str]) -> None:
        for path, reason in failures.items():
            if not self._skips:
                error = CorruptFileError(f"{path}: {reason} (skip_corrupt=True goes on without such files)")
                error.path = path
                raise error
            if path not in self.skipped:
                warnings.warn(f"skipped {path}: {reason}", stacklevel=3)
            self.skipped[path] = reason

    @contextlib.contextmanager
    def _loader(self) -> Iterator[_vision.Loader]:
        """Each keeps its stream and its pinned memory from one epoch to the next."""
        try:
            loader, stream = self._idle.get_nowait()
        except queue.Empty:
            loader, stream = (
                _vision.Loader(self._steps, self._has_channels_last, self._device),
                Stream(self._device, non_blocking=True),
            )
        with stream:
            yield loader
        self._idle.put((loader, stream))

    def _make(self, indices: NDArray[np.int64], keys: list[int], share: float) -> tuple[Batch | None, dict[Path, str]]:
        with self._loader() as loader:
            images, placements, failed = loader.load([self.files[k] for k in indices], keys, share)
            failures = {self.files[indices[k]]: reason for k, reason in failed.items()}
            if images is None:
                return None, failures
            indices = np.delete(indices, list(failed))
            labels = (
                None if self.labels is None else xp.asarray(self._labels_of(self.labels, indices, share), copy=True)
            )
        boxes = None
        if self._boxes:
            boxes = [
                _moved(self._boxes[k], each, images.shape[:1:-1]) for k, each in zip(indices, placements, strict=True)
            ]
            if self._mixup and len(boxes) > 1:
                boxes = [np.vstack([each, boxes[k - 1]]) for k, each in enumerate(boxes)]
        return Batch(images, labels, indices, boxes), failures

    def _labels_of(self, labels: NDArray[Any], indices: NDArray[np.int64], share: float) -> NDArray[Any]:
        own: NDArray[Any] = labels[indices]
        if not self._mixup:
            return own
        if labels.ndim == 1 and labels.dtype.kind in "iu":
            own = own[:, None] == np.arange(self._class_count)
        mixed: NDArray[np.float32] = (own * share + np.roll(own, 1, axis=0) * (1 - share)).astype(np.float32)
        return mixed
