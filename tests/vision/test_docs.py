"""The manual's examples, and its list of operators."""

import re
import shutil

import onnx
import pytest

from harness import ROOT, compile_program, succeed
from sateen import vision
from sateen.vision._onnx.registry import OPERATORS
from vision.networks import NETWORKS, Builder
from vision.photos import FILES

pytestmark = pytest.mark.xdist_group("models")


def example(page, language):
    (found,) = re.findall(rf"```{language}\n(.*?)```", (ROOT / f"docs/{page}.md").read_text(), re.S)
    return found


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "pictures/flowers").mkdir(parents=True)
    shutil.copy(shutil.copy(FILES["flower"], "photo.jpg"), "pictures/flowers")
    return tmp_path


def ran(page):
    exec(example(page, "python"), names := {})
    return names


def test_images(folder):
    assert ran("images")["edges"].get().any() and vision.load("edges.png", "own").shape == (240, 320)


def test_images_in_cxx(folder):
    (folder / "edges.cpp").write_text(example("images", "cpp"))
    succeed(compile_program(folder / "edges.cpp", folder / "edges", "-std=c++20", "-lsateen-image"))
    assert (
        vision.load("edges.png", "own") == vision.canny(vision.resize(vision.load("photo.jpg"), (320, 240)), 100, 200)
    ).all()


def test_augmentation(folder):
    assert ran("augmentation")["labels"].tolist() == [0]


def test_inference(folder):
    onnx.save(NETWORKS["resnet"](Builder()), "resnet.onnx")
    assert ran("inference")["classes"].shape == (1, 5)


def test_video(folder):
    with vision.VideoWriter("in.mp4", (64, 48), 10) as writer:
        for k in range(8):
            writer.write(vision.load("photo.jpg")[k : k + 48, :64])
    ran("video")
    assert vision.VideoReader("out.mp4").frame_count == 3


def test_the_list_of_operators_is_whole():
    table = (ROOT / "docs/inference.md").read_text().partition("| Kind | Operators |")[2].partition("\n\n")[0]
    assert set(re.findall(r"[A-Z]\w+", re.sub(r"\n\|[^|]*", "", table))) == set(OPERATORS)
