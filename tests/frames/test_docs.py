import re
import sys

from harness import EXECUTORS, ROOT, compile_program, succeed

PAGE = (ROOT / "docs/frames.md").read_text()


def test_the_example_in_python():
    (example,) = re.findall(r"```python\n(.*?)```", PAGE, re.S)
    succeed(sys.executable, "-c", example, env={"SATEEN_FALLBACK": "error"})


def test_the_example_in_cxx(tmp_path):
    (example,) = re.findall(r"```cpp\n(.*?)```", PAGE, re.S)
    (tmp_path / "best.cpp").write_text(example)
    program = compile_program(tmp_path / "best.cpp", tmp_path / "best", "-std=c++20", "-lsateen-frame")
    succeed(program, env=EXECUTORS["simd"])
