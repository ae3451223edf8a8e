#!/usr/bin/env python3
"""Runs two builds of gemm.cu case by case in turn, and prints the first one's speed over the second's as Markdown."""

import argparse
import statistics
import subprocess
from collections.abc import Iterator, Sequence
from typing import NamedTuple

SPREAD = {
    "small": ["NN 256 256 256 1", "NN 512 512 512 1", "NT 1024 1024 1024 1", "TN 2048 2048 2048 1"],
    "skinny": [
        "NN 8192 16 8192 1",
        "TN 8192 128 8192 1",
        "NN 32 8192 4096 1",
        "NN 262144 64 64 1",
        "NT 8192 8192 128 1 beta",
        "TN 128 128 131072 1",
    ],
    "odd": ["NN 1000 1000 1000 1", "NN 1023 1025 1027 1", "NT 4095 4097 4099 1", "TN 3000 5000 777 1"],
    "batched": [
        "NN 16 16 16 65536",
        "NN 64 64 64 4096",
        "NN 100 100 100 1000",
        "TN 512 512 64 128",
        "NN 1024 1024 1024 16",
        "NN 128 128 128 1024 table",
    ],
}
OPERATIONS = ("NN", "NT", "TN", "TT")


def cases() -> Iterator[tuple[str, str]]:
    for name, sizes in (("bf16", (4096, 8192)), ("fp32", (4096,)), ("fp64", (4096,))):
        yield from ((f"{name} square", f"{name} {ops} {n} {n} {n} 1") for n in sizes for ops in OPERATIONS)
    for name in ("fp32", "fp64"):
        yield f"{name} square", f"{name} NN 8192 8192 8192 1"
    for name in ("fp16", "bf16>32", "tf32", "int8", "c32", "c64"):
        yield from (("other types", f"{name} {ops} 4096 4096 4096 1") for ops in ("NN", "TN"))
    for name in ("bf16", "fp32", "fp64"):
        yield from ((f"{name} spread", f"{name} {shape}") for shapes in SPREAD.values() for shape in shapes)


class Result(NamedTuple):
    microseconds: float
    teraflops: float


def measure(program: subprocess.Popen[str], case: str) -> Result:
    assert program.stdin and program.stdout
    print(case, file=program.stdin, flush=True)
    answer = program.stdout.readline().split()
    if answer[2:] != ["right"]:
        raise SystemExit(f"{program.args!r} failed on {case}")
    return Result(float(answer[0]), float(answer[1]))


def print_table(corner: str, columns: Sequence[str], rows: dict[str, dict[str, str]]) -> None:
    print(f"| {corner} | {' | '.join(columns)} |\n|---|{'---|' * len(columns)}")
    for label, cells in rows.items():
        print(f"| {label} | {' | '.join(cells.get(each, '') for each in columns)} |")
    print()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", nargs="*", help="Sateen's build, then the peer's. With none, lists the cases")
    parser.add_argument("--rounds", type=int, default=2, help="how often each runs a case; its best time counts")
    options = parser.parse_args()
    if not options.programs:
        print("\n".join(case for _, case in cases()))
        return
    pipe = subprocess.PIPE
    programs = [subprocess.Popen(path, stdin=pipe, stdout=pipe, text=True) for path in options.programs]
    squares: dict[str, dict[str, str]] = {}
    others: dict[str, dict[str, str]] = {}
    ratios: dict[str, list[float]] = {}
    for group, case in cases():
        rounds = [[measure(program, case) for program in programs] for _ in range(options.rounds)]
        own, peer = map(min, zip(*rounds, strict=True))
        ratio, (name, ops, m, n, k, batch, *notes) = peer.microseconds / own.microseconds, case.split()
        if group.endswith("spread"):
            label = ", ".join([f"{ops} {m}×{n}×{k}", *[f"{batch} of them"] * (batch != "1"), *notes])
            others.setdefault(label, {})[name] = f"{ratio:.2f} ({own.microseconds:.0f})"
            ratios.setdefault(name, []).append(ratio)
        else:
            squares.setdefault(f"{name} {n}", {})[ops] = f"{ratio:.2f} ({own.teraflops:.0f})"
    others["**Geometric mean**"] = {name: f"**{statistics.geometric_mean(each):.2f}**" for name, each in ratios.items()}
    print_table("Type and order, with TFLOP/s", OPERATIONS, squares)
    print_table("m×n×k, with µs", list(ratios), others)


if __name__ == "__main__":
    main()
