#!/usr/bin/env python3
"""Compares the output of resnet50.cu under Sateen with a peer's. A ratio above 1 means that Sateen is faster."""

import argparse
from pathlib import Path

PASSES = ["forward", "data", "filter"]


def read(path: Path) -> dict[tuple[str, str], float]:
    """The milliseconds of each layer's passes, times how often the network has the layer."""
    rows = (line.split("\t") for line in path.read_text().splitlines())
    return {(layer, name): int(count) * float(time) for name, layer, count, time in rows}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ours", type=Path)
    parser.add_argument("theirs", type=Path)
    arguments = parser.parse_args()
    ours, theirs = read(arguments.ours), read(arguments.theirs)

    def cell(keys: list[tuple[str, str]]) -> str:
        own, peer = (sum(times[key] for key in keys if key in ours) for times in (ours, theirs))
        return f"{peer / own:.2f} ({own:.2f})" if own else ""

    layers = list(dict.fromkeys(layer for layer, _ in ours))
    print("| Layer, with ms | Forward | Data gradient | Filter gradient | All |\n|---|---|---|---|---|")
    for label, some in [*((each, [each]) for each in layers), ("**The network**", layers)]:
        cells = [cell([(layer, name) for layer in some for name in names]) for names in (*zip(PASSES), PASSES)]
        print(f"| {label} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
