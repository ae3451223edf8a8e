"""The figures in the docs. Each is a caption and Markdown's tables, between two comments that name it."""

import re
import statistics
from collections.abc import Iterator
from pathlib import Path

from catalogue import FIGURES, HEADLINES, Headline

BLOCK = re.compile(r"^<!-- figures: (\S+) -->\n(.*?)^<!-- end -->$", re.MULTILINE | re.DOTALL)


def blocks_of(root: Path) -> dict[str, str]:
    return {name: text for page in root.glob("docs/*.md") for name, text in BLOCK.findall(page.read_text())}


def cells_of(text: str) -> Iterator[tuple[str, float]]:
    """Those that start with a number, each under "its row's first cell / its column's heading"."""
    for table in re.findall(r"(?:^\|.*\n)+", text.replace("**", ""), re.MULTILINE):
        headings, _, *rows = ([each.strip() for each in line.split("|")[1:-1]] for line in table.splitlines())
        for row in rows:
            for heading, cell in zip(headings[1:], row[1:], strict=True):
                if number := re.match(r"\d[\d,]*(\.\d+)?", cell):
                    yield f"{row[0]} / {heading}", float(number[0].replace(",", ""))


def _figures_of(headline: Headline, text: str) -> str:
    def picked(pattern: str) -> list[float]:
        if not (found := [number for name, number in cells_of(text) if re.match(pattern, name)]):
            raise ValueError(f"no cell of {headline.figure} matches {pattern!r}")
        return found

    def rounded(ratio: float) -> str:
        return f"{ratio:.{2 if ratio < 2 else 1 if ratio < 10 else 0}f}"

    worst = f" {rounded(min(picked(headline.worst)))}" if headline.worst else ""
    return f" {rounded(statistics.geometric_mean(picked(headline.mean)))} |{worst} |"


def with_headlines(readme: str, blocks: dict[str, str]) -> str:
    for headline in HEADLINES:
        where = "CPU" if FIGURES[headline.figure].device == "cpu" else r"(?!CPU)\w+"
        start = rf"^(\| {where} \| \[{re.escape(headline.what)}\]\(\S*\) \| {re.escape(headline.peer)} \|).*"
        readme, count = re.subn(
            start, rf"\1{_figures_of(headline, blocks[headline.figure])}", readme, flags=re.MULTILINE
        )
        if count != 1:
            raise ValueError(f"the README has {count} rows for {headline.what} against {headline.peer}")
    return readme


def rewrite(root: Path, fresh: dict[str, str]) -> None:
    """Figures that are not fresh stay as they are. Nothing is written unless the README's rows can all be made."""
    readme = with_headlines((root / "README.md").read_text(), blocks_of(root) | fresh)
    for page in root.glob("docs/*.md"):
        text = page.read_text()
        changed = BLOCK.sub(lambda at: f"<!-- figures: {at[1]} -->\n{fresh.get(at[1], at[2])}<!-- end -->", text)
        if changed != text:
            page.write_text(changed)
    (root / "README.md").write_text(readme)
