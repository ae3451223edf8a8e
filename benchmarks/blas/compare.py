#!/usr/bin/env python3
"""Runs two builds of routines.cu, and prints each case's speed as a multiple of the peer's.

compare.py ./with_sateen ./with_cublas [PART_OF_A_NAME]
"""

import subprocess
import sys


def microseconds(program: str) -> dict[str, float]:
    lines = subprocess.run([program, *sys.argv[3:]], check=True, stdout=subprocess.PIPE, text=True).stdout.splitlines()
    return {name: float(time) for name, time in (line.split("\t") for line in lines)}


def main() -> None:
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    ours, theirs = microseconds(sys.argv[1]), microseconds(sys.argv[2])
    print("| Case, with µs | S | D | Z |\n|---|---|---|---|")
    for case in dict.fromkeys(name[1:] for name in ours):
        names = [letter + case for letter in "sdz"]
        cells = [f"{theirs[name] / ours[name]:.2f} ({ours[name]:.0f})" if name in ours else "" for name in names]
        print(f"| {case} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
