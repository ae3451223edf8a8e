"""How closely neighbours are knit: triangles, clustering, cores and Jaccard's coefficient."""

from collections.abc import Hashable, Iterable, Iterator, Mapping
from itertools import islice
from typing import Any

import networkx as nx
import numpy as np

from sateen import _graph
from sateen import array as xp
from sateen._graph import Adjacency, Parallel
from sateen._native import Array
from sateen.graph._calling import algorithm
from sateen.graph._graphs import Graph, Node, degrees

PAIRS_AT_ONCE = 1 << 20


def _simple(G: Graph) -> Adjacency:
    """Undirected, with no loops. In a directed graph, an edge's weight counts its directions."""
    merging = Parallel.sum if G.is_directed() else Parallel.last
    return G._form("simple", lambda: G._out().rearranged(G.is_directed(), True, merging))  # type: ignore[no-any-return]


def _for_nodes(G: Graph, values: Array, nodes: Any, as_array: bool) -> Any:
    """`nodes` is None for all, or one, or several of which those that the graph lacks are passed over."""
    if nodes is None:
        return G._by_node(values, as_array)
    if nodes in G:
        return values[G._number(nodes)].item()
    if not isinstance(nodes, Iterable):
        raise nx.NetworkXError(f"Node {nodes} is not in the graph.")
    chosen = [node for node in nodes if node in G]
    found = values[G._numbered(chosen)]
    return found if as_array else dict(zip(chosen, found.tolist(), strict=True))


@algorithm("directed")
def triangles(G: Graph, nodes: Any = None, *, as_array: bool = False) -> Any:
    return _for_nodes(G, _graph.triangles(_simple(G)), nodes, as_array)


@algorithm("multigraph")
def clustering(G: Graph, nodes: Any = None, weight: Hashable = None, *, as_array: bool = False) -> Any:
    simple, weights = _simple(G), G._out(weight).weights
    if weights is not None and weights.size:
        shares = weights * (1 / float(weights.max()))
        roots = G._out().with_weights(xp.copysign(abs(shares) ** (1 / 3), shares))
        closed = _graph.weighted_triangles(roots.rearranged(G.is_directed(), True, Parallel.sum))
    else:
        closed = _graph.weighted_triangles(simple) if G.is_directed() else _graph.triangles(simple)
    near = degrees(simple)
    if G.is_directed():
        ways = _graph.gather_values(simple, G._constant(1))
        possible = ways * (ways - 1) - 2 * (ways - near)
    else:
        possible = near * (near - 1) / 2
    return _for_nodes(G, xp.where(closed == 0, 0.0, closed / possible), nodes, as_array)


@algorithm("multigraph")
def average_clustering(G: Graph, nodes: Any = None, weight: Hashable = None, count_zeros: bool = True) -> float:
    values = clustering(G, nodes, weight, as_array=True)
    return float(values.sum()) / (len(values) if count_zeros else int((values != 0).sum()))


@algorithm("multigraph")
def transitivity(G: Graph) -> float:
    if G.is_directed():
        raise NotImplementedError("transitivity takes an undirected graph")
    near, closed = degrees(_simple(G)), int(_graph.triangles(_simple(G)).sum())
    return closed and 2 * closed / int((near * (near - 1)).sum())


@algorithm("multigraph")
def core_number(G: Graph, *, as_array: bool = False) -> Any:
    if G._loops().any():
        raise nx.NetworkXNotImplemented(
            "Input graph has self loops, which core numbers do not allow: remove them first"
        )
    edges = G._out().rearranged(True, True, Parallel.keep) if G.is_directed() else G._out()
    return G._by_node(_graph.core_numbers(edges), as_array)


def _cores(G: Graph, given: Mapping[Node, int] | None) -> Any:
    return core_number(G, as_array=True).get() if given is None else np.array([given.get(node, -1) for node in G])


@algorithm("multigraph")
def k_core(G: Graph, k: int | None = None, core_number: Mapping[Node, int] | None = None) -> Any:
    cores = _cores(G, core_number)
    return G._induced(cores >= (cores.max() if k is None else max(k, 0)))


@algorithm("multigraph")
def k_shell(G: Graph, k: int | None = None, core_number: Mapping[Node, int] | None = None) -> Any:
    cores = _cores(G, core_number)
    return G._induced((cores == (cores.max() if k is None else k)) & (cores >= 0))


def _coefficients(G: Graph, pairs: Iterator[tuple[Node, Node]]) -> Iterator[tuple[Node, Node, float]]:
    edges = G._form("ascending", lambda: G._out().rearranged(False, False, Parallel.last))
    while batch := list(islice(pairs, PAIRS_AT_ONCE)):
        firsts, seconds = zip(*batch, strict=True)
        found = _graph.jaccard(edges, G._numbered(firsts), G._numbered(seconds))
        yield from zip(firsts, seconds, found.tolist(), strict=True)


def _non_edges(G: Graph) -> Iterator[tuple[Node, Node]]:
    starts, targets = G._out().starts.get(), G._out().targets.get()
    for u, node in enumerate(G):
        others = np.setdiff1d(np.arange(u + 1, len(G)), targets[starts[u] : starts[u + 1]], assume_unique=True)
        yield from ((node, other) for other in G._named(others))


@algorithm("directed", "multigraph")
def jaccard_coefficient(G: Graph, ebunch: Any = None) -> Iterator[tuple[Node, Node, float]]:
    if ebunch is None:
        return _coefficients(G, _non_edges(G))
    pairs = list(ebunch)
    for node in {node for pair in pairs for node in pair}:
        if node not in G:
            raise nx.NodeNotFound(f"Node {node} not in G.")
    return _coefficients(G, iter(pairs))
