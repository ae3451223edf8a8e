"""The gallery's programs, at small sizes. Each checks itself."""

import re
import runpy
import shutil

import numpy as np
import onnxruntime
import pytest
from PIL import Image

from harness import PYTHON, ROOT, compile_program, succeed
from sateen import vision
from vision.photos import FILES

pytestmark = pytest.mark.full
EXAMPLES = ROOT / "examples/vision"


def built(name, folder, *more):
    flags = re.search(r"sateen-cc (.*) -o ", (EXAMPLES / f"{name}.cu").read_text())[1].replace(f"{name}.cu", "").split()
    return compile_program(EXAMPLES / f"{name}.cu", folder / name, *flags, *more)


@pytest.mark.parametrize(
    "name, arguments, output, frames",
    [
        ("galaxy", [1000, 40], "galaxy", 40),
        ("dam_break", [20, 80], "dam_break", 80),
        ("convolution_steps", [FILES["flower"]], "convolution", None),
        ("video_wall", [35], "wall", 35),
    ],
)
def test_example(tmp_path, name, arguments, output, frames):
    succeed(built(name, tmp_path), *arguments, cwd=tmp_path)
    picture = vision.load(tmp_path / f"{output}.png").get()
    assert picture.shape[1] == 960 and len(np.unique(picture)) > 200
    assert not frames or len(list(vision.VideoReader(tmp_path / f"{output}.mp4"))) == frames


@pytest.mark.skipif(not shutil.which("xvfb-run"), reason="the live view needs Xvfb and GLFW")
def test_the_live_view(tmp_path):
    program = built("dam_break", tmp_path, "-DLIVE", "-lglfw", "-lGL")
    assert "experiment" in succeed("xvfb-run", "--auto-servernum", program, 20, 80, cwd=tmp_path).stdout


def guesses_without_sateen(path):
    example = runpy.run_path(EXAMPLES / "resnet18.py")
    photo = Image.open(path).convert("RGB")
    photo = photo.resize([256 * side // min(photo.size) for side in photo.size], Image.Resampling.BICUBIC)
    left, top = ((side - 224) // 2 for side in photo.size)
    x = (np.asarray(photo)[top : top + 224, left : left + 224] / 255 - [0.485, 0.456, 0.406]) / [0.229, 0.224, 0.225]
    session = onnxruntime.InferenceSession(example["resnet18"]().SerializeToString())
    (logits,) = session.run(None, {"image": x.transpose(2, 0, 1)[None].astype("float32")})
    names = example["class_names"]()
    return [names[k] for k in np.argsort(-logits[0])[:5]]


def test_a_pretrained_network_gives_onnx_runtimes_logits(tmp_path):
    output = succeed(PYTHON, EXAMPLES / "classify.py", FILES["portrait"], cwd=tmp_path).stdout
    assert re.findall(r"%  (.*)", output) == guesses_without_sateen(FILES["portrait"])
    assert float(re.search(r"within (\S+)", output)[1]) < 1e-3
    assert vision.load(tmp_path / "classified.png").shape == (540, 960, 3)
