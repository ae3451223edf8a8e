"""XGBoost's estimators."""

import inspect
import json
import os
from collections.abc import Callable
from typing import Any, Self

import numpy as np
import sklearn.base
from sklearn.utils.validation import check_is_fitted

from sateen import array as xp
from sateen._boost import Loss, Team
from sateen._devices import Device
from sateen._estimators import dense, labels_for, result_for, take_weights
from sateen._native import Array
from sateen._teams import is_dask
from sateen.boost import _metrics, _xgboost_format
from sateen.boost._booster import XGBBooster
from sateen.boost._estimator import Boosting, Course, Given, evaluation_sets
from sateen.boost._examples import Examples, categories_of, category_columns, take_margins, take_matrix
from sateen.boost._model import Model, by_rows, linked
from sateen.boost._objectives import Objective, weighed
from sateen.boost._parameters import Parameters
from sateen.boost._training import Settings, Watch
from sateen.boost._trees import Tree, Trees

ALIASES = {
    "eta": "learning_rate",
    "min_split_loss": "gamma",
    "lambda": "reg_lambda",
    "alpha": "reg_alpha",
    "seed": "random_state",
    "nthread": "n_jobs",
}
PLAIN = {"reg_loss_param": {"scale_pos_weight": "1"}}


def _objective(name: str, given: Parameters, classes: int) -> tuple[Objective, str, dict[str, Any]]:
    """With its usual metric, and what the file says of it."""
    if name in ("reg:squarederror", "reg:linear"):
        return Objective(Loss.squares), "rmse", PLAIN
    if name in ("reg:logistic", "binary:logistic"):
        return Objective(Loss.logistic), "rmse" if name == "reg:logistic" else "logloss", PLAIN
    if name in ("multi:softprob", "multi:softmax") and classes:
        given.choice("num_class", classes)
        return (
            Objective(Loss.softmax, 2, classes),
            "mlogloss",
            {"softmax_multiclass_param": {"num_class": str(classes)}},
        )
    if name == "count:poisson":
        step = given.number("max_delta_step", 0.7)
        return (
            Objective(Loss.poisson, step),
            "poisson-nloglik",
            {"poisson_regression_param": {"max_delta_step": str(step)}},
        )
    if name == "reg:gamma":
        return Objective(Loss.tweedie, 2), "gamma-deviance", PLAIN
    if name == "reg:tweedie":
        power = given.number("tweedie_variance_power", 1.5, 1, 2)
        return (
            Objective(Loss.tweedie, power),
            f"tweedie-nloglik@{power}",
            {"tweedie_regression_param": {"tweedie_variance_power": str(power)}},
        )
    if name == "reg:pseudohubererror":
        slope = given.number("huber_slope", 1.0, above=True)
        return Objective(Loss.pseudo_huber, slope), "mphe", {"pseudo_huber_param": {"huber_slope": str(slope)}}
    if name == "reg:absoluteerror":
        return Objective(Loss.quantile, 0.5), "mae", {}
    if name == "reg:quantileerror":
        share = given.number("quantile_alpha", 0.5, 0, 1, above=True)
        return Objective(Loss.quantile, share), "quantile", {"quantile_loss_param": {"quantile_alpha": str(share)}}
    if name in ("rank:ndcg", "rank:pairwise"):
        given.choice("lambdarank_pair_method", "topk")
        top = given.number("lambdarank_num_pair_per_sample", 32, 1)
        details = {"lambdarank_pair_method": "topk", "lambdarank_num_pair_per_sample": str(top)}
        return (
            Objective(None, 2, weighs_by_ndcg=name == "rank:ndcg", top=top),
            f"ndcg@{top}",
            {"lambdarank_param": details},
        )
    raise NotImplementedError(f"the objective {name!r} is not supported here")


