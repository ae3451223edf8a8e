"""Random forests, on the histogram engine that boosting uses. So a feature is split at one of up to 254 places."""

import contextlib
import math
import numbers
import os
import threading
import warnings
from collections.abc import Callable, Generator
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Self

import numpy as np
from sklearn import ensemble, metrics
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted

from sateen import _boost
from sateen import array as xp
from sateen._boost import Criterion
from sateen._devices import Stream
from sateen._estimators import (
    dense,
    labels_for,
    refuse_unless,
    result_for,
    take_features,
    take_labels,
    take_targets,
    take_weights,
)
from sateen._native import Array
from sateen._progress import Progress
from sateen.boost import _bins
from sateen.boost._trees import Tree, Trees, make_rules
from sateen.ml._base import by_class, fitting, known_features, unsupported

FORMS: dict[str, Any] = {"dtypes": [np.float32], "allow_nan": True, "sparse": "densify"}
MOST_THREADS = 16


def _count(given: float, of: int, least: int) -> int:
    return min(int(given), of + 1) if isinstance(given, numbers.Integral) else max(least, math.ceil(given * of))


def _dependence(tree: Tree, grid: Any, places: Any) -> Any:
    """Its mean value at each point. `places` has each feature's column of the grid, or -1 if it has none."""
    found, points = np.zeros(len(grid)), np.arange(len(grid))
    at, shares = np.zeros(len(grid), int), np.ones(len(grid))
    while len(points):
        is_leaf = tree.nodes["feature"][at] < 0
        found += np.bincount(points[is_leaf], (shares * tree.values[at])[is_leaf], len(grid))
        points, shares, forks = points[~is_leaf], shares[~is_leaf], tree.nodes[at[~is_leaf]]
        columns = places[forks["feature"]]
        lefts = np.where(
            columns < 0,
            tree.nodes["hessian"][forks["left"]] / forks["hessian"],
            grid[points, columns] <= forks["threshold"],
        )
        both = np.concatenate([shares * lefts, shares * (1 - lefts)])
        points, at, shares = (
            np.tile(points, 2)[both > 0],
            np.concatenate([forks["left"], forks["left"] + 1])[both > 0],
            both[both > 0],
        )
    return found


