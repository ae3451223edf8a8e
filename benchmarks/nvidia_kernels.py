#!/usr/bin/env python3
"""Times kernel-bench's kernels on an NVIDIA GPU, built by nvcc and by sateen-cc.

`build` needs both compilers and no GPU; `run` needs a GPU and no compiler. `run` exits with 1 if a checksum differs, or
if a geometric mean of (nvcc's time / our time) is under --need.
"""

import argparse
import math
import os
import shutil
import statistics
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
BUILD = HERE.parent / "build"
PEER = "nvcc"
Timings = dict[str, tuple[float, float]]


def build(folder: Path, kernels: Path, architecture: str) -> None:
    ours = str(BUILD / "bin" / "sateen-cc")
    commands = {PEER: [PEER, f"-arch={architecture}"], "portable": [ours], "native": [ours, f"-arch={architecture}"]}
    folder.mkdir(parents=True, exist_ok=True)
    source = HERE / "kernel-bench" / "run_cuda.cu"
    for name, command in commands.items():
        subprocess.run([*command, "-O3", f'-DKERNELS="{kernels.resolve()}"', source, "-o", folder / name], check=True)
    shutil.copy(BUILD / "lib" / "libsateen.so", folder)


def measure(program: Path) -> Timings:
    env = os.environ | {"LD_LIBRARY_PATH": f"{program.parent}:{os.environ.get('LD_LIBRARY_PATH', '')}"}
    output = subprocess.check_output([program], env=env | {"SATEEN_DEVICE": "nvidia"}, text=True)
    return {name: (float(ms), float(checksum)) for name, ms, checksum in map(str.split, output.splitlines())}


def run(folder: Path, rounds: int, need: float) -> int:
    programs = [path for path in sorted(folder.resolve().iterdir()) if not path.suffix]
    best: dict[str, Timings] = {program.name: {} for program in programs}
    for _ in range(rounds):
        for program in programs:
            for kernel, timing in measure(program).items():
                best[program.name][kernel] = min(timing, best[program.name].get(kernel, timing))

    peer = best.pop(PEER)
    best = {heading: best[name] for name, heading in (("portable", "No `-arch`"), ("native", "With the card's"))}
    print(f"| Kernel | nvcc, ms | {' | '.join(best)} |\n|---|---|---|---|")
    for kernel, (ms, _) in peer.items():
        print(f"| {kernel} | {ms:.3f} |" + "".join(f" {ms / ours[kernel][0]:.2f} |" for ours in best.values()))
    means = [statistics.geometric_mean(peer[kernel][0] / ours[kernel][0] for kernel in peer) for ours in best.values()]
    print("| **Geometric mean** | |" + "".join(f" **{mean:.2f}** |" for mean in means) + "\n")
    wrong = [
        f"{kernel} ({name})"
        for name, ours in best.items()
        for kernel in peer
        if not math.isclose(ours[kernel][1], peer[kernel][1], rel_tol=2e-4)
    ]
    print(f"wrong results: {', '.join(wrong) or 'none'}")
    return int(bool(wrong) or min(means) < need)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("step", choices=["build", "run"])
    parser.add_argument("folder", type=Path, help="holds the programs")
    parser.add_argument("--kernels", type=Path, default=HERE / "kernel-bench" / "kernels.cuh")
    parser.add_argument("--arch", default="sm_90")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--need", type=float, default=0.97)
    args = parser.parse_args()
    if args.step == "run":
        return run(args.folder, args.rounds, args.need)
    build(args.folder, args.kernels, args.arch)
    return 0


if __name__ == "__main__":
    sys.exit(main())
