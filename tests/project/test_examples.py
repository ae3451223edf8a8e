import re

import pytest

from harness import PYTHON, ROOT, compile_program, run, succeed

pytestmark = pytest.mark.xdist_group("nbody")


@pytest.fixture(scope="module")
def nbody(tmp_path_factory):
    return compile_program(ROOT / "examples" / "nbody.cu", tmp_path_factory.mktemp("nbody") / "nbody")


def test_nbody_conserves_energy(nbody, executor):
    output = succeed(nbody, 700, 30, env=executor).stdout
    assert output.startswith("Device: ")
    assert "Interactions a second: " in output
    assert float(re.search(r"Energy drift: (\S+)", output)[1]) < 1e-5


def test_nbody_refuses_a_bad_count(nbody):
    done = run(nbody, "many")
    assert done.returncode == 2
    assert "usage" in done.stderr


@pytest.mark.full
def test_from_a_file_to_a_plot(tmp_path):
    output = succeed(PYTHON, ROOT / "examples/end_to_end.py", cwd=tmp_path, env={"SATEEN_FALLBACK": "error"}).stdout
    alone, with_graph = map(int, re.findall(r"(\d+)%", output))
    assert alone < 20 and with_graph > 60 and (tmp_path / "rings.png").stat().st_size > 10_000
