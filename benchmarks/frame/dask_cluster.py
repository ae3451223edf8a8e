#!/usr/bin/env python3
"""Times a group-by, a join and a sort in Dask: on Sateen's frames and cluster, and on pandas' with Dask's own.

Each cluster has its default workers, and the tables are in their memory before the clock starts.
"""

import argparse
import time
from collections.abc import Callable
from typing import Any

import dask.dataframe as dd
import distributed
import numpy as np
import pandas as pd

import sateen.dask

QUESTIONS: dict[str, Callable[[Any, Any], Any]] = {
    "group-by, 1,000 groups": lambda a, _: a.groupby("few").agg({"value": "mean", "key": "max"}).key.sum(),
    "group-by, a group for 10 rows": lambda a, _: a.groupby("many").value.sum(split_out=a.npartitions).max(),
    "join on a unique key": lambda a, b: a.merge(b[["key", "many"]], on="key")[["value", "many_y"]].max().sum(),
    "sort": lambda a, _: a.sort_values("value").map_partitions(len).sum(),
}


def partition(number: int, rows: int, total: int, step: int) -> Any:
    random = np.random.default_rng([number, step])
    key = np.arange(number * rows, (number + 1) * rows) * step % total
    return pd.DataFrame({"key": key, "few": key % 1000, "many": key // 10, "value": random.random(rows)})


def measure(cluster: Any, backend: str, rows: int, partitions: int) -> dict[str, tuple[float, float]]:
    """Each question's answer, and the lesser of two times."""
    found = {}
    with cluster, distributed.Client(cluster):
        shape = {"rows": rows // partitions, "total": rows}
        tables = [
            dd.from_map(partition, range(partitions), step=step, **shape).to_backend(backend).persist()
            for step in (7919, 104729)
        ]
        distributed.wait(tables)
        for name, question in QUESTIONS.items():
            times = []
            for _ in range(2):
                start = time.perf_counter()
                answer = float(question(*tables).compute())
                times.append(time.perf_counter() - start)
            found[name] = answer, min(times)
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=float, default=1e7)
    parser.add_argument("--partitions", type=int, default=16)
    options = parser.parse_args()
    size = int(options.rows), options.partitions
    theirs = measure(distributed.LocalCluster(dashboard_address="127.0.0.1:0"), "pandas", *size)
    ours = measure(sateen.dask.LocalCluster(dashboard_address=":0"), "sateen", *size)
    print(f"{size[0]:,} rows in {size[1]} partitions, on {sateen.Device().name}")
    print("| Question | pandas, s | Sateen, s | Ratio |\n|---|---|---|---|")
    for name, (answer, seconds) in ours.items():
        np.testing.assert_allclose(answer, theirs[name][0], rtol=1e-9, err_msg=name)
        print(f"| {name} | {theirs[name][1]:.2f} | {seconds:.2f} | {theirs[name][1] / seconds:.1f} |")


if __name__ == "__main__":
    main()
