"""JPEG and PNG files as people save them, and damaged ones."""

import io
import struct
import zlib

import cv2
import numpy as np
import pytest
from PIL import Image, ImageOps

from sateen import vision
from vision.photos import FILES, assert_within, photo

pytestmark = pytest.mark.xdist_group("images")


def saved(format, mode="RGB", **options):
    file = io.BytesIO()
    Image.fromarray(photo("flower", 4 if "A" in mode else 3)).convert(mode).save(file, format, **options)
    return file.getvalue()


def by_pillow(file, mode):
    return ImageOps.exif_transpose(Image.open(io.BytesIO(file))).convert(mode)


def chunk(name, body):
    return struct.pack(">I", len(body)) + name + body + struct.pack(">I", zlib.crc32(name + body))


def png(width, height, rows, depth=8, is_interlaced=False):
    header = chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, depth, 0, 0, 0, is_interlaced))
    return b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT", zlib.compress(rows)) + chunk(b"IEND", b"")


KINDS = {
    **{name: path.read_bytes() for name, path in FILES.items()},
    "grey": saved("JPEG", "L"),
    "cmyk": saved("JPEG", "CMYK"),
    "progressive": saved("JPEG", progressive=True),
    "4:4:4": saved("JPEG", subsampling=0),
    "4:2:2": saved("JPEG", subsampling=1),
    "bytes after the end": saved("JPEG") + b"more",
    **{f"png {mode}": saved("PNG", mode) for mode in ("RGB", "RGBA", "L", "LA", "P", "1")},
    "png with a clear colour": saved("PNG", "P", transparency=3),
}


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_gives_pillows_pixels(kind):
    for mode, theirs in (("rgb", "RGB"), ("grey", "L"), ("rgba", "RGBA")):
        assert_within(vision.decode(KINDS[kind], mode), by_pillow(KINDS[kind], theirs), 0)


def test_black_ink():
    file = io.BytesIO()
    Image.frombytes("CMYK", (301, 227), photo("flower", 4).tobytes()).save(file, "JPEG")
    assert_within(vision.decode(file.getvalue()), by_pillow(file.getvalue(), "RGB"), 1)


def test_a_files_own_channels():
    found = [vision.decode(KINDS[kind], "own").shape[2:] for kind in ("grey", "cmyk", "png LA", "png P")]
    assert found == [(), (3,), (4,), (3,)]


def test_sixteen_bits_and_interlacing():
    deep = photo().astype("uint16") * 256 + 77
    assert_within(vision.decode(cv2.imencode(".png", deep[..., ::-1])[1]), photo(), 0)
    grey = photo("temple", 1)
    passes = [
        grey[y::dy, x::dx]
        for x, y, dx, dy in (
            (0, 0, 8, 8),
            (4, 0, 8, 8),
            (0, 4, 4, 8),
            (2, 0, 4, 4),
            (0, 2, 2, 4),
            (1, 0, 2, 2),
            (0, 1, 1, 2),
        )
    ]
    rows = b"".join(b"\0" + row.tobytes() for each in passes for row in each)
    assert_within(vision.decode(png(301, 227, rows, is_interlaced=True), "own"), grey, 0)


@pytest.mark.parametrize("orientation", range(10))
@pytest.mark.parametrize("format", ["JPEG", "PNG"])
def test_exif_orientation(orientation, format):
    exif = Image.Exif()
    exif[0x0112], exif.endian = orientation, "<>"[orientation % 2]
    file = saved(format, exif=exif)
    assert_within(vision.decode(file), by_pillow(file, "RGB"), 0)
    assert_within(vision.decode(file, upright=False), Image.open(io.BytesIO(file)), 0)


def test_saving(tmp_path):
    for channels in (1, 2, 3, 4):
        vision.save(photo("flower", channels), tmp_path / "a b é.PNG")
        np.testing.assert_array_equal(Image.open(tmp_path / "a b é.PNG"), photo("flower", channels))
    vision.save(photo("flower"), tmp_path / "a.jpg", quality=80)
    assert_within(vision.load(str(tmp_path / "a.jpg")), by_pillow(saved("JPEG", quality=80), "RGB"), 0)
    assert_within(vision.decode(vision.encode(photo())), photo(), 0)


def test_a_failed_save_loses_nothing(tmp_path):
    (path := tmp_path / "a.jpg").write_text("old")
    with pytest.raises(ValueError, match="no alpha"):
        vision.save(photo("flower", 4), path)
    with pytest.raises(ValueError, match="not as '.gif'"):
        vision.save(photo(), tmp_path / "a.gif")
    with pytest.raises(FileNotFoundError, match="none"):
        vision.save(photo(), tmp_path / "none/a.png")
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "old")


def huge_jpeg():
    file = saved("JPEG")
    sizes = file.index(b"\xff\xc0") + 5
    return file[:sizes] + struct.pack(">HH", 60_000, 60_000) + file[sizes + 4 :]


@pytest.mark.parametrize(
    "file, words",
    [
        (b"", "empty"),
        (saved("GIF"), "neither a JPEG nor a PNG"),
        (saved("JPEG")[:4000], "Premature end"),
        (saved("JPEG", progressive=True)[:4000], "Premature end"),
        (saved("PNG")[:4000], "ends too soon"),
        (huge_jpeg(), "60000 by 60000 is past the limit"),
        (png(2_000_000_000, 2_000_000_000, b""), "past the limit"),
    ],
    ids=range(7),
)
def test_a_bad_file_is_named_with_its_cause(tmp_path, file, words):
    (tmp_path / "bad.jpg").write_bytes(file)
    with pytest.raises(ValueError, match=f"bad.jpg: .*{words}"):
        vision.load(tmp_path / "bad.jpg")


def test_what_is_no_file(tmp_path):
    with pytest.raises(FileNotFoundError, match="none.png"):
        vision.load(tmp_path / "none.png")
    with pytest.raises(IsADirectoryError):
        vision.load(tmp_path)


@pytest.mark.parametrize("kind", ["cmyk", "progressive", "png P", "png LA"])
def test_damage_anywhere_gives_pixels_or_an_error(kind):
    random, refused = np.random.default_rng(0), 0
    for _ in range(150):
        file = np.frombuffer(KINDS[kind], "uint8").copy()
        file[random.integers(random.choice([700, len(file)]), size=3)] = random.integers(256, size=3)
        try:
            assert vision.decode(file).shape[2] == 3
        except ValueError:
            refused += 1
    assert refused > 10
