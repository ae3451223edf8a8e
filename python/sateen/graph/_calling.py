"""What each algorithm does with its first argument."""

import functools
from collections.abc import Callable
from typing import Any, Concatenate, Literal, ParamSpec, TypeVar

import networkx as nx

from sateen.graph._building import from_networkx
from sateen.graph._graphs import Graph

Given = ParamSpec("Given")
Result = TypeVar("Result")

ALGORITHMS: dict[str, Callable[..., Any]] = {}


def algorithm(
    *refused: Literal["directed", "undirected", "multigraph"],
) -> Callable[[Callable[Concatenate[Graph, Given], Result]], Callable[Concatenate[Any, Given], Result]]:
    """Lets a function take NetworkX's graphs too, and offers it to NetworkX under its own name."""

    def decorate(function: Callable[Concatenate[Graph, Given], Result]) -> Callable[Concatenate[Any, Given], Result]:
        @functools.wraps(function)
        def call(G: Any, *arguments: Given.args, **named: Given.kwargs) -> Result:
            graph = G if isinstance(G, Graph) else from_networkx(G)
            for kind in ("directed" if graph.is_directed() else "undirected", graph.is_multigraph() and "multigraph"):
                if kind in refused:
                    raise nx.NetworkXNotImplemented(f"not implemented for {kind} type")
            return function(graph, *arguments, **named)

        ALGORITHMS[function.__name__] = call
        return call  # type: ignore[return-value]

    return decorate
