"""LogisticRegression. A device finds the loss and its gradient, and L-BFGS steers from the host."""

import warnings
from typing import Any, Self

import numpy as np
import scipy.optimize
from sklearn import linear_model
from sklearn.exceptions import ConvergenceWarning

from sateen import array as xp
from sateen._estimators import (
    dense,
    labels_for,
    refuse_unless,
    result_for,
    take_features,
    take_labels,
    take_weights,
    to_device,
)
from sateen._native import Array
from sateen._progress import Progress
from sateen.array.sparse import csr_array
from sateen.ml._base import by_class, fitting
from sateen.ml._linear import decisions
from sateen.ml._scaling import moments_of

# A step of these solvers is a solution of a whole quadratic problem, whatever the features' scales.
NEWTONS = ("liblinear", "newton-cg", "newton-cholesky")
# So it stands for this many of L-BFGS, and ends that much nearer to the optimum.
STEPS_IN_NEWTONS = 100


class Likelihood:
    """The mean loss, of a row for each class, or one for the second of two. A row's last number is its intercept."""

    def __init__(self, x: Any, codes: Array, classes: int, weights: Array | None) -> None:
        self.x, self.transposed = x, x.T
        wanted = xp.arange(classes == 2, classes, dtype=codes.dtype, device=x.device)
        self.hits = (codes == wanted[:, None]).astype(x.dtype)
        self.mass = x.shape[0] if weights is None else float(weights.sum())
        self.weights = None if weights is None else weights.astype(x.dtype)

    def means(self) -> tuple[Any, Any]:
        """Of each feature, and of its square."""
        x = self.x
        if isinstance(x, Array):
            masses, means, squares = moments_of(x, None if self.weights is None else self.weights.astype(float))
            return means, squares / masses + means**2
        shares = xp.ones(x.shape[0], dtype=x.dtype, device=x.device) if self.weights is None else self.weights
        squared = csr_array((x.data * x.data, x.indices, x.indptr), shape=x.shape)
        return (self.transposed @ shares).get() / self.mass, (squared.T @ shares).get() / self.mass

    def __call__(self, coefficients: Any) -> tuple[float, Any]:
        x, own = self.x, to_device(coefficients, self.x.device, self.x.dtype)
        scores = own[:, :-1] @ self.transposed if isinstance(x, Array) else dense((x @ dense(own[:, :-1].T)).T)
        scores += own[:, -1:]
        if len(scores) == 1:
            small = xp.exp(-abs(scores))
            losses = (xp.log1p(small) + xp.maximum(scores, 0.0) - scores * self.hits)[0]
            errors = xp.where(scores > 0, 1.0, small) / (1 + small)
        else:
            scores -= scores.max(axis=0)
            errors = xp.exp(scores)
            sums = errors.sum(axis=0)
            losses = xp.log(sums) - xp.vecdot(scores, self.hits, axis=0)
            errors /= sums
        errors -= self.hits
        if self.weights is not None:
            losses, errors = losses * self.weights, errors * self.weights
        slopes = errors @ x if isinstance(x, Array) else (self.transposed @ dense(errors.T)).T
        gradient = xp.concat([slopes.astype(float), errors.sum(axis=1, dtype=float, keepdims=True)], axis=1).get()
        return float(losses.sum(dtype=float)) / self.mass, gradient / self.mass


