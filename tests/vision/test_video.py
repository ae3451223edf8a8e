"""Video against the ffmpeg command."""

import json
import os
import struct
import subprocess
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import sateen
from harness import PYTHON, succeed
from sateen import vision
from vision.photos import FILES, photo

pytestmark = pytest.mark.xdist_group("video")
COUNT = 40


def ffmpeg(*words):
    done = subprocess.run(["ffmpeg", "-v", "error", "-y", *map(str, words)], capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
    return done.stdout


def film(path, *options):
    """A pan over a photograph, with B-frames and a key frame in every 12."""
    pan = "crop=162:90:4*n:2*n,scale=out_range=tv,format=yuv420p"
    ffmpeg(
        "-loop",
        1,
        "-r",
        20,
        "-i",
        FILES["temple"],
        "-vf",
        pan,
        "-frames:v",
        COUNT,
        "-c:v",
        "libx264",
        "-g",
        12,
        "-bf",
        2,
        *options,
        path,
    )
    return path


def decoded(path, pixels, shape, *options):
    return np.frombuffer(
        ffmpeg("-i", path, "-fps_mode", "passthrough", *options, "-pix_fmt", pixels, "-f", "rawvideo", "-"), "uint8"
    ).reshape(-1, *shape)


def frames(path, format="rgb"):
    with vision.VideoReader(path, format) as reader:
        found = list(reader)
    return np.stack([each.image.get() for each in found]), [each.time for each in found]


@pytest.fixture(scope="module", params=["mp4", "h264", "mkv"])
def clip(request, tmp_path_factory):
    options = ["-movflags", "faststart"] if request.param == "mp4" else []
    return film(tmp_path_factory.mktemp("video") / f"a: b é.{request.param}", *options)


@pytest.mark.parametrize("format, pixels", [("nv12", "nv12"), ("i420", "yuv420p")])
def test_frames_equal_ffmpegs(clip, format, pixels):
    images, times = frames(clip, format)
    np.testing.assert_array_equal(images, decoded(clip, pixels, (135, 162)))
    np.testing.assert_allclose(times, np.arange(COUNT) / 20)


def test_facts(clip):
    with vision.VideoReader(clip) as reader:
        assert (reader.size, reader.fps, reader.standard, reader.full_range) == ((162, 90), 20, "bt601", False)
        assert (reader.frame_count, reader.duration) == {".mp4": (COUNT, 2), ".h264": (None, None), ".mkv": (None, 2)}[
            clip.suffix
        ]
    with pytest.raises(ValueError, match="closed"):
        reader.read()


@pytest.mark.parametrize(
    "options",
    [
        "-pix_fmt yuv420p",
        "-colorspace bt709",
        "-pix_fmt yuvj420p",
        "-pix_fmt yuv444p",
        "-pix_fmt yuv422p",
        "-pix_fmt yuv420p10le",
        "-pix_fmt gray",
    ],
)
def test_rgb_follows_the_files_own_encoding(tmp_path, options):
    path = film(tmp_path / "a.mp4", *options.split())
    theirs = decoded(path, "rgb24", (90, 162, 3), "-sws_flags", "neighbor+accurate_rnd+full_chroma_int")
    assert abs(frames(path)[0].astype(int) - theirs).max() <= 1


@pytest.mark.parametrize("degrees", [90, 180, 270])
def test_a_phones_video_stands_upright(tmp_path, degrees):
    source = ["-i", film(tmp_path / "a.mp4"), "-c", "copy"]
    if b"-display_rotation" in ffmpeg("-h", "full"):
        ffmpeg("-display_rotation", degrees, *source, path := tmp_path / "b.mp4")
    else:
        ffmpeg(*source, "-metadata:s:v", f"rotate={degrees}", path := tmp_path / "b.mp4")
    width, height = vision.VideoReader(path).size
    np.testing.assert_array_equal(frames(path, "nv12")[0], decoded(path, "nv12", (height * 3 // 2, width)))
    np.testing.assert_array_equal(frames(path)[0], np.rot90(frames(tmp_path / "a.mp4")[0], degrees // 90, (1, 2)))


def test_sound_and_a_trimmed_start_are_passed_over(tmp_path):
    ffmpeg(
        "-ss",
        0.26,
        "-i",
        film(tmp_path / "a.mp4"),
        "-f",
        "lavfi",
        "-i",
        "sine=d=3",
        "-c:v",
        "copy",
        path := tmp_path / "b.mp4",
    )
    images, times = frames(path, "nv12")
    np.testing.assert_array_equal(images, decoded(path, "nv12", (135, 162)))
    assert times[0] == 0 and vision.VideoReader(path).frame_count == len(times) < COUNT


def test_seeking(clip):
    images = frames(clip)[0]
    with vision.VideoReader(clip) as reader:
        for time, index in [(1.0, 20), (0, 0), (1.15, 23), (0.59, 11), (0.6, 12), (0.549, 10), (1.99, 39), (0.01, 0)]:
            reader.seek(time)
            for wanted in range(index, min(index + 3, COUNT)):
                image, found = reader.read()
                assert found == pytest.approx(wanted / 20) and (image.get() == images[wanted]).all()
        reader.seek(2)
        assert reader.read() is None
        reader.seek(1e30)
        assert reader.read() is None
        reader.seek(1.5)
        assert len(list(reader)) == 10


def test_seeking_in_a_file_that_has_lost_its_name(clip, tmp_path):
    (path := tmp_path / clip.name).write_bytes(clip.read_bytes())
    with vision.VideoReader(path) as reader:
        path.unlink()
        reader.seek(0)
        assert len(list(reader)) == COUNT


OPEN_GOP = "-x264-params", "open-gop=1:b-adapt=0:scenecut=0:keyint=7"


@pytest.mark.parametrize(
    "name, options",
    [
        ("open.mp4", OPEN_GOP),
        ("refreshed.mkv", ("-x264-params", "intra-refresh=1")),
        ("fragments.mp4", ("-movflags", "frag_keyframe+empty_moov")),
    ],
)
def test_seeking_where_the_index_misleads(tmp_path, name, options):
    images, times = frames(film(tmp_path / name, *options), "nv12")
    with vision.VideoReader(tmp_path / name, "nv12") as reader:
        for index in (6, 11, 14, 23, 27, 38):
            reader.seek(times[index])
            np.testing.assert_array_equal([each.image.get() for each in reader], images[index:])


def test_a_start_that_is_no_idr_picture(tmp_path):
    ffmpeg("-ss", 0.5, "-i", film(tmp_path / "a.mp4", *OPEN_GOP), "-c", "copy", tmp_path / "b.mp4")
    np.testing.assert_array_equal(frames(tmp_path / "b.mp4")[0], frames(tmp_path / "a.mp4")[0][10:])


def test_a_mirrored_video(tmp_path):
    whole, one = film(tmp_path / "a.mp4").read_bytes(), 1 << 16
    place, stored = whole.index(b"tkhd") + 44, frames(tmp_path / "a.mp4")[0]
    for (a, b, c, d), wanted in [((-one, 0, 0, one), stored[:, :, ::-1]), ((0, one, one, 0), stored.swapaxes(1, 2))]:
        (tmp_path / "b.mp4").write_bytes(whole[:place] + struct.pack(">5i", a, b, 0, c, d) + whole[place + 20 :])
        np.testing.assert_array_equal(frames(tmp_path / "b.mp4")[0], wanted)


def test_a_change_of_size(tmp_path):
    parts = [film(tmp_path / "a.h264"), film(tmp_path / "b.h264", "-s", "64x48")]
    (tmp_path / "c.h264").write_bytes(b"".join(each.read_bytes() for each in parts))
    found = [each.image.get() for each in vision.VideoReader(tmp_path / "c.h264")]
    np.testing.assert_array_equal(found[:COUNT], frames(parts[0])[0])
    np.testing.assert_array_equal(found[COUNT:], frames(parts[1])[0])


def test_matroska_with_sound_tells_that_it_was_cut(tmp_path):
    ffmpeg("-i", film(tmp_path / "a.mp4"), "-f", "lavfi", "-i", "sine=d=3", "-c", "copy", path := tmp_path / "b.mkv")
    assert len(frames(path)[1]) == COUNT
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with pytest.raises(ValueError, match="cut short"):
        frames(path)


def test_no_frame_that_rests_on_a_damaged_one_is_given(tmp_path):
    whole, images = film(path := tmp_path / "a.mp4").read_bytes(), frames(path)[0]
    packets = json.loads(succeed("ffprobe", "-v", "error", "-show_packets", "-of", "json", path).stdout)["packets"]
    for packet in packets[12:19]:
        place, found = int(packet["pos"]), []
        path.write_bytes(whole[:place] + b"\xff" * 4 + whole[place + 4 :])
        with pytest.raises(ValueError, match="damaged"):
            found.extend(vision.VideoReader(path))
        assert len(found) >= max(12 - len(os.sched_getaffinity(0)), 1)
        assert all((image.get() == images[round(time * 20)]).all() for image, time in found)


@pytest.mark.parametrize("share", [0.55, 0.7, 0.9])
def test_a_truncated_file_gives_its_good_frames_and_an_error(clip, tmp_path, share):
    images, found = frames(clip)[0], []
    (path := tmp_path / clip.name).write_bytes(clip.read_bytes()[: int(clip.stat().st_size * share)])
    with pytest.raises(ValueError, match="é.*damaged or cut short"):
        found.extend(vision.VideoReader(path))
    assert 10 <= len(found) < COUNT
    assert all((image.get() == images[round(time * 20)]).all() for image, time in found)


def test_what_cannot_be_opened(tmp_path):
    whole = film(tmp_path / "a.mp4").read_bytes()
    ffmpeg("-i", tmp_path / "a.mp4", "-c:v", "mpeg4", tmp_path / "b.mp4")
    (tmp_path / "c.mp4").write_bytes(whole[: len(whole) // 2])
    (tmp_path / "d.mp4").write_text("ffconcat version 1.0\nfile a.mp4\n")
    (tmp_path / "e.h264").write_bytes(b"")
    for name, words in {
        "b.mp4": "mpeg4, and only H.264",
        "c.mp4": "before its index",
        "d.mp4": "not an MP4",
        "e.h264": "",
    }.items():
        with pytest.raises(ValueError, match=f"{name}: .*{words}"):
            vision.VideoReader(tmp_path / name)
    with pytest.raises(FileNotFoundError):
        vision.VideoReader(f"concat:{tmp_path}/a.mp4")


def test_the_cards_decoder(clip):
    if sateen.Device().kind != "nvidia":
        with pytest.raises(sateen.DeviceError, match="no NVDEC"):
            vision.VideoReader(clip, hardware=True)
        return
    found = [each.image.get() for each in vision.VideoReader(clip, "nv12", hardware=True)]
    np.testing.assert_array_equal(found, frames(clip, "nv12")[0])


def panned(count=COUNT):
    return [photo("flower")[k : k + 90, 2 * k : 2 * k + 162] for k in range(count)]


@pytest.mark.parametrize("suffix", ["mp4", "h264", "mkv", "mov"])
def test_ffmpeg_plays_what_we_write(tmp_path, suffix):
    with vision.VideoWriter(path := tmp_path / f"a.{suffix}", (162, 90), 30_000 / 1001, quality=12) as writer:
        for image in panned():
            writer.write(image)
    played = decoded(path, "rgb24", (90, 162, 3), "-sws_flags", "accurate_rnd+full_chroma_int")
    error = played.astype(int) - panned()
    assert abs(error).mean() < 3.5 and abs(error.mean((0, 1, 2))).max() < 0.5
    (stream,) = json.loads(succeed("ffprobe", "-v", "error", "-show_streams", "-of", "json", path).stdout)["streams"]
    assert [stream[key] for key in ("codec_name", "pix_fmt", "color_space", "r_frame_rate")] == [
        "h264",
        "yuv420p",
        "bt709",
        "30000/1001",
    ]
    np.testing.assert_allclose(frames(path)[1], np.arange(COUNT) * 1.001 / 30, atol=1e-3)


def test_times_and_a_buffer_that_is_used_again(tmp_path):
    given, times = [vision.convert(each, "rgb", "nv12") for each in panned(5)], [0, 0.1, 0.125, 1, 1.5]
    buffer = given[0].copy()
    with vision.VideoWriter(tmp_path / "a.mp4", (162, 90), format="nv12", quality=0) as writer:
        for image, time in zip(given, times, strict=True):
            buffer[...] = image
            writer.write(buffer, time)
        with pytest.raises(ValueError, match="later than the last"):
            writer.write(buffer, 1.5)
    images, found = frames(tmp_path / "a.mp4", "nv12")
    np.testing.assert_array_equal(images, [each.get() for each in given])
    np.testing.assert_allclose(found, times, atol=1e-4)


def test_several_streams_at_once(clip, tmp_path):
    def mirror(k):
        with (
            sateen.Stream(),
            vision.VideoWriter(
                tmp_path / f"{k}.mp4", (162, 90), format="i420", quality=0, preset="ultrafast"
            ) as writer,
        ):
            for image, _ in vision.VideoReader(clip, "i420"):
                writer.write(image ^ k)
        return frames(tmp_path / f"{k}.mp4", "i420")[0]

    with ThreadPoolExecutor(4) as threads:
        for k, found in enumerate(threads.map(mirror, range(4))):
            np.testing.assert_array_equal(found, decoded(clip, "yuv420p", (135, 162)) ^ k)


def test_a_failed_write_loses_nothing(tmp_path):
    (path := tmp_path / "a.mp4").write_text("old")
    with (
        pytest.raises(ValueError, match=r"shape \(90, 162, 3\), not uint8 of shape \(227, 301, 3\)"),
        vision.VideoWriter(path, (162, 90)) as writer,
    ):
        writer.write(panned(1)[0])
        writer.write(photo())
    for words, size, options in [
        ("even", (5, 4), {}),
        ("preset 'no'", (4, 4), {"preset": "no"}),
        ("past the limit", (40_000, 40_000), {}),
        ("at least one frame", (4, 4), {}),
    ]:
        with pytest.raises(ValueError, match=words):
            vision.VideoWriter(path, size, **options).close()
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "old")


def test_a_script_and_its_child_may_end_with_both_open(tmp_path):
    script = """
import os, signal, sys
from sateen import vision
reader, writer = vision.VideoReader(sys.argv[1]), vision.VideoWriter(sys.argv[2], (162, 90))
for _ in range(5): writer.write(reader.read().image)
if os.fork() == 0:
    signal.alarm(20)
else:
    assert os.wait()[1] == 0
"""
    command = PYTHON, "-Wignore::DeprecationWarning", "-c", script, film(tmp_path / "a.mp4"), tmp_path / "b.mp4"
    assert succeed(*command).stderr == ""
    assert len(frames(tmp_path / "b.mp4")[1]) == 5
