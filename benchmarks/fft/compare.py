#!/usr/bin/env python3
"""Prints the speed of one build of fft.cpp as a ratio to another's, by group. Their results must agree.

sateen-cc -O2 fft.cpp -lcufft -o ours
nvcc -O2 -std=c++17 fft.cpp -lcufft -o peer                                              # On a GPU
sateen-cc -O2 -DWITH_FFTW fft.cpp -lfftw3{,f}_threads -lfftw3{,f} -lcufft -o peer        # On the CPU
./peer 512 > peer.tsv; ./ours 512 > ours.tsv; ./compare.py peer.tsv ours.tsv
"""

import argparse
import csv
from collections import defaultdict
from pathlib import Path
from statistics import geometric_mean


def read(path: Path) -> dict[tuple[str, str], tuple[float, float]]:
    rows = csv.reader(path.read_text().splitlines(), delimiter="\t")
    return {(group, name): (float(time), float(norm)) for group, name, time, norm in rows}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("tables", nargs=2, type=Path)
    peer, ours = map(read, parser.parse_args().tables)
    groups: dict[str, dict[str, float]] = defaultdict(dict)
    differing = []
    for (group, name), (time, norm) in ours.items():
        peer_time, peer_norm = peer[group, name]
        groups[group][name] = peer_time / time
        print(f"{name:18} {peer_time:9.0f} µs {time:9.0f} µs {peer_time / time:6.2f}")
        if not abs(norm - peer_norm) <= 1e-4 * peer_norm:
            differing.append(name)
    print("\n| Lengths | Cases | Geometric mean | Least | Most |\n|---|---|---|---|---|")
    for group, ratios in groups.items():
        ranked = [f"{ratios[name]:.2f}, {name}" for name in sorted(ratios, key=ratios.__getitem__)]
        print(f"| {group} | {len(ratios)} | {geometric_mean(ratios.values()):.2f} | {ranked[0]} | {ranked[-1]} |")
    if differing:
        parser.exit(1, f"The results differ: {', '.join(differing)}\n")


if __name__ == "__main__":
    main()