def _rules(given: Parameters) -> dict[str, Any]:
    return {
        "max_depth": given.number("max_depth", 6),
        "max_leaves": given.number("max_leaves", 0),
        "is_leaf_wise": given.choice("grow_policy", "depthwise", "lossguide") == "lossguide",
        "l1": given.number("reg_alpha", 0.0),
        "l2": given.number("reg_lambda", 1.0),
        "max_step": given.number("max_delta_step", 0.0),
        "min_gain": max(given.number("gamma", 0.0), 1e-6),
        "min_hessian": given.number("min_child_weight", 1.0),
        "level_share": given.number("colsample_bylevel", 1.0, 0, 1, above=True),
        "node_share": given.number("colsample_bynode", 1.0, 0, 1, above=True),
        "max_one_hot": given.number("max_cat_to_onehot", 4, 1) - 1,
        "max_members": given.number("max_cat_threshold", 64, 1),
    }


def _own_objective(function: Callable[..., Any]) -> Callable[[Examples, Any], Any]:
    def gradients(data: Examples, margins: Any) -> Any:
        if data.weights is not None and "sample_weight" in inspect.signature(function).parameters:
            return function(data.y.get(), margins, sample_weight=data.weights.get())
        return weighed(function(data.y.get(), margins), data)

    return gradients


def _own_metric(function: Callable[..., Any], takes_margins: bool) -> _metrics.Metric:
    def scores(data: Examples, margins: Array, predicted: Array) -> list[_metrics.Score]:
        named = {} if data.weights is None else {"sample_weight": data.weights.get()}
        value = function(data.y.get(), by_rows(margins if takes_margins else predicted).get(), **named)
        return [_metrics.Score(getattr(function, "__name__", type(function).__name__), float(value))]

    return scores


def _category_types(X: Any) -> dict[int, int]:
    names = {k: str(X.iloc[:, k].dtype.categories.dtype).lower() for k in category_columns(X)}
    return {
        k: _xgboost_format.CATEGORY_TYPES[name] for k, name in names.items() if name in _xgboost_format.CATEGORY_TYPES
    }


