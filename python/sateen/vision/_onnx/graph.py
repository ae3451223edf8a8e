"""From a file, through the ONNX library, to a list of nodes that are all supported."""

import copy
import dataclasses
import functools
import inspect
import math
import os
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sateen.vision._onnx.registry import OPERATORS

_OLDEST_OPSET = 7
_LEAST_OF_WINDOW = {"kernel_shape": 1, "strides": 1, "dilations": 1, "output_padding": 0, "pads": 0}
_STANDARD = ("", "ai.onnx")
_signature = functools.cache(inspect.signature)


class UnsupportedModelError(NotImplementedError):
    """A model has operators, attributes or types that Sateen lacks. The message names them all."""


class Port(NamedTuple):
    """An input or an output. A size that is not fixed is its name, or None."""

    name: str
    dtype: np.dtype[Any] | None
    shape: tuple[int | str | None, ...] | None


@dataclasses.dataclass(eq=False)
class Node:
    operator: str
    name: str
    # An empty name is an input that is left out.
    inputs: list[str]
    outputs: list[str]
    attributes: dict[str, Any]
    absorbed: list[str] = dataclasses.field(default_factory=list)

    @property
    def title(self) -> str:
        return "+".join([self.operator, *self.absorbed])


@dataclasses.dataclass
class Graph:
    inputs: list[Port]
    outputs: list[Port]
    nodes: list[Node]
    constants: dict[str, NDArray[Any]]


def dtype_for(code: int) -> np.dtype[Any]:
    import onnx

    return np.dtype(onnx.helper.tensor_dtype_to_np_dtype(code))


def is_supported(dtype: np.dtype[Any]) -> bool:
    return dtype.isbuiltin == 1 and dtype.kind in "biuf"


def _port(value: Any) -> Port:
    tensor = value.type.tensor_type
    shape = tuple(each.dim_value if each.dim_value > 0 else each.dim_param or None for each in tensor.shape.dim)
    return Port(
        value.name,
        dtype_for(tensor.elem_type) if tensor.elem_type else None,
        shape if tensor.HasField("shape") else None,
    )


def _node(given: Any, opset: int) -> Node:
    import onnx

    def plain(value: Any) -> Any:
        if isinstance(value, onnx.TensorProto):
            return onnx.numpy_helper.to_array(value)
        return value.decode() if isinstance(value, bytes) else value

    attributes = {each.name: plain(onnx.helper.get_attribute_value(each)) for each in given.attribute}
    name = given.op_type if given.domain in _STANDARD else f"{given.domain}.{given.op_type}"
    inputs, outputs = list(given.input), list(given.output)
    for names in (inputs, outputs):
        while names and not names[-1]:
            names.pop()
    if name in OPERATORS:
        wanted = _signature(OPERATORS[name].function).parameters
        attributes |= {key: value for key, value in (("opset", opset), ("outputs", len(outputs))) if key in wanted}
    return Node(name, given.name or "".join(outputs[:1]), inputs, outputs, attributes)


def _lacking(graph: Graph) -> Iterator[str]:
    shapes = {port.name: port.shape or () for port in graph.inputs} | {
        name: each.shape for name, each in graph.constants.items()
    }
    for node in graph.nodes:
        if node.operator.startswith("Conv") and node.inputs[1:] and node.inputs[1] in shapes:
            node.attributes.setdefault("kernel_shape", shapes[node.inputs[1]][2:])
        if (known := OPERATORS.get(node.operator)) is None:
            yield f"the operator {node.operator}"
            continue
        try:
            _signature(known.function).bind(*node.inputs, **node.attributes)
        except TypeError as error:
            yield f"{node.operator} in this form ({error})"
        if known.objection and (why := known.objection(node.attributes)):
            yield f"{node.operator} with {why}"
    for port in graph.inputs:
        if port.dtype is None or not is_supported(port.dtype):
            yield f"inputs of {port.dtype or 'sequences, maps or optional values'}"
    yield from (f"constants of {each.dtype}" for each in graph.constants.values() if not is_supported(each.dtype))


