#!/usr/bin/env python3
"""Measures what the CPU device costs beside its kernels, and how it scales. Each figure is a median of three runs.

`build FOLDER` needs Sateen's compiler and g++. The other steps use the programs in FOLDER; `scaling` needs no compiler.
"""

import argparse
import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

HERE = Path(__file__).resolve().parent
KERNEL_BENCH = HERE.parent / "kernel-bench"
COMPUTE_BOUND = ("nbody", "matmul", "mandelbrot", "black_scholes")
Figures = dict[str, float]


def build(folder: Path, compiler: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    kernels = f'-DKERNELS="{KERNEL_BENCH}/kernels.cuh"'
    commands: dict[str, list[str | Path]] = {
        "empty_launch": [compiler, HERE / "empty_launch.cu"],
        "empty_launch_opencl": ["g++", HERE / "empty_launch_opencl.cpp", "-lOpenCL"],
        "start_up": [compiler, HERE / "start_up.cu"],
        "start_up_embedded": [compiler, "--ahead-of-time", HERE / "start_up.cu"],
        "start_up_plain": ["g++", "-x", "c++", HERE / "start_up.cu"],
        "first_launch": [compiler, kernels, HERE / "first_launch.cu"],
        "kernels": [compiler, "--cpu-blocks=128,256,16x16,32x8,32x32", kernels, KERNEL_BENCH / "run_cuda.cu"],
        "loops": [compiler, "--ahead-of-time", HERE / "loops.cu"],
        "loops_openmp": ["g++", "-march=x86-64-v3", "-fopenmp", "-x", "c++", HERE / "loops.cu"],
    }
    for name, command in commands.items():
        subprocess.run([*command, "-O3", "-std=c++17", "-o", folder / name], check=True)


def figures_of(program: Path, **variables: str) -> Figures:
    output = subprocess.run([program], env=os.environ | variables, stdout=subprocess.PIPE, text=True, check=True).stdout
    return {name: float(figure) for name, figure, *_ in map(str.split, output.splitlines())}


def medians(columns: Mapping[str, Callable[[], Figures]]) -> dict[str, Figures]:
    """The columns take turns, so that a busy spell falls on all of them."""
    rounds = [{name: measure() for name, measure in columns.items()} for _ in range(3)]
    return {
        name: {row: statistics.median(each[name][row] for each in rounds) for row in rounds[0][name]}
        for name in columns
    }


def show(title: str, table: Mapping[str, Figures]) -> None:
    print(f"\n{title:36}" + "".join(f"{name:>12}" for name in table))
    for row in next(iter(table.values())):
        print(f"{row:36}" + "".join(f"{column[row]:12.2f}" for column in table.values()))


def launch(folder: Path, peers: Path) -> None:
    columns = {"Sateen": partial(figures_of, folder / "empty_launch")}
    for vendor in sorted((peers / "etc/OpenCL/vendors").glob("*.icd")):
        columns[vendor.stem] = partial(
            figures_of, folder / "empty_launch_opencl", OCL_ICD_VENDORS=str(vendor), LD_LIBRARY_PATH=f"{peers}/lib"
        )
    show("empty launch and wait, us", medians(columns))


def start(folder: Path) -> None:
    def whole_run(program: Path) -> Figures:
        times = []
        for _ in range(21):
            began = time.perf_counter()
            subprocess.run([program], stdout=subprocess.DEVNULL, check=True)
            times.append(1000 * (time.perf_counter() - began))
        return {"start to exit": statistics.median(times)}

    def with_empty_cache() -> Figures:
        with tempfile.TemporaryDirectory() as cache:
            return figures_of(folder / "first_launch", SATEEN_CACHE_DIR=cache)

    programs = {"plain C++": "start_up_plain", "warm cache": "start_up", "embedded": "start_up_embedded"}
    show("a whole program, ms", medians({name: partial(whole_run, folder / file) for name, file in programs.items()}))
    show("first launch, ms", medians({"empty cache": with_empty_cache}))


def scaling(folder: Path) -> None:
    def on(processors: set[int]) -> Figures:
        os.sched_setaffinity(0, processors)
        kernels = figures_of(folder / "kernels")
        ours, theirs = figures_of(folder / "loops"), figures_of(folder / "loops_openmp")
        figures = {name: 1000 * kernels[name] for name in COMPUTE_BOUND}
        for name in ours:
            figures |= {name: ours[name], f"{name}, OpenMP": theirs[name]}
        return figures

    def core_of(processor: int) -> str:
        file = Path(f"/sys/devices/system/cpu/cpu{processor}/topology/thread_siblings_list")
        return file.read_text() if file.exists() else str(processor)

    everything = os.sched_getaffinity(0)
    cores = sorted({core_of(processor): processor for processor in everything}.values())
    print(f"{len(everything)} processors on {len(cores)} cores")
    sets = {len(each): each for each in ({cores[0]}, set(cores[: (len(cores) + 1) // 2]), set(cores), everything)}
    table = medians({str(count): partial(on, each) for count, each in sets.items()})
    show("us, by processors", table)
    show(
        "efficiency",
        {count: {row: table["1"][row] / us / int(count) for row, us in rows.items()} for count, rows in table.items()},
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("step", choices=["build", "launch", "start", "scaling"])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--compiler", type=Path, default=HERE.parents[1] / "build/bin/sateen-cc")
    parser.add_argument("--peers", type=Path, default=Path("peers"), help="the conda prefix of the OpenCL runtimes")
    args = parser.parse_args()
    folder = args.folder.resolve()
    os.environ["SATEEN_DEVICE"] = "cpu"
    if args.step == "build":
        build(folder, args.compiler)
    elif args.step == "launch":
        if not (args.peers / "etc/OpenCL/vendors").is_dir():
            parser.error(f"{args.peers} has no OpenCL runtime; name their prefix with --peers")
        launch(folder, args.peers.resolve())
    elif args.step == "start":
        start(folder)
    else:
        scaling(folder)


if __name__ == "__main__":
    main()
