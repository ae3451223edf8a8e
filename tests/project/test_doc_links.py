"""What the docs link to and the paths that they name exist."""

import re

import pytest

from harness import ROOT

MANUAL = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text(), flags=re.S | re.M)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def leads_somewhere(page, link):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors(target))


@pytest.mark.parametrize("page", [*MANUAL, ROOT / "CONTRIBUTING.md"], ids=lambda page: page.name)
def test_links(page):
    links = re.findall(r"\]\((?!https://)([^)]+)\)", re.sub(r"`[^`\n]*`", "", prose(page)))
    assert [link for link in links if not leads_somewhere(page, link)] == []


@pytest.mark.parametrize("page", MANUAL, ids=lambda page: page.name)
def test_paths(page):
    """A path with no ending may stand for a header and its source."""
    pattern = r"(?<![\w/.-])(?:benchmarks|cmake|docs|examples|include|python|scripts|src|tests)/[\w./-]*\w"
    paths = re.findall(pattern, page.read_text())
    assert [path for path in paths if not (ROOT / path).exists() and not (ROOT / f"{path}.h").exists()] == []
