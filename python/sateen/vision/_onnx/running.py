"""Runs nodes in order. A value is on the device, or is NumPy's if it is a small constant or comes from shapes."""

from typing import Any

import numpy as np

from sateen import _vision
from sateen import array as xp
from sateen._native import Array
from sateen.vision._onnx.graph import Graph, Node
from sateen.vision._onnx.registry import OPERATORS, Tensor

_MOST_ON_HOST = 64


def _on_device(value: Tensor) -> Array:
    # A copy, since every operation on memory that the host shares must be waited for.
    return value if isinstance(value, Array) else xp.asarray(value, copy=True)


def _on_host(value: Tensor) -> Any:
    return value.get() if isinstance(value, Array) else value


def _apply(node: Node, values: dict[str, Tensor], uploaded: dict[str, Array]) -> None:
    known = OPERATORS[node.operator]
    given = [values[name] if name else None for name in node.inputs]
    stays = known.works_on_host and not any(
        isinstance(each, Array) for k, each in enumerate(given) if k not in known.steering
    )
    for k, value in enumerate(given):
        if k in known.steering:
            given[k] = _on_host(value)
        elif not stays and isinstance(value, np.ndarray):
            given[k] = uploaded[node.inputs[k]] if node.inputs[k] in uploaded else _on_device(value)
    try:
        results = known.function(*given, **node.attributes)
        results = results if isinstance(results, tuple | list) else [results]
        if len(results) < len(node.outputs):
            raise ValueError(f"it has {len(results)} outputs here, not {len(node.outputs)}")
    except (ValueError, TypeError, LookupError, ArithmeticError, AttributeError) as error:
        shapes = [getattr(each, "shape", None) for each in given]
        raise ValueError(f"{node.operator} {node.name!r} cannot run on inputs of shapes {shapes}: {error}") from error
    except MemoryError as error:
        raise MemoryError(f"{node.operator} {node.name!r}: {error}") from error
    for name, result in zip(node.outputs, results, strict=False):
        values[name] = result if isinstance(result, Array) else np.asarray(result)


def fold_constants(graph: Graph) -> None:
    """Runs the nodes that depend on no input, and drops those on which no output depends."""
    needed, nodes = {port.name for port in graph.outputs}, []
    for node in reversed(graph.nodes):
        if needed.intersection(node.outputs):
            nodes.append(node)
            needed.update(filter(None, node.inputs))
    graph.nodes = []
    for node in reversed(nodes):
        if all(name in graph.constants for name in node.inputs if name):
            with np.errstate(all="ignore"):
                _apply(node, graph.constants, {})
            graph.constants |= {name: _on_host(graph.constants[name]) for name in node.outputs if name}
        else:
            graph.nodes.append(node)
    graph.constants.pop("", None)


class Program:
    def __init__(self, graph: Graph) -> None:
        self.nodes, self._outputs = graph.nodes, [port.name for port in graph.outputs]
        last_users = {name: k for k, node in enumerate(self.nodes) for name in (*node.inputs, *node.outputs) if name}
        self._dying: list[list[str]] = [[] for _ in self.nodes]
        for name, k in last_users.items():
            if name not in self._outputs:
                self._dying[k].append(name)
        used = {name: each for name, each in graph.constants.items() if name in last_users or name in self._outputs}
        self._uploaded = {name: _on_device(each) for name, each in used.items()}
        for name in {node.inputs[1] for node in self.nodes if node.operator == "Conv"} & used.keys():
            if used[name].ndim == 4:
                self._uploaded[name] = _vision.arranged(self._uploaded[name])
        self._constants = {
            name: each if each.size <= _MOST_ON_HOST else self._uploaded[name] for name, each in used.items()
        }

    def run(self, inputs: dict[str, Array]) -> list[Array]:
        values = self._constants | inputs
        with np.errstate(all="ignore"):
            for node, dying in zip(self.nodes, self._dying, strict=True):
                _apply(node, values, self._uploaded)
                for name in dying:
                    del values[name]
        # The caller may write to an output, which might be a view of a constant.
        return [xp.asarray(values[name], copy=True) for name in self._outputs]
