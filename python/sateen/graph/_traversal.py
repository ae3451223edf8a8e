"""Breadth-first search, and paths of the fewest edges."""

import math
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from operator import itemgetter
from typing import Any

import networkx as nx
import numpy as np

from sateen import _graph
from sateen import array as xp
from sateen._graph import Adjacency
from sateen._native import Array
from sateen.graph._calling import algorithm
from sateen.graph._graphs import Graph, Node

Sorter = Callable[[Iterable[Node]], Iterable[Node]] | None


def _steps(G: Graph, limit: float | None) -> int:
    return len(G) if limit is None else math.ceil(min(max(limit, 0), len(G)))


def _depths(G: Graph, sources: Iterable[Node], limit: float | None = None, *, reverse: bool = False) -> Array:
    ways = (G._in(), G._out()) if reverse else (G._out(), G._in())
    return _graph.depths(*ways, G._numbered(sources), _steps(G, limit))


def nearest_first(G: Graph, lengths: Array, is_reached: Array, dtype: Any = None) -> dict[Node, Any]:
    reached = xp.nonzero(is_reached)[0]
    order = reached[xp.argsort(lengths[reached])]
    values = lengths[order].get()
    return dict(zip(G._named(order.get()), values.astype(dtype or values.dtype).tolist(), strict=True))


def paths_along(G: Graph, edges: Adjacency, sources: Array, limit: float | None = None) -> dict[Node, list[Node]]:
    order, parents = _graph.breadth_first_order(edges, sources, _steps(G, limit))
    nodes = G._named(order)
    paths = {node: [node] for node in nodes[: len(sources)]}
    for node, parent in zip(nodes[len(sources) :], G._named(parents[len(sources) :]), strict=True):
        paths[node] = [*paths[parent], node]
    return paths


def path_along(G: Graph, edges: Adjacency, sources: Array, target: Node) -> list[Node] | None:
    order, parents = _graph.breadth_first_order(edges, sources, len(G))
    parent_of = np.full(len(G), -2)
    parent_of[order.get()] = parents.get()
    path = [G._number(target)]
    while parent_of[path[-1]] >= 0:
        path.append(parent_of[path[-1]])
    return G._named(np.array(path[::-1])) if parent_of[path[-1]] == -1 else None


def require_node(G: Graph, node: Node, role: str = "Source") -> None:
    if node not in G:
        raise nx.NodeNotFound(f"{role} {node} is not in G")


def _require_start(G: Graph, node: Node) -> None:
    if node not in G:
        raise nx.NetworkXError(f"The node {node} is not in the {'digraph' if G.is_directed() else 'graph'}.")


def _sorted(G: Graph, edges: Adjacency, sort_neighbors: Callable[[Iterable[Node]], Iterable[Node]]) -> Adjacency:
    starts, targets = edges.starts.tolist(), G._named(edges.targets)
    rows = [list(sort_neighbors(iter(dict.fromkeys(targets[starts[v] : starts[v + 1]])))) for v in range(len(G))]
    new_starts = xp.asarray(np.cumsum([0, *map(len, rows)]), device=G.device)
    return Adjacency(new_starts, G._numbered(node for row in rows for node in row))


@algorithm()
def bfs_edges(
    G: Graph, source: Node, reverse: bool = False, depth_limit: int | None = None, sort_neighbors: Sorter = None
) -> Iterator[tuple[Node, Node]]:
    _require_start(G, source)
    edges = G._in() if reverse else G._out()
    if sort_neighbors is not None:
        edges = _sorted(G, edges, sort_neighbors)
    order, parents = _graph.breadth_first_order(edges, G._numbered([source]), _steps(G, depth_limit))
    return zip(G._named(parents[1:]), G._named(order[1:]), strict=True)


@algorithm()
def bfs_tree(
    G: Graph, source: Node, reverse: bool = False, depth_limit: int | None = None, sort_neighbors: Sorter = None
) -> Any:
    tree = nx.DiGraph()
    tree.add_node(source)
    tree.add_edges_from(bfs_edges(G, source, reverse, depth_limit, sort_neighbors))
    return tree


