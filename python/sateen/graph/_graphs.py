"""A graph on a device: its nodes' labels, its edges' attributes, and the forms of it that algorithms ask for."""

import functools
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from itertools import pairwise
from typing import Any, SupportsIndex

import networkx as nx
import numpy as np

from sateen import array as xp
from sateen._devices import Device
from sateen._graph import Adjacency
from sateen._native import Array

Node = Hashable
# An attribute's name, or a function of an edge's two nodes and its attributes.
Weight = Hashable | Callable[[Node, Node, Any], Any]


class Graph:
    """It never changes. `from_networkx`, `from_edgelist` and `from_edges` make one."""

    __networkx_backend__ = "sateen"

    def __init__(self, edges: Adjacency, labels: Any, *, directed: bool, multigraph: bool) -> None:
        self._edges, self._labels, self._is_directed, self._is_multigraph = edges, labels, directed, multigraph
        self.graph: dict[Any, Any] = {}
        self.__networkx_cache__: dict[Any, Any] = {}
        # A graph from NetworkX has its dictionaries, and one from a list has arrays. Both follow `_edges`.
        self._edge_data: list[dict[Any, Any]] | None = None
        self._edge_keys: list[Hashable] | None = None
        self._node_data: list[dict[Any, Any]] | None = None
        self._attributes: dict[Hashable, Array | None] = {}
        self._forms: dict[Hashable, Any] = {}
        # Whether NetworkX made it, to keep in the cache of a graph of its own.
        self._is_cached = False

    def __reduce_ex__(self, protocol: SupportsIndex) -> Any:
        """A copy of NetworkX's graph gets None in its cache, which is a miss. So its pickle needs no Sateen."""
        return (type(None), ()) if self._is_cached else super().__reduce_ex__(protocol)

    def __getstate__(self) -> dict[str, Any]:
        return {
            "starts": self._edges.starts.get(),
            "targets": self._edges.targets.get(),
            "labels": self._labels if isinstance(self._labels, range) else self.nodes,
            "directed": self._is_directed,
            "multigraph": self._is_multigraph,
            "graph": self.graph,
            "data": (self._edge_data, self._edge_keys, self._node_data),
            "attributes": {name: each.get() for name, each in self._attributes.items() if each is not None},
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        edges = Adjacency(xp.asarray(state["starts"]), xp.asarray(state["targets"]))
        Graph.__init__(self, edges, state["labels"], directed=state["directed"], multigraph=state["multigraph"])
        self.graph, (self._edge_data, self._edge_keys, self._node_data) = state["graph"], state["data"]
        self._attributes = {name: xp.asarray(each) for name, each in state["attributes"].items()}

    @functools.cached_property
    def nodes(self) -> list[Node]:
        """The labels, in the order that arrays of results follow."""
        return self._labels.tolist() if hasattr(self._labels, "tolist") else list(self._labels)

    @functools.cached_property
    def _numbers(self) -> dict[Node, int]:
        return dict(zip(self.nodes, range(len(self)), strict=True))

    @property
    def device(self) -> Device:
        return self._edges.starts.device

    def is_directed(self) -> bool:
        return self._is_directed

    def is_multigraph(self) -> bool:
        return self._is_multigraph

    def __len__(self) -> int:
        return len(self._edges.starts) - 1

    def number_of_nodes(self) -> int:
        return len(self)

    def number_of_edges(self) -> int:
        held = len(self._edges.targets)
        return held if self._is_directed else (held + int(self._loops().sum())) // 2

    def __iter__(self) -> Iterator[Node]:
        return iter(self.nodes)

    def __contains__(self, node: object) -> bool:
        if isinstance(self._labels, range) and isinstance(node, int):
            return node in self._labels
        try:
            return node in self._numbers
        except TypeError:
            return False

    def __repr__(self) -> str:
        kind = ("directed " if self._is_directed else "") + ("multigraph" if self._is_multigraph else "graph")
        return f"<{kind} of {len(self):,} nodes and {self.number_of_edges():,} edges on {self.device}>"

    def to_networkx(self) -> Any:
        return self._induced(np.ones(len(self), bool))

    def _induced(self, is_kept: Any) -> Any:
        """NetworkX's graph of these nodes, with copies of the attributes."""
        kinds = (nx.MultiGraph, nx.MultiDiGraph) if self._is_multigraph else (nx.Graph, nx.DiGraph)
        made = kinds[self._is_directed]()
        made.graph.update(self.graph)
        nodes, data = self.nodes, self._dictionaries()
        made.add_nodes_from(
            (nodes[v], self._node_data[v] if self._node_data else {}) for v in np.flatnonzero(is_kept).tolist()
        )
        sources, targets = self._edges.sources().get(), self._edges.targets.get()
        chosen = np.flatnonzero(is_kept[sources] & is_kept[targets] & (self._is_directed | (sources <= targets)))
        ends = zip(chosen.tolist(), sources[chosen].tolist(), targets[chosen].tolist(), strict=True)
        keys = self._edge_keys
        made.add_edges_from((nodes[u], nodes[v], *([keys[e]] if keys else []), data[e]) for e, u, v in ends)
        return made

    def _form(self, key: Hashable, make: Callable[[], Any]) -> Any:
        if key not in self._forms:
            self._forms[key] = make()
        return self._forms[key]

    def _number(self, node: Node) -> int:
        is_own = isinstance(self._labels, range) and isinstance(node, int) and node in self._labels
        return node if is_own else self._numbers[node]  # type: ignore[return-value]

    def _numbered(self, nodes: Iterable[Node]) -> Array:
        return xp.asarray(np.fromiter(map(self._number, nodes), np.int32), device=self.device)

    def _named(self, numbers: Any) -> list[Node]:
        places: list[Any] = numbers.tolist()
        return places if isinstance(self._labels, range) else list(map(self.nodes.__getitem__, places))

    def _vector(self, values: Mapping[Node, float]) -> Array:
        """With 0 for the nodes that are left out."""
        return xp.asarray(np.array([values.get(node, 0) for node in self.nodes], float), device=self.device)

    def _constant(self, value: float) -> Array:
        return xp.full(len(self), value, dtype=float, device=self.device)

    def _by_node(self, values: Array, as_array: bool) -> Any:
        return values if as_array else dict(zip(self.nodes, values.get().tolist(), strict=True))

    def _sets(self, labels: Array) -> Iterator[set[Node]]:
        """The nodes of each label, in the labels' order."""
        order = xp.argsort(labels)
        starts = np.flatnonzero(np.diff(labels[order].get(), prepend=-1, append=-1)).tolist()
        members = self._named(order.get())
        return (set(members[first:end]) for first, end in pairwise(starts))

    def _dictionaries(self) -> list[dict[Any, Any]]:
        if self._edge_data is not None:
            return self._edge_data
        columns = {name: values.get().tolist() for name, values in self._attributes.items() if values is not None}
        return [{name: each[e] for name, each in columns.items()} for e in range(len(self._edges.targets))]

    def _on_device(self, weights: list[Any], name: object) -> Array:
        host = np.array(weights)
        if host.dtype.kind not in "biuf" or host.ndim != 1:
            raise NotImplementedError(f"the weights {name!r} are not all integers of 64 bits or floats")
        return xp.asarray(host, device=self.device)

    def _attribute(self, name: Hashable) -> Array | None:
        """For each edge, with 1 where it is missing. None if no edge has it."""
        if name is not None and name not in self._attributes and (data := self._edge_data):
            values = [each.get(name, 1) for each in data] if any(name in each for each in data) else None
            self._attributes[name] = None if values is None else self._on_device(values, name)
        return self._attributes.get(name)

    def _called(self, weight: Callable[[Node, Node, Any], Any]) -> list[Any]:
        pairs = list(zip(self._named(self._edges.sources()), self._named(self._edges.targets), strict=True))
        data = self._dictionaries()
        if self._is_multigraph:
            parallel: dict[tuple[Node, Node], dict[Any, Any]] = {}
            for e, pair in enumerate(pairs):
                keyed = parallel.setdefault(pair, {})
                keyed[self._edge_keys[e] if self._edge_keys else len(keyed)] = data[e]
            data = [parallel[pair] for pair in pairs]
        return [weight(*pair, each) for pair, each in zip(pairs, data, strict=True)]

    def _weighing(self, weight: Weight) -> tuple[Adjacency, bool]:
        """The edges with their weights, less those for which a function gives None; and whether those are integers."""
        edges = self._edges
        if callable(weight):
            found = self._called(weight)
            edges = edges.filtered(xp.asarray(np.array([each is not None for each in found], bool), device=self.device))
            values: Array | None = self._on_device([each for each in found if each is not None], weight)
        else:
            values = self._attribute(weight)
        if values is None:
            return edges, True
        if values.dtype.kind == "f" and xp.isnan(values).any():
            raise ValueError(f"the weights {weight!r} hold NaN")
        return edges.with_weights(values.astype(float, copy=False)), values.dtype.kind != "f"

    def _weighed(self, weight: Weight) -> tuple[Adjacency, bool]:
        if callable(weight):
            return self._weighing(weight)
        return self._form(("out", weight), lambda: self._weighing(weight))  # type: ignore[no-any-return]

    def _out(self, weight: Weight = None) -> Adjacency:
        return self._weighed(weight)[0]

    def _in(self, weight: Hashable = None) -> Adjacency:
        if not self._is_directed:
            return self._out(weight)
        if self._out(weight).weights is None:
            weight = None
        return self._form(("in", weight), self._out(weight).reversed)  # type: ignore[no-any-return]

    def _loops(self) -> Array:
        """How many each node has."""

        def count() -> Array:
            return degrees(self._edges.filtered(self._edges.sources() == self._edges.targets))

        return self._form("loops", count)  # type: ignore[no-any-return]


def degrees(edges: Adjacency) -> Array:
    return edges.starts[1:] - edges.starts[:-1]
