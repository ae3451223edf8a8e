#!/usr/bin/env python3
"""Prints the speed of sateen.array as a ratio to CuPy's, or with --numpy to NumPy's. Their results must agree.

Each time is the median of seven batches of calls, with a wait for the device after each batch, so it includes Python.
"""

import argparse
import importlib
import statistics
import sys
import time
from collections.abc import Callable, Iterator
from types import SimpleNamespace
from typing import Any

import numpy as np
import scipy.sparse

import sateen

Case = Callable[[Any, Any], Any]

# `m` is the namespace. a and b are float32, d is float64, i holds indices, and square is a with two axes.
CASES: dict[str, dict[str, Case]] = {
    "element-wise": {
        "a + b": lambda m, v: v.a + v.b,
        "2 * a + b": lambda m, v: 2 * v.a + v.b,
        "d * d": lambda m, v: v.d * v.d,
        "a + d": lambda m, v: v.a + v.d,
        "i & 7": lambda m, v: v.i & 7,
        "a < b": lambda m, v: v.a < v.b,
        "exp": lambda m, v: m.exp(v.a),
        "sin, float64": lambda m, v: m.sin(v.d),
        "where": lambda m, v: m.where(v.mask, v.a, v.b),
        "astype": lambda m, v: v.a.astype("float64"),
        "row broadcast": lambda m, v: v.square - v.square[0],
        "stencil": lambda m, v: v.square[1:, 1:] - v.square[:-1, :-1],
        "plus transpose": lambda m, v: v.square + v.square.T,
        "every other": lambda m, v: v.a[::2] * 2,
    },
    "reductions": {
        "sum": lambda m, v: m.sum(v.a),
        "max": lambda m, v: m.max(v.a),
        "argmax": lambda m, v: m.argmax(v.a),
        "std": lambda m, v: m.std(v.d),
        "any": lambda m, v: m.any(v.mask),
        "sum of rows": lambda m, v: m.sum(v.square, axis=1),
        "sum of columns": lambda m, v: m.sum(v.square, axis=0),
        "cumsum": lambda m, v: v.d.cumsum(),
    },
    "making and moving": {
        "zeros": lambda m, v: m.zeros(v.a.size, dtype="float32"),
        "arange": lambda m, v: m.arange(v.a.size),
        "copy": lambda m, v: v.a.copy(),
        "concatenate": lambda m, v: (getattr(m, "concat", None) or m.concatenate)([v.a, v.b]),
        "a[i]": lambda m, v: v.a[v.i],
        "a[mask]": lambda m, v: v.a[v.mask],
    },
    "sorting": {
        "sort": lambda m, v: m.sort(v.a),
        "argsort": lambda m, v: v.a[m.argsort(v.a)],
        "sort rows": lambda m, v: m.sort(v.square, axis=1),
        "unique": lambda m, v: (getattr(m, "unique", None) or m.unique_values)(v.i),
        "searchsorted": lambda m, v: m.searchsorted(v.ordered, v.a),
    },
    "linear algebra": {
        "matmul": lambda m, v: v.square @ v.square,
        "matmul, float64": lambda m, v: v.positive @ v.positive,
        "matrix by vector": lambda m, v: v.square @ v.square[0],
        "dot": lambda m, v: v.a @ v.b,
        "solve": lambda m, v: m.linalg.solve(v.positive, v.positive[0]),
        "cholesky": lambda m, v: m.linalg.cholesky(v.positive),
        "qr": lambda m, v: abs(m.linalg.qr(v.positive)[1]),
        "eigh": lambda m, v: m.linalg.eigh(v.positive)[0],
        "svd": lambda m, v: m.linalg.svd(v.positive)[1],
        "CSR by vector": lambda m, v: v.csr @ v.a[: v.csr.shape[1]],
    },
    "FFT and random": {
        "fft": lambda m, v: m.fft.fft(v.z),
        "rfft of rows": lambda m, v: m.fft.rfft(v.square),
        "fftn": lambda m, v: m.fft.fftn(v.z.reshape(v.square.shape)),
        "uniform": lambda m, v: v.rng.random(v.a.size, dtype="float32"),
        "normal": lambda m, v: v.rng.standard_normal(v.a.size, dtype="float32"),
    },
}
RANDOM = ("uniform", "normal")