class XGBModel(Boosting):
    _booster_type = XGBBooster
    _usual_objective = "reg:squarederror"
    device: Any
    enable_categorical: bool
    importance_type: str | None
    missing: float
    scale_pos_weight: float | None

    def __init__(
        self,
        *,
        objective: str | Callable[..., Any] | None = None,
        max_depth: int | None = None,
        max_leaves: int | None = None,
        max_bin: int | None = None,
        grow_policy: str | None = None,
        learning_rate: float | None = None,
        n_estimators: int | None = None,
        verbosity: int | None = None,
        booster: str | None = None,
        tree_method: str | None = None,
        n_jobs: int | None = None,
        gamma: float | None = None,
        min_child_weight: float | None = None,
        max_delta_step: float | None = None,
        subsample: float | None = None,
        sampling_method: str | None = None,
        colsample_bytree: float | None = None,
        colsample_bylevel: float | None = None,
        colsample_bynode: float | None = None,
        reg_alpha: float | None = None,
        reg_lambda: float | None = None,
        scale_pos_weight: float | None = None,
        base_score: Any = None,
        random_state: Any = None,
        missing: float = np.nan,
        num_parallel_tree: int | None = None,
        monotone_constraints: Any = None,
        interaction_constraints: Any = None,
        importance_type: str | None = None,
        device: Any = None,
        validate_parameters: bool | None = None,
        enable_categorical: bool = False,
        feature_types: Any = None,
        feature_weights: Any = None,
        max_cat_to_onehot: int | None = None,
        max_cat_threshold: int | None = None,
        multi_strategy: str | None = None,
        eval_metric: Any = None,
        early_stopping_rounds: int | None = None,
        callbacks: Any = None,
        devices: Any = None,
        tree_learner: str | None = None,
        **kwargs: Any,
    ) -> None:
        self._keep(locals())

    def _device(self) -> Any:
        """XGBoost's names all mean the current device, unless they give a number."""
        kind, _, number = str(self.device).partition(":")
        return (Device(int(number)) if number else None) if kind in ("cpu", "cuda", "gpu") else self.device

    def _matrix(self, X: Any, categories: list[list[Any]], *, reset: bool) -> Array:
        if category_columns(X) and not self.enable_categorical:
            raise ValueError("X has columns of categories, so `enable_categorical` must be set to `True`")
        missing = np.nan if self.missing is None else self.missing
        return take_matrix(self, X, categories, reset=reset, as_xgboost=True, missing=missing, device=self._device())

    def _weighed(self, data: Examples, given: Given, team: Team | None, *, is_training: bool) -> Array | None:
        if data.starts is not None and given.get("sample_weight") is not None:
            of_queries = take_weights(given["sample_weight"], data.starts[1:], dtype=float)
            assert of_queries is not None
            return xp.repeat(of_queries / of_queries.mean(), data.starts[1:] - data.starts[:-1])
        weights = self._row_weights(given, data.x)
        if is_training and self.scale_pos_weight not in (None, 1):
            return xp.where(data.y == 1, np.float64(self.scale_pos_weight), 1.0) * (1 if weights is None else weights)
        return weights

    def _metric(self, chosen: Any, given: Parameters) -> _metrics.Metric:
        if callable(chosen):
            return _own_metric(chosen, takes_margins=callable(given.take("objective")))
        if chosen == "auc" and self._ranks:
            raise NotImplementedError("the metric 'auc' is not supported for ranking")
        defaults = {
            "mphe": ("huber_slope", 1.0),
            "quantile": ("quantile_alpha", 0.5),
            "tweedie-nloglik": ("tweedie_variance_power", 1.5),
        }
        return _metrics.find(chosen, given.number(*defaults[chosen], above=True) if chosen in defaults else 0)

    def _watch(self, given: Parameters, usual: str, options: dict[str, Any]) -> Watch:
        names = given.take("eval_metric") or usual
        names = [names] if callable(names) or isinstance(names, str) else list(names)
        names = [usual, *names] if all(map(callable, names)) else names
        metrics, patience = [self._metric(each, given) for each in names], given.number("early_stopping_rounds", 0)
        if patience and not options["sets"]:
            raise ValueError("Must have at least 1 validation dataset for early stopping.")
        return Watch(
            {}, metrics, list(options["sets"])[-1:], slice(-1, None), patience, period=int(options["verbose"] or 0)
        )

    def _categorical(self, X: Any, features: int, kinds: Any) -> list[int]:
        if not all(
            any(all(isinstance(label, kind) for label in labels) for kind in (str, int)) for labels in categories_of(X)
        ):
            raise ValueError("categories must be strings or integers")
        if kinds is None or category_columns(X):
            return category_columns(X)
        if len(kinds) != features:
            raise ValueError(f"feature_types must have {features} items, not {len(kinds)}")
        return [k for k, kind in enumerate(kinds) if kind == "c"]

    def _plan(self, X: Any, x: Array, options: dict[str, Any]) -> Course:
        given, classes = Parameters(self, ALIASES, precedence=str), len(getattr(self, "classes_", ()))
        chosen = given.take("objective", self._usual_objective)
        name = self._usual_objective if callable(chosen) else chosen
        name = "multi:softprob" if classes > 2 and name == "binary:logistic" else name
        objective, usual, details = _objective(name, given, classes)
        if name.startswith("rank:") != self._ranks or (classes and objective.loss not in (Loss.logistic, Loss.softmax)):
            raise NotImplementedError(f"{type(self).__name__} does not support the objective {name!r}")
        if callable(chosen):
            objective = Objective(None, outputs=objective.outputs, function=_own_objective(chosen))
        settings = Settings(
            objective,
            _rules(given),
            given.number("n_estimators", 100),
            given.number("learning_rate", 0.3),
            given.bins(256),
            given.seed(),
            given.number("subsample", 1.0, 0, 1, above=True),
            feature_share=given.number("colsample_bytree", 1.0, 0, 1, above=True),
            value_type=np.float32,
            shares_features=given.choice("tree_learner", "data", "feature") == "feature",
        )
        if objective.loss == Loss.poisson:
            settings.rules["max_step"] = objective.parameter
        if given.number("scale_pos_weight", 1.0) != 1 and objective.loss != Loss.logistic:
            raise NotImplementedError(f"scale_pos_weight is for two classes, not for {name!r}")
        link, score = _xgboost_format.LINKS[name], given.take("base_score", 0.5 if callable(chosen) else None)
        base = np.zeros(objective.outputs) + (0 if score is None else _xgboost_format.base_margins(link, score))
        if not np.isfinite(base).all():
            raise ValueError(f"base_score={score!r} does not suit the objective {name!r}")
        categorical = self._categorical(X, x.shape[1], given.take("feature_types"))
        model = Model(
            Trees([], x.shape[1], objective.outputs),
            base,
            {"name": name, **details},
            link,
            objective.outputs,
            self._names(),
            categorical,
            category_types=_category_types(X),
        )
        course = Course(
            settings,
            self._watch(given, usual, options),
            model,
            score is None,
            given.take("devices"),
        )

        given.choice("booster", "gbtree"), given.choice("tree_method", "hist", "auto", "gpu_hist")
        given.choice("sampling_method", "uniform"), given.choice("num_parallel_tree", 1)
        given.choice("multi_strategy", "one_output_per_tree"), given.choice("use_label_encoder", False)
        for each in (
            "verbosity",
            "n_jobs",
            "validate_parameters",
            "missing",
            "importance_type",
            "device",
            "enable_categorical",
        ):
            given.take(each)
        given.refuse_the_rest()
        return course

    def _as_base(self, margins: Any, model: Model) -> Any:
        margins = margins - margins.mean() if model.link == "softmax" else margins
        return _xgboost_format.base_margins(model.link, _xgboost_format.base_scores(model.link, margins))

    def _finish(self, model: Model, course: Course, data: Examples) -> None:
        watch = course.watch
        model.notes = {
            "scikit_learn": json.dumps(
                {"_estimator_type": "ranker" if self._ranks else self.__sklearn_tags__().estimator_type}
            )
        }
        if watch.best_round is not None:
            model.notes |= {"best_iteration": str(watch.best_round), "best_score": str(watch.best_score)}
        self._booster = XGBBooster._of(model)

    def _earlier(self, given: Any) -> Model | None:
        if given is None:
            return None
        if isinstance(given, str | os.PathLike):
            return XGBBooster(given)._model
        return XGBBooster((given.get_booster() if hasattr(given, "get_booster") else given).save_raw("json"))._model

    def fit(
        self, X: Any, y: Any, *, sample_weight: Any = None, base_margin: Any = None, eval_set: Any = None,
        verbose: bool | int | None = True, xgb_model: Any = None, sample_weight_eval_set: Any = None,
        base_margin_eval_set: Any = None,
    ) -> Self:  # fmt: skip
        evaluated = evaluation_sets(
            "validation", eval_set, sample_weight=sample_weight_eval_set, margins=base_margin_eval_set
        )
        given = {"X": X, "y": y, "sample_weight": sample_weight, "margins": base_margin}
        return self._fit(given, evaluated, {"verbose": verbose, "earlier": self._earlier(xgb_model)})

    def get_booster(self) -> XGBBooster:
        return self._fitted  # type: ignore[no-any-return]

    def evals_result(self) -> dict[str, dict[str, list[float]]]:
        check_is_fitted(self)
        return self.evals_result_

    def _note(self, name: str) -> str:
        if name not in (notes := self.get_booster()._model.notes):
            raise AttributeError(f"`{name}` is only defined when early stopping is used.")
        return notes[name]  # type: ignore[no-any-return]

    @property
    def best_iteration(self) -> int:
        return int(self._note("best_iteration"))

    @property
    def best_score(self) -> float:
        return float(self._note("best_score"))

    @property
    def intercept_(self) -> Any:
        model = self.get_booster()._model
        return _xgboost_format.base_scores(model.link, model.base)

    @property
    def feature_importances_(self) -> Any:
        scores = self.get_booster()._importances(self.importance_type or "gain")
        return (scores / (scores.sum() or 1)).astype(np.float32)

    def _rounds(self, iteration_range: tuple[int, int] | None) -> tuple[int, int]:
        rounds = self.get_booster().num_boosted_rounds()
        first, end = iteration_range or (0, 0)
        end = end or getattr(self, "best_iteration", rounds - 1) + 1
        if not 0 <= first <= end <= rounds:
            raise ValueError(f"iteration_range={iteration_range} is out of range: the model has {rounds} rounds")
        return first, end

    def _input(self, X: Any, validate_features: bool = True) -> Array:
        missing = np.nan if self.missing is None else self.missing
        return self.get_booster()._matrix(X, self if validate_features else None, missing, self._device())

    def _margins(
        self, X: Any, validate_features: bool, base_margin: Any, iteration_range: tuple[int, int] | None
    ) -> Array:
        x, model = self._input(X, validate_features), self.get_booster()._model
        return model.margins(x, *self._rounds(iteration_range), take_margins(base_margin, x, model.trees.outputs))

    def _decided(self, X: Any, margins: Array) -> Any:
        return result_for(X, by_rows(linked(self.get_booster()._model.link, margins), np.float32))

    def predict(
        self, X: Any, *, output_margin: bool = False, validate_features: bool = True, base_margin: Any = None,
        iteration_range: tuple[int, int] | None = None,
    ) -> Any:  # fmt: skip
        if is_dask(X):
            return self._lazily(
                self.predict, X, output_margin=output_margin, base_margin=base_margin, iteration_range=iteration_range
            )
        margins = self._margins(X, validate_features, base_margin, iteration_range)
        return result_for(X, by_rows(margins, np.float32)) if output_margin else self._decided(X, margins)

    def apply(self, X: Any, iteration_range: tuple[int, int] | None = None) -> Any:
        def numbers(tree: Tree) -> Any:
            return np.argsort(_xgboost_format.file_order(tree)[0]) if tree.numbers is None else tree.numbers

        return result_for(X, self.get_booster()._model.leaves(self._input(X), *self._rounds(iteration_range), numbers))


