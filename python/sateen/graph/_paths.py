"""Paths of the least weight. Dijkstra's functions and Bellman and Ford's share one search."""

import math
from collections.abc import Collection, Iterator
from typing import Any

import networkx as nx

from sateen import _graph
from sateen._native import Array
from sateen.graph import _traversal as unweighted
from sateen.graph._calling import algorithm
from sateen.graph._graphs import Graph, Node, Weight


class Search:
    def __init__(
        self,
        G: Graph,
        sources: Collection[Node],
        weight: Weight,
        cutoff: float | None = None,
        *,
        allows_negative: bool = False,
        reverse: bool = False,
    ) -> None:
        if not sources:
            raise ValueError("sources must not be empty")
        for source in sources:
            if source not in G:
                raise nx.NodeNotFound(f"Node {source} not found in graph")
        self.G, self.sources = G, G._numbered(dict.fromkeys(sources))
        edges, self.is_whole = G._weighed(weight)
        self.edges = edges.reversed() if reverse and G.is_directed() else edges
        if not allows_negative and edges.weights is not None and edges.weights.size and edges.weights.min() < 0:
            raise ValueError("Contradictory paths found:", "negative weights?")
        found = _graph.distances(self.edges, self.sources, math.inf if cutoff is None else float(cutoff))
        if found is None:
            raise nx.NetworkXUnbounded("Negative cycle detected.")
        self.distances: Array = found
        if self.is_whole and ((abs(found) >= 2**53) & (found < math.inf)).any():
            raise NotImplementedError("a path's weight is an integer of over 53 bits")

    def lengths(self, as_array: bool = False) -> Any:
        if as_array:
            return self.distances
        return unweighted.nearest_first(self.G, self.distances, self.distances < math.inf, self.is_whole and int)

    def paths(self) -> dict[Node, list[Node]]:
        return unweighted.paths_along(self.G, _graph.tight_edges(self.edges, self.distances), self.sources)

    def length_to(self, target: Node) -> float:
        if target not in self.G or (length := float(self.distances[self.G._number(target)])) == math.inf:
            raise nx.NetworkXNoPath(f"No path to {target}.")
        return int(length) if self.is_whole else length

    def path_to(self, target: Node) -> Any:
        self.length_to(target)
        return unweighted.path_along(self.G, _graph.tight_edges(self.edges, self.distances), self.sources, target)

    def both(self, target: Node | None) -> tuple[Any, Any]:
        return (self.lengths(), self.paths()) if target is None else (self.length_to(target), self.path_to(target))


@algorithm()
def multi_source_dijkstra(
    G: Graph, sources: Any, target: Node | None = None, cutoff: float | None = None, weight: Weight = "weight"
) -> tuple[Any, Any]:
    return Search(G, sources, weight, cutoff).both(target)


@algorithm()
def multi_source_dijkstra_path(G: Graph, sources: Any, cutoff: float | None = None, weight: Weight = "weight") -> Any:
    return Search(G, sources, weight, cutoff).paths()


@algorithm()
def multi_source_dijkstra_path_length(
    G: Graph, sources: Any, cutoff: float | None = None, weight: Weight = "weight", *, as_array: bool = False
) -> Any:
    """As an array, it has infinity for the nodes that are not reached."""
    return Search(G, sources, weight, cutoff).lengths(as_array)


@algorithm()
def single_source_dijkstra(
    G: Graph, source: Node, target: Node | None = None, cutoff: float | None = None, weight: Weight = "weight"
) -> tuple[Any, Any]:
    return Search(G, [source], weight, cutoff).both(target)


@algorithm()
def single_source_dijkstra_path(G: Graph, source: Node, cutoff: float | None = None, weight: Weight = "weight") -> Any:
    return Search(G, [source], weight, cutoff).paths()


@algorithm()
def single_source_dijkstra_path_length(
    G: Graph, source: Node, cutoff: float | None = None, weight: Weight = "weight", *, as_array: bool = False
) -> Any:
    return Search(G, [source], weight, cutoff).lengths(as_array)


@algorithm()
def dijkstra_path(G: Graph, source: Node, target: Node, weight: Weight = "weight") -> Any:
    return Search(G, [source], weight).path_to(target)


@algorithm()
def dijkstra_path_length(G: Graph, source: Node, target: Node, weight: Weight = "weight") -> float:
    return Search(G, [source], weight).length_to(target)


