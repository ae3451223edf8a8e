import re

import numpy as np
import pytest
import scipy.io

from harness import ROOT, SATEEN_CC, run, succeed
from sparse_library import matrices

pytestmark = pytest.mark.xdist_group("sparse")

BANNER = "%%MatrixMarket matrix "


@pytest.fixture(scope="module")
def examples(tmp_path_factory):
    folder = tmp_path_factory.mktemp("examples")
    for name in ("cg", "bicgstab"):
        succeed(SATEEN_CC, ROOT / "examples" / "sparse" / f"{name}.cpp", "-lcusparse", "-lcublas", "-o", folder / name)
    return folder


@pytest.mark.parametrize(("solver", "name"), [("cg", "airfoil"), ("bicgstab", "recirc_flow")])
def test_solves_a_real_problem(examples, tmp_path, executor, solver, name):
    a = matrices.example(name)
    scipy.io.mmwrite(tmp_path / "a.mtx", a, symmetry="symmetric" if solver == "cg" else "general")
    output = succeed(examples / solver, tmp_path / "a.mtx", env=executor).stdout
    assert float(re.search(r"\|b\| = (\S+)", output)[1]) == pytest.approx(np.linalg.norm(a.sum(1)))
    assert int(re.search(r"Iterations: (\d+)", output)[1]) < 40
    assert float(re.search(r"Error: (\S+)", output)[1]) < 1e-8


@pytest.mark.parametrize(
    "text",
    [
        BANNER + "coordinate integer symmetric\n% a comment\n2 2 3\n1 1 2\n1 2 1\n2 2 3",
        "\ufeff%%MATRIXMARKET MATRIX COORDINATE REAL GENERAL\r\n\r\n"
        "2 2 5\r\n2 2 +3\n2\t1 1.\n1 2 .1D+01\n1 1 1\n1 1 1\n\n",
        BANNER + "array real symmetric\n2 2\n2\n1\n3\n",
    ],
)
def test_reads_each_spelling_of_a_matrix(examples, tmp_path, text):
    (tmp_path / "a.mtx").write_text(text)
    assert succeed(examples / "cg", tmp_path / "a.mtx").stdout.startswith("2 rows, 4 entries, |b| = 5\n")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("2 2 1\n1 1 1\n", ':1: expected UTF-8 text that starts like "%%MatrixMarket'),
        (BANNER + "coordinate complex general\n", ':1: the numbers are "complex"'),
        (BANNER + "coordinate real general\n2 2 1\n0 1 1\n", ':3: "0" is not a whole number from 1 to 2'),
        (BANNER + "coordinate real general\n2 2 1\n1 1 1,5\n", ':3: "1,5" is not a finite number'),
        (BANNER + "coordinate real general\n2 2 999999999\n1 1 1\n", ":3: the file ends with fewer entries"),
        (BANNER + "coordinate real general\n2 2 1\n1 1 1\n2 2 1\n", ":4: there are more entries"),
        (BANNER + "coordinate real general\n9999999999 2 1\n", ':2: "9999999999" is not a whole number from 1 to'),
        (BANNER + "coordinate real symmetric\n2 2 2\n1 2 1\n2 1 1\n", ":4: a symmetric file lists one triangle"),
        (BANNER + "coordinate pattern general\n2 3 1\n1 1\n", "not square"),
        (BANNER + "array real symmetric\n2 2\n1\n2\n1\n", "no positive pivot in row 2"),
    ],
)
def test_names_what_is_wrong_with_a_file(examples, tmp_path, text, message):
    (tmp_path / "a.mtx").write_text(text)
    done = run(examples / "cg", tmp_path / "a.mtx")
    assert done.returncode == 1
    assert message in done.stderr