class XGBRegressor(sklearn.base.RegressorMixin, XGBModel):  # type: ignore[misc]
    pass


class XGBClassifier(sklearn.base.ClassifierMixin, XGBModel):  # type: ignore[misc]
    """It takes any labels."""

    _usual_objective = "binary:logistic"

    def _decided(self, X: Any, margins: Array) -> Any:
        is_second = linked(self.get_booster()._model.link, margins[0]) > 0.5 if len(margins) == 1 else None
        return labels_for(X, self.classes_, margins.argmax(axis=0) if is_second is None else is_second.astype("int32"))

    def predict_proba(
        self,
        X: Any,
        validate_features: bool = True,
        base_margin: Any = None,
        iteration_range: tuple[int, int] | None = None,
    ) -> Any:
        if is_dask(X):
            return self._lazily(self.predict_proba, X, base_margin=base_margin, iteration_range=iteration_range)
        margins = self._margins(X, validate_features, base_margin, iteration_range)
        shares = linked(self.get_booster()._model.link, margins)
        return result_for(X, dense((xp.concat([1 - shares, shares]) if len(shares) == 1 else shares).T, np.float32))


class XGBRanker(XGBModel):
    """Its weights are for queries."""

    _usual_objective, _ranks = "rank:ndcg", True

    def fit(
        self, X: Any, y: Any, *, group: Any = None, qid: Any = None, sample_weight: Any = None, base_margin: Any = None,
        eval_set: Any = None, eval_group: Any = None, eval_qid: Any = None, verbose: bool | int | None = False,
        xgb_model: Any = None, sample_weight_eval_set: Any = None, base_margin_eval_set: Any = None,
    ) -> Self:  # fmt: skip
        evaluated = evaluation_sets(
            "validation",
            eval_set,
            group=eval_group,
            qid=eval_qid,
            sample_weight=sample_weight_eval_set,
            margins=base_margin_eval_set,
        )
        given = {"X": X, "y": y, "group": group, "qid": qid, "sample_weight": sample_weight, "margins": base_margin}
        return self._fit(given, evaluated, {"verbose": verbose, "earlier": self._earlier(xgb_model)})