class LogisticRegression(linear_model.LogisticRegression):  # type: ignore[misc]
    """Whichever solver is named, it finds that one's optimum by L-BFGS. "liblinear" penalises the intercept too."""

    coef_: Any
    intercept_: Any

    def _penalties(self, shape: tuple[int, int], mass: float) -> tuple[Any, Any]:
        """The factors of each coefficient's magnitude, and of half its square."""
        penalty = getattr(self, "penalty", "deprecated")
        if penalty == "elasticnet" and self.l1_ratio is None:
            raise ValueError("l1_ratio must be specified when penalty is elasticnet.")
        share = {"l1": 1, "l2": 0}.get(penalty, self.l1_ratio or 0)
        strength, intercept = (
            0 if penalty is None else 1 / (self.C * mass),
            (self.solver == "liblinear") / self.intercept_scaling,
        )
        l1, l2 = np.full(shape, strength * share), np.full(shape, strength * (1 - share))
        l1[:, -1] *= intercept
        l2[:, -1] *= intercept**2
        return l1, l2

    def _units(self, likelihood: Likelihood, l1: Any, l2: Any) -> tuple[Any, Any]:
        """The origin of each feature, and the unit of each coefficient, in which the loss curves alike in all."""
        centres = np.zeros(l1.shape[1])
        if self.solver not in NEWTONS:
            return centres, np.ones(l1.shape)
        means, squares = likelihood.means()
        if self.fit_intercept and not l1[0, -1]:
            centres[:-1] = means
        curves = np.append((squares - centres[:-1] ** 2).clip(0), 1) / 4 + l2 + l2[:, -1:] * centres**2
        return centres, 1 / np.sqrt(np.where(curves > 0, curves, 1))

    def _minimised(self, likelihood: Likelihood, start: Any) -> Any:
        l1, l2 = self._penalties(start.shape, likelihood.mass)
        centres, units = self._units(likelihood, l1, l2)
        l1, stride = (l1 * units).ravel(), STEPS_IN_NEWTONS if self.solver in NEWTONS else 1
        # A magnitude is smooth as the sum of two parts that are not negative.
        has_parts = l1.any()

        def joined(point: Any) -> Any:
            weights = (point[: start.size] - point[start.size :] if has_parts else point).reshape(start.shape) * units
            weights[:, -1] -= weights @ centres
            return weights

        def objective(point: Any) -> tuple[float, Any]:
            weights = joined(point)
            loss, slopes = likelihood(weights)
            slopes[:, -1] *= self.fit_intercept
            loss, slopes = loss + np.vdot(l2, weights**2) / 2, slopes + l2 * weights
            slopes = ((slopes - slopes[:, -1:] * centres) * units).ravel()
            return (
                (loss + np.tile(l1, 2) @ point, np.concatenate([l1 + slopes, l1 - slopes]))
                if has_parts
                else (loss, slopes)
            )

        first = start / units
        first[:, -1] += start @ centres / units[:, -1]
        first = np.concatenate([first.clip(0), (-first).clip(0)]) if has_parts else first
        limits = {"maxiter": self.max_iter * stride, "maxfun": 2**31 - 1, "maxls": 50}
        with Progress("LogisticRegression", verbose=self.verbose) as progress:
            steps = iter(range(1, 2**62))
            found = scipy.optimize.minimize(
                objective,
                first.ravel(),
                method="L-BFGS-B",
                jac=True,
                bounds=scipy.optimize.Bounds(0, np.inf) if has_parts else None,
                callback=lambda intermediate_result: progress.update(
                    next(steps), f"loss {intermediate_result.fun:.6g}"
                ),
                options={**limits, "gtol": self.tol / stride, "ftol": 64 * np.finfo(float).eps},
            )
        if found.status == 1:
            warnings.warn(
                f"lbfgs failed to converge after {found.nit} iterations: increase max_iter, or scale the data",
                ConvergenceWarning,
                4,
            )
        self.n_iter_ = np.array([min(-(-found.nit // stride), self.max_iter)], np.int32)
        return joined(found.x)

    @fitting
    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        refuse_unless(self, dual=[False])
        x = take_features(self, X, reset=True, sparse="keep")
        self.classes_, codes = take_labels(self, y, x)
        if (count := len(self.classes_)) < 2:
            raise ValueError(
                "This solver needs samples of at least 2 classes in the data, but the data contains only one class: "
                f"{self.classes_[0]!r}"
            )
        if count > 2 and self.solver == "liblinear":
            raise ValueError("The 'liblinear' solver does not support multiclass classification (n_classes >= 3).")
        weights = by_class(self.class_weight, self.classes_, codes, take_weights(sample_weight, x, dtype=float))[1]
        start = np.zeros((1 if count == 2 else count, x.shape[1] + 1))
        if self.warm_start and hasattr(self, "coef_"):
            if self.coef_.shape != start[:, :-1].shape:
                raise ValueError("a warm start needs the features and the classes of the earlier fit")
            start[:, :-1], start[:, -1] = self.coef_, self.intercept_ * self.fit_intercept
        found = self._minimised(Likelihood(x, codes, count, weights), start).astype(x.dtype)
        self.coef_, self.intercept_ = found[:, :-1].copy(), found[:, -1].copy()
        return self

    def decision_function(self, X: Any) -> Any:
        scores = decisions(self, X)
        return result_for(X, scores[:, 0] if scores.shape[1] == 1 else scores)

    def predict(self, X: Any) -> Any:
        scores = decisions(self, X)
        return labels_for(
            X, self.classes_, (scores[:, 0] > 0).astype("int32") if scores.shape[1] == 1 else scores.argmax(axis=1)
        )

    def _logarithms(self, X: Any) -> Array:
        scores = decisions(self, X).T
        scores = xp.concat([xp.zeros_like(scores), scores]) if len(scores) == 1 else scores.copy()
        scores -= scores.max(axis=0)
        return dense((scores - xp.log(xp.exp(scores).sum(axis=0))).T)

    def predict_proba(self, X: Any) -> Any:
        return result_for(X, xp.exp(self._logarithms(X)))

    def predict_log_proba(self, X: Any) -> Any:
        return result_for(X, self._logarithms(X))
