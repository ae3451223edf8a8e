"""Betweenness of nodes and of edges, from all sources or from a sample."""

import math
from collections import Counter
from typing import Any

import networkx as nx
import numpy as np

from sateen import _graph
from sateen import array as xp
from sateen._graph import Adjacency, Parallel
from sateen._native import Array
from sateen.graph._calling import algorithm
from sateen.graph._graphs import Graph, Weight


def _sources(G: Graph, k: int | None, seed: Any) -> Array:
    """The sample is the one that NetworkX draws from the same seed."""
    if k == 0 < len(G):
        raise ZeroDivisionError("k must be at least 1")
    chosen = range(len(G)) if k is None else nx.utils.create_py_random_state(seed).sample(range(len(G)), k)
    return xp.asarray(np.array(chosen, np.int32), device=G.device)


def _scores(
    G: Graph, edges: Adjacency, sources: Array, *, of_edges: bool = False, endpoints: bool = False
) -> tuple[Adjacency, Array]:
    if edges.weights is not None and edges.weights.size and edges.weights.min() <= 0:
        raise NotImplementedError("betweenness needs weights above 0")
    if G.is_multigraph():
        edges = edges.rearranged(False, False, Parallel.least)
    back = G._in() if edges is G._out() else edges.reversed() if G.is_directed() else edges
    return edges, _graph.betweenness(edges, back, sources, of_edges, endpoints)


def _scale(G: Graph, ends: int, sources: int, normalized: bool) -> float:
    """For scores from so many of the `ends` nodes that a path may start at."""
    if ends < 2:
        return 1
    return (1 / (ends - 1) if normalized else ends / (1 if G.is_directed() else 2)) / (sources or math.nan)


@algorithm()
def betweenness_centrality(
    G: Graph,
    k: int | None = None,
    normalized: bool = True,
    weight: Weight = None,
    endpoints: bool = False,
    seed: Any = None,
    *,
    as_array: bool = False,
) -> Any:
    sources = _sources(G, None if k == len(G) else k, seed)
    scores = _scores(G, G._out(weight), sources, endpoints=endpoints)[1]
    ends = len(G) - (not endpoints)
    scales = G._constant(_scale(G, ends, len(sources), normalized))
    if not endpoints:
        scales[sources] = _scale(G, ends, len(sources) - 1, normalized)
    return G._by_node(scores * scales, as_array)


@algorithm()
def edge_betweenness_centrality(
    G: Graph, k: int | None = None, normalized: bool = True, weight: Weight = None, seed: Any = None
) -> dict[Any, float]:
    sources, given = _sources(G, k, seed), G._out(weight)
    edges, scores = _scores(G, given, sources, of_edges=True)
    scores *= _scale(G, len(G), len(sources), normalized)

    def pairs(of: Adjacency) -> list[tuple[int, int]]:
        return list(zip(of.sources().tolist(), of.targets.tolist(), strict=True))

    found, nodes, held = dict(zip(pairs(edges), scores.tolist(), strict=True)), G.nodes, pairs(G._out())
    if not G.is_directed():
        found = {(u, v): found.get((u, v), 0.0) + found.get((v, u), 0.0) for u, v in held if u <= v}
    if not G.is_multigraph():
        return {(nodes[u], nodes[v]): found.get((u, v), 0.0) for u, v in held if G.is_directed() or u <= v}
    if callable(weight):
        raise NotImplementedError("the betweenness of a multigraph's edges takes no function as the weight")

    # The lightest of parallel edges share their score.
    def weights(of: Adjacency) -> list[float]:
        return [1] * len(of.targets) if of.weights is None else of.weights.tolist()

    least = dict(zip(pairs(edges), weights(edges), strict=True))
    is_lightest = [each == least[pair] for pair, each in zip(held, weights(given), strict=True)]
    sharers = Counter(pair for pair, shares in zip(held, is_lightest, strict=True) if shares)
    met: Counter[tuple[int, int]] = Counter()
    results = {}
    for e, (u, v) in enumerate(held):
        if (u, v) in found:
            key, met[u, v] = G._edge_keys[e] if G._edge_keys else met[u, v], met[u, v] + 1
            results[nodes[u], nodes[v], key] = found[u, v] / sharers[u, v] if is_lightest[e] else 0.0
    return results
