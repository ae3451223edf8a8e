from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from sateen._native import Array

_Host: TypeAlias = NDArray[np.float64]

class Points:
    def __init__(self, points: Array, power: float, builds_tree: bool, /) -> None: ...
    def nearest(self, queries: Array, count: int, /) -> tuple[Array, Array]: ...
    def within(self, queries: Array, radius: float, /) -> tuple[Array, Array, Array]: ...
    def clusters(self, radius: float, least_weight: float, weights: Array | None, /) -> tuple[Array, Array]: ...

def column_moments(x: Array, weights: Array | None, /) -> Array: ...
def standardised(x: Array, centres: Array, factors: Array, weights: Array | None, gives_doubles: bool, /) -> Array: ...
def nearest_centres(x: Array, centres: Array, /) -> Array: ...
def squares_to_centres(x: Array, centres: Array, labels: Array, /) -> Array: ...
def move_rows(x: Array, weights: Array | None, old: Array, new: Array, factors: Array, sums: Array, /) -> int: ...
def descend(
    gram: _Host,
    slopes: _Host,
    weights: _Host,
    l1: float,
    l2: float,
    keeps_positive: bool,
    tolerance: float,
    most_sweeps: int,
    seed: int,
    /,
) -> int: ...
def optimise_pairs(
    kernel: _Host,
    lows: _Host,
    highs: _Host,
    margin: float,
    slopes: _Host,
    coefficients: _Host,
    tolerance: float,
    most_steps: int,
    /,
) -> int: ...
