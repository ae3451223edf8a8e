"""Least squares: plain, ridge, lasso and elastic net. A device reduces the rows to small products, in doubles."""

import warnings
from typing import Any, Self

import numpy as np
import scipy.optimize
from sklearn import linear_model
from sklearn.exceptions import ConvergenceWarning

from sateen import _ml
from sateen import array as xp
from sateen._estimators import dense, result_for, seed_from, take_features, take_targets, take_weights, to_device
from sateen._native import Array
from sateen._progress import Progress
from sateen.ml._base import centred_runs, fitting, known_features, standardised, unsupported
from sateen.ml._scaling import moments_of

# The products of the columns lose twice the digits that the columns do. Past this ratio they are not trusted.
WORST_CONDITION = 1e8
# With more features, coordinate descent takes only those that want to move.
FEATURES_AT_ONCE = 512


def _scaled_eigenvectors(gram: Any, alpha: float) -> tuple[Any, Any, Any]:
    """The values and vectors of the products and a ridge, once each column is divided by its scale; and those."""
    ridged = gram + alpha * np.eye(len(gram))
    scales = np.sqrt(np.where(ridged.diagonal() > 0, ridged.diagonal(), 1))
    values, vectors = np.linalg.eigh(ridged / scales / scales[:, None])
    return values, vectors, scales


class Problem:
    """The data less its means, and each row times the root of its weight."""

    def __init__(self, estimator: Any, X: Any, y: Any, sample_weight: Any) -> None:
        self.x: Array = take_features(estimator, X, reset=True, sparse="densify")
        targets = take_targets(estimator, y, self.x, dtype=float, multi_output=True)
        self.is_flat, targets = targets.ndim == 1, dense(targets.reshape(len(targets), -1))
        self.weights = take_weights(sample_weight, self.x, dtype=float)
        self.mass = len(targets) if self.weights is None else float(self.weights.sum())
        self.has_intercept = estimator.fit_intercept
        self.x_means, self.y_means = (
            moments_of(each, self.weights)[1] if self.has_intercept else np.zeros(each.shape[1])
            for each in (self.x, targets)
        )
        self.y = standardised(targets, self.y_means, 1, self.weights)

    def whole(self) -> Array:
        return standardised(self.x, self.x_means, 1, self.weights, float)

    def products(self) -> tuple[Array, Array]:
        """X'X and X'y."""
        count = self.x.shape[1]
        gram, pulls = (xp.zeros((count, each), dtype=float, device=self.x.device) for each in (count, self.y.shape[1]))
        for rows, part in centred_runs(self.x, self.x_means, self.weights):
            gram += part.T @ part
            pulls += part.T @ self.y[rows]
        return gram, pulls

    def slopes(self, coefficients: Array) -> Array:
        """X'(y - Xw)."""
        found = xp.zeros_like(coefficients)
        for rows, part in centred_runs(self.x, self.x_means, self.weights):
            found += part.T @ (self.y[rows] - part @ coefficients)
        return found

    def _refined(self, pulls: Array, ridges: Array, vectors: Array, values: Array, condition: float) -> Any:
        """By the inverse that has these vectors and values. If it loses digits, a second pass finds them again."""
        found = vectors @ (vectors.T @ pulls / values)
        if condition > 1e4:
            found += vectors @ (vectors.T @ (self.slopes(found) - ridges * found) / values)
        return found.T.get()

    def _solve_scaled(self, gram: Array, pulls: Array, alphas: Any) -> Any:
        """With the columns brought to one size, or None if they are near to dependent even so."""
        found, ridges = np.zeros(pulls.shape[::-1]), to_device(alphas, gram.device, float)
        for alpha in np.unique(alphas):
            values, vectors, scales = _scaled_eigenvectors(gram.get(), alpha)
            if not values[-1] < WORST_CONDITION * values[0]:
                return None
            condition, is_own = values[-1] / values[0], alphas == alpha
            vectors, values = (to_device(each, gram.device) for each in (vectors / scales[:, None], values[:, None]))
            found[is_own] = self._refined(pulls, ridges, vectors, values, condition)[is_own]
        return found

    def solve(self, alphas: Any, cutoff: float) -> tuple[Any, Any]:
        """Each target's coefficients, and with no ridge the singular values. A share `cutoff` counts as 0."""
        ridges = to_device(alphas, self.x.device, float)
        if len(self.x) >= self.x.shape[1]:
            gram, pulls = self.products()
            values, vectors = xp.linalg.eigh(gram)
            condition = float((values[-1] + alphas.min()) / (values[0] + alphas.min()))
            if 0 < condition < min(WORST_CONDITION, cutoff**-2):
                found = self._refined(pulls, ridges, vectors, values[:, None] + ridges, condition)
                return found, np.sqrt(values.get().clip(0))[::-1]
            if alphas.min() > 0 and (found := self._solve_scaled(gram, pulls, alphas)) is not None:
                return found, None
        left, values, right = xp.linalg.svd(self.whole(), full_matrices=False)
        factors = xp.where(
            (values > values[0] * cutoff)[:, None], values[:, None] / (values[:, None] ** 2 + ridges), 0.0
        )
        return (right.T @ (factors * (left.T @ self.y))).T.get(), values.get()

    def solve_positive(self, alphas: Any) -> Any:
        gram, pulls = (each.get() for each in self.products())
        found = np.zeros(pulls.shape[::-1])
        for alpha in np.unique(alphas):
            values, vectors, scales = _scaled_eigenvectors(gram, alpha)
            is_kept = values > max(values[-1], 1e-300) * 1e-15
            roots, kept = np.sqrt(values[is_kept]), vectors.T[is_kept]
            for k in np.flatnonzero((alphas == alpha) & is_kept.any()):
                found[k] = scipy.optimize.nnls(roots[:, None] * kept, kept @ (pulls[:, k] / scales) / roots)[0] / scales
        return found

    def give(self, estimator: Any, coefficients: Any, *, flattens: bool) -> None:
        intercepts = (self.y_means - coefficients @ self.x_means).astype(self.x.dtype)
        estimator.coef_ = (coefficients[0] if flattens else coefficients).astype(self.x.dtype)
        estimator.intercept_ = (intercepts[0] if self.is_flat else intercepts) if self.has_intercept else 0.0


