#!/usr/bin/env python3
"""Runs two builds of random.cu, and prints cuRAND's time over Sateen's for each generator and distribution.

nvcc -O2 -std=c++17 -arch=native random.cu -lcurand -o peer && sateen-cc -O2 -std=c++17 random.cu -lcurand -o ours
./compare.py ./peer ./ours [POWER [WORD]]
"""

import statistics
import subprocess
import sys
from collections import defaultdict


def times_of(program: str) -> dict[str, float]:
    output = subprocess.check_output([program, *sys.argv[3:]], text=True)
    return {name: float(time) for name, time in (line.split("\t") for line in output.splitlines())}


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    peer, ours = times_of(sys.argv[1]), times_of(sys.argv[2])
    for corner, are_kernels in (("Arrays", False), ("In a kernel", True)):
        rows: defaultdict[str, dict[str, float]] = defaultdict(dict)
        for name in (each for each in peer if each.startswith("kernel") == are_kernels):
            generator, _, law = name.removeprefix("kernel ").rpartition(" ")
            rows[generator][law] = peer[name] / ours[name]
        laws = dict.fromkeys(law for row in rows.values() for law in row)
        print(f"| {corner} | {' | '.join(laws)} |\n|---|{'---|' * len(laws)}")
        for generator, row in rows.items():
            print(f"| {generator} | {' | '.join(f'{row[law]:.2f}' if law in row else '' for law in laws)} |")
        print()
    if arrays := [peer[name] / ours[name] for name in peer if not name.startswith("kernel")]:
        print(f"The arrays' geometric mean is {statistics.geometric_mean(arrays):.2f}")
