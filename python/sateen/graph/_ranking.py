"""Centralities that come of degrees and of eigenvectors."""

from collections.abc import Hashable, Mapping
from typing import Any

import networkx as nx
import numpy as np

from sateen import _graph
from sateen import array as xp
from sateen._native import Array
from sateen.graph._calling import algorithm
from sateen.graph._graphs import Graph, Node, degrees

Values = Mapping[Node, float] | None
LANCZOS_STEPS = 16


def _share_of_others(G: Graph, counts: Array, as_array: bool) -> Any:
    return G._by_node(counts * (1 / (len(G) - 1)) if len(G) > 1 else xp.ones_like(counts), as_array)


@algorithm()
def degree_centrality(G: Graph, *, as_array: bool = False) -> Any:
    return _share_of_others(G, degrees(G._out()) + (degrees(G._in()) if G.is_directed() else G._loops()), as_array)


@algorithm("undirected")
def in_degree_centrality(G: Graph, *, as_array: bool = False) -> Any:
    return _share_of_others(G, degrees(G._in()), as_array)


@algorithm("undirected")
def out_degree_centrality(G: Graph, *, as_array: bool = False) -> Any:
    return _share_of_others(G, degrees(G._out()), as_array)


def _converged(found: Array | None, max_iter: int) -> Array:
    if found is None:
        raise nx.PowerIterationFailedConvergence(max_iter)
    return found


def _distribution(G: Graph, given: Values) -> Array:
    if given is None:
        return G._constant(1 / len(G))
    values = G._vector(given)
    return values * (1 / float(values.sum()))


@algorithm()
def pagerank(
    G: Graph,
    alpha: float = 0.85,
    personalization: Values = None,
    max_iter: int = 100,
    tol: float = 1e-06,
    nstart: Values = None,
    weight: Hashable = "weight",
    dangling: Values = None,
    *,
    as_array: bool = False,
) -> Any:
    if not len(G):
        return G._by_node(G._constant(0), as_array)
    leaving = G._form(("leaving", weight), lambda: _graph.gather_values(G._out(weight), G._constant(1)))
    jumps = _distribution(G, personalization)
    ranks = _graph.iterate(
        G._in(weight),
        _distribution(G, nstart),
        len(G) * tol,
        max_iter,
        shares=xp.where(leaving == 0, 0.0, alpha / leaving),
        leaks=(leaving == 0) * float(alpha),
        landing=jumps if dangling is None else _distribution(G, dangling),
        constant=jumps * (1 - alpha),
    )
    return G._by_node(_converged(ranks, max_iter), as_array)


@algorithm("multigraph")
def katz_centrality(
    G: Graph,
    alpha: float = 0.1,
    beta: Any = 1.0,
    max_iter: int = 1000,
    tol: float = 1e-06,
    nstart: Values = None,
    normalized: bool = True,
    weight: Hashable = None,
    *,
    as_array: bool = False,
) -> Any:
    if not len(G):
        return G._by_node(G._constant(0), as_array)
    if isinstance(beta, Mapping | str):
        if set(beta) != set(G) or isinstance(beta, str):
            raise nx.NetworkXError("beta dictionary must have a value for every node")
        constant = G._vector(beta)
    else:
        constant = G._constant(float(beta))
    start = G._constant(0) if nstart is None else G._vector(nstart)
    found = _graph.iterate(G._in(weight), start, len(G) * tol, max_iter, G._constant(alpha), constant=constant)
    scores = _converged(found, max_iter)
    return G._by_node(scores / (float(xp.linalg.vector_norm(scores)) or 1) if normalized else scores, as_array)


@algorithm("multigraph")
def eigenvector_centrality(
    G: Graph,
    max_iter: int = 100,
    tol: float = 1e-06,
    nstart: Values = None,
    weight: Hashable = None,
    *,
    as_array: bool = False,
) -> Any:
    if not len(G):
        raise nx.NetworkXPointlessConcept("cannot compute centrality for the null graph")
    if nstart is not None and not any(nstart.values()):
        raise nx.NetworkXError("initial vector cannot have all zero values")
    start = _distribution(G, nstart)
    found = _graph.iterate(G._in(weight), start, len(G) * tol, max_iter, G._constant(1), kept=1, normalises=True)
    return G._by_node(_converged(found, max_iter), as_array)


def _leading_vector(G: Graph, start: Array, tol: float, restarts: int) -> Array | None:
    """Of AᵀA, by Lanczos' method, which needs far fewer steps than powers do where the next eigenvalue is near."""
    basis = xp.empty((min(LANCZOS_STEPS, len(G)), len(G)), dtype=float, device=G.device)
    for _ in range(restarts):
        projection = np.zeros((len(basis), len(basis)))
        rest, length = start, float(xp.linalg.vector_norm(start))
        for k in range(len(basis)):
            basis[k] = rest / length
            rest = _graph.gather_values(G._in("weight"), _graph.gather_values(G._out("weight"), basis[k]))
            for _ in range(2):
                along = basis[: k + 1] @ rest
                rest -= along @ basis[: k + 1]
                projection[k, : k + 1] += along.get()
            length = float(xp.linalg.vector_norm(rest))
            values, vectors = np.linalg.eigh(projection[: k + 1, : k + 1])
            if is_found := length * abs(vectors[-1, -1]) <= max(tol * 1e-3, 1e-14) * values[-1]:
                break
        start = xp.asarray(vectors[:, -1].copy(), device=G.device) @ basis[: k + 1]
        if is_found:
            return start if start.sum() >= 0 else -start
    return None


@algorithm()
def hits(
    G: Graph,
    max_iter: int = 100,
    tol: float = 1e-08,
    nstart: Values = None,
    normalized: bool = True,
    *,
    as_array: bool = False,
) -> tuple[Any, Any]:
    hubs = authorities = G._constant(1)
    if len(G):
        start = authorities if nstart is None else _distribution(G, nstart)
        authorities = _converged(_leading_vector(G, start, tol, max_iter), max_iter)
        hubs = _graph.gather_values(G._out("weight"), authorities)
        if not hubs.any():
            raise nx.NetworkXPointlessConcept("cannot compute hubs for a graph whose edges have no weight")
    if normalized:
        hubs, authorities = hubs / hubs.sum(), authorities / authorities.sum()
    return G._by_node(hubs, as_array), G._by_node(authorities, as_array)
