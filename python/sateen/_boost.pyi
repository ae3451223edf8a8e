from collections.abc import Sequence
from enum import Enum
from typing import Any

from numpy.typing import NDArray

from sateen._native import Array

class Criterion(Enum):
    newton = 0
    squares = 1
    entropy = 2

class Loss(Enum):
    squares = 0
    logistic = 1
    softmax = 2
    poisson = 3
    tweedie = 4
    huber = 5
    pseudo_huber = 6
    quantile = 7

class Rules:
    criterion: Criterion
    max_depth: int
    max_leaves: int
    is_leaf_wise: bool
    l1: float
    l2: float
    max_step: float
    min_gain: float
    min_hessian: float
    min_leaf_rows: int
    min_split_rows: int
    level_share: float
    node_share: float
    max_one_hot: int
    max_members: int
    category_smoothing: float
    category_l2: float
    min_category_rows: int

class Team:
    def __init__(self, id: bytes, rank: int, size: int, device: int, /) -> None: ...
    @staticmethod
    def make_id() -> bytes: ...
    @property
    def rank(self) -> int: ...
    @property
    def size(self) -> int: ...
    def abort(self) -> None: ...
    def sum(self, terms: Array, /) -> Array: ...

class Grown:
    def parts(self) -> tuple[bytes, bytes, bytes]: ...

class Binned:
    def __init__(self, x: Array, cuts: Array, are_categorical: Sequence[bool], /) -> None: ...

class Grower:
    def __init__(
        self, binned: Binned, rules: Rules, team: Team | None, shares_features: bool, earlier_rows: int
    ) -> None: ...
    def grow(
        self, gradients: Array, row_share: float, feature_share: float, row_seed: int, feature_seed: int, /
    ) -> Grown: ...
    def add(self, values: Sequence[float], margins: Array, /) -> None: ...

class Ensemble:
    def __init__(
        self,
        trees: Sequence[tuple[NDArray[Any], NDArray[Any], NDArray[Any], int]],
        features: int,
        outputs: int,
        width: int,
        device: int,
        /,
    ) -> None: ...
    def add(self, x: Array, first: int, end: int, margins: Array, /) -> None: ...
    def leaves(self, x: Array, first: int, end: int, /) -> Array: ...

class Stop:
    def set(self) -> None: ...

def find_cuts(sample: Array, weights: Array | None, most: int, /) -> Array: ...
def bootstrap(rows: int, draws: int, weights: Array | None, seed: int, device: int, /) -> Array: ...
def grow_forest(
    binned: Binned,
    targets: Array,
    classes: int,
    weights: Array | None,
    draws: int,
    rules: Rules,
    features: int,
    seeds: Sequence[int],
    stop: Stop,
    zooms: bool,
    /,
) -> list[Grown]: ...
def gradients(loss: Loss, parameter: float, margins: Array, targets: Array, weights: Array | None, /) -> Array: ...
def ranking_gradients(
    margins: Array,
    gains: Array,
    starts: Array,
    ideals: Array | None,
    weights: Array | None,
    top: int,
    hessian_factor: float,
    /,
) -> Array: ...
def ranked_rows(scores: Array, starts: Array, /) -> Array: ...
def discounted_gains(scores: Array, gains: Array, starts: Array, top: int, /) -> Array: ...
