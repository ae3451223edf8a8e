#!/usr/bin/env python3
"""Draws docs/images/speed.svg from the README's table of speeds."""

import re
from pathlib import Path

import matplotlib
from matplotlib.figure import Figure

ROOT = Path(__file__).resolve().parents[2]
COLOURS = {"CPU": "#3b75af", "H100": "#519e3e"}
TICKS = [0.5, 1, 2, 5, 10, 20, 50, 100]
ROW = re.compile(r"^\| (CPU|H100) \| \[(.*)\]\(.*\) \| (.*) \| ([\d.]+) \| ?([\d.]*) \|$", re.MULTILINE)


def draw(rows: list[tuple[str, ...]]) -> Figure:
    figure = Figure(figsize=(10, 0.27 * len(rows) + 1), layout="constrained")
    axes = figure.subplots()
    for place, (where, _, _, mean, worst) in enumerate(rows):
        axes.barh(place, float(mean) - 1, left=1, color=COLOURS[where], label=where)
        axes.annotate(mean, (max(float(mean), 1), place), (4, 0), textcoords="offset points", va="center")
        if worst:
            axes.plot(float(worst), place, "k|", label="The worst case")
    axes.axvline(1, color="grey", linewidth=0.8)
    axes.set_xscale("log")
    axes.set_xticks(TICKS, [str(each) for each in TICKS])
    axes.set_yticks(range(len(rows)), [f"{what} ({peer})" for _, what, peer, *_ in rows])
    axes.set(xlabel="Times as fast as the peer", ylim=(len(rows) - 0.3, -0.7))
    axes.spines[["top", "right"]].set_visible(False)
    marks, labels = axes.get_legend_handles_labels()
    legend = dict(zip(labels, marks, strict=True))
    axes.legend(legend.values(), legend, loc="upper right", frameon=False)
    return figure


def main() -> None:
    matplotlib.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "sateen", "font.size": 9})
    figure = draw(ROW.findall((ROOT / "README.md").read_text()))
    figure.savefig(ROOT / "docs/images/speed.svg", metadata={"Date": None, "Creator": None})


if __name__ == "__main__":
    main()
