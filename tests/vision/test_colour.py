"""Colour spaces and histograms against OpenCV and the standards."""

import cv2
import numpy as np
import pytest
from PIL import Image

from sateen import vision
from vision.photos import assert_within, photo

pytestmark = pytest.mark.xdist_group("images")
COLOURS = np.random.default_rng(0).integers(256, size=(200, 300, 3), dtype="uint8")


@pytest.mark.parametrize("dtype", ["uint8", "float32"])
@pytest.mark.parametrize(
    "source, target, channels",
    [
        ("rgb", "gray", 3),
        ("gray", "rgb", 1),
        ("rgb", "bgr", 3),
        ("bgr", "gray", 3),
        ("rgba", "bgr", 4),
        ("rgb", "rgba", 3),
    ],
)
def test_plain_conversions(source, target, channels, dtype):
    image = photo("flower", channels, dtype)
    assert_within(
        vision.convert(image, source, target),
        cv2.cvtColor(image, getattr(cv2, f"COLOR_{source}2{target}".upper())),
        target == "gray",
    )


@pytest.mark.parametrize("image", [photo("flower"), COLOURS], ids=["flower", "random"])
def test_hsv(image):
    theirs = cv2.cvtColor(image, cv2.COLOR_RGB2HSV)
    apart = abs(vision.convert(image, "rgb", "hsv").get().astype(int) - theirs)
    assert apart[..., 1:].max() <= 1 and set(np.unique(apart[..., 0])) <= {0, 1, 179}
    assert_within(vision.convert(theirs, "hsv", "rgb"), cv2.cvtColor(theirs, cv2.COLOR_HSV2RGB), 1)
    floats = image.astype("float32") / 255
    ours = vision.convert(floats, "rgb", "hsv")
    np.testing.assert_allclose(ours.get(), cv2.cvtColor(floats, cv2.COLOR_RGB2HSV), atol=0.01)
    assert_within(vision.convert(ours, "hsv", "rgb"), floats, 0)


def test_full_range_yuv_is_jpegs():
    ours = vision.convert(COLOURS, "rgb", "yuv", full_range=True)
    assert_within(ours, cv2.cvtColor(COLOURS, cv2.COLOR_RGB2YCrCb)[..., [0, 2, 1]], 1)
    assert_within(
        vision.convert(ours, "yuv", "rgb", full_range=True),
        Image.frombytes("YCbCr", (300, 200), ours.get().tobytes()).convert("RGB"),
        1,
    )


@pytest.mark.parametrize(
    "standard, stored",
    [
        ("bt601", [[235, 128, 128], [16, 128, 128], [81, 90, 240], [145, 54, 34], [41, 240, 110]]),
        ("bt709", [[235, 128, 128], [16, 128, 128], [63, 102, 240], [173, 42, 26], [32, 240, 118]]),
    ],
)
def test_the_standards_colour_bars(standard, stored):
    bars = np.uint8([[[255, 255, 255], [0, 0, 0], [255, 0, 0], [0, 255, 0], [0, 0, 255]]])
    assert vision.convert(bars, "rgb", "yuv", standard=standard).tolist() == [stored]
    assert_within(vision.convert(np.uint8([stored]), "yuv", "rgb", standard=standard), bars, 1)


@pytest.mark.parametrize("height", [226, 224])
def test_subsampled_chroma(height):
    # OpenCV takes the chroma of one pixel in four, and we take their mean.
    image = photo("flower")[: height // 2, :150].repeat(2, 0).repeat(2, 1)
    i420 = cv2.cvtColor(image, cv2.COLOR_RGB2YUV_I420)
    assert_within(vision.convert(image, "rgb", "i420"), i420, 1)
    assert_within(vision.convert(i420, "i420", "rgb"), cv2.cvtColor(i420, cv2.COLOR_YUV2RGB_I420), 1)
    nv12 = vision.convert(photo()[:height, :300], "rgb", "nv12")
    assert_within(vision.convert(nv12, "nv12", "bgr"), cv2.cvtColor(nv12.get(), cv2.COLOR_YUV2BGR_NV12), 1)
    assert_within(vision.convert(nv12, "nv12", "i420"), vision.convert(photo()[:height, :300], "rgb", "i420").get(), 0)
    whole = vision.convert(photo()[:height, :300], "rgb", "yuv").get()[..., 1:]
    assert abs(nv12.get()[height:].reshape(-1, 150, 2) - whole.reshape(-1, 2, 150, 2, 2).mean((1, 3))).max() <= 1


def test_normalize():
    wanted = ((photo() / 255 - [0.5, 0.4, 0.3]) / [0.2, 0.3, 0.4]).astype("float32")
    assert_within(vision.normalize(photo(), (0.5, 0.4, 0.3), (0.2, 0.3, 0.4)), wanted, 0)
    assert_within(
        vision.normalize(photo(), (0.5, 0.4, 0.3), (0.2, 0.3, 0.4), channels_first=True), wanted.transpose(2, 0, 1), 0
    )
    assert_within(vision.normalize(photo("temple", 1, "float32"), 1, 2), (photo("temple", 1, "float32") - 1) / 2, 0)


def test_histograms():
    assert vision.histogram(photo()).get().ravel().tolist() == Image.fromarray(photo()).histogram()
    assert (
        vision.histogram(photo("temple", 1), 7, (10, 200)).tolist()
        == cv2.calcHist([photo("temple", 1)], [0], None, [7], [10, 200]).ravel().tolist()
    )
    floats = np.random.default_rng(1).random((99, 101), "float32")
    floats[0, :3] = 1, np.nan, -0.1
    for bins in (10, 5000):
        assert vision.histogram(floats, bins).tolist() == np.histogram(floats.astype(float), bins, (0, 1))[0].tolist()


def test_equalize():
    for image in (photo("portrait", 1), photo("temple", 1) // 4 + 90, np.full((5, 7), 42, "uint8")):
        assert_within(vision.equalize(image), cv2.equalizeHist(image), 0)
    assert_within(vision.equalize(photo()), cv2.merge([cv2.equalizeHist(each) for each in cv2.split(photo())]), 0)


@pytest.mark.parametrize(
    "call, words",
    [
        (lambda x: vision.convert(x, "rgb", "nv12"), "even width and height"),
        (lambda x: vision.convert(x, "grey", "rgb"), "1 channels, and the image has 3"),
        (lambda x: vision.convert(x[..., 0], "nv12", "rgb"), "height . 3 / 2"),
        (lambda x: vision.convert(x, "rgb", "lab"), "one of rgb"),
        (lambda x: vision.normalize(x, 0, 0), "must not be 0"),
        (lambda x: vision.histogram(x, 0), "bins"),
    ],
)
def test_mistakes(call, words):
    with pytest.raises(ValueError, match=words):
        call(photo())
