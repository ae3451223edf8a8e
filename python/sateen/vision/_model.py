"""Running an ONNX model."""

from collections.abc import Mapping
from typing import Any

from sateen import array as xp
from sateen._devices import Device, DeviceLike
from sateen._native import Array
from sateen.vision._arguments import PathLike
from sateen.vision._onnx.fusion import fuse
from sateen.vision._onnx.graph import Port, UnsupportedModelError, read
from sateen.vision._onnx.running import Program, fold_constants

__all__ = ["Model", "UnsupportedModelError"]


class Model:
    """An ONNX model on a device, from a file, its bytes or an `onnx.ModelProto`.

    Batch norms are folded into convolutions, and sums and activations after them are fused. `tf32` lets a GPU round the
    operands of convolutions to 10 bits, as PyTorch does by default. What is not supported is named at once.
    """

    def __init__(self, model: PathLike | bytes | Any, *, device: DeviceLike = None, tf32: bool = False) -> None:
        self.device = Device(device)
        graph = read(model)
        self.inputs: list[Port] = graph.inputs
        self.outputs: list[Port] = graph.outputs
        with self.device:
            fold_constants(graph)
            fuse(graph, tf32)
            self._program = Program(graph)

    @property
    def operators(self) -> list[str]:
        """What a run does, in order."""
        return [node.title for node in self._program.nodes]

    def run(self, /, *inputs: Any, **named: Any) -> Any:
        """Takes arrays in the order of `inputs`, by name, or in a dictionary. Several outputs are a tuple."""
        if len(inputs) == 1 and isinstance(first := inputs[0], Mapping):
            named = {**first, **named}
            inputs = ()
        names = [port.name for port in self.inputs]
        if len(inputs) > len(names) or set(named) != set(names[len(inputs) :]):
            raise TypeError(f"the model takes {names}, and was given {len(inputs)} by place and {list(named)} by name")
        given = dict(zip(names, inputs, strict=False)) | named
        with self.device:
            results = self._program.run({port.name: self._checked(port, given[port.name]) for port in self.inputs})
        return results[0] if len(results) == 1 else tuple(results)

    __call__ = run

    def _checked(self, port: Port, given: Any) -> Array:
        value = xp.asarray(given, device=self.device)
        if value.dtype != port.dtype:
            raise TypeError(f"the input {port.name!r} is of {port.dtype}, not of {value.dtype}")
        if port.shape is not None and (
            len(port.shape) != value.ndim
            or any(
                isinstance(wanted, int) and wanted != size for wanted, size in zip(port.shape, value.shape, strict=True)
            )
        ):
            raise ValueError(f"the input {port.name!r} has the shape {port.shape}, not {value.shape}")
        return value
