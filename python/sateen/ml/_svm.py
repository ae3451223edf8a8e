"""Support vector machines.

The rows that most break the conditions of an optimum are chosen, a few hundred at a time. The host solves for those by
sequential minimal optimisation, and the device brings every row's slope up to date. No kernel matrix is kept.
"""

import dataclasses
import itertools
import warnings
from typing import Any, Self

import numpy as np
from sklearn import svm
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.validation import check_is_fitted

from sateen import _ml
from sateen import array as xp
from sateen._estimators import (
    dense,
    labels_for,
    refuse_unless,
    result_for,
    take_features,
    take_labels,
    take_targets,
    take_weights,
    to_device,
)
from sateen._native import Array
from sateen._progress import Progress
from sateen.ml._base import by_class, fitting, known_features, runs_of, standardised

ROWS_AT_ONCE = 512


@dataclasses.dataclass
class Kernel:
    name: str
    gamma: float
    coef0: float
    degree: int
    # The radial kernel takes this off each row, which keeps digits and changes no distance.
    centre: Any

    def rows(self, x: Array) -> Array:
        """Such that a product with `columns` is what the kernel's last function takes."""
        if self.name == "linear":
            return x
        ones = xp.ones((len(x), 1), dtype=float, device=x.device)
        if self.name != "rbf":
            return xp.concat([x, ones], axis=1)
        x = standardised(x, self.centre)
        return xp.concat([x, ones, xp.vecdot(x, x)[:, None]], axis=1)

    def columns(self, rows: Array) -> Array:
        if self.name == "linear":
            return rows.T
        if self.name != "rbf":
            return xp.concat([rows[:, :-1] * self.gamma, rows[:, -1:] * self.coef0], axis=1).T
        return (xp.concat([2 * rows[:, :-2], -rows[:, -1:], -rows[:, -2:-1]], axis=1) * self.gamma).T

    def finished(self, products: Array) -> Array:
        if self.name == "poly":
            result = xp.ones_like(products) if self.degree == 0 else products
            for _ in range(1, self.degree):
                result = result * products
            return result
        return xp.exp(products) if self.name == "rbf" else xp.tanh(products) if self.name == "sigmoid" else products

    def sums(self, rows: Array, others: Array, coefficients: Array) -> Array:
        """K(rows, others) @ coefficients."""
        if self.name == "linear":
            return rows @ (others.T @ coefficients)
        result = xp.zeros((len(rows), *coefficients.shape[1:]), dtype=float, device=rows.device)
        for first in range(0, len(others), ROWS_AT_ONCE):
            columns, own = (
                self.columns(others[first : first + ROWS_AT_ONCE]),
                coefficients[first : first + ROWS_AT_ONCE],
            )
            for run in runs_of(rows, 2 * len(own)):
                result[run] += self.finished(rows[run] @ columns) @ own
        return result


def _most_urgent(ups: Array, downs: Array, count: int) -> Any:
    """The rows that most want to rise and to fall, in turn."""
    both = xp.stack([xp.argsort(each.astype("float32"))[:count] for each in (-ups, downs)], axis=1).get().ravel()
    return both[np.sort(np.unique(both, return_index=True)[1])]


