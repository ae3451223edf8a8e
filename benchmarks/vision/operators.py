#!/usr/bin/env python3
"""Times image operators at 4K beside OpenCV on the host's cores, and a 7x7 convolution beside a copy of its image."""

import functools
import time
import timeit
from collections.abc import Callable
from typing import Any

import cv2
import numpy as np

import sateen
from sateen import array as xp
from sateen import vision


def best_time(run: Callable[[], Any]) -> float:
    """A GPU is given many calls at once, so that the wait for it counts for little."""
    calls, times = 1 if sateen.Device().kind == "cpu" else 50, []
    for _ in range(8):
        start = time.perf_counter()
        for _ in range(calls):
            run()
        sateen.synchronize()
        times.append((time.perf_counter() - start) / calls)
    return min(times)


def main() -> None:
    random = np.random.default_rng(0)
    rgb = cv2.resize(
        random.integers(256, size=(108, 192, 3), dtype=np.uint8), (3840, 2160), interpolation=cv2.INTER_CUBIC
    )
    grey, floats, kernel = rgb[..., 0].copy(), rgb[..., 0].astype(np.float32), random.random((7, 7), np.float32)
    nv12, turn = np.vstack([grey, grey[:1080]]), cv2.getRotationMatrix2D((1920, 1080), 20, 1)
    cases: dict[str, tuple[Any, Callable[[Any], Any], Callable[[Any], Any]]] = {
        "7x7 convolution, float32": (
            floats,
            lambda x: vision.correlate(x, kernel),
            lambda x: cv2.filter2D(x, -1, kernel),
        ),
        "Gaussian, sigma 2": (rgb, lambda x: vision.gaussian_blur(x, 2), lambda x: cv2.GaussianBlur(x, (0, 0), 2)),
        "bilinear to 1280x720": (
            rgb,
            lambda x: vision.resize(x, (1280, 720), like="opencv"),
            lambda x: cv2.resize(x, (1280, 720)),
        ),
        "affine warp": (rgb, lambda x: vision.warp_affine(x, turn), lambda x: cv2.warpAffine(x, turn, (3840, 2160))),
        "NV12 to RGB": (
            nv12,
            lambda x: vision.convert(x, "nv12", "rgb"),
            lambda x: cv2.cvtColor(x, cv2.COLOR_YUV2RGB_NV12),
        ),
        "RGB to HSV": (rgb, lambda x: vision.convert(x, "rgb", "hsv"), lambda x: cv2.cvtColor(x, cv2.COLOR_RGB2HSV)),
        "3x3 median, grey": (grey, vision.median_blur, lambda x: cv2.medianBlur(x, 3)),
        "5x5 dilation, grey": (grey, lambda x: vision.dilate(x, 5), lambda x: cv2.dilate(x, np.ones((5, 5)))),
        "Canny, grey": (grey, lambda x: vision.canny(x, 40, 80), lambda x: cv2.Canny(x, 40, 80)),
        "equalize, grey": (grey, vision.equalize, cv2.equalizeHist),
    }
    print("| Operator | ms | Speed over OpenCV's | Over a copy's |\n|---|---|---|---|")
    for name, (image, ours, theirs) in cases.items():
        there = xp.asarray(image, copy=True)
        seconds = best_time(functools.partial(ours, there))
        peer = min(timeit.repeat(functools.partial(theirs, image), number=1, repeat=8))
        share = f"{best_time(there.copy) / seconds:.2f} " if image is floats else ""
        print(f"| {name} | {seconds * 1e3:.3g} | {peer / seconds:.2f} | {share}|", flush=True)


if __name__ == "__main__":
    main()
