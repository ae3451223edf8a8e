"""What these estimators share. Each derives from scikit-learn's for its parameters, and replaces all that computes."""

import copy
import functools
import sys
from collections.abc import Callable, Iterator
from typing import Any, TypeVar, cast

import numpy as np
import sklearn
from sklearn.utils.validation import check_is_fitted

from sateen import _ml
from sateen import array as xp
from sateen._estimators import class_factors, is_table, result_for, take_features, to_device
from sateen._native import Array

Fit = TypeVar("Fit", bound=Callable[..., Any])


def fitting(method: Fit) -> Fit:
    """Checks the parameters first. A fit that fails or is interrupted leaves the estimator as it was."""

    @functools.wraps(method)
    def fit(self: Any, *arguments: Any, **named: Any) -> Any:
        self._validate_params()
        before = copy.copy(vars(self))
        try:
            return method(self, *arguments, **named)
        except BaseException:
            vars(self).clear()
            vars(self).update(before)
            raise

    return cast(Fit, fit)


def known_features(estimator: Any, X: Any, **options: Any) -> Any:
    """For an estimator that is fitted."""
    check_is_fitted(estimator)
    return take_features(estimator, X, reset=False, **options)


def transformed(estimator: Any, X: Any, result: Array) -> Any:
    """Where pandas' frames are asked for, scikit-learn would drop the index of a frame of ours."""
    wanted = getattr(estimator, "_sklearn_output_config", {}).get("transform", sklearn.get_config()["transform_output"])
    if wanted == "pandas" and is_table(X):
        return sys.modules["pandas"].DataFrame(result.get(), X.iloc[:, :0].to_pandas().index)
    return result_for(X, result)


def standardised(
    x: Array, centres: Any, factors: Any = 1, weights: Array | None = None, dtype: type[float] | None = None
) -> Array:
    """(x - centres) * factors, with each row times the root of its weight. Those two are the host's."""
    centres, factors = (to_device(np.broadcast_to(each, x.shape[1]), x.device, float) for each in (centres, factors))
    return _ml.standardised(x, centres, factors, weights, dtype is float)


def runs_of(x: Array, width: int | None = None) -> Iterator[slice]:
    """Runs of rows, whose results of this width stay in a CPU's cache, or fill a GPU."""
    length = max((2**19 if x.device.kind == "cpu" else 2**26) // (width or x.shape[1]), 1024)
    return (slice(first, first + length) for first in range(0, len(x), length))


def centred_runs(x: Array, means: Any, weights: Array | None) -> Iterator[tuple[slice, Array]]:
    """As doubles."""
    for rows in runs_of(x):
        yield rows, standardised(x[rows], means, 1, None if weights is None else weights[rows], float)


def gram_of(x: Array, means: Any, weights: Array | None = None) -> Array:
    gram = xp.zeros((x.shape[1], x.shape[1]), dtype=float, device=x.device)
    for _, part in centred_runs(x, means, weights):
        gram += part.T @ part
    return gram


def by_class(class_weight: Any, classes: Any, codes: Array, weights: Array | None) -> tuple[Any, Array | None]:
    """Each class's factor, and the rows' weights with those. The weights count in the balance."""
    if class_weight is None:
        return np.ones(len(classes)), weights
    masses = [float((codes == k).sum() if weights is None else weights[codes == k].sum()) for k in range(len(classes))]
    factors = class_factors(class_weight, classes, np.array(masses))
    return factors, to_device(factors, codes.device)[codes] * (1 if weights is None else weights)


def unsupported(name: str) -> property:
    """In place of an inherited attribute."""

    def refuse(self: object) -> None:
        raise AttributeError(f"Sateen's {type(self).__name__} does not support {name}")

    return property(refuse)
