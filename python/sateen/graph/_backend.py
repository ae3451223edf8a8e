"""What NetworkX loads as the back end "sateen"."""

from typing import Any

from sateen.graph._building import from_networkx
from sateen.graph._calling import ALGORITHMS
from sateen.graph._graphs import Graph


def convert_from_nx(graph: Any, *_: object, **__: object) -> Graph:
    """NetworkX says which attributes it wants, but each is read only when it is used."""
    if isinstance(graph, Graph):
        return graph
    made = from_networkx(graph)
    made._is_cached = True
    return made


def convert_to_nx(result: Any, *, name: str | None = None) -> Any:
    return result.to_networkx() if isinstance(result, Graph) else result


def can_run(name: str, arguments: tuple[Any, ...], named: dict[str, Any]) -> bool:
    return name in ALGORITHMS


def __getattr__(name: str) -> Any:
    if name not in ALGORITHMS:
        raise AttributeError(f"Sateen has no graph algorithm {name!r}")
    return ALGORITHMS[name]
