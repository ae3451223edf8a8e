"""LightGBM's metrics and callbacks."""

import dataclasses
import numbers
from collections.abc import Callable
from typing import Any

import numpy as np

from sateen._native import Array
from sateen.boost._examples import Examples
from sateen.boost._lightgbm_parameters import aliases_of, arguments_for
from sateen.boost._metrics import Metric, Score, find
from sateen.boost._model import by_rows
from sateen.boost._parameters import Parameters
from sateen.boost._training import Watch

METRICS = aliases_of(
    l2="regression regression_l2 mean_squared_error mse",
    l1="regression_l1 mean_absolute_error mae",
    rmse="l2_root root_mean_squared_error",
    binary_logloss="binary logloss",
    multi_logloss="multiclass softmax",
    binary_error="error",
    cross_entropy="xentropy",
    mape="mean_absolute_percentage_error",
    ndcg="lambdarank",
)


@dataclasses.dataclass
class early_stopping:
    """A callback. LightGBM's own of this name serves too."""

    stopping_rounds: int
    first_metric_only: bool = False
    verbose: bool = True
    min_delta: float = 0.0


@dataclasses.dataclass
class log_evaluation:
    """A callback. LightGBM's own of this name serves too."""

    period: int = 1


def _listed(given: Any) -> list[Any]:
    if isinstance(given, str):
        return [each.strip() for each in given.split(",") if each.strip()]
    return [] if given is None else [given] if callable(given) or np.isscalar(given) else list(given)


def _own_metric(function: Callable[..., Any], takes_margins: bool) -> Metric:
    def scores(data: Examples, margins: Array, predicted: Array) -> list[Score]:
        found = function(*arguments_for(function, data, by_rows(margins if takes_margins else predicted).get()))
        return [
            Score(name, float(value), rises) for name, value, rises in (found if isinstance(found, list) else [found])
        ]

    return scores


def _metrics_named(name: str, given: Parameters, outputs: int, places: Any) -> list[Metric]:
    if name in ("none", "null", "custom", "na"):
        return []
    if name == "ndcg":
        return [find(f"ndcg@{k}") for k in _listed(places)]
    if name in ("huber", "quantile"):
        return [find(name, given.number("alpha", 0.9, above=True))]
    if name == "tweedie":
        return [find(name, given.number("tweedie_variance_power", 1.5, 1, 2))]
    if name == "mape":
        return [find(name, 1)]
    return [find(name.replace("binary", "multi") if outputs > 1 else name.replace("multi", "binary"))]


def _obey(watch: Watch, callback: Any) -> None:
    """Callbacks are read and never called, so one of any other class is refused."""
    kind = type(callback)
    name = kind.__name__ if kind.__module__ in ("lightgbm.callback", "sateen.boost") else None
    if name in ("early_stopping", "_EarlyStoppingCallback") and isinstance(callback.min_delta, numbers.Real):
        watch.patience, watch.least_gain = max(callback.stopping_rounds, 0), float(callback.min_delta)
        watch.watched_scores, watch.reports_best = slice(1 if callback.first_metric_only else None), callback.verbose
    elif name in ("log_evaluation", "_LogEvaluationCallback"):
        watch.period = max(callback.period, 0)
    elif name == "_RecordEvaluationCallback":
        callback.eval_result.clear()
        watch.history = callback.eval_result
    else:
        raise NotImplementedError(
            f"of callbacks, only early_stopping, log_evaluation and record_evaluation are supported, not {callback!r}"
        )


def watch_for(given: Parameters, usual: str, outputs: int, options: dict[str, Any]) -> Watch:
    """`options` are those of `fit`. The training data is judged if it is among the sets, but never stops the fit."""
    places = given.take("eval_at", options.get("eval_at", (1, 2, 3, 4, 5)))
    chosen = [*_listed(options["eval_metric"]), *(_listed(given.take("metric")) or [usual])]
    metrics = []
    for each in dict.fromkeys(each if callable(each) else METRICS.get(each.lower(), each.lower()) for each in chosen):
        if callable(each):
            metrics.append(_own_metric(each, takes_margins=callable(given.take("objective"))))
        else:
            metrics += _metrics_named(each, given, outputs, places)
    watch = Watch(
        {},
        metrics,
        [name for name, each in options["sets"].items() if not each.get("is_training")],
        slice(1 if given.flag("first_metric_only") else None),
        max(given.number("early_stopping_round", 0, -np.inf), 0),
        given.number("early_stopping_min_delta", 0.0),
        first_number=1,
    )
    for callback in options["callbacks"] or ():
        _obey(watch, callback)
    if watch.patience and not (options["sets"] and metrics):
        raise ValueError("For early stopping, at least one dataset and eval metric is required for evaluation")
    return watch