def decisions(estimator: Any, X: Any) -> Array:
    """Xw + b."""
    x = known_features(estimator, X, sparse="keep")
    coefficients = estimator.coef_.toarray() if hasattr(estimator.coef_, "toarray") else estimator.coef_
    dtype = np.result_type(x.dtype, coefficients.dtype)
    return x @ to_device(coefficients.T, x.device, dtype) + to_device(np.ravel(estimator.intercept_), x.device, dtype)  # type: ignore[no-any-return]


class Predicting:
    def predict(self, X: Any) -> Any:
        return result_for(X, decisions(self, X))


class LinearRegression(Predicting, linear_model.LinearRegression):  # type: ignore[misc]
    @fitting
    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        problem = Problem(self, X, y, sample_weight)
        alphas, cutoff = np.zeros(problem.y.shape[1]), max(self.tol, np.finfo(float).eps)
        if self.positive:
            coefficients = problem.solve_positive(alphas)
        else:
            coefficients, self.singular_ = problem.solve(alphas, cutoff)
            self.rank_ = int((self.singular_ > self.singular_[0] * cutoff).sum())
        problem.give(self, coefficients, flattens=problem.is_flat)
        return self

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags


class Ridge(Predicting, linear_model.Ridge):  # type: ignore[misc]
    """It is solved directly, whichever solver is named."""

    @fitting
    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        problem, alphas = Problem(self, X, y, sample_weight), np.ravel(self.alpha).astype(float)
        if len(alphas) not in (1, count := problem.y.shape[1]):
            raise ValueError(f"Number of targets and number of penalties do not correspond: {len(alphas)} != {count}")
        alphas = np.broadcast_to(alphas, count)
        coefficients = problem.solve_positive(alphas) if self.positive else problem.solve(alphas, 1e-15)[0]
        problem.give(self, coefficients, flattens=count == 1)
        self.n_iter_, self.solver_ = None, "cholesky"
        return self

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags


