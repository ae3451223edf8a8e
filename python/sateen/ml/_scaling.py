"""StandardScaler."""

from typing import Any, Self

import numpy as np
import scipy.sparse
from sklearn import preprocessing
from sklearn.utils.validation import check_is_fitted

from sateen import _ml
from sateen._estimators import is_on_device, result_for, take_features, take_weights, to_device
from sateen._native import Array
from sateen.array.sparse import csr_array
from sateen.ml._base import fitting, known_features, runs_of, standardised, transformed


def _merged(first: Any, second: Any) -> Any:
    """Of two sets' moments."""
    mass, gap = first[0] + second[0], second[1] - first[1]
    share = np.divide(second[0], mass, out=np.zeros_like(mass), where=mass != 0)
    return np.stack([mass, first[1] + gap * share, first[2] + second[2] + gap * gap * first[0] * share])


def moments_of(x: Array | csr_array, weights: Array | None = None) -> Any:
    """Each column's weight, mean and sum of squares about that."""
    if isinstance(x, Array):
        return _ml.column_moments(x, weights).get()
    found, starts = np.zeros((3, x.shape[1])), x.indptr.get()
    for rows in runs_of(x.indptr[1:], x.shape[1]):
        own = starts[rows.start : rows.stop + 1]
        held = slice(int(own[0]), int(own[-1]))
        part = csr_array(
            (x.data[held], x.indices[held], to_device(own - own[0], x.device)), shape=(len(own) - 1, x.shape[1])
        )
        found = _merged(found, moments_of(part.toarray(), None if weights is None else weights[rows]))
    return found


class StandardScaler(preprocessing.StandardScaler):  # type: ignore[misc]
    mean_: Any
    var_: Any
    scale_: Any
    n_samples_seen_: Any

    @fitting
    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        self.__dict__.pop("n_samples_seen_", None)
        return self.partial_fit(X, y, sample_weight)

    def _require_dense(self, x: object) -> None:
        if self.with_mean and isinstance(x, csr_array):
            raise ValueError("Cannot center sparse matrices: pass `with_mean=False` instead.")

    @fitting
    def partial_fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        is_first = not hasattr(self, "n_samples_seen_")
        x = take_features(self, X, reset=is_first, allow_nan=True, sparse="keep")
        self._require_dense(x)
        moments = moments_of(x, take_weights(sample_weight, x, dtype=float))
        if not is_first:
            seen, means, variances = np.broadcast_arrays(
                self.n_samples_seen_,
                *(0 if each is None else np.nan_to_num(each) for each in (self.mean_, self.var_)),
                moments[0],
            )[:3]
            moments = _merged(np.stack([seen, means, variances * seen]), moments)
        masses, means, squares = moments
        means, variances = np.where(masses == 0, np.nan, means), squares / np.where(masses == 0, np.nan, masses)
        self.mean_, self.var_ = means if self.with_mean or self.with_std else None, variances if self.with_std else None
        # A variance that rounding alone could make belongs to a constant.
        is_constant = variances <= (masses * means * np.finfo(float).eps) ** 2
        self.scale_ = np.where(is_constant, 1, np.sqrt(variances)) if self.with_std else None
        self.n_samples_seen_ = masses[0] if np.ptp(masses) == 0 else masses
        return self

    def _applied(self, X: Any, x: Any, centres: Any, factors: Any, *, is_inverse: bool = False) -> Any:
        self._require_dense(x)
        if isinstance(x, Array):
            found = standardised(x, centres, factors)
            return result_for(X, found) if is_inverse else transformed(self, X, found)
        values = x.data * to_device(np.broadcast_to(factors, x.shape[1]), x.device, x.dtype)[x.indices]
        result = csr_array((values, x.indices, x.indptr), shape=x.shape)
        kind = scipy.sparse.csr_matrix if scipy.sparse.isspmatrix(X) else scipy.sparse.csr_array
        return result if is_on_device(X) else kind(result.to_scipy())

    def transform(self, X: Any, copy: bool | None = None) -> Any:
        x = known_features(self, X, allow_nan=True, sparse="keep")
        return self._applied(X, x, self.mean_ if self.with_mean else 0, 1 / self.scale_ if self.with_std else 1)

    def inverse_transform(self, X: Any, copy: bool | None = None) -> Any:
        check_is_fitted(self)
        x, scales = (
            take_features(None, X, reset=False, allow_nan=True, sparse="keep"),
            self.scale_ if self.with_std else 1,
        )
        if x.shape[1] != self.n_features_in_:
            raise ValueError(
                f"X has {x.shape[1]} features, but StandardScaler is expecting {self.n_features_in_} features as input"
            )
        return self._applied(X, x, -self.mean_ / scales if self.with_mean else 0, scales, is_inverse=True)