def host_values(side: int) -> dict[str, Any]:
    rng, count = np.random.default_rng(0), side * side
    a, b = rng.standard_normal((2, count), "float32")
    factor = rng.standard_normal((min(side, 2048), min(side, 2048)))
    rows = count // 16
    entries = (b, rng.integers(0, rows, count, "int32"), np.arange(rows + 1, dtype="int32") * 16)
    return {
        "a": a,
        "b": b,
        "d": b.astype(float),
        "i": rng.integers(0, count, count),
        "z": a + 1j * b,
        "mask": b > 0,
        "ordered": np.sort(b[:100_000]),
        "square": a.reshape(side, side),
        "positive": factor @ factor.T + np.eye(len(factor)),
        "csr": scipy.sparse.csr_array(entries, shape=(rows, rows), copy=True),
    }


def seconds_of(work: Callable[[], Any], wait: Callable[[], None]) -> float:
    def batch(calls: int) -> float:
        wait()
        start = time.perf_counter()
        for _ in range(calls):
            work()
        wait()
        return (time.perf_counter() - start) / calls

    calls = min(max(int(0.004 / batch(2)), 1), 300)
    return statistics.median(batch(calls) for _ in range(7))


def measured(side: int, peer: Any, only: str) -> Iterator[tuple[str, str, float, float, bool]]:
    hosts = host_values(side)
    hosts["csr"].sum_duplicates()
    sides = []
    for module in (peer, sateen.array):
        values = {name: module.asarray(host.copy()) for name, host in hosts.items() if name != "csr"}
        if module is sateen.array:
            values = {name: x.copy() for name, x in values.items()} | {"csr": module.sparse.csr_array(hosts["csr"])}
        else:
            sparse = scipy.sparse if module is np else importlib.import_module("cupyx.scipy.sparse")
            values["csr"] = sparse.csr_matrix(scipy.sparse.csr_matrix(hosts["csr"]))
        wait = sateen.synchronize if module in (np, sateen.array) else module.cuda.Device().synchronize
        sides.append((module, SimpleNamespace(**values, rng=module.random.default_rng(0)), wait))
    for group, cases in CASES.items():
        for name, case in cases.items():
            if only not in f"{group} {name}":
                continue
            theirs, ours = (x.get() if hasattr(x, "get") else x for x in (case(m, v) for m, v, _ in sides))
            error = np.max(abs(np.subtract(theirs, ours, dtype=np.result_type(ours, "float32"))))
            agrees = name in RANDOM or bool(error <= 1e-3 * max(np.max(abs(theirs)), 1))
            times = [seconds_of(lambda m=m, v=v, case=case: case(m, v), wait) for m, v, wait in sides]  # type: ignore[misc]
            yield group, name, times[0], times[1], agrees


def summarise(ratios: dict[tuple[str, int, str], float], sides: list[int]) -> None:
    headings = [*(f"n = {side:,}" for side in sides), "Every size"]
    print(f"\n| Geometric mean | {' | '.join(headings)} |\n|---|{'---|' * len(headings)}")
    for row in [*dict.fromkeys(group for group, _, _ in ratios), "all"]:
        columns = (
            [ratio for (group, side, _), ratio in ratios.items() if row in (group, "all") and column in (side, 0)]
            for column in [*sides, 0]
        )
        print(
            f"| {row[0].upper()}{row[1:]} |",
            *(f"{statistics.geometric_mean(each):.2f} |" if each else "|" for each in columns),
        )
    ranked = sorted(ratios, key=ratios.__getitem__)
    print("\n| The losses below 0.9, and the greatest gain | Ratio |\n|---|---|")
    for key in (each for each in ranked if ratios[each] < 0.9 or each == ranked[-1]):
        print(f"| `{key[2]}` at {key[1]:,} | {ratios[key]:.2f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--numpy", action="store_true")
    parser.add_argument("--sides", type=int, nargs="+", default=[32, 1024, 8192], help="arrays have side² elements")
    parser.add_argument("--only", default="", help="the cases whose group or name has this text")
    options = parser.parse_args()
    peer = np if options.numpy else importlib.import_module("cupy")
    print(sateen.Device(), peer.__name__, peer.__version__)
    ratios: dict[tuple[str, int, str], float] = {}
    differing = []
    for side in options.sides:
        for group, name, theirs, ours, agrees in measured(side, peer, options.only):
            print(f"{side:5} {name:17} {theirs * 1e6:10.1f} µs {ours * 1e6:10.1f} µs {theirs / ours:6.2f}", flush=True)
            ratios[group, side, name] = theirs / ours
            differing += [] if agrees else [f"{name} at {side}"]
    summarise(ratios, options.sides)
    sys.exit(f"The results differ: {', '.join(differing)}" if differing else 0)


if __name__ == "__main__":
    main()
