"""ONNX's operators. Importing their modules fills the registry."""

from sateen.vision._onnx import arithmetic, convolutions, pooling, resizing, selection, shapes, statistics

__all__ = ["arithmetic", "convolutions", "pooling", "resizing", "selection", "shapes", "statistics"]
