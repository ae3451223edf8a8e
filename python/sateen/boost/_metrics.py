"""Measures of a model on a set of examples, under XGBoost's names and LightGBM's."""

from collections.abc import Callable
from typing import NamedTuple

from sateen import _boost
from sateen import array as xp
from sateen._native import Array
from sateen.boost._examples import Examples
from sateen.boost._objectives import gains_of

# Of predictions, which have a row for each output.
Measure = Callable[[Examples, Array], float]


class Score(NamedTuple):
    name: str
    value: float
    is_higher_better: bool = False


# Of the examples, the margins and the predictions.
Metric = Callable[[Examples, Array, Array], list[Score]]
OF_SEVERAL_CLASSES = ("mlogloss", "multi_logloss", "merror", "multi_error")


def _mean(loss: Callable[[Array, Array], Array], power: float = 1, *, of_all: bool = False) -> Measure:
    def measure(data: Examples, predicted: Array) -> float:
        losses = loss(data.y, predicted if of_all else predicted[0]).astype(float)
        mean = losses.mean() if data.weights is None else (losses * data.weights).sum() / data.weights.sum()
        return float(mean**power)

    return measure


def _log(x: Array) -> Array:
    return xp.log(xp.maximum(x, 1e-16))


def _area_under_curve(data: Examples, predicted: Array) -> float:
    """Of several classes, the mean of each one's against the rest, by its weight."""
    weights, areas, masses = xp.ones_like(data.y) if data.weights is None else data.weights, 0.0, 0.0
    for k, scores in enumerate(predicted, len(predicted) == 1):
        order = xp.argsort(scores)
        ascending, hits = scores[order], (weights * (data.y == k))[order]
        misses = xp.cumulative_sum(weights[order] - hits, include_initial=True)
        below = (
            misses[xp.searchsorted(ascending, ascending)] + misses[xp.searchsorted(ascending, ascending, side="right")]
        )
        areas, masses = areas + float((hits * below).sum() / misses[-1]) / 2, masses + float(hits.sum())
    return areas / masses if masses else float("nan")


def _ndcg(top: int) -> Measure:
    def measure(data: Examples, predicted: Array) -> float:
        if data.starts is None:
            raise ValueError("NDCG needs queries")
        gains = gains_of(data.y)
        ideal, found = (_boost.discounted_gains(each, gains, data.starts, top) for each in (gains, predicted[0]))
        shares = xp.where(ideal > 0, found / ideal, 1.0)
        if data.weights is None:
            return float(shares.mean())
        # A query has the mean of its rows' weights.
        ends = xp.cumulative_sum(data.weights, include_initial=True)[data.starts]
        weights = (ends[1:] - ends[:-1]) / (data.starts[1:] - data.starts[:-1])
        return float((shares * weights).sum() / weights.sum())

    return measure


def _tweedie(power: float) -> Measure:
    if power in (1, 2):
        return _mean(lambda y, p: p - y * _log(p) if power == 1 else y / p + _log(p))
    return _mean(lambda y, p: p ** (2 - power) / (2 - power) - y * p ** (1 - power) / (1 - power))


def _poisson_with_constant(data: Examples, predicted: Array) -> float:
    import scipy.special

    values, places = xp.unique_inverse(data.y)
    constants = xp.asarray(scipy.special.gammaln(values.get() + 1), device=values.device)[places]
    return _mean(lambda y, p: p - y * _log(p) + constants)(data, predicted)


def _measure(name: str, parameter: float) -> Measure:
    kind, _, detail = name.partition("@")
    if kind == "ndcg" and (detail or "0").isdecimal():
        return _ndcg(int(detail or 2**31))
    if kind == "error" or name == "binary_error":
        return _mean(lambda y, p: (p > float(detail or 0.5)) != (y > 0))
    if kind in ("tweedie-nloglik", "tweedie"):
        return _tweedie(float(detail or parameter))
    measures = {
        "auc": _area_under_curve,
        "rmse": _mean(lambda y, p: (y - p) ** 2, 0.5),
        "l2": _mean(lambda y, p: (y - p) ** 2),
        "rmsle": _mean(lambda y, p: (xp.log1p(y) - xp.log1p(p)) ** 2, 0.5),
        "mae l1": _mean(lambda y, p: abs(y - p)),
        "mape": _mean(lambda y, p: abs(y - p) / xp.maximum(abs(y), float(parameter))),
        "mphe": _mean(lambda y, p: parameter**2 * (xp.sqrt(1 + ((y - p) / parameter) ** 2) - 1)),
        "huber": _mean(
            lambda y, p: xp.minimum(abs(y - p), parameter) * (abs(y - p) - xp.minimum(abs(y - p), parameter) / 2)
        ),
        "quantile": _mean(lambda y, p: xp.maximum(parameter * (y - p), (parameter - 1) * (y - p))),
        "logloss binary_logloss cross_entropy": _mean(lambda y, p: -y * _log(p) - (1 - y) * _log(1 - p)),
        "mlogloss multi_logloss": _mean(
            lambda y, p: -_log(xp.take_along_axis(p, y.astype("int64")[None], axis=0)[0]), of_all=True
        ),
        "merror multi_error": _mean(lambda y, p: p.argmax(axis=0) != y, of_all=True),
        "poisson": _mean(lambda y, p: p - y * _log(p)),
        "poisson-nloglik": _poisson_with_constant,
        "gamma gamma-nloglik": _mean(lambda y, p: y / p + _log(p)),
        "gamma-deviance": _mean(lambda y, p: 2 * (_log(p / y) + y / p - 1)),
    }
    for names, measure in measures.items():
        if name in names.split():
            return measure
    raise NotImplementedError(f"the metric {name!r} is not supported")


def find(name: str, parameter: float = 0) -> Metric:
    """`parameter` is Huber's slope, the quantile, Tweedie's power, or the least size that MAPE divides by."""
    measure = _measure(name, parameter)

    def scores(data: Examples, _: Array, predicted: Array) -> list[Score]:
        if name != "auc" and (name in OF_SEVERAL_CLASSES) != (len(predicted) > 1):
            kind = "for each class" if len(predicted) > 1 else "in all"
            raise ValueError(f"the metric {name!r} does not suit an objective that has one output {kind}")
        return [Score(name, measure(data, predicted), name.startswith(("auc", "ndcg")))]

    return scores
