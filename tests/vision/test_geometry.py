"""Resizing and warping against Pillow and OpenCV."""

import cv2
import numpy as np
import pytest
from PIL import Image

from sateen import array as xp
from sateen import vision
from vision.photos import KINDS, assert_within, photo

pytestmark = pytest.mark.xdist_group("images")
SIZES = [(224, 224), (64, 31), (640, 480), (301, 100), (90, 227), (500, 90), (1, 1), (301, 227), (43, 700)]
OPENCV = {
    "nearest": cv2.INTER_NEAREST,
    "bilinear": cv2.INTER_LINEAR,
    "bicubic": cv2.INTER_CUBIC,
    "lanczos": cv2.INTER_LANCZOS4,
    "area": cv2.INTER_AREA,
}
BORDERS = {
    "constant": cv2.BORDER_CONSTANT,
    "replicate": cv2.BORDER_REPLICATE,
    "reflect": cv2.BORDER_REFLECT,
    "reflect101": cv2.BORDER_REFLECT_101,
    "wrap": cv2.BORDER_WRAP,
}


def cases(image):
    """The photograph at each size, and pieces of it at random ones, with whole ratios among them."""
    yield from ((image, size) for size in SIZES)
    yield from ((image[:120, :180], (180 * a // b, 120 * a // b)) for a, b in [(1, 2), (1, 3), (2, 1), (3, 2)])
    yield image[:, :2], (5, 40)
    for height, width, *size in np.random.default_rng(0).integers(1, 60, (25, 4)).tolist():
        yield image[:height, :width], tuple(size)


@pytest.mark.parametrize("method", ["nearest", "bilinear", "bicubic", "lanczos", "box", "hamming"])
@pytest.mark.parametrize("channels, dtype", [*KINDS[:4], (2, "uint8")])
def test_resize_gives_pillows_very_bytes(method, channels, dtype):
    for image, size in cases(photo("temple", channels, dtype)):
        theirs = Image.fromarray(image).resize(size, Image.Resampling[method.upper()])
        assert_within(vision.resize(image, size, method), theirs, 0)


@pytest.mark.parametrize("method", OPENCV)
@pytest.mark.parametrize("channels, dtype", KINDS)
def test_resize_like_opencv(method, channels, dtype):
    for image, size in cases(photo("temple", channels, dtype)):
        theirs = cv2.resize(image, size, interpolation=OPENCV[method])
        assert_within(vision.resize(image, size, method=method, like="opencv"), theirs, method != "nearest")


@pytest.mark.parametrize("channels, dtype", KINDS)
def test_crops_flips_and_right_angles(channels, dtype):
    image = photo("flower", channels, dtype)
    assert_within(vision.crop(image, 10, 20, 291, 50), image[20:70, 10:], 0)
    for direction, code in {"horizontal": 1, "vertical": 0, "both": -1}.items():
        assert_within(vision.flip(image, direction), cv2.flip(image, code), 0)
    for quarters in range(-1, 5):
        assert_within(vision.rotate(image, 90 * quarters, expand=True), np.rot90(image, quarters), 0)


@pytest.mark.parametrize("border", BORDERS)
@pytest.mark.parametrize("method", ["nearest", "bilinear", "bicubic"])
@pytest.mark.parametrize("channels, dtype", [(3, "uint8"), (1, "float32")])
def test_warps(border, method, channels, dtype):
    image, value = photo("portrait", channels, dtype), (200, 100, 50) if channels == 3 else 0.5
    affine = cv2.getRotationMatrix2D((120, 90), 33, 0.61)
    corners = np.float32([[0, 0], [300, 0], [300, 226], [0, 226]])
    perspective = cv2.getPerspectiveTransform(corners, np.float32([[31, 17], [260, 43], [310, 200], [-20, 170]]))
    for ours, theirs, matrix in [
        (vision.warp_affine, cv2.warpAffine, affine),
        (vision.warp_perspective, cv2.warpPerspective, perspective),
    ]:
        for inverse in (False, True):
            found = ours(image, matrix, (333, 210), method=method, border=border, value=value, inverse=inverse)
            flags = OPENCV[method] | cv2.WARP_INVERSE_MAP * inverse
            wanted = theirs(image, matrix, (333, 210), flags=flags, borderMode=BORDERS[border], borderValue=value)
            if method == "nearest":
                # A place halfway between two pixels may round either way.
                assert np.mean(found.get() != wanted) < 1e-3
            else:
                assert_within(found, wanted, 1)


@pytest.mark.parametrize("degrees", [17, -45, 90, 200.5])
def test_rotation_is_pillows_inside_the_picture(degrees):
    image = Image.fromarray(photo("flower"))
    for expand in (False, True):
        theirs = np.asarray(image.rotate(degrees, Image.Resampling.BILINEAR, expand))
        is_inside = (
            cv2.erode(
                np.asarray(Image.new("L", image.size, 1).rotate(degrees, expand=expand)), np.ones((3, 3)), borderValue=0
            )
            > 0
        )
        assert abs(vision.rotate(image, degrees, expand=expand).get().astype(int) - theirs)[is_inside].max() <= 1


def test_a_view_is_an_image_too():
    view = xp.asarray(photo(), copy=True)[::-2, 5:, ::-1]
    assert_within(
        vision.resize(view, (50, 60)), Image.fromarray(view.get()).resize((50, 60), Image.Resampling.BILINEAR), 0
    )


@pytest.mark.parametrize(
    "call, kind, words",
    [
        (lambda x: vision.resize(x, (0, 5)), ValueError, "at least one pixel"),
        (lambda x: vision.resize(x, (60_000, 60_000)), ValueError, "past the limit of 268435456 pixels"),
        (lambda x: vision.resize(x, (10**30, 1)), ValueError, "past any limit"),
        (lambda x: vision.resize(x, (1.5, 5)), TypeError, "whole number"),
        (lambda x: vision.resize(x, 224), TypeError, "width, height"),
        (lambda x: vision.resize(x, (5, 5), "sharp"), ValueError, "one of nearest"),
        (lambda x: vision.resize(x, (5, 5), "area"), ValueError, "Pillow has no area"),
        (lambda x: vision.resize(x, (5, 5), like="gimp"), ValueError, "pillow, opencv"),
        (lambda x: vision.resize(x / 2, (5, 5)), TypeError, "not of float64"),
        (lambda x: vision.resize(x.T, (5, 5)), ValueError, r"not \(3, 301, 227\)"),
        (lambda x: vision.resize(Image.fromarray(x).convert("P"), (5, 5)), ValueError, "mode P"),
        (lambda x: vision.crop(x, 300, 0, 2, 2), ValueError, "not all in an image of 301 by 227"),
        (lambda x: vision.warp_affine(x, np.zeros((2, 3))), ValueError, "Singular"),
        (lambda x: vision.warp_perspective(x, np.full((3, 3), np.nan)), ValueError, "finite"),
        (lambda x: vision.rotate(x, 5, value=(1, 2)), ValueError, "each of the 3 channels"),
    ],
)
def test_mistakes(call, kind, words):
    with pytest.raises(kind, match=words):
        call(photo())