@algorithm()
def bidirectional_dijkstra(G: Graph, source: Node, target: Node, weight: Weight = "weight") -> tuple[Any, Any]:
    unweighted.require_node(G, source)
    unweighted.require_node(G, target, "Target")
    return Search(G, [source], weight).both(target)


@algorithm()
def all_pairs_dijkstra_path(G: Graph, cutoff: float | None = None, weight: Weight = "weight") -> Iterator[Any]:
    return ((node, Search(G, [node], weight, cutoff).paths()) for node in G)


@algorithm()
def all_pairs_dijkstra_path_length(G: Graph, cutoff: float | None = None, weight: Weight = "weight") -> Iterator[Any]:
    return ((node, Search(G, [node], weight, cutoff).lengths()) for node in G)


@algorithm()
def single_source_bellman_ford(
    G: Graph, source: Node, target: Node | None = None, weight: Weight = "weight"
) -> tuple[Any, Any]:
    if source == target and source in G:
        return 0, [source]
    return Search(G, [source], weight, allows_negative=True).both(target)


@algorithm()
def single_source_bellman_ford_path(G: Graph, source: Node, weight: Weight = "weight") -> Any:
    return Search(G, [source], weight, allows_negative=True).paths()


@algorithm()
def single_source_bellman_ford_path_length(
    G: Graph, source: Node, weight: Weight = "weight", *, as_array: bool = False
) -> Any:
    return Search(G, [source], weight, allows_negative=True).lengths(as_array)


@algorithm()
def bellman_ford_path(G: Graph, source: Node, target: Node, weight: Weight = "weight") -> Any:
    return single_source_bellman_ford(G, source, target, weight)[1]


@algorithm()
def bellman_ford_path_length(G: Graph, source: Node, target: Node, weight: Weight = "weight") -> float:
    if source == target and source in G:
        return 0
    return Search(G, [source], weight, allows_negative=True).length_to(target)


@algorithm()
def all_pairs_bellman_ford_path(G: Graph, weight: Weight = "weight") -> Iterator[Any]:
    return ((node, single_source_bellman_ford_path(G, node, weight)) for node in G)


@algorithm()
def all_pairs_bellman_ford_path_length(G: Graph, weight: Weight = "weight") -> Iterator[Any]:
    return ((node, single_source_bellman_ford_path_length(G, node, weight)) for node in G)


def _search_by(method: str, G: Graph, start: Node, weight: Weight, reverse: bool = False) -> Search:
    unweighted.require_node(G, start, "Target" if reverse else "Source")
    return Search(G, [start], weight, allows_negative=method == "bellman-ford", reverse=reverse)


def _require_method(method: str) -> None:
    if method not in ("dijkstra", "bellman-ford"):
        raise ValueError(f"method not supported: {method}")


@algorithm()
def shortest_path(
    G: Graph, source: Node | None = None, target: Node | None = None, weight: Weight = None, method: str = "dijkstra"
) -> Any:
    _require_method(method)
    if source is None and target is None:
        return ((node, shortest_path(G, node, None, weight, method)) for node in G)
    if source is None:
        if weight is None:
            return unweighted.single_target_shortest_path(G, target)
        return {node: path[::-1] for node, path in _search_by(method, G, target, weight, True).paths().items()}
    if target is None:
        if weight is None:
            return unweighted.single_source_shortest_path(G, source)
        return _search_by(method, G, source, weight).paths()
    if weight is None:
        return unweighted.bidirectional_shortest_path(G, source, target)
    return (bidirectional_dijkstra if method == "dijkstra" else single_source_bellman_ford)(G, source, target, weight)[
        1
    ]


@algorithm()
def shortest_path_length(
    G: Graph, source: Node | None = None, target: Node | None = None, weight: Weight = None, method: str = "dijkstra"
) -> Any:
    _require_method(method)
    if source is None and target is None:
        return ((node, shortest_path_length(G, node, None, weight, method)) for node in G)
    if source is None:
        if weight is None:
            return unweighted.single_target_shortest_path_length(G, target)
        return _search_by(method, G, target, weight, True).lengths()
    if target is None:
        if weight is None:
            return unweighted.single_source_shortest_path_length(G, source)
        return _search_by(method, G, source, weight).lengths()
    if weight is None:
        return len(unweighted.bidirectional_shortest_path(G, source, target)) - 1
    return (dijkstra_path_length if method == "dijkstra" else bellman_ford_path_length)(G, source, target, weight)
