"""Random numbers, with the names of NumPy's Generator. A seed gives the same numbers on every device, to rounding."""

import math
import operator
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from sateen import _native
from sateen._devices import DeviceLike, ordinal_of
from sateen._native import Array
from sateen.array._creation import arange
from sateen.array._elementwise import exp, log, log1p, minimum
from sateen.array._exchange import asarray
from sateen.array._manipulation import reshape, take
from sateen.array._sorting import argsort, searchsorted
from sateen.array._types import Shape, as_dtype, as_shape, iinfo

__all__ = ["Generator", "default_rng"]


def _shape(size: Shape | None) -> tuple[int, ...]:
    return () if size is None else as_shape(size)


def _require_scale(name: str, scale: float) -> None:
    if not scale >= 0:
        raise ValueError(f"{name} cannot be negative or NaN, as {scale} is")


class Generator:
    """Philox, from a seed of any size. Its arrays are on `device`, or else on the one that is current at each call."""

    def __init__(self, seed: int | Sequence[int] | None = None, *, device: DeviceLike = None) -> None:
        self._source = _native.Generator(int(np.random.SeedSequence(seed).generate_state(1, np.uint64)[0]), 0)
        self._device = device

    def __getstate__(self) -> tuple[int, int, DeviceLike]:
        return self._source.seed, self._source.position, self._device

    def __setstate__(self, state: tuple[int, int, DeviceLike]) -> None:
        self._source, self._device = _native.Generator(*state[:2]), state[2]

    def uniform(
        self, low: float = 0.0, high: float = 1.0, size: Shape | None = None, dtype: DTypeLike = float
    ) -> Array:
        if not math.isfinite(high - low):
            raise OverflowError(f"the range from {low} to {high} is not finite")
        return self._source.uniform(_shape(size), low, high - low, as_dtype(dtype), ordinal_of(self._device))

    def random(self, size: Shape | None = None, dtype: DTypeLike = float) -> Array:
        """In [0, 1)."""
        return self.uniform(0.0, 1.0, size, dtype)

    def normal(
        self, loc: float = 0.0, scale: float = 1.0, size: Shape | None = None, dtype: DTypeLike = float
    ) -> Array:
        _require_scale("scale", scale)
        return self._source.normal(_shape(size), loc, scale, as_dtype(dtype), ordinal_of(self._device))

    def standard_normal(self, size: Shape | None = None, dtype: DTypeLike = float) -> Array:
        return self.normal(0.0, 1.0, size, dtype)

    def lognormal(
        self, mean: float = 0.0, sigma: float = 1.0, size: Shape | None = None, dtype: DTypeLike = float
    ) -> Array:
        _require_scale("sigma", sigma)
        return exp(self.normal(mean, sigma, size, dtype))

    def exponential(self, scale: float = 1.0, size: Shape | None = None, dtype: DTypeLike = float) -> Array:
        _require_scale("scale", scale)
        return log1p(self.uniform(0.0, -1.0, size, dtype)) * -scale

    def poisson(self, lam: float = 1.0, size: Shape | None = None) -> Array:
        return self._source.poisson(_shape(size), lam, ordinal_of(self._device))

    def integers(
        self,
        low: int,
        high: int | None = None,
        size: Shape | None = None,
        dtype: DTypeLike = int,
        endpoint: bool = False,
    ) -> Array:
        first, end = (0, operator.index(low)) if high is None else (operator.index(low), operator.index(high))
        end += endpoint
        wanted = as_dtype(dtype)
        least, most = (0, 1) if wanted.kind == "b" else (iinfo(wanted).min, iinfo(wanted).max)
        if not least <= first < end <= most + 1:
            raise ValueError(f"the integers from {first} up to {end} are none, or do not all fit {wanted}")
        return self._source.integers(
            _shape(size), first % 2**64, (end - first) % 2**64, wanted, ordinal_of(self._device)
        )

    def _order(self, count: int, device: DeviceLike) -> Array:
        return argsort(self._source.integers(count, 0, 0, as_dtype("uint64"), ordinal_of(device)))

    def permutation(self, x: int | Array, axis: int = 0) -> Array:
        if isinstance(x, Array):
            return take(x, self._order(x.shape[axis], x.device), axis=axis)
        return self._order(x, self._device)

    def shuffle(self, x: Array, axis: int = 0) -> None:
        x[...] = self.permutation(x, axis)

    def choice(
        self, a: int | Array, size: Shape | None = None, replace: bool = True, p: Any = None, axis: int = 0
    ) -> Array:
        count, shape = a.shape[axis] if isinstance(a, Array) else a, _shape(size)
        if not replace and math.prod(shape) > count:
            raise ValueError(f"{math.prod(shape)} of {count} cannot be chosen without replacement")
        if p is not None:
            chosen = self._weighted(asarray(p, dtype=float, device=ordinal_of(self._device)), count, shape, replace)
        elif replace:
            chosen = self.integers(count, size=shape)
        else:
            chosen = reshape(self.permutation(count)[: math.prod(shape)], shape, copy=True)
        return take(a, chosen.to_device(a.device), axis=axis) if isinstance(a, Array) else chosen

    def _weighted(self, p: Array, count: int, shape: tuple[int, ...], replace: bool) -> Array:
        if p.shape != (count,) or not (p >= 0).all() or not math.isclose(float(p.sum()), 1, abs_tol=1e-4):
            raise ValueError(f"p must be {count} probabilities that add up to 1")
        if replace:
            ends = p.cumsum()
            last_possible = (arange(count, device=p.device) * (p > 0)).max()
            return minimum(searchsorted(ends, self.random(shape) * ends[-1], side="right"), last_possible)
        if int((p > 0).sum()) < math.prod(shape):
            raise ValueError(f"fewer than {math.prod(shape)} of the probabilities are positive")
        # The order in which exponential clocks ring, each at the rate of its weight.
        order = argsort(log(self.exponential(size=count)) - log(p))
        return reshape(order[: math.prod(shape)], shape, copy=True)


def default_rng(seed: int | Sequence[int] | Generator | None = None, *, device: DeviceLike = None) -> Generator:
    return seed if isinstance(seed, Generator) else Generator(seed, device=device)
