"""What the manual's example in C++ draws, and its list of operators."""

import re
import shutil

from harness import ROOT, compile_program, succeed
from sateen import vision
from sateen.vision._onnx.registry import OPERATORS
from vision.photos import FILES


def test_cxx_gives_the_pixels_that_python_does(tmp_path):
    (example,) = re.findall(r"```cpp\n(.*?)```", (ROOT / "docs/images.md").read_text(), re.S)
    (tmp_path / "edges.cpp").write_text(example)
    photo = vision.load(shutil.copy(FILES["flower"], tmp_path / "photo.jpg"))
    succeed(compile_program(tmp_path / "edges.cpp", tmp_path / "edges", "-std=c++20", "-lsateen-image"), cwd=tmp_path)
    assert (
        vision.load(tmp_path / "edges.png", "own") == vision.canny(vision.resize(photo, (320, 240)), 100, 200)
    ).all()


def test_the_list_of_operators_is_whole():
    table = (ROOT / "docs/inference.md").read_text().partition("| Kind | Operators |")[2].partition("\n\n")[0]
    assert set(re.findall(r"[A-Z]\w+", re.sub(r"\n\|[^|]*", "", table))) == set(OPERATORS)
