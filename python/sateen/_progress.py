"""How a long fit shows its progress."""

import sys
import time
from typing import Self

import numpy as np


class Progress:
    """A line on the standard error that follows a fit, in a `with` block.

    With `verbose` it is always written. Otherwise only a terminal or a notebook sees it, after a few seconds.
    """

    PATIENCE_SECONDS = 3.0

    def __init__(self, title: str, total: int | None = None, *, verbose: object = False) -> None:
        self._title, self._total = title, total
        self._rewrites = bool(sys.stderr and (sys.stderr.isatty() or "ipykernel" in sys.modules))
        self._is_verbose = bool(verbose)
        self._start = time.monotonic()
        self._due = self._start + (0 if verbose else self.PATIENCE_SECONDS if self._rewrites else np.inf)
        self._width = 0
        self._latest: tuple[int, str] | None = None

    def update(self, done: int, note: str = "") -> None:
        self._latest = done, note
        if time.monotonic() >= self._due:
            self._show()

    def _show(self) -> None:
        if self._latest is None:
            return
        (done, note), self._latest, now = self._latest, None, time.monotonic()
        count = f"{done:,}" if self._total is None else f"{done:,} of {self._total:,}"
        line = ", ".join(filter(None, (f"{self._title}: {count}", note, f"{now - self._start:.0f} s")))
        text, end = (f"\r{line:{self._width}}", "") if self._rewrites else (line, "\n")
        print(text, end=end, file=sys.stderr, flush=True)
        self._width, self._due = len(line), now + (0.2 if self._rewrites else 1)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._is_verbose:
            self._show()
        if self._rewrites and self._width:
            print("\n" if self._is_verbose else f"\r{'':{self._width}}\r", end="", file=sys.stderr, flush=True)
