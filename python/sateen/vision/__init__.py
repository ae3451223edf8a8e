"""Images, augmentation, inference and video on any device.

An image is an array of shape (height, width) or (height, width, channels), of uint8 or float32. A size is
(width, height). Each function also takes what `sateen.array.asarray` does, such as NumPy's arrays and Pillow's images.
"""

from sateen.vision import augment
from sateen.vision._colour import convert, equalize, histogram, normalize
from sateen.vision._detection import Detections, decode_boxes, detections, nms, top_k
from sateen.vision._files import decode, encode, load, save
from sateen.vision._filters import (
    canny,
    convolve,
    convolve_separable,
    correlate,
    correlate_separable,
    dilate,
    erode,
    gaussian_blur,
    median_blur,
    morphology,
    sobel,
)
from sateen.vision._geometry import crop, flip, resize, rotate, warp_affine, warp_perspective
from sateen.vision._model import Model, UnsupportedModelError
from sateen.vision._videos import Frame, VideoReader, VideoWriter

__all__ = [
    "Detections",
    "Frame",
    "Model",
    "UnsupportedModelError",
    "VideoReader",
    "VideoWriter",
    "augment",
    "canny",
    "convert",
    "convolve",
    "convolve_separable",
    "correlate",
    "correlate_separable",
    "crop",
    "decode",
    "decode_boxes",
    "detections",
    "dilate",
    "encode",
    "equalize",
    "erode",
    "flip",
    "gaussian_blur",
    "histogram",
    "load",
    "median_blur",
    "morphology",
    "nms",
    "normalize",
    "resize",
    "rotate",
    "save",
    "sobel",
    "top_k",
    "warp_affine",
    "warp_perspective",
]
