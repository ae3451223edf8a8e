#!/usr/bin/env python3
"""Breadth-first search on a Kronecker graph, as the Graph 500 has it: 16 edges for each node, and labels in no order.

The rate is the harmonic mean, over random sources, of the listed edges in the source's component for each second.
"""

import argparse
import statistics
import time

import sateen
import sateen.array as xp
from sateen import graph


def kronecker_edges(scale: int) -> tuple[xp.Array, xp.Array]:
    random, count = xp.random.default_rng(1), 16 << scale
    sources, targets = (xp.zeros(count, dtype="int32") for _ in range(2))
    for _ in range(scale):
        draws = random.random(count, "float32")
        sources = 2 * sources + (draws >= 0.76)
        targets = 2 * targets + ((draws >= 0.57) ^ (draws >= 0.76) ^ (draws >= 0.95))
    labels = random.permutation(1 << scale).astype("int32")
    return labels[sources], labels[targets]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=int, default=20)
    scale = parser.parse_args().scale
    sources, targets = kronecker_edges(scale)
    G, rates = graph.from_edges(sources, targets, nodes=1 << scale), []
    starts = xp.unique_values(sources[sources != targets])
    for source in xp.random.default_rng(2).choice(starts, 65).tolist():
        sateen.synchronize()
        start = time.perf_counter()
        depths = graph.single_source_shortest_path_length(G, source, as_array=True)
        sateen.synchronize()
        seconds = time.perf_counter() - start
        near, far = depths[sources], depths[targets]
        if (abs(near - far) > 1).any() or ((near < 0) != (far < 0)).any():
            raise SystemExit(f"the depths from {source} are wrong")
        # As in that benchmark's reports, a source outside the giant component says nothing of the rate.
        rates += [met / seconds] if (met := int((near >= 0).sum())) > len(sources) // 2 else []
    print("| Breadth-first search | Billion edges a second |\n|---|---|")
    print(f"| Scale {scale} | {statistics.harmonic_mean(rates[1:]) / 1e9:.2f} |")


if __name__ == "__main__":
    main()
