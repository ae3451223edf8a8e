#!/usr/bin/env python3
"""Runs two builds of solvers.cu, and prints each case's speed as a multiple of the peer's.

compare.py ./with_sateen ./with_cusolver [CASE...]
"""

import subprocess
import sys


def milliseconds(program: str) -> dict[tuple[str, str], float]:
    lines = subprocess.run([program, *sys.argv[3:]], check=True, stdout=subprocess.PIPE, text=True).stdout.splitlines()
    rows = [line.split() for line in lines]
    if wrong := [row for row in rows if row[3:] and not float(row[3]) < 30]:
        print(f"{program} has a large residual: {wrong}", file=sys.stderr)
        if program == sys.argv[1]:
            sys.exit(1)
    return {(name[0], f"{name[1:]} {order}"): float(time) for name, order, time, *_ in rows}


def main() -> None:
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    ours, theirs = milliseconds(sys.argv[1]), milliseconds(sys.argv[2])
    print("| Case, with ms | S | D |\n|---|---|---|")
    for case in dict.fromkeys(case for _, case in ours):
        keys = [(letter, case) for letter in "SD"]
        cells = [f"{theirs[key] / ours[key]:.2f} ({ours[key]:.3g})" if key in ours else "" for key in keys]
        print(f"| {case} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