def _require_sound_window(node: Node) -> None:
    if "kernel_shape" not in node.attributes and not node.operator.startswith("Conv"):
        return
    for name, least in _LEAST_OF_WINDOW.items():
        if not all(least <= each < 2**16 for each in node.attributes.get(name, ()) if isinstance(each, int)):
            raise ValueError(f"{name} of {node.name!r} are from {least} to 65535, not {node.attributes[name]}")
    if math.prod(each for each in node.attributes.get("kernel_shape", ()) if isinstance(each, int)) > 2**24:
        raise ValueError(f"the window of {node.name!r} is past the limit of 2^24 places")


def _require_sound_nodes(model: Any, graph: Graph) -> None:
    """ONNX checks the number of each node's inputs and the types of its attributes."""
    import onnx

    context = onnx.checker.C.CheckerContext()
    context.ir_version, context.opset_imports = onnx.IR_VERSION, {"": _opset_of(model)}
    for given, node in zip(model.graph.node, graph.nodes, strict=True):
        if given.domain:
            # The checker knows the standard operators only by their shorter name.
            given = copy.deepcopy(given)
            given.domain = ""
        onnx.checker.check_node(given, context)
        _require_sound_window(node)


def _require_order(graph: Graph) -> None:
    made = {"", *graph.constants, *(port.name for port in graph.inputs)}
    for node in [*graph.nodes, Node("", "an output", [port.name for port in graph.outputs], [], {})]:
        if missing := [name for name in node.inputs if name not in made]:
            raise ValueError(f"{node.name} needs {missing[0]!r}, which nothing before it makes")
        made.update(node.outputs)


def _opset_of(model: Any) -> int:
    return max((each.version for each in model.opset_import if each.domain in _STANDARD), default=_OLDEST_OPSET)


def _simplified(model: Any) -> Any:
    import onnx.inliner

    if not model.graph.output:
        raise ValueError("it has no graph with outputs")
    if model.functions:
        model = onnx.inliner.inline_local_functions(model)
    return _upgraded(model, opset) if (opset := _opset_of(model)) < _OLDEST_OPSET else model


def _converted(model: Any) -> Graph:
    import onnx

    given, opset = model.graph, _opset_of(model)
    constants = {each.name: onnx.numpy_helper.to_array(each) for each in given.initializer}
    inputs = [_port(each) for each in given.input if each.name not in constants]
    return Graph(inputs, [_port(each) for each in given.output], [_node(each, opset) for each in given.node], constants)


def _upgraded(model: Any, opset: int) -> Any:
    import onnx.version_converter

    try:
        return onnx.version_converter.convert_version(model, _OLDEST_OPSET)
    except (RuntimeError, onnx.version_converter.ConvertError) as error:
        raise UnsupportedModelError(f"the model is of opset {opset}, which ONNX cannot convert: {error}") from None


def read(source: Any) -> Graph:
    import onnx
    from google.protobuf.message import DecodeError

    is_path = isinstance(source, str | os.PathLike)
    if not (is_path or isinstance(source, bytes | onnx.ModelProto)):
        raise TypeError(f"a model is a path, bytes or an onnx.ModelProto, not {type(source).__name__}")
    name = os.fspath(source) if is_path else "the model"
    try:
        model = (
            onnx.load(source, "protobuf")
            if is_path
            else onnx.load_from_string(source)
            if isinstance(source, bytes)
            else source
        )
        model = _simplified(model)
        graph = _converted(model)
        if lacking := list(dict.fromkeys(_lacking(graph))):
            raise UnsupportedModelError(f"{name} needs what Sateen does not support: {'; '.join(lacking)}")
        _require_sound_nodes(model, graph)
        _require_order(graph)
    except (DecodeError, onnx.checker.ValidationError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise ValueError(f"{name} is not a whole ONNX model: {error}") from None
    return graph
