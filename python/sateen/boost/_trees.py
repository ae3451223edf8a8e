"""Trees on the host, and their sum on whichever device the data is on. Boosting and forests share this."""

import dataclasses
from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from sateen import _boost
from sateen import array as xp
from sateen._native import Array

# As src/analytics/boost/tree.h has them. Pickled forests hold these records.
NODE = np.dtype(
    [("feature", "<i4"), ("left", "<i4"), ("threshold", "<f8"), ("gain", "<f8"), ("hessian", "<f8"), ("rows", "<i8"),
     ("flags", "<i4"), ("members", "<i4")]
)  # fmt: skip
MISSING_GOES_LEFT, IS_CATEGORICAL, ZERO_IS_MISSING, NAN_IS_ZERO = 1, 2, 4, 8


@dataclasses.dataclass
class Tree:
    nodes: NDArray[Any]
    values: NDArray[np.float64]
    members: NDArray[np.int32]
    output: int = 0
    # What the file that it came from calls each node.
    numbers: NDArray[Any] | None = None

    @classmethod
    def of(cls, grown: _boost.Grown, output: int = 0) -> Self:
        nodes, values, members = grown.parts()
        return cls(np.frombuffer(nodes, NODE), np.frombuffer(values), np.frombuffer(members, np.int32), output)

    def sets(self) -> list[NDArray[np.int32]]:
        """The categories that go left, at each node."""
        return np.split(self.members, np.cumsum(self.nodes["members"])[:-1])


def in_order(left: NDArray[Any], right: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
    """The nodes that the first leads to, level by level, and the place of each one's left child. A leaf's is -1."""
    levels, is_met = [np.zeros(1, int)], np.arange(len(left)) == 0
    while len(forks := levels[-1][left[levels[-1]] != -1]):
        children = np.stack([left[forks], right[forks]], axis=1).ravel()
        if ((children < 0) | (children >= len(left))).any():
            raise ValueError("a node has a child that the tree lacks")
        if is_met[children].any() or len(np.unique(children)) < len(children):
            raise ValueError("a node is reached twice")
        is_met[children] = True
        levels.append(children)
    order = np.concatenate(levels)
    is_fork = left[order] != -1
    return order, np.where(is_fork, 2 * np.cumsum(is_fork) - 1, -1)


def linked(
    nodes: NDArray[Any],
    values: NDArray[Any],
    left: NDArray[Any],
    right: NDArray[Any],
    sets: dict[int, Any],
    output: int,
) -> Tree:
    """From a file's nodes, whose children may be anywhere."""
    order, places = in_order(left, right)
    nodes, is_fork = nodes[order], places >= 0
    if (nodes["feature"][is_fork] < 0).any() or np.isnan(nodes["threshold"][is_fork]).any():
        raise ValueError("a split has no feature or no threshold")
    if not np.isfinite(values[order][~is_fork]).all():
        raise ValueError("a leaf's value is not finite")
    nodes["left"], nodes["feature"][~is_fork], nodes["flags"][~is_fork] = np.maximum(places, 0), -1, 0
    members = [np.empty(0, np.int32)]
    for place in np.flatnonzero(nodes["flags"] & IS_CATEGORICAL):
        if order[place] not in sets:
            raise ValueError("a split has no categories")
        members.append(np.unique(sets[order[place]]).astype(np.int32))
        nodes["members"][place] = len(members[-1])
    return Tree(nodes, values[order].astype(float), np.concatenate(members), output, order)


class Trees:
    """It is copied to each device that predicts with it, once."""

    def __init__(self, trees: Sequence[Tree], features: int, outputs: int, width: int = 1) -> None:
        self.trees, self.features, self.outputs, self.width = list(trees), features, outputs, width
        self._copies: dict[int, _boost.Ensemble] = {}

    def __len__(self) -> int:
        return len(self.trees)

    def __reduce__(self) -> tuple[Any, ...]:
        parts = [(each.nodes, each.values, each.members, each.output) for each in self.trees]
        return _restored, (parts, self.features, self.outputs, self.width)

    def on(self, device: int) -> _boost.Ensemble:
        if device not in self._copies:
            parts = [(each.nodes.view(np.int64), each.values, each.members, each.output) for each in self.trees]
            self._copies[device] = _boost.Ensemble(parts, self.features, self.outputs, self.width, device)
        return self._copies[device]

    def sums(self, x: Array, first: int = 0, end: int | None = None, onto: Array | None = None) -> Array:
        """With a row for each output."""
        margins = xp.zeros((self.outputs, len(x)), dtype=float, device=x.device) if onto is None else onto
        self.on(x._ordinal).add(x, first, len(self) if end is None else end, margins)
        return margins

    def leaves(self, x: Array, first: int = 0, end: int | None = None) -> Array:
        """With a row for each tree."""
        return self.on(x._ordinal).leaves(x, first, len(self) if end is None else end)

    def totals(self, field: str | None, trees: slice = slice(None)) -> NDArray[Any]:
        """For each feature, the sum of a field over its splits, or their count."""
        found = np.zeros(self.features)
        for tree in self.trees[trees]:
            forks = tree.nodes[tree.nodes["feature"] >= 0]
            found += np.bincount(forks["feature"], None if field is None else forks[field], self.features)
        return found


def _restored(parts: list[tuple[Any, Any, Any, int]], features: int, outputs: int, width: int) -> Trees:
    return Trees([Tree(*each) for each in parts], features, outputs, width)


def make_rules(**fields: object) -> _boost.Rules:
    rules = _boost.Rules()
    for name, value in fields.items():
        setattr(rules, name, value)
    return rules
