"""A declared pipeline from image files to batches for training, on any device."""

from sateen.vision.augment._pipeline import Batch, CorruptFileError, Pipeline
from sateen.vision.augment._steps import (
    Blur,
    CenterCrop,
    ColorJitter,
    Erase,
    Flip,
    Mixup,
    Noise,
    Normalize,
    RandomCrop,
    RandomResizedCrop,
    Resize,
)

__all__ = [
    "Batch", "Blur", "CenterCrop", "ColorJitter", "CorruptFileError", "Erase", "Flip", "Mixup", "Noise", "Normalize",
    "Pipeline", "RandomCrop", "RandomResizedCrop", "Resize",
]  # fmt: skip
