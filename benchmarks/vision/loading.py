#!/usr/bin/env python3
"""Times ImageNet's training pipeline in Sateen and in torchvision's loader, with a worker for each core.

With no folder, the files are random pieces of two photographs, at ImageNet's usual sizes. Batches end on the device.
"""

import argparse
import importlib.util
import os
import tempfile
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import numpy as np
import torch
from PIL import Image
from torchvision import datasets, transforms

import sateen
from sateen.vision import augment

MEAN, STD = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)


def make_files(folder: Path, count: int) -> None:
    found = importlib.util.find_spec("sklearn")
    assert found and found.origin, "the photographs come with scikit-learn"
    photos = [Image.open(path) for path in (Path(found.origin).parent / "datasets/images").glob("*.jpg")]
    random, distinct = np.random.default_rng(0), 256
    for k in range(count):
        (path := folder / str(k % 10) / f"{k}.jpg").parent.mkdir(exist_ok=True)
        if k >= distinct:
            path.hardlink_to(folder / str(k % distinct % 10) / f"{k % distinct}.jpg")
            continue
        left, top = int(random.integers(100)), int(random.integers(100))
        size = [(500, 375), (375, 500), (500, 333)][k % 3]
        photos[k % len(photos)].resize(size, box=(left, top, left + 500, top + 320)).save(
            path, quality=95, subsampling=k % 3
        )


def rate(epoch: Callable[[], Iterable[Any]], finish: Callable[[], object]) -> float:
    """The better of two epochs, after one to warm up."""
    rates = []
    for _ in range(3):
        start = time.perf_counter()
        count = sum(len(images) for images in epoch())
        finish()
        rates.append(count / (time.perf_counter() - start))
    return max(rates[1:])


def compare(folder: Path, batch: int, jitters: bool) -> None:
    place = "cpu" if sateen.Device().kind == "cpu" else "cuda"
    colours = (0.4, 0.4, 0.4, 0.1)
    steps = [
        transforms.RandomResizedCrop(224),
        transforms.RandomHorizontalFlip(),
        *[transforms.ColorJitter(*colours)] * jitters,
    ]
    pictures = datasets.ImageFolder(
        folder, transforms.Compose([*steps, transforms.ToTensor(), transforms.Normalize(MEAN, STD)])
    )
    workers = len(os.sched_getaffinity(0))
    loader = torch.utils.data.DataLoader(
        pictures, batch, True, num_workers=workers, pin_memory=place != "cpu", persistent_workers=True
    )
    theirs = rate(
        lambda: (x.to(place, non_blocking=True) for x, _ in loader), lambda: torch.ones(1, device=place).item()
    )
    own = [
        augment.RandomResizedCrop(224),
        augment.Flip(),
        *[augment.ColorJitter(*colours)] * jitters,
        augment.Normalize(MEAN, STD),
    ]
    pipeline = augment.Pipeline(folder, own, batch)
    ours = rate(lambda: (x for x, _ in pipeline.torch()), sateen.synchronize)
    name = "With colour jitter too" if jitters else "Random resized crop and flip"
    print(f"| {name} | {ours:,.0f} | {theirs:,.0f} | {ours / theirs:.2f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, help="with a subfolder for each class")
    parser.add_argument("--batch", type=int, default=64)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        if not given.folder:
            make_files(Path(temporary), 768 * len(os.sched_getaffinity(0)))
        print("| Images a second | Sateen | torchvision | Ratio |\n|---|---|---|---|")
        for jitters in (False, True):
            compare(given.folder or Path(temporary), given.batch, jitters)


if __name__ == "__main__":
    main()
