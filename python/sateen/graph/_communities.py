"""Louvain's and Leiden's communities, and modularity. As an array, each node has its community's number."""

from collections import deque
from collections.abc import Hashable, Iterable, Iterator
from itertools import islice
from typing import Any

import networkx as nx
import numpy as np
from networkx.algorithms.community.quality import NotAPartition

from sateen import array as xp
from sateen._graph import Communities
from sateen._native import Array
from sateen.graph._calling import algorithm
from sateen.graph._graphs import Graph, Node


def _levels(G: Graph, weight: Hashable, resolution: float, threshold: float | None, seed: Any) -> Iterator[Array]:
    """With no threshold, they are Leiden's."""
    bits = nx.utils.create_py_random_state(seed).randrange(2**31)
    found = Communities(G._out(weight), not G.is_directed(), float(resolution))
    earlier = found.modularity()
    found.advance(threshold is None, bits)
    while True:
        yield found.labels
        gain, earlier = found.modularity() - earlier, found.modularity()
        if (threshold is not None and gain <= threshold) or not found.advance(threshold is None, bits):
            return


def _last(G: Graph, levels: Iterator[Array], max_level: int | None, as_array: bool) -> Any:
    if max_level is not None and max_level <= 0:
        raise ValueError("max_level argument must be a positive integer or None")
    labels = deque(islice(levels, max_level), 1).pop()
    return labels if as_array else list(G._sets(labels))


@algorithm()
def louvain_partitions(
    G: Graph, weight: Hashable = "weight", resolution: float = 1, threshold: float = 1e-07, seed: Any = None
) -> Iterator[list[set[Node]]]:
    return (list(G._sets(labels)) for labels in _levels(G, weight, resolution, threshold, seed))


@algorithm()
def louvain_communities(
    G: Graph,
    weight: Hashable = "weight",
    resolution: float = 1,
    threshold: float = 1e-07,
    max_level: int | None = None,
    seed: Any = None,
    *,
    as_array: bool = False,
) -> Any:
    return _last(G, _levels(G, weight, resolution, threshold, seed), max_level, as_array)


@algorithm("directed")
def leiden_partitions(
    G: Graph, weight: Hashable = "weight", resolution: float = 1, seed: Any = None
) -> Iterator[list[set[Node]]]:
    return (list(G._sets(labels)) for labels in _levels(G, weight, resolution, None, seed))


@algorithm("directed")
def leiden_communities(
    G: Graph,
    weight: Hashable = "weight",
    resolution: float = 1,
    max_level: int | None = None,
    seed: Any = None,
    *,
    as_array: bool = False,
) -> Any:
    return _last(G, _levels(G, weight, resolution, None, seed), max_level, as_array)


def _labels_of(G: Graph, communities: Iterable[Iterable[Node]]) -> Array:
    parts = [list(each) for each in communities]
    members = [[G._number(node) for node in each if node in G] for each in parts]
    labels = np.full(len(G), -1, np.int32)
    for each in filter(None, members):
        labels[each] = each[0]
    if sum(map(len, members)) != len(G) or (labels < 0).any():
        raise NotAPartition(G, parts)
    return xp.asarray(labels, device=G.device)


@algorithm()
def modularity(G: Graph, communities: Any, weight: Hashable = "weight", resolution: float = 1) -> float:
    """The communities may be an array of labels."""
    labels = communities.astype("int32") if isinstance(communities, Array) else _labels_of(G, communities)
    found = Communities(G._out(weight), not G.is_directed(), float(resolution))
    found.merge(labels)
    if np.isnan(result := found.modularity()):
        raise ZeroDivisionError("the edges' weights sum to 0")
    return result
