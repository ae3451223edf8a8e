#!/usr/bin/env python3
"""Times each estimator against its original, with the same parameters and data, and prints the quality of both.

A time is for a fit and for the results on a tenth as many other rows: the better of two runs, unless one is long. Each
side starts from its own arrays, so ours are already on the device.
"""

import argparse
import dataclasses
import importlib
import statistics
import time
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np

import sateen
import sateen.array as xp

LONG_SECONDS = 4


@dataclasses.dataclass
class Case:
    module: str
    task: str
    columns: int
    # Of --rows.
    share: float = 1
    parameters: dict[str, Any] = dataclasses.field(default_factory=dict)


CASES = {
    "StandardScaler": Case("sklearn.preprocessing", "transform", 64),
    "LinearRegression": Case("sklearn.linear_model", "regression", 64),
    "Ridge": Case("sklearn.linear_model", "regression", 64),
    "Lasso": Case("sklearn.linear_model", "regression", 64, 1, {"alpha": 0.01}),
    "ElasticNet": Case("sklearn.linear_model", "regression", 64, 1, {"alpha": 0.01}),
    "LogisticRegression": Case("sklearn.linear_model", "classes", 64),
    "PCA": Case("sklearn.decomposition", "transform", 64, 1, {"n_components": 8}),
    "TruncatedSVD": Case("sklearn.decomposition", "transform", 64, 1, {"n_components": 8, "random_state": 0}),
    "KMeans": Case("sklearn.cluster", "clusters", 32, 1, {"n_clusters": 50, "max_iter": 30, "random_state": 0}),
    "DBSCAN": Case("sklearn.cluster", "density", 3, 0.3, {"eps": 0.05, "n_jobs": -1}),
    "KNeighborsRegressor": Case("sklearn.neighbors", "regression", 4, 1, {"n_jobs": -1}),
    "KNeighborsClassifier": Case("sklearn.neighbors", "classes", 32, 0.1, {"n_jobs": -1}),
    "SVC": Case("sklearn.svm", "classes", 32, 0.02),
    "SVR": Case("sklearn.svm", "regression", 32, 0.02),
    "RandomForestClassifier": Case(
        "sklearn.ensemble", "classes", 28, 0.1, {"n_estimators": 32, "n_jobs": -1, "random_state": 0}
    ),
    "RandomForestRegressor": Case(
        "sklearn.ensemble", "regression", 28, 0.05, {"n_estimators": 32, "n_jobs": -1, "random_state": 0}
    ),
    "XGBClassifier": Case("xgboost", "classes", 28),
    "XGBRegressor": Case("xgboost", "regression", 100, 0.3, {"max_depth": 8, "n_estimators": 50}),
    "LGBMClassifier": Case("lightgbm", "classes", 28, 1, {"verbose": -1}),
}


def make_data(case: Case, rows: int) -> list[Any]:
    """Rows to fit and their targets, and then others."""
    random, count = np.random.default_rng(0), rows + rows // 10
    x = random.standard_normal((count, case.columns), np.float32)
    x += x[:, :1] / 2
    y = (
        x[:, : min(case.columns, 12)].sum(axis=1) / 3
        + np.sin(2 * x[:, 1])
        + x[:, 0] * x[:, 2]
        + random.standard_normal(count, np.float32) / 2
    )
    y = (y > 0.5).astype(np.int32) if case.task == "classes" else y
    return [x[:rows], y[:rows], x[rows:], y[rows:]]


def measure(make: Callable[[], Any], task: str, x: Any, y: Any, unseen: Any, truth: Any) -> tuple[float, float]:
    times: list[float] = []
    while len(times) < 2 and sum(times) < LONG_SECONDS:
        start = time.perf_counter()
        model = make().fit(x, y)
        found = (
            model.labels_
            if task == "density"
            else model.transform(unseen)
            if task == "transform"
            else model.predict(unseen)
        )
        sateen.synchronize()
        times.append(time.perf_counter() - start)
    found = xp.asarray(found).get()
    qualities = {
        "regression": lambda: 1 - ((found - truth) ** 2).mean() / truth.var(),
        "classes": lambda: (found == truth).mean(),
        "transform": lambda: found.var(axis=0, dtype=float).sum(),
        "clusters": lambda: model.inertia_ / len(x),
        "density": lambda: found.max() + 1,
    }
    return min(times), float(qualities[task]())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=float, default=1e6)
    parser.add_argument(
        "--whole", action="store_true", help="give the slow estimators all of those rows too, but for SVMs"
    )
    parser.add_argument("--alone", action="store_true", help="leave the originals out")
    parser.add_argument("names", nargs="*", default=list(CASES))
    given, ratios = parser.parse_args(), []
    warnings.simplefilter("ignore")
    print(
        f"On {sateen.Device().name}\n| Estimator | Rows, columns | Original, s | Sateen, s | Ratio | Quality: theirs, "
        "ours |\n|---|---|---|---|---|---|"
    )
    for name in given.names:
        case = CASES[name]
        # scikit-learn's SVMs would take hours for a million rows.
        is_whole = given.whole and case.module != "sklearn.svm"
        x, y, unseen, truth = make_data(case, int(given.rows * (1 if is_whole else case.share)))

        def maker(module: str, name: str = name, case: Case = case) -> Callable[[], Any]:
            return lambda: getattr(importlib.import_module(module), name)(**case.parameters)

        ours, on_device = (
            maker("sateen.ml" if "sklearn" in case.module else "sateen.boost"),
            [xp.asarray(each) for each in (x, y, unseen)],
        )
        measure(
            ours, case.task, on_device[0][:2000], on_device[1][:2000], on_device[2][:200], truth[:200]
        )  # Its kernels are compiled.
        seconds, quality = measure(ours, case.task, on_device[0], on_device[1], on_device[2], truth)
        their_seconds, their_quality = (
            (np.nan, np.nan) if given.alone else measure(maker(case.module), case.task, x, y, unseen, truth)
        )
        print(
            f"| {name} | {len(x):,}, {case.columns} | {their_seconds:.3f} | {seconds:.3f} | "
            f"{their_seconds / seconds:.2f} | {their_quality:.4g}, {quality:.4g} |",
            flush=True,
        )
        ratios += [their_seconds / seconds] * ("sklearn" in case.module and not given.alone)
    if ratios:
        print(f"| **Geometric mean against scikit-learn** | | | | **{statistics.geometric_mean(ratios):.2f}** | |")


if __name__ == "__main__":
    main()