class Machine:
    C: float
    kernel: Any
    max_iter: int
    tol: float
    support_vectors_: Any

    def _begin(self: Any, X: Any) -> Array:
        refuse_unless(self, kernel=["linear", "poly", "rbf", "sigmoid"])
        x: Array = take_features(self, X, reset=True, dtypes=[np.float64], sparse="densify")
        if isinstance(self.gamma, str):
            self._gamma = 1 / (x.shape[1] * (float(x.var()) or 1 / x.shape[1]) if self.gamma == "scale" else x.shape[1])
        else:
            self._gamma = self.gamma
        self.shape_fit_, self.fit_status_, self._sparse = x.shape, 0, False
        return x

    def _kernel_for(self: Any, x: Array) -> Kernel:
        return Kernel(self.kernel, self._gamma, self.coef0, self.degree, x.mean(axis=0).get() if len(x) else 0)

    def _solved(
        self: Any, x: Array, targets: Array, lows: Array, highs: Array, margin: float
    ) -> tuple[Any, float, int]:
        """The dual's coefficients, the intercept and the steps."""
        kernel, device = self._kernel_for(x), x.device
        rows, slopes, found = kernel.rows(x), targets.copy(), xp.zeros_like(targets)
        steps, kept, most = 0, np.zeros(0, int), self.max_iter if self.max_iter >= 0 else 2**62
        with Progress(type(self).__name__, verbose=self.verbose) as progress:
            while True:
                ups = xp.where(
                    found < highs, slopes + xp.where(found >= 0, -margin, xp.full_like(found, margin)), -np.inf
                )
                downs = xp.where(
                    found > lows, slopes + xp.where(found <= 0, margin, xp.full_like(found, -margin)), np.inf
                )
                if not xp.isfinite(slopes).all():
                    raise ValueError(
                        "The dual coefficients or intercepts are not finite. The input data may contain large values "
                        "and need to be preprocessed."
                    )
                highest, lowest = float(ups.max()), float(downs.min())
                if (gap := highest - lowest) < self.tol or steps >= most:
                    break
                # Those that moved last stay, or two sets could undo each other's work for long.
                urgent = np.concatenate(
                    [[int(ups.argmax()), int(downs.argmin())], kept, _most_urgent(ups, downs, ROWS_AT_ONCE)]
                )
                numbers = urgent[np.sort(np.unique(urgent, return_index=True)[1])][:ROWS_AT_ONCE]
                chosen = to_device(numbers, device)
                some, (own_lows, own_highs, own_slopes, before) = (
                    rows[chosen],
                    xp.stack([each[chosen] for each in (lows, highs, slopes, found)]).get(),
                )
                after, tolerance = before.copy(), self.tol if len(some) == len(rows) else max(self.tol / 2, gap / 10)
                matrix = kernel.finished(some @ kernel.columns(some)).get()
                steps += _ml.optimise_pairs(
                    matrix, own_lows, own_highs, margin, own_slopes, after, tolerance, min(most - steps, 100_000)
                )
                if not len(moved := np.flatnonzero(after != before)):
                    break
                found[chosen] = to_device(after, device)
                slopes -= kernel.sums(rows, some[to_device(moved, device)], to_device((after - before)[moved], device))
                is_inside = (after > own_lows) & (after < own_highs) & (after != 0)
                kept = numbers[is_inside][-ROWS_AT_ONCE // 2 :]
                progress.update(steps, f"gap {gap:.3g}")
        if gap >= self.tol:
            self.fit_status_ = 1
            warnings.warn(
                f"Solver terminated early (max_iter={self.max_iter}). Consider scaling your data.",
                ConvergenceWarning,
                4,
            )
        is_free = ups == downs
        return found.get(), float(ups[is_free].mean()) if is_free.any() else (highest + lowest) / 2, steps

    def _decisions(self: Any, X: Any, coefficients: Any) -> Array:
        """With a column for each of theirs."""
        x = known_features(self, X, dtypes=[np.float64], sparse="densify")
        vectors = to_device(self.support_vectors_, x.device)
        kernel: Kernel = self._kernel_for(vectors)
        return kernel.sums(kernel.rows(x), kernel.rows(vectors), to_device(coefficients, x.device)) + to_device(
            self.intercept_, x.device
        )


class SVR(Machine, svm.SVR):  # type: ignore[misc]
    @fitting
    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        x = self._begin(X)
        targets, weights = take_targets(self, y, x), take_weights(sample_weight, x)
        highs = xp.full_like(targets, self.C) if weights is None else weights * self.C
        found, intercept, self.n_iter_ = self._solved(x, targets, -highs, highs, float(self.epsilon))
        self.support_ = np.flatnonzero(found).astype(np.int32)
        self.support_vectors_, self._n_support = (
            x[to_device(self.support_, x.device)].get(),
            np.array([len(self.support_)], np.int32),
        )
        self.dual_coef_ = self._dual_coef_ = found[None, self.support_]
        self.intercept_ = np.array([intercept])
        return self

    def predict(self, X: Any) -> Any:
        check_is_fitted(self)
        return result_for(X, self._decisions(X, self.dual_coef_[0]))


class SVC(Machine, svm.SVC):  # type: ignore[misc]
    """Each pair of classes has a machine. Of two classes, it is positive for the second; of more, for the first."""

    def _pairs(self) -> list[tuple[int, int]]:
        return list(itertools.combinations(range(len(self.classes_)), 2))

    @fitting
    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        refuse_unless(self, probability=[False, "deprecated"])
        x = self._begin(X)
        self.classes_, codes = take_labels(self, y, x)
        if (count := len(self.classes_)) < 2:
            raise ValueError(f"The number of classes has to be greater than one; got {count} class")
        self.class_weight_, weights = (
            by_class(self.class_weight, self.classes_, codes, None)[0],
            take_weights(sample_weight, x),
        )
        bounds = to_device(self.class_weight_ * self.C, x.device)[codes] * (1 if weights is None else weights)
        members = [xp.nonzero((codes == k) & (bounds > 0))[0] for k in range(count)]
        if not all(map(len, members)):
            raise ValueError(
                "Invalid input - all samples with positive weights belong to the same class, or a class has none."
            )
        # A row has a coefficient against each other class.
        duals, intercepts, steps = [np.zeros((count - 1, len(each))) for each in members], [], []
        for first, second in self._pairs():
            rows = xp.concat([members[first], members[second]])
            signs = xp.where(codes[rows] == (second if count == 2 else first), 1.0, xp.asarray(-1.0, device=x.device))
            limits = signs * bounds[rows]
            found, intercept, taken = self._solved(
                x[rows], signs, xp.minimum(limits, 0.0), xp.maximum(limits, 0.0), 0.0
            )
            duals[first][second - 1], duals[second][first] = np.split(found, [len(members[first])])
            intercepts.append(intercept), steps.append(taken)  # type: ignore[func-returns-value]
        supports = [each.any(axis=0) for each in duals]
        self.support_ = xp.concat(members).get()[np.concatenate(supports)].astype(np.int32)
        self.support_vectors_, self._n_support = (
            x[to_device(self.support_, x.device)].get(),
            np.array([each.sum() for each in supports], np.int32),
        )
        self.dual_coef_, self.intercept_ = (
            np.concatenate(duals, axis=1)[:, np.concatenate(supports)],
            np.array(intercepts),
        )
        self.n_iter_ = np.array(steps, np.int32)
        return self

    def _of_pairs(self, X: Any) -> Array:
        check_is_fitted(self)
        owners = np.repeat(np.arange(len(self.classes_)), self._n_support)
        columns = [
            self.dual_coef_[second - 1] * (owners == first) + self.dual_coef_[first] * (owners == second)
            for first, second in self._pairs()
        ]
        return self._decisions(X, np.stack(columns, axis=1))

    def _votes(self, decisions: Array, *, breaks_ties: bool) -> Array:
        first, second = (
            to_device(np.eye(len(self.classes_))[list(each)], decisions.device)
            for each in zip(*self._pairs(), strict=True)
        )
        wins, leads = (decisions > 0).astype(float), decisions @ (first - second)
        votes = wins @ first + (1 - wins) @ second
        return votes + leads / (3 * (abs(leads) + 1)) if breaks_ties else votes

    def decision_function(self, X: Any) -> Any:
        decisions = self._of_pairs(X)
        if decisions.shape[1] == 1:
            return result_for(X, dense(decisions[:, 0]))
        return result_for(
            X, self._votes(decisions, breaks_ties=True) if self.decision_function_shape == "ovr" else decisions
        )

    def predict(self, X: Any) -> Any:
        decisions = self._of_pairs(X)
        if self.break_ties and self.decision_function_shape == "ovo":
            raise ValueError("break_ties must be False when decision_function_shape is 'ovo'")
        is_second = (decisions[:, 0] > 0).astype("int32")
        return labels_for(
            X,
            self.classes_,
            is_second
            if decisions.shape[1] == 1
            else self._votes(decisions, breaks_ties=self.break_ties).argmax(axis=1),
        )
