"""Connected components. As an array, each node has the number of its component's first node."""

from typing import Any

import networkx as nx

from sateen import _graph
from sateen import array as xp
from sateen._native import Array
from sateen.graph._calling import algorithm
from sateen.graph._graphs import Graph, Node


def _weak(G: Graph) -> Array:
    return _graph.weak_components(G._out(), not G.is_directed())


def _strong(G: Graph) -> Array:
    return _graph.strong_components(G._out(), G._in())


def _count(labels: Array) -> int:
    return int((labels == xp.arange(len(labels), device=labels.device)).sum())


def _is_one(labels: Array) -> bool:
    if not len(labels):
        raise nx.NetworkXPointlessConcept("Connectivity is undefined for the null graph.")
    return not labels.any()


@algorithm("directed")
def connected_components(G: Graph, *, as_array: bool = False) -> Any:
    return _weak(G) if as_array else G._sets(_weak(G))


@algorithm("undirected")
def weakly_connected_components(G: Graph, *, as_array: bool = False) -> Any:
    return _weak(G) if as_array else G._sets(_weak(G))


@algorithm("undirected")
def strongly_connected_components(G: Graph, *, as_array: bool = False) -> Any:
    return _strong(G) if as_array else G._sets(_strong(G))


@algorithm("directed")
def number_connected_components(G: Graph) -> int:
    return _count(_weak(G))


@algorithm("undirected")
def number_weakly_connected_components(G: Graph) -> int:
    return _count(_weak(G))


@algorithm("undirected")
def number_strongly_connected_components(G: Graph) -> int:
    return _count(_strong(G))


@algorithm("directed")
def is_connected(G: Graph) -> bool:
    return _is_one(_weak(G))


@algorithm("undirected")
def is_weakly_connected(G: Graph) -> bool:
    return _is_one(_weak(G))


@algorithm("undirected")
def is_strongly_connected(G: Graph) -> bool:
    return _is_one(_strong(G))


@algorithm("directed")
def node_connected_component(G: Graph, n: Node) -> set[Node]:
    return set(G._named(xp.nonzero(_graph.depths(G._out(), G._in(), G._numbered([n]), len(G)) >= 0)[0]))