def _has_fine_detail(targets: Array) -> bool:
    """Whether an eighth of the distinct values lie within a small part of their range, as beside an outlier."""
    distinct = xp.unique_values(targets)
    apart = max(len(distinct) // 8, 1)
    return len(distinct) > 2 and bool(
        (distinct[apart:] - distinct[:-apart]).min() < (distinct[-1] - distinct[0]) / 4096
    )


def _threads_for(x: Array, cores: int) -> int:
    pool, room = x.device.pool, x.device.free_bytes
    if pool.limit is not None:
        room = min(room, pool.limit - pool.used_bytes)
    return max(min(cores, MOST_THREADS, room // (2**30 + 32 * len(x))), 1)


def _side_by_side(
    grow: Callable[[list[int], _boost.Stop], list[Tree]], seeds: list[int], x: Array
) -> Generator[list[Tree], None, None]:
    """The CPU device gives a tree to each worker. Another's trees are steered by the host, with a thread for each."""
    cores, stop = len(os.sched_getaffinity(0)), _boost.Stop()
    if x.device.kind == "cpu":
        at_once = cores * (4 if len(x) < 100_000 else 1)
        yield from (grow(seeds[first : first + at_once], stop) for first in range(0, len(seeds), at_once))
        return
    own = threading.local()

    def on_own_stream(seed: int) -> list[Tree]:
        if not hasattr(own, "stream"):
            own.stream = Stream(x.device, non_blocking=True)
        with own.stream:
            return grow([seed], stop)

    pool = ThreadPoolExecutor(_threads_for(x, cores))
    try:
        yield from pool.map(on_own_stream, seeds)
    finally:
        stop.set()
        pool.shutdown(cancel_futures=True)


class Forest:
    _trees: Trees
    estimators_, estimators_samples_, decision_path = map(
        unsupported, ("estimators_", "estimators_samples_", "decision_path")
    )

    def __len__(self) -> int:
        return len(self._trees)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()  # type: ignore[misc]
        tags.target_tags.multi_output = False
        if tags.classifier_tags:
            tags.classifier_tags.multi_label = False
        return tags

    def _drawn_features(self: Any, features: int) -> int:
        given = self.max_features
        if isinstance(given, numbers.Integral):
            return min(int(given), features)
        return max(
            1,
            int(
                {"sqrt": math.sqrt(features), "log2": math.log2(features), None: features}.get(given)
                or (0 if isinstance(given, str) else given * features)
            ),
        )

    def _draws(self: Any, rows: int, mass: float) -> int:
        if not self.bootstrap:
            if self.max_samples is not None or self.oob_score:
                raise ValueError("`max_samples` and out of bag estimation are only available if bootstrap=True")
            return 0
        given = self.max_samples
        return (
            rows if given is None else int(given) if isinstance(given, numbers.Integral) else max(int(given * mass), 1)
        )

    def _grow(self: Any, x: Array, targets: Array, classes: int, weights: Array | None) -> Array | None:
        """Gives the predictions of the trees that did not draw each row, if they are wanted."""
        refuse_unless(
            self,
            ccp_alpha=[0],
            monotonic_cst=[None],
            criterion=["gini", "entropy", "log_loss", "squared_error", "friedman_mse"],
        )
        mass = len(x) if weights is None else float(weights.sum())
        draws, outputs = self._draws(len(x), mass), max(classes, 1)
        rules = make_rules(
            criterion=Criterion.entropy if self.criterion in ("entropy", "log_loss") else Criterion.squares,
            max_depth=min(self.max_depth or 0, len(x)),
            max_leaves=min(self.max_leaf_nodes or 0, len(x)),
            is_leaf_wise=self.max_leaf_nodes is not None,
            min_gain=self.min_impurity_decrease * (draws or mass) or -1,
            min_hessian=self.min_weight_fraction_leaf * (draws or mass),
            min_leaf_rows=_count(self.min_samples_leaf, len(x), 1),
            min_split_rows=_count(self.min_samples_split, len(x), 2),
        )
        trees = list(self._trees.trees) if self.warm_start and hasattr(self, "_trees") else []
        if trees and (self._trees.features, self._trees.outputs) != (x.shape[1], outputs):
            raise ValueError("a warm start needs the features and the classes of the earlier fit")
        if len(trees) > self.n_estimators:
            raise ValueError(
                f"n_estimators={self.n_estimators} must be larger or equal to the {len(trees)} trees when "
                "warm_start==True"
            )
        if len(trees) == self.n_estimators:
            warnings.warn("Warm-start fitting without increasing n_estimators does not fit new trees.", stacklevel=4)
        fresh = check_random_state(self.random_state).randint(2**31 - 1, size=self.n_estimators).tolist()
        self._seeds = [*(self._seeds if trees else []), *fresh[len(trees) :]]
        binned, features = _bins.binned(x, weights), self._drawn_features(x.shape[1])
        zooms = not classes and _has_fine_detail(targets)
        if offset := 0 if classes or zooms else (float(targets.min()) + float(targets.max())) / 2:
            targets = targets - offset

        def grow(seeds: list[int], stop: _boost.Stop) -> list[Tree]:
            grown = _boost.grow_forest(binned, targets, classes, weights, draws, rules, features, seeds, stop, zooms)
            found = [Tree.of(each) for each in grown]
            for tree in found if offset else ():
                tree.values = tree.values + offset
            return found

        with (
            Progress(type(self).__name__, self.n_estimators, verbose=self.verbose) as progress,
            contextlib.closing(_side_by_side(grow, self._seeds[len(trees) :], x)) as growing,
        ):
            for some in growing:
                trees += some
                progress.update(len(trees))
        self._trees, self.n_outputs_ = Trees(trees, x.shape[1], outputs, outputs), 1
        return self._out_of_bag(x, draws, weights) if self.oob_score else None

    def _out_of_bag(self: Any, x: Array, draws: int, weights: Array | None) -> Array:
        sums = xp.zeros((self._trees.outputs, len(x)), dtype=float, device=x.device)
        counts = xp.zeros_like(sums[0])
        for k, seed in enumerate(self._seeds):
            is_out = _boost.bootstrap(len(x), draws, weights, seed, x._ordinal) == 0
            sums += self._trees.sums(x, k, k + 1) * is_out
            counts += is_out
        if not counts.all():
            warnings.warn(
                "Some inputs do not have OOB scores. This probably means too few trees were used.", stacklevel=5
            )
        return sums / xp.maximum(counts, 1.0)

    def _means(self, X: Any) -> Array:
        x = known_features(self, X, **FORMS)
        return self._trees.sums(x) / len(self._trees)

    def apply(self, X: Any) -> Any:
        x = known_features(self, X, **FORMS)
        return result_for(X, dense(self._trees.leaves(x).T, np.int64))

    @property
    def feature_importances_(self) -> Any:
        check_is_fitted(self)
        gains = (self._trees.totals("gain", slice(k, k + 1)) for k in range(len(self._trees)))
        shares = sum(each / (each.sum() or 1) for each in gains)
        return shares / (np.sum(shares) or 1)


class RandomForestRegressor(Forest, ensemble.RandomForestRegressor):  # type: ignore[misc]
    @fitting
    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        x = take_features(self, X, reset=True, **FORMS)
        targets = take_targets(self, y, x, dtype=float)
        if (unseen := self._grow(x, targets, 0, take_weights(sample_weight, x, dtype=float))) is not None:
            self.oob_prediction_ = unseen[0].get()
            self.oob_score_ = (self.oob_score if callable(self.oob_score) else metrics.r2_score)(
                targets.get(), self.oob_prediction_
            )
        return self

    def predict(self, X: Any) -> Any:
        return result_for(X, self._means(X)[0])

    def _compute_partial_dependence_recursion(self, grid: Any, target_features: Any) -> Any:
        """scikit-learn's `partial_dependence` asks this of any forest of this class."""
        places = np.full(self._trees.features, -1)
        places[target_features] = np.arange(len(target_features))
        return sum(_dependence(tree, np.asarray(grid, np.float32), places) for tree in self._trees.trees) / len(self)


class RandomForestClassifier(Forest, ensemble.RandomForestClassifier):  # type: ignore[misc]
    @fitting
    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        if self.class_weight == "balanced_subsample":
            refuse_unless(self, class_weight=[None, "balanced"])
        x = take_features(self, X, reset=True, **FORMS)
        self.classes_, codes = take_labels(self, y, x)
        self.n_classes_ = len(self.classes_)
        weights = by_class(self.class_weight, self.classes_, codes, take_weights(sample_weight, x, dtype=float))[1]
        if (unseen := self._grow(x, dense(codes), self.n_classes_, weights)) is not None:
            self.oob_decision_function_ = unseen.T.get()
            score = self.oob_score if callable(self.oob_score) else metrics.accuracy_score
            self.oob_score_ = score(codes.get(), self.oob_decision_function_.argmax(axis=1))
        return self

    def predict(self, X: Any) -> Any:
        shares = self._means(X)
        return labels_for(X, self.classes_, shares.argmax(axis=0))

    def predict_proba(self, X: Any) -> Any:
        return result_for(X, dense(self._means(X).T))

    def predict_log_proba(self, X: Any) -> Any:
        return result_for(X, dense(xp.log(self._means(X)).T))