class Descent:
    """Coordinate descent for one target, until the duality gap is a share `tol` of the targets' squares."""

    def __init__(self, estimator: Any, mass: float, square: float) -> None:
        self.estimator, self.square, self.sweeps = estimator, square, 0
        self.l1, self.l2 = estimator.alpha * mass * np.array([estimator.l1_ratio, 1 - estimator.l1_ratio])
        self.seed = seed_from(estimator.random_state) + 1 if estimator.selection == "random" else 0

    def gap(self, weights: Any, slopes: Any, pulls: Any) -> float:
        """`pulls` is X'y, and `slopes` is X'(y - Xw)."""
        along, ridged = self.square - weights @ pulls, slopes - self.l2 * weights
        ridged = np.where((weights == 0) & self.estimator.positive, ridged.clip(0), ridged)
        if self.l1 == 0:
            return float(ridged @ ridged / (2 * self.l2 if self.l2 else 1))
        errors = along - weights @ slopes + self.l2 * weights @ weights
        scale = self.l1 / max((ridged if self.estimator.positive else abs(ridged)).max(), self.l1)
        return float(errors * (1 + scale**2) / 2 + self.l1 * abs(weights).sum() - scale * along)

    def is_done(self, gap: float) -> bool:
        return bool(gap <= self.estimator.tol * self.square or self.sweeps >= self.estimator.max_iter)

    def sweep(self, gram: Any, slopes: Any, weights: Any, tolerance: float) -> None:
        most, seed = min(self.estimator.max_iter - self.sweeps, 100), self.seed and self.seed + self.sweeps
        self.sweeps += _ml.descend(
            gram, slopes, weights, self.l1, self.l2, self.estimator.positive, tolerance, most, seed
        )

    def on_gram(self, gram: Any, pulls: Any, weights: Any) -> float:
        slopes = pulls - gram @ weights
        while True:
            self.sweep(gram, slopes, weights, self.estimator.tol)
            if self.is_done(gap := self.gap(weights, slopes, pulls)):
                return gap

    def on_chosen_features(self, x: Array, y: Array, weights: Any) -> float:
        pulls = (y @ x).get()
        with Progress(type(self.estimator).__name__) as progress:
            while True:
                slopes = ((y - x @ to_device(weights, x.device)) @ x).get()
                if self.is_done(gap := self.gap(weights, slopes, pulls)):
                    return gap
                urges = np.where(weights != 0, np.inf, slopes if self.estimator.positive else abs(slopes))
                chosen = np.sort(np.argsort(-urges)[: max(2 * np.count_nonzero(weights), FEATURES_AT_ONCE)])
                columns, own = x[:, to_device(chosen, x.device)], weights[chosen]
                self.sweep((columns.T @ columns).get(), slopes[chosen], own, self.estimator.tol / 10)
                weights[chosen] = own
                progress.update(self.sweeps, f"gap {gap:.3g}")


class Sparsifying(Predicting):
    coef_: Any
    n_iter_: Any
    path = unsupported("path")

    @fitting
    def fit(self: Any, X: Any, y: Any, sample_weight: Any = None, check_input: bool = True) -> Any:
        problem = Problem(self, X, y, sample_weight)
        shape = problem.y.shape[1], problem.x.shape[1]
        coefficients = (
            np.array(self.coef_, float).reshape(shape)
            if self.warm_start and hasattr(self, "coef_")
            else np.zeros(shape)
        )
        descents = [Descent(self, problem.mass, square) for square in (problem.y**2).sum(axis=0).tolist()]
        if shape[1] <= FEATURES_AT_ONCE:
            gram, pulls = (each.get() for each in problem.products())
            gaps = [each.on_gram(gram, pulls[:, k], coefficients[k]) for k, each in enumerate(descents)]
        else:
            x = problem.whole()
            gaps = [
                each.on_chosen_features(x, dense(problem.y[:, k]), coefficients[k]) for k, each in enumerate(descents)
            ]
        if any(gap > self.tol * each.square for gap, each in zip(gaps, descents, strict=True)):
            advice = "increase the number of iterations, scale the features, or regularise more"
            warnings.warn(f"Objective did not converge: {advice}. Duality gap: {max(gaps):.3e}", ConvergenceWarning, 3)
        problem.give(self, coefficients, flattens=shape[0] == 1)
        sweeps, shares = [each.sweeps for each in descents], np.array(gaps) / problem.mass
        self.n_iter_, self.dual_gap_ = (sweeps[0], shares[0]) if shape[0] == 1 else (sweeps, shares)
        return self


class ElasticNet(Sparsifying, linear_model.ElasticNet):  # type: ignore[misc]
    pass


class Lasso(Sparsifying, linear_model.Lasso):  # type: ignore[misc]
    pass
