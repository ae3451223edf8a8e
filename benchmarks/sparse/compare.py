#!/usr/bin/env python3
"""Runs two builds of sparse.cpp, checks that their results agree, and prints a table of their times.

nvcc -O2 -std=c++17 sparse.cpp -lcusparse -o peer && sateen-cc -O2 sparse.cpp -lcusparse -o ours
./compare.py ./peer ./ours [SHRINK [WORD]]
"""

import math
import subprocess
import sys

FORMS = ["fp32", "fp32 prepared", "fp64", "fp64 prepared"]


def run(program: str) -> dict[str, tuple[float, float]]:
    lines = subprocess.run([program, *sys.argv[3:]], stdout=subprocess.PIPE, text=True, check=True).stdout.splitlines()
    return {name: (float(time), float(total)) for name, time, total in (line.split("\t") for line in lines)}


def main() -> None:
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    peer, ours = run(sys.argv[1]), run(sys.argv[2])
    ratios = {name: peer[name][0] / ours[name][0] for name in peer}
    cells = {name: f"{ratio:.2f} ({ours[name][0]:.0f})" for name, ratio in ratios.items()}
    if matrices := dict.fromkeys(name[5:].partition(" fp")[0] for name in cells if name.startswith("SpMV")):
        print(f"| SpMV, with µs | {' | '.join(FORMS)} |\n|---|{'---|' * len(FORMS)}")
        for matrix in matrices:
            print(f"| {matrix} | {' | '.join(cells.pop(f'SpMV {matrix} {form}', '') for form in FORMS)} |")
    print("\n| Case | Ratio, with µs |\n|---|---|")
    for name, cell in cells.items():
        print(f"| {name} | {cell} |")
    if wrong := [name for name in peer if not math.isclose(peer[name][1], ours[name][1], rel_tol=1e-4)]:
        sys.exit(f"The results differ: {', '.join(wrong)}")


if __name__ == "__main__":
    main()
