"""Graphs from NetworkX's, from frames, and from arrays."""

import sys
from collections.abc import Hashable, Mapping, Sequence
from itertools import chain
from typing import Any

import networkx as nx
import numpy as np

from sateen import array as xp
from sateen._devices import DeviceLike
from sateen._graph import Adjacency, Parallel, arrange
from sateen._native import Array
from sateen.graph._graphs import Graph


def from_networkx(G: Any, device: DeviceLike = None) -> Graph:
    """It shares the dictionaries of attributes, and reads each of the edges' when that is first needed."""
    if not isinstance(G, nx.Graph):
        raise TypeError(f"a graph of Sateen's or NetworkX's is needed, not {type(G).__name__}")
    nodes = list(G)
    rows = list(map(G._adj.__getitem__, nodes))
    is_numbered = all(type(node) is int for node in nodes) and nodes == list(range(len(nodes)))
    numbers = {} if is_numbered else dict(zip(nodes, range(len(nodes)), strict=True))
    neighbours = chain.from_iterable(rows)
    targets = np.fromiter(neighbours if is_numbered else map(numbers.__getitem__, neighbours), np.int32)
    starts = np.cumsum([0, *map(len, rows)])
    data, keys = list(chain.from_iterable(row.values() for row in rows)), None
    if G.is_multigraph():
        counts = np.fromiter(map(len, data), np.int64)
        targets, starts = np.repeat(targets, counts), np.cumulative_sum(counts, include_initial=True)[starts]
        data, keys = list(chain.from_iterable(each.values() for each in data)), list(chain.from_iterable(data))
    edges = Adjacency(xp.asarray(starts, device=device), xp.asarray(targets, device=device))
    labels = range(len(nodes)) if is_numbered else nodes
    made = Graph(edges, labels, directed=G.is_directed(), multigraph=G.is_multigraph())
    made.graph.update(G.graph)
    made._edge_data, made._edge_keys, made._node_data = data, keys, list(map(G._node.__getitem__, nodes))
    return made


def _arranged(
    labels: Any, ends: Sequence[Array], attributes: Mapping[Hashable, Array], directed: bool, multigraph: bool
) -> Graph:
    sources, targets = ends
    for name, values in attributes.items():
        if values.shape != sources.shape or values.dtype.kind not in "biuf":
            raise ValueError(f"{name!r} must be a real number for each of the {len(sources)} edges")
    # Each edge's row goes through the sort as its weight.
    rows = xp.arange(len(sources), dtype=float, device=sources.device) if attributes else None
    edges = arrange(len(labels), sources, targets, rows, not directed, Parallel.keep if multigraph else Parallel.last)
    made = Graph(Adjacency(edges.starts, edges.targets), labels, directed=directed, multigraph=multigraph)
    if edges.weights is not None:
        origins = edges.weights.astype("int64")
        made._attributes.update({name: values[origins] for name, values in attributes.items()})
    return made


def from_edges(
    sources: Any,
    targets: Any,
    weights: Any = None,
    *,
    nodes: int | None = None,
    directed: bool = False,
    multigraph: bool = False,
) -> Graph:
    """From arrays of nodes' numbers, which start at 0. The weights become the attribute "weight"."""
    first = xp.asarray(sources)
    ends = [first, xp.asarray(targets, device=first.device)]
    if any(each.ndim != 1 or (each.size and each.dtype.kind not in "iu") for each in ends):
        raise TypeError("the sources and the targets must be integers in one dimension; from_edgelist takes any labels")
    highest = max((int(each.max()) for each in ends if each.size), default=-1)
    count = highest + 1 if nodes is None else nodes
    lowest = min((int(each.min()) for each in ends if each.size), default=0)
    if lowest < 0 or highest >= min(count, 2**31):
        most = min(2**31 if nodes is None else nodes, 2**31 - 2) - 1
        raise ValueError(f"the nodes' numbers must be from 0 to {most}, not {lowest if lowest < 0 else highest}")
    attributes: dict[Hashable, Array] = {} if weights is None else {"weight": xp.asarray(weights, device=first.device)}
    return _arranged(range(count), [each.astype("int32") for each in ends], attributes, directed, multigraph)


def _numbered_ends(sources: Any, targets: Any) -> tuple[Any, Array]:
    """The labels of two Series of ours as NetworkX meets them, a row's source first, and each row's two numbers."""
    import sateen.frame as frames
    from sateen._frame import Groups

    both, rows = frames.concat([sources, targets], ignore_index=True), len(sources)
    # No device holds Python's objects, and floats would make one node of two large integers.
    if both.dtype == object or (both.dtype.kind == "f" and {sources.dtype.kind, targets.dtype.kind} != {"f"}):
        met: dict[Hashable, int] = {}
        labels = chain.from_iterable(zip(sources.tolist(), targets.tolist(), strict=True))
        numbers = np.fromiter((met.setdefault(label, len(met)) for label in labels), np.int32)
        return list(met), xp.asarray(numbers.reshape(rows, 2), device=sources._device)
    both = both.take(xp.arange(2 * rows, device=sources._device).reshape(2, rows).T.ravel())
    groups = Groups([both._columns[0].data], False, False)
    return both.take(groups.first_rows), groups.numbers().reshape(rows, 2)


def from_edgelist(
    df: Any,
    source: Hashable = "source",
    target: Hashable = "target",
    edge_attr: Any = None,
    create_using: Any = None,
    edge_key: Hashable = None,
) -> Graph:
    """As NetworkX's `from_pandas_edgelist`, from a frame of pandas' or of ours. The attributes must be numbers."""
    import sateen.frame as frames

    if edge_key is not None:
        raise NotImplementedError(
            "from_edgelist does not support edge_key: parallel edges have the keys 0, 1 and so on"
        )
    kind = create_using if isinstance(create_using, nx.Graph) else nx.empty_graph(0, create_using)
    if edge_attr is True:
        edge_attr = [name for name in df.columns if name not in (source, target)]
    names = [] if edge_attr is None else list(edge_attr) if isinstance(edge_attr, list | tuple) else [edge_attr]
    if missing := [name for name in names if name not in df.columns]:
        raise nx.NetworkXError(f"Invalid edge_attr argument: {missing[0]!r} is not a column")
    table = df[list(dict.fromkeys([source, target, *names]))]
    if isinstance(table, sys.modules["pandas"].DataFrame):
        table = frames.from_pandas(table)
    for name in table.columns:
        if table[name].isna().any():
            raise ValueError(f"the column {name!r} has missing values")
        if name in names and len(table) and not table[name]._columns[0].is_numeric:
            raise TypeError(f"the attribute {name!r} must be numbers, not {table[name].dtype}")
    labels, numbers = _numbered_ends(table[source], table[target])
    ends = numbers.T.astype("int32")
    attributes = {name: table[name]._columns[0].values for name in names if len(table)}
    return _arranged(labels, [ends[0], ends[1]], attributes, kind.is_directed(), kind.is_multigraph())
