"""A boosted model, whichever library's it is."""

import dataclasses
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sateen import array as xp
from sateen._estimators import dense, to_device
from sateen._native import Array
from sateen.boost._trees import Trees

MOST_FEATURES, MOST_OUTPUTS, MOST_CATEGORIES = 2**22 - 1, 2**16, 2**24


@dataclasses.dataclass
class Model:
    trees: Trees
    # The margins before any tree.
    base: NDArray[np.float64]
    # As its file has it.
    objective: Any
    link: str
    trees_per_round: int
    names: list[str] | None = None
    categorical: list[int] = dataclasses.field(default_factory=list)
    # For each column of categories in the frame that it was fitted to, what the codes stand for.
    categories: list[list[Any]] = dataclasses.field(default_factory=list)
    # What else its file says.
    notes: dict[str, Any] = dataclasses.field(default_factory=dict)
    link_slope: float = 1
    averages: bool = False
    # XGBoost's number for the type of a feature's categories, where they are integers. It accepts no other type.
    category_types: dict[int, int] = dataclasses.field(default_factory=dict)

    @property
    def rounds(self) -> int:
        return len(self.trees) // self.trees_per_round

    def start(self, x: Array) -> Array:
        return xp.broadcast_to(to_device(self.base, x.device)[:, None], (len(self.base), len(x))).copy()

    def margins(self, x: Array, first: int, end: int, start: Array | None = None) -> Array:
        """Of these rounds, with a row for each output."""
        margins = self.start(x) if start is None else start
        return self.trees.sums(x, first * self.trees_per_round, end * self.trees_per_round, margins)

    def leaves(self, x: Array, first: int, end: int, numbers: Any) -> Array:
        """`numbers(tree)` names each node of one."""
        first, end = first * self.trees_per_round, end * self.trees_per_round
        names = [np.zeros(0, np.int32), *map(numbers, self.trees.trees[first:end])]
        starts = to_device(np.cumsum([len(each) for each in names[:-1]], dtype=int), x.device)
        return to_device(np.concatenate(names), x.device, np.int32)[self.trees.leaves(x, first, end).T + starts]


def linked(link: str, margins: Array) -> Array:
    if link == "sigmoid":
        return 1 / (1 + xp.exp(-margins))
    if link == "softmax":
        powers = xp.exp(margins - margins.max(axis=0))
        return powers / powers.sum(axis=0)
    return xp.exp(margins) if link == "exp" else (margins > 0).astype(float) if link == "step" else margins


def by_rows(outputs: Array, dtype: Any = float) -> Array:
    return dense(outputs[0] if len(outputs) == 1 else outputs.T, dtype)


def count_in(text: Any, name: str, most: int, least: int = 1) -> int:
    if not least <= (count := int(text)) <= most:
        raise ValueError(f"{name} must be from {least} to {most}, not {count}")
    return count
