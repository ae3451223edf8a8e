"""The README's chart shows its table."""

import re
from xml.etree import ElementTree

from harness import ROOT


def test_the_chart_is_current():
    lines = re.findall(r"^\| (?:CPU|H100) \| .*", (ROOT / "README.md").read_text(), re.MULTILINE)
    rows = [re.sub(r"\[(.*)\]\(.*?\)", r"\1", line).split(" | ") for line in lines]
    texts = [each.text for each in ElementTree.parse(ROOT / "docs/images/speed.svg").iterfind(".//{*}text")]
    wanted = [f"{what} ({peer})" for _, what, peer, *_ in rows] + [row[3] for row in rows]
    assert len(rows) > 10
    assert "\n".join(wanted) in "\n".join(texts), "run benchmarks/chart.py"
