"""Makes one node of a convolution and what follows it: batch norms, scales, biases, one sum and an activation."""

import collections
import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sateen import _vision
from sateen.vision._onnx.arithmetic import ACTIVATIONS
from sateen.vision._onnx.graph import Graph, Node

_GATED = {"Sigmoid": "Swish", "HardSigmoid": "HardSwish"}


class _Fuser:
    def __init__(self, graph: Graph) -> None:
        self.graph, self.constants = graph, graph.constants
        self.users: dict[str, list[Node | None]] = collections.defaultdict(list)
        for node in graph.nodes:
            for name in node.inputs:
                self.users[name].append(node)
        for port in graph.outputs:
            self.users[port.name].append(None)

    def only_user(self, node: Node) -> Node | None:
        users = self.users[node.outputs[0]]
        return users[0] if len(users) == 1 and len(node.outputs) == 1 else None

    def absorb(self, node: Node, later: Node) -> None:
        """The node moves to the later one's place, where all that either needs has been made."""
        nodes = self.graph.nodes
        nodes.remove(node)
        nodes[nodes.index(later)] = node
        node.outputs = later.outputs
        node.absorbed += [later.operator, *later.absorbed]
        for name in later.inputs:
            self.users[name] = [node if each is later else each for each in self.users[name]]

    def join_gate(self, gate: Node) -> None:
        """x times the sigmoid of x is one activation."""
        product, x = self.only_user(gate), gate.inputs[0]
        if product and product.operator == "Mul" and x in product.inputs:
            self.graph.nodes.remove(gate)
            self.users[x] = [each for each in self.users[x] if each is not gate]
            defaults = {"alpha": 0.2, "beta": 0.5} if gate.operator == "HardSigmoid" else {}
            product.operator, product.inputs, product.attributes = (
                _GATED[gate.operator],
                [x],
                defaults | gate.attributes,
            )

    def line_of(self, conv: Node, later: Node, rank: int, channels: int) -> tuple[Any, Any] | None:
        """The factor and the term for each channel, if that is all that a later node does."""
        others = [self.constants.get(name) for name in later.inputs if name != conv.outputs[0]]
        given = [each.astype(float) for each in others if each is not None]
        if len(given) != len(later.inputs) - 1 or len(later.outputs) > 1:
            return None
        if later.operator == "BatchNormalization" and not later.attributes.get("training_mode"):
            if any(each.shape != (channels,) for each in given):
                return None
            scale, bias, mean, variance = given
            factor = scale / np.sqrt(variance + later.attributes.get("epsilon", 1e-5))
            return factor, bias - mean * factor
        if later.operator not in ("Add", "Mul"):
            return None
        shape = (1,) * (rank - given[0].ndim) + given[0].shape
        if len(shape) > rank or math.prod(shape) != shape[1] or shape[1] not in (1, channels):
            return None
        return (1, given[0].ravel()) if later.operator == "Add" else (given[0].ravel(), 0)

    def fold_lines(self, conv: Node) -> None:
        if not all(name in self.constants for name in conv.inputs[1:]) or self.constants[conv.inputs[1]].ndim < 3:
            return
        weights = self.constants[conv.inputs[1]]
        factor: NDArray[Any] = np.ones(len(weights))
        term = self.constants[conv.inputs[2]] if len(conv.inputs) > 2 else np.zeros(len(weights))
        while (
            term.shape == factor.shape
            and (later := self.only_user(conv))
            and (line := self.line_of(conv, later, weights.ndim, len(weights)))
        ):
            factor, term = factor * line[0], term * line[0] + line[1]
            self.absorb(conv, later)
        if conv.absorbed:
            # No name in a model can hold this character, since protobuf's are UTF-8.
            conv.inputs[1:] = [f"{conv.outputs[0]}\ud800{part}" for part in ("weights", "bias")]
            self.constants[conv.inputs[1]] = (weights.T * factor).T.astype(weights.dtype)
            self.constants[conv.inputs[2]] = term.astype(weights.dtype)

    def fuse(self, conv: Node) -> None:
        self.fold_lines(conv)
        later = self.only_user(conv)
        if later and later.operator in ("Add", "Sum") and len(later.inputs) == 2:
            conv.inputs = [*[*conv.inputs, ""][:3], next(name for name in later.inputs if name != conv.outputs[0])]
            self.absorb(conv, later)
        later = self.only_user(conv)
        if (
            later
            and later.operator in ACTIVATIONS
            and all(np.size(self.constants.get(name, ())) == 1 for name in later.inputs[1:] if name)
        ):
            limits = (self.constants.get(name) for name in later.inputs[1:])
            conv.attributes["activation"] = _vision.Activation(
                *ACTIVATIONS[later.operator](*limits, **later.attributes)
            )
            self.absorb(conv, later)


def fuse(graph: Graph, tf32: bool) -> None:
    fuser = _Fuser(graph)
    for gate in [node for node in graph.nodes if node.operator in _GATED]:
        fuser.join_gate(gate)
    for conv in [node for node in graph.nodes if node.operator == "Conv"]:
        conv.attributes["tf32"] = bool(tf32)
        fuser.fuse(conv)
