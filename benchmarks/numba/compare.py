"""Times Numba's kernels under Sateen against a peer, and checks that both give the same numbers.

build/venv/bin/python benchmarks/numba/compare.py cpp [KERNEL...]           the same kernels in CUDA C++
build/venv/bin/python benchmarks/numba/compare.py numba-cuda [KERNEL...]    NVIDIA's compiler and driver
"""

import ctypes
import functools
import importlib
import json
import math
import statistics
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

ELEMENTS, ROUNDS, LAUNCHES = 1 << 24, 7, 3
Results = dict[str, tuple[float, float]]  # Milliseconds, and a checksum.


class Bench:
    def __init__(self, names: list[str]) -> None:
        warnings.simplefilter("ignore")
        self.cuda = cuda = importlib.import_module("numba.cuda")
        importlib.import_module("numba.cuda.libdevice")
        self.cases = {
            name: case for name, case in importlib.import_module("kernels").CASES.items() if name in names or not names
        }
        random = np.random.default_rng(1)
        self.arrays = {name: cuda.to_device(random.random(ELEMENTS, np.float32)) for name in ("a", "b")}
        self.arrays["index"] = cuda.to_device(random.integers(0, 1 << 30, ELEMENTS, np.int32))
        self.arrays["out"] = cuda.device_array(ELEMENTS, np.float32)

        def pause() -> None:
            cuda.nanosleep(1_000_000)

        self.pause = cuda.jit(pause)[1, 1]

    def numba_launch(self, case: Any) -> Callable[[], object]:
        def shaped(name: str, array: Any) -> Any:
            rows = ELEMENTS // max(case.row, 1)
            return (
                array[: rows * case.row].reshape(rows, case.row)
                if case.row and name not in case.flat.split()
                else array
            )

        arguments = [shaped(name, array) for name, array in self.arrays.items()]
        return functools.partial(case.kernel[case.grid, case.block], *arguments, case.n)

    def checksum(self, launch: Callable[[], object]) -> float:
        self.cuda.cudadrv.driver.device_memset(self.arrays["out"], 0, 4 * ELEMENTS)
        launch()
        return float(np.abs(self.arrays["out"].copy_to_host()).sum(dtype=np.float64))

    def milliseconds(self, launch: Callable[[], object]) -> float:
        """The launches queue up behind a pause, so that Python's time is not counted."""
        start, end = self.cuda.event(), self.cuda.event()
        self.pause()
        start.record()
        for _ in range(LAUNCHES):
            launch()
        end.record()
        end.synchronize()
        return float(start.elapsed_time(end)) / LAUNCHES

    def measure(self, *launches: Callable[[], object]) -> list[tuple[float, float]]:
        sums = [self.checksum(launch) for launch in launches]
        rounds = [[self.milliseconds(launch) for launch in launches] for _ in range(ROUNDS)]
        return list(zip(map(min, zip(*rounds, strict=True)), sums, strict=True))

    def host_costs(self) -> Results:
        """The time of a whole call from Python, with a kernel that has next to nothing to do."""
        triad = importlib.import_module("kernels").CASES["triad"].kernel[1, 32]
        on_device = list(self.arrays.values())
        on_host = [array[:32].copy_to_host() for array in on_device]
        calls = {
            "(launch)": lambda: triad(*on_device, 32),
            "(launch, wait)": lambda: (triad(*on_device, 32), self.cuda.synchronize()),
            "(NumPy arrays)": lambda: triad(*on_host, 32),
            "(there and back)": lambda: self.cuda.to_device(on_host[0]).copy_to_host(),
        }

        def once(call: Callable[[], object]) -> float:
            start = time.perf_counter()
            for _ in range(100):
                call()
            self.cuda.synchronize()
            return (time.perf_counter() - start) * 10

        return {name: (min(once(call) for _ in range(ROUNDS)), 0) for name, call in calls.items()}


def against_cpp(names: list[str]) -> tuple[Results, Results]:
    importlib.import_module("sateen.numba").install()
    bench = Bench(names)
    core = importlib.import_module("sateen.numba._core")
    with tempfile.TemporaryDirectory() as folder:
        compiler = importlib.import_module("sateen._installation").prefix() / "bin/sateen-cc"
        subprocess.run(
            [compiler, "-fatbin", Path(__file__).with_name("kernels.cu"), "-o", f"{folder}/image"], check=True
        )
        code = core.ObjectCode(Path(folder, "image").read_bytes())
    ours, theirs = {}, {}
    addresses = [array.device_ctypes_pointer.value for array in bench.arrays.values()]
    for name, case in bench.cases.items():
        shape = core.LaunchConfig((*case.grid, 1), (*case.block, 1), 0, False)
        words = core.to_stream(0), shape, code.get_kernel(name), *addresses, ctypes.c_int(case.n)
        ours[name], theirs[name] = bench.measure(bench.numba_launch(case), functools.partial(core.launch, *words))
    return ours, theirs


def run_side(side: str, names: list[str]) -> None:
    if side == "--ours":
        importlib.import_module("sateen.numba").install()
    elif not hasattr(np, "row_stack"):
        vars(np)["row_stack"] = lambda tup: np.vstack(tup)  # The peer needs it.
    bench = Bench(names)
    results = {name: bench.measure(bench.numba_launch(case))[0] for name, case in bench.cases.items()}
    print(json.dumps(results | bench.host_costs()))


def main(peer: str = "", *names: str) -> int:
    if peer in ("--ours", "--theirs"):
        run_side(peer, list(names))
        return 0
    if peer == "cpp":
        ours, theirs = against_cpp(list(names))
    elif peer == "numba-cuda":
        ours, theirs = (
            json.loads(subprocess.check_output([sys.executable, __file__, side, *names]))
            for side in ("--ours", "--theirs")
        )
    else:
        sys.exit(__doc__)
    wrong = [name for name in ours if not math.isclose(ours[name][1], theirs[name][1], rel_tol=1e-3)]
    ratios = {name: theirs[name][0] / ours[name][0] for name in ours}
    kernels = [name for name in ours if not name.startswith("(")]
    print("| Kernel | Peer, ms | Sateen, ms | Ratio |\n|---|---|---|---|")
    for name in kernels:
        print(
            f"| {name} | {theirs[name][0]:.3f} | {ours[name][0]:.3f} | {ratios[name]:.2f}{' WRONG' * (name in wrong)} |"
        )
    print(f"| **Geometric mean** | | | **{statistics.geometric_mean(ratios[name] for name in kernels):.2f}** |")
    if calls := [name for name in ours if name not in kernels]:
        print("\n| A call from Python | Peer, µs | Sateen, µs | Speed |\n|---|---|---|---|")
    for name in calls:
        print(f"| {name[1:-1]} | {theirs[name][0] * 1e3:.0f} | {ours[name][0] * 1e3:.0f} | {ratios[name]:.2f} |")
    return bool(wrong)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