@algorithm()
def bfs_predecessors(
    G: Graph, source: Node, depth_limit: int | None = None, sort_neighbors: Sorter = None
) -> Iterator[tuple[Node, Node]]:
    return (edge[::-1] for edge in bfs_edges(G, source, False, depth_limit, sort_neighbors))


@algorithm()
def bfs_successors(
    G: Graph, source: Node, depth_limit: int | None = None, sort_neighbors: Sorter = None
) -> Iterator[tuple[Node, list[Node]]]:
    families = groupby(bfs_edges(G, source, False, depth_limit, sort_neighbors), itemgetter(0))
    return iter([(parent, [child for _, child in edges]) for parent, edges in families] or [(source, [])])


@algorithm()
def bfs_layers(G: Graph, sources: Any) -> Iterator[list[Node]]:
    starts = [sources] if sources in G else list(set(sources))
    for node in starts:
        if node not in G:
            raise nx.NetworkXError(f"The node {node} is not in the graph.")
    order = _graph.breadth_first_order(G._out(), G._numbered(starts), len(G))[0]
    layers = groupby(zip(_depths(G, starts)[order].tolist(), G._named(order), strict=True), itemgetter(0))
    return ([node for _, node in layer] for _, layer in layers)


@algorithm()
def descendants_at_distance(G: Graph, source: Node, distance: int) -> set[Node]:
    if source not in G:
        raise nx.NetworkXError(f"The node {source} is not in the graph.")
    return set(G._named(xp.nonzero(_depths(G, [source], distance) == distance)[0])) if distance >= 0 else set()


@algorithm()
def descendants(G: Graph, source: Node) -> set[Node]:
    _require_start(G, source)
    return set(G._named(xp.nonzero(_depths(G, [source]) > 0)[0]))


@algorithm()
def ancestors(G: Graph, source: Node) -> set[Node]:
    _require_start(G, source)
    return set(G._named(xp.nonzero(_depths(G, [source], reverse=True) > 0)[0]))


@algorithm()
def has_path(G: Graph, source: Node, target: Node) -> bool:
    require_node(G, source)
    require_node(G, target, "Target")
    return bool(_depths(G, [source])[G._number(target)] >= 0)


@algorithm()
def single_source_shortest_path_length(
    G: Graph, source: Node, cutoff: int | None = None, *, as_array: bool = False
) -> Any:
    """As an array, it has -1 for the nodes that are not reached."""
    require_node(G, source)
    depths = _depths(G, [source], cutoff)
    return depths if as_array else nearest_first(G, depths, depths >= 0)


@algorithm()
def single_target_shortest_path_length(
    G: Graph, target: Node, cutoff: int | None = None, *, as_array: bool = False
) -> Any:
    require_node(G, target, "Target")
    depths = _depths(G, [target], cutoff, reverse=True)
    return depths if as_array else nearest_first(G, depths, depths >= 0)


@algorithm()
def single_source_shortest_path(G: Graph, source: Node, cutoff: int | None = None) -> dict[Node, list[Node]]:
    require_node(G, source)
    return paths_along(G, G._out(), G._numbered([source]), cutoff)


@algorithm()
def single_target_shortest_path(G: Graph, target: Node, cutoff: int | None = None) -> dict[Node, list[Node]]:
    if target not in G:
        raise nx.NodeNotFound(f"Target {target} not in G")
    return {node: path[::-1] for node, path in paths_along(G, G._in(), G._numbered([target]), cutoff).items()}


@algorithm()
def bidirectional_shortest_path(G: Graph, source: Node, target: Node) -> list[Node]:
    require_node(G, source)
    require_node(G, target, "Target")
    if (path := path_along(G, G._out(), G._numbered([source]), target)) is None:
        raise nx.NetworkXNoPath(f"No path between {source} and {target}.")
    return path


@algorithm()
def all_pairs_shortest_path_length(G: Graph, cutoff: int | None = None) -> Iterator[tuple[Node, Any]]:
    return ((node, single_source_shortest_path_length(G, node, cutoff)) for node in G)


@algorithm()
def all_pairs_shortest_path(G: Graph, cutoff: int | None = None) -> Iterator[tuple[Node, Any]]:
    return ((node, single_source_shortest_path(G, node, cutoff)) for node in G)
