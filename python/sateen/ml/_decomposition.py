"""PCA and TruncatedSVD."""

import numbers
from typing import Any, Self

import numpy as np
from sklearn import decomposition
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted

from sateen import array as xp
from sateen._estimators import dense, refuse_unless, result_for, take_features, to_device
from sateen._native import Array
from sateen.ml._base import fitting, gram_of, known_features, standardised, transformed
from sateen.ml._scaling import moments_of

MOST_STEPS = 1000


def _signed(vectors: Any) -> Any:
    """Each row's largest number is made positive."""
    return vectors * np.where(np.take_along_axis(vectors, abs(vectors).argmax(axis=1)[:, None], axis=1) < 0, -1, 1)


def _by_products(x: Array, means: Any) -> tuple[Any, Any]:
    """All the singular values, and the right vectors as rows."""
    values, vectors = xp.linalg.eigh(gram_of(x, means))
    return np.sqrt(values.get().clip(0))[::-1], vectors.get().T[::-1]


def _by_sampling(x: Any, count: int, extra: int, steps: int | None, random_state: Any) -> tuple[Any, Any]:
    """The first so many, by powers of a random subspace. With no number of steps, until the values stand still."""
    shape, transposed = (x.shape[1], min(count + extra, *x.shape)), x.T
    basis, earlier = to_device(check_random_state(random_state).normal(size=shape), x.device, x.dtype), np.zeros(1)
    for _ in range(MOST_STEPS if steps is None else steps):
        basis, triangle = xp.linalg.qr(transposed @ (x @ dense(basis)))
        if steps is None:
            values = np.linalg.svd(triangle.get(), compute_uv=False)[:count]
            if abs(values - earlier).max() <= 64 * np.finfo(x.dtype).eps * values[0]:
                break
            earlier = values
    vectors, found, _ = xp.linalg.svd(transposed @ dense(xp.linalg.qr(x @ dense(basis))[0]), full_matrices=False)
    return found.get()[:count], vectors.get().T[:count]


def _restored(estimator: Any, X: Any, components: Any, means: Any) -> Any:
    x = take_features(None, X, reset=False)
    if x.shape[1] != len(components):
        raise ValueError(
            f"X has {x.shape[1]} features, but {type(estimator).__name__} has {len(components)} components"
        )
    return result_for(X, x @ to_device(components, x.device, x.dtype) + to_device(means, x.device, x.dtype))


