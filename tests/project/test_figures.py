"""The README's figures are those of the docs' tables, its chart shows them, and `make figures` rewrites all three."""

import importlib
import re
import shutil
from xml.etree import ElementTree

import pytest

from harness import PYTHON, ROOT, run


@pytest.fixture
def pages(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "benchmarks/figures")
    return importlib.import_module("pages")


def test_each_figure_has_a_table_and_the_readme_repeats_it(pages):
    blocks, readme = pages.blocks_of(ROOT), (ROOT / "README.md").read_text()
    assert blocks.keys() == pages.FIGURES.keys()
    assert [name for name, text in blocks.items() if not text.startswith("On ") or not list(pages.cells_of(text))] == []
    assert pages.with_headlines(readme, blocks) == readme


def test_a_result_is_written_everywhere_and_a_missing_one_changes_nothing(pages, tmp_path):
    for name in ("docs", "benchmarks/figures"):
        shutil.copytree(ROOT / name, tmp_path / name)
    shutil.copy(ROOT / "README.md", tmp_path)
    table = "On a test:\n\n| | Ratio |\n|---|---|\n| one | 1,234 (5) |\n| **Geometric mean** | **4,321** |\n\n"
    (tmp_path / "graphs-cpu.md").write_text(table)
    words = "--step", "rewrite", "--folder", tmp_path, "graphs-cpu", "fft-cpu"
    done = run(PYTHON, tmp_path / "benchmarks/figures/run.py", *words)
    assert done.returncode == 1 and "fft-cpu keeps its table" in done.stderr
    assert pages.blocks_of(tmp_path) == pages.blocks_of(ROOT) | {"graphs-cpu": table}
    assert "| NetworkX | 4321 | 1234 |" in (tmp_path / "README.md").read_text()
    assert ">4321<" in (tmp_path / "docs/images/speed.svg").read_text()


def test_the_chart_is_current():
    lines = re.findall(r"^\| (?:CPU|H100) \| .*", (ROOT / "README.md").read_text(), re.MULTILINE)
    rows = [re.sub(r"\[(.*)\]\(.*?\)", r"\1", line).split(" | ") for line in lines]
    texts = [each.text for each in ElementTree.parse(ROOT / "docs/images/speed.svg").iterfind(".//{*}text")]
    wanted = [f"{what} ({peer})" for _, what, peer, *_ in rows] + [row[3] for row in rows]
    assert len(rows) > 10
    assert "\n".join(wanted) in "\n".join(texts), "run benchmarks/figures/chart.py"
