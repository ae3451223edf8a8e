"""Neighbourhood operators against OpenCV, and SciPy where that has none."""

import cv2
import numpy as np
import pytest
from scipy import ndimage

from sateen import vision
from vision.photos import KINDS, assert_within, photo

pytestmark = pytest.mark.xdist_group("images")
BORDERS = {"constant": "constant", "replicate": "nearest", "reflect": "reflect", "reflect101": "mirror", "wrap": "wrap"}


def weights(*shape):
    found = np.random.default_rng(shape).random(shape) - 0.3
    return (found / abs(found).sum()).astype("float32")


@pytest.mark.parametrize("shape", [(3, 3), (5, 5), (7, 7), (1, 1), (4, 6), (1, 33), (33, 1), (15, 15), (17, 19)])
@pytest.mark.parametrize("channels, dtype", KINDS)
def test_correlate(shape, channels, dtype):
    image = photo("temple", channels, dtype)
    assert_within(vision.correlate(image, weights(*shape)), cv2.filter2D(image, -1, weights(*shape)), 1)


@pytest.mark.parametrize("border", BORDERS)
@pytest.mark.parametrize("shape", [(7, 7), (2, 5), (9, 40)])
def test_convolve_with_each_border_even_past_a_small_image(border, shape):
    kernel, across, down = weights(*shape), weights(shape[1]), weights(shape[0])
    for image in (
        photo("flower", 3, "float32")[:70, :150],
        photo("flower", 3, "float32")[:3, :11],
        photo("flower", 3, "float32")[:1, :1],
    ):
        theirs = ndimage.convolve(image, kernel[..., None], mode=BORDERS[border], cval=0.7)
        assert_within(vision.convolve(image, kernel, border=border, value=0.7), theirs, 0)
        theirs = ndimage.convolve(image, np.outer(down, across)[..., None], mode=BORDERS[border], cval=0.7)
        assert_within(vision.convolve_separable(image, across, down, border=border, value=0.7), theirs, 0)


def test_bytes_may_give_floats():
    theirs = cv2.sepFilter2D(photo(), cv2.CV_32F, weights(9), weights(3))
    assert_within(vision.correlate_separable(photo(), weights(9), weights(3), dtype="float32"), theirs, 0)


@pytest.mark.parametrize(
    "sigma, size", [(0, 3), (0, 5), (0, 7), (0, 9), (0, 11), (0.6, 0), (2, 0), (7.5, 0), (1.5, 5), ((1, 3), (3, 13))]
)
@pytest.mark.parametrize("channels, dtype", [(3, "uint8"), (1, "float32")])
def test_gaussian(sigma, size, channels, dtype):
    image, (across, down) = photo("temple", channels, dtype), np.broadcast_to(sigma, 2).tolist()
    assert_within(
        vision.gaussian_blur(image, sigma, size),
        cv2.GaussianBlur(image, np.broadcast_to(size, 2).tolist(), across, sigmaY=down),
        1,
    )


@pytest.mark.parametrize("size", [1, 3, 5, 9])
def test_median(size):
    for channels in (1, 3):
        assert_within(
            vision.median_blur(photo("temple", channels), size), cv2.medianBlur(photo("temple", channels), size), 0
        )
    floats = np.random.default_rng(0).normal(size=(30, 40)).astype("float32")
    floats[5:15, 5:15], floats[20:, 20:], floats[:9, 25:] = 0, np.inf, -np.inf
    np.testing.assert_array_equal(
        vision.median_blur(floats, size).get(), ndimage.median_filter(floats, size, mode="nearest")
    )


@pytest.mark.parametrize("dx, dy, size", [(1, 0, 3), (0, 1, 3), (1, 1, 5), (2, 0, 7), (1, 0, 1), (0, 2, 1), (1, 2, 3)])
def test_sobel(dx, dy, size):
    assert_within(vision.sobel(photo(), dx, dy, size), cv2.Sobel(photo(), cv2.CV_32F, dx, dy, ksize=size), 0)


@pytest.mark.parametrize(
    "low, high, size", [(100, 200, 3), (20, 300, 3), (150.5, 50.5, 3), (500, 2000, 5), (6000, 20_000, 7)]
)
@pytest.mark.parametrize("l2", [False, True])
def test_canny_finds_the_very_same_edges(low, high, size, l2):
    for image in (photo("temple", 1), photo("portrait"), photo("flower", 1)):
        theirs = cv2.Canny(image, low, high, apertureSize=size, L2gradient=l2)
        assert theirs.any()
        assert_within(vision.canny(image, low, high, size, l2=l2), theirs, 0)


@pytest.mark.parametrize("operation", ["erode", "dilate", "open", "close", "gradient", "tophat", "blackhat"])
@pytest.mark.parametrize(
    "shape, size",
    [("rectangle", (3, 3)), ("rectangle", (8, 5)), ("ellipse", (7, 7)), ("ellipse", (10, 5)), ("cross", (5, 4))],
)
def test_morphology(operation, shape, size):
    element = cv2.getStructuringElement(getattr(cv2, f"MORPH_{shape.upper().replace('ANGLE', '')}"), size)
    for image, iterations in ((photo(), 1), (photo("flower", 1, "float32"), 2)):
        theirs = cv2.morphologyEx(image, getattr(cv2, f"MORPH_{operation.upper()}"), element, iterations=iterations)
        assert_within(vision.morphology(image, operation, size, shape=shape, iterations=iterations), theirs, 0)


def test_any_footprint():
    element = np.uint8([[1, 0, 0, 1], [0, 0, 1, 0], [1, 1, 1, 0]])
    assert_within(vision.erode(photo(), element), cv2.erode(photo(), element), 0)
    assert_within(vision.dilate(photo(), element > 0), cv2.dilate(photo(), element), 0)


@pytest.mark.parametrize(
    "call, words",
    [
        (lambda x: vision.correlate(x, [1, 2, 1]), "2 dimensions"),
        (lambda x: vision.correlate(x, np.ones((300, 300))), "65536"),
        (lambda x: vision.correlate(x, [[1]], border="mirror"), "one of constant"),
        (lambda x: vision.gaussian_blur(x), "odd size, or a sigma"),
        (lambda x: vision.gaussian_blur(x, 1, 4), "odd size"),
        (lambda x: vision.median_blur(x, 2), "odd size"),
        (lambda x: vision.sobel(x, 0, 0), "not both 0"),
        (lambda x: vision.canny(x, 1, 2, 4), "3, 5 or 7"),
        (lambda x: vision.erode(x, np.zeros((3, 3))), "at least one"),
        (lambda x: vision.morphology(x, "thin"), "one of erode"),
    ],
)
def test_mistakes(call, words):
    with pytest.raises(ValueError, match=words):
        call(photo())