class PCA(decomposition.PCA):  # type: ignore[misc]
    def _decomposed(self, x: Array, means: Any, wanted: Any) -> tuple[Any, Any]:
        solver, (rows, columns), is_count = self.svd_solver, x.shape, isinstance(wanted, numbers.Integral)
        if solver == "auto":
            is_few = is_count and 1 <= wanted < 0.8 * min(x.shape) and max(x.shape) > 500
            solver = (
                "covariance_eigh" if columns <= 1000 and rows >= 10 * columns else "randomized" if is_few else "full"
            )
        if solver == "covariance_eigh":
            values, vectors = _by_products(x, means)
            return values[: min(x.shape)], vectors[: min(x.shape)]
        centred = standardised(x, means)
        if solver == "full":
            _, found, right = xp.linalg.svd(centred, full_matrices=False)
            return found.get(), right.get()
        if not is_count or wanted < 1:
            raise ValueError(
                f"n_components={wanted} must be between 1 and min(n_samples, n_features)={min(x.shape)} with "
                f"svd_solver={solver!r}"
            )
        steps = self.iterated_power if self.iterated_power != "auto" else 7 if wanted < 0.1 * min(x.shape) else 4
        return _by_sampling(
            centred, wanted, self.n_oversamples, None if solver == "arpack" else steps, self.random_state
        )

    @fitting
    def fit(self, X: Any, y: Any = None) -> Self:
        if self.n_components == "mle":
            refuse_unless(self, n_components=[None])
        x = take_features(self, X, reset=True, sparse="densify")
        most, freedom = min(x.shape), len(x) - 1 or np.nan
        count = most if self.n_components is None else self.n_components
        if count > most:
            raise ValueError(
                f"n_components={count} must be between 0 and min(n_samples, n_features)={most} with "
                f"svd_solver={self.svd_solver!r}"
            )
        _, means, squares = moments_of(x)
        values, vectors = self._decomposed(x, means, count)
        variances, whole = values.astype(float) ** 2 / freedom, squares.sum() / freedom
        if not isinstance(count, numbers.Integral):
            count = min(int(np.searchsorted(np.cumsum(variances) / whole, count, side="right")) + 1, most)
        rest = variances[count:].sum() if len(values) == most else whole - variances.sum()
        self.n_components_, self.n_samples_, self.noise_variance_ = (
            count,
            len(x),
            rest / (most - count) if count < most else 0.0,
        )
        (
            self.mean_,
            self.components_,
            self.singular_values_,
            self.explained_variance_,
            self.explained_variance_ratio_,
        ) = (
            np.array(each, x.dtype)
            for each in (means, _signed(vectors[:count]), values[:count], variances[:count], variances[:count] / whole)
        )
        return self

    def _deviations(self) -> Any:
        return np.sqrt(self.explained_variance_).clip(np.finfo(self.mean_.dtype).eps)[:, None] if self.whiten else 1

    def transform(self, X: Any) -> Any:
        x = known_features(self, X, sparse="densify")
        return transformed(
            self,
            X,
            standardised(x, self.mean_) @ to_device((self.components_ / self._deviations()).T, x.device, x.dtype),
        )

    def fit_transform(self, X: Any, y: Any = None) -> Any:
        return self.fit(X).transform(X)

    def inverse_transform(self, X: Any) -> Any:
        check_is_fitted(self)
        return _restored(self, X, self.components_ * self._deviations(), self.mean_)

    def score_samples(self, X: Any) -> Any:
        x = standardised(known_features(self, X), self.mean_)
        precision = self.get_precision()
        constant = x.shape[1] * np.log(2 * np.pi) - np.linalg.slogdet(precision)[1]
        return result_for(X, -(xp.vecdot(x @ to_device(precision, x.device, x.dtype), x) + float(constant)) / 2)

    def score(self, X: Any, y: Any = None) -> float:
        return float(self.score_samples(X).mean())

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags


class TruncatedSVD(decomposition.TruncatedSVD):  # type: ignore[misc]
    """A sparse matrix stays so."""

    def fit(self, X: Any, y: Any = None) -> Self:
        self._projected(X)
        return self

    def fit_transform(self, X: Any, y: Any = None) -> Any:
        return transformed(self, X, self._projected(X))

    @fitting
    def _projected(self, X: Any) -> Array:
        x = take_features(self, X, reset=True, sparse="keep")
        if x.shape[1] < 2:
            raise ValueError(
                f"Found array with 1 feature(s) (shape={x.shape}) while a minimum of 2 is required by TruncatedSVD."
            )
        if self.n_components > x.shape[1]:
            raise ValueError(f"n_components({self.n_components}) must be <= n_features({x.shape[1]}).")
        steps = self.n_iter if self.algorithm == "randomized" else None
        self.singular_values_, vectors = _by_sampling(
            x, self.n_components, self.n_oversamples, steps, self.random_state
        )
        self.components_ = _signed(vectors).astype(x.dtype)
        projected: Array = dense(x @ to_device(self.components_.T, x.device))
        self.explained_variance_ = (moments_of(projected)[2] / len(projected)).astype(x.dtype)
        self.explained_variance_ratio_ = self.explained_variance_ / _total_variance(x)
        return projected

    def transform(self, X: Any) -> Any:
        x = known_features(self, X, sparse="keep")
        return transformed(self, X, x @ to_device(self.components_.T, x.device, x.dtype))

    def inverse_transform(self, X: Any) -> Any:
        check_is_fitted(self)
        return _restored(self, X, self.components_, np.zeros(1))


def _total_variance(x: Any) -> float:
    rows = x.shape[0]
    if isinstance(x, Array):
        return float(moments_of(x)[2].sum() / rows)
    means = (x.T @ xp.ones(rows, dtype=x.dtype, device=x.device)).astype(float) / rows
    return float((x.data.astype(float) ** 2).sum() / rows - (means**2).sum())
