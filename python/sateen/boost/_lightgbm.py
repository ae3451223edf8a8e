"""LightGBM's estimators."""

import dataclasses
import os
from collections.abc import Callable
from typing import Any, Self

import numpy as np
import sklearn.base

from sateen import array as xp
from sateen._boost import Loss, Team
from sateen._estimators import class_factors, labels_for, result_for, seed_from, to_device
from sateen._native import Array
from sateen._teams import is_dask, total
from sateen.boost import _lightgbm_format, _metrics
from sateen.boost._booster import LGBMBooster
from sateen.boost._estimator import Boosting, Course, Given, Parameters, evaluation_sets
from sateen.boost._examples import Examples, category_columns, take_matrix
from sateen.boost._model import Model, by_rows
from sateen.boost._objectives import Objective
from sateen.boost._training import Settings, Watch
from sateen.boost._trees import Trees


def _aliases(**names: str) -> dict[str, str]:
    return {alias: name for name, aliases in names.items() for alias in aliases.split()}


ALIASES = _aliases(
    boosting_type="boosting boost",
    learning_rate="eta shrinkage_rate",
    num_leaves="num_leaf max_leaves max_leaf max_leaf_nodes",
    n_estimators="num_iterations num_iteration n_iter num_tree num_trees num_round num_rounds num_boost_round max_iter",
    min_child_samples="min_data_in_leaf min_data_per_leaf min_data min_samples_leaf",
    min_child_weight="min_sum_hessian_in_leaf min_sum_hessian_per_leaf min_sum_hessian min_hessian",
    subsample="bagging_fraction sub_row bagging",
    subsample_freq="bagging_freq",
    colsample_bytree="feature_fraction sub_feature",
    feature_fraction_bynode="colsample_bynode sub_feature_bynode",
    reg_alpha="lambda_l1 l1_regularization",
    reg_lambda="lambda_l2 lambda l2_regularization",
    min_split_gain="min_gain_to_split",
    random_state="seed random_seed",
    early_stopping_round="early_stopping_rounds early_stopping n_iter_no_change",
    n_jobs="num_threads num_thread nthread nthreads",
    verbosity="verbose",
    metric="metrics metric_types",
    device_type="device",
    subsample_for_bin="bin_construct_sample_cnt",
    num_class="num_classes",
    max_bin="max_bins",
    eval_at="ndcg_eval_at ndcg_at",
    is_unbalance="unbalance unbalanced_sets",
)
NAMES = _aliases(
    regression="regression_l2 l2 mean_squared_error mse l2_root root_mean_squared_error rmse",
    regression_l1="l1 mean_absolute_error mae",
    multiclass="softmax",
    cross_entropy="xentropy",
)
METRICS = _aliases(
    l2="regression regression_l2 mean_squared_error mse",
    l1="regression_l1 mean_absolute_error mae",
    rmse="l2_root root_mean_squared_error",
    binary_logloss="binary logloss",
    multi_logloss="multiclass softmax",
    binary_error="error",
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


def _objective(name: str, given: Parameters, classes: int) -> tuple[Objective, str]:
    """With the line that the file has for it."""
    if name == "multiclass" and classes:
        given.choice("num_class", classes)
        return Objective(Loss.softmax, classes / (classes - 1), classes), f"multiclass num_class:{classes}"
    makers: dict[str, Callable[[], Objective]] = {
        "regression": lambda: Objective(Loss.squares),
        "regression_l1": lambda: Objective(Loss.quantile, 0.5),
        "quantile": lambda: Objective(Loss.quantile, given.number("alpha", 0.9, 0, 1, above=True)),
        "huber": lambda: Objective(Loss.huber, given.number("alpha", 0.9, above=True)),
        "poisson": lambda: Objective(Loss.poisson, given.number("poisson_max_delta_step", 0.7)),
        "gamma": lambda: Objective(Loss.tweedie, 2),
        "tweedie": lambda: Objective(Loss.tweedie, given.number("tweedie_variance_power", 1.5, 1, 2, above=True)),
        "binary": lambda: Objective(Loss.logistic),
        "cross_entropy": lambda: Objective(Loss.logistic),
        "lambdarank": lambda: Objective(None, 1, top=given.number("lambdarank_truncation_level", 30, 1)),
    }
    if name not in makers:
        raise NotImplementedError(f"the objective {name!r} is not supported here")
    return makers[name](), "binary sigmoid:1" if name == "binary" else name


def _rules(given: Parameters) -> dict[str, Any]:
    return {
        "max_depth": max(given.number("max_depth", -1, -np.inf), 0),
        "max_leaves": given.number("num_leaves", 31, 2, 131072),
        "is_leaf_wise": True,
        "l1": given.number("reg_alpha", 0.0),
        "l2": given.number("reg_lambda", 0.0),
        "max_step": max(given.number("max_delta_step", 0.0, -np.inf), 0),
        "min_gain": max(given.number("min_split_gain", 0.0), 1e-15),
        "min_hessian": given.number("min_child_weight", 1e-3),
        "min_leaf_rows": given.number("min_child_samples", 20),
        "node_share": given.number("feature_fraction_bynode", 1.0, 0, 1, above=True),
        "max_one_hot": given.number("max_cat_to_onehot", 4, 1) - 1,
        "max_members": given.number("max_cat_threshold", 32, 1),
        "category_smoothing": given.number("cat_smooth", 10.0),
        "category_l2": given.number("cat_l2", 10.0),
        "min_category_rows": given.number("min_data_per_group", 100, 1),
    }


def _listed(given: Any) -> list[Any]:
    return (
        []
        if given is None
        else given.split(",")
        if isinstance(given, str)
        else [given]
        if callable(given)
        else list(given)
    )


def _custom_metric(function: Callable[..., Any]) -> _metrics.Metric:
    """It names itself, and says which way is better, only when it is called."""

    def measure(data: Examples, predicted: Array) -> float:
        metric.name, score, metric.is_higher_better = function(data.y.get(), by_rows(predicted).get())
        return float(score)

    metric = _metrics.Metric(function.__name__, measure)
    return metric


class LGBMModel(Boosting):
    _booster_type = LGBMBooster
    class_weight: Any
    importance_type: str

    def __init__(
        self, *, boosting_type: str = "gbdt", num_leaves: int = 31, max_depth: int = -1, learning_rate: float = 0.1,
        n_estimators: int = 100, subsample_for_bin: int = 200000, objective: str | Callable[..., Any] | None = None,
        class_weight: Any = None, min_split_gain: float = 0.0, min_child_weight: float = 1e-3,
        min_child_samples: int = 20, subsample: float = 1.0, subsample_freq: int = 0, colsample_bytree: float = 1.0,
        reg_alpha: float = 0.0, reg_lambda: float = 0.0, random_state: Any = None, n_jobs: int | None = None,
        importance_type: str = "split", devices: Any = None, **kwargs: Any,
    ) -> None:  # fmt: skip
        self._keep(locals())

    def _matrix(self, X: Any, categories: list[list[Any]], *, reset: bool) -> Array:
        return take_matrix(self, X, categories, reset=reset, as_xgboost=False)

    def _weighed(self, data: Examples, given: Given, team: Team | None, *, is_training: bool) -> Array | None:
        weights, parameters = self._row_weights(given, data.x), Parameters(self, ALIASES)
        scale, evens = parameters.number("scale_pos_weight", 1.0, above=True), parameters.take("is_unbalance")
        if not is_training or (self.class_weight is None and scale == 1 and not evens):
            return weights
        if len(getattr(self, "classes_", ())) != 2 and (scale != 1 or evens or not sklearn.base.is_classifier(self)):
            raise NotImplementedError(
                "class_weight is for classifiers, and scale_pos_weight and is_unbalance for two classes"
            )
        counts = total(team, xp.stack([(data.y == k).sum() for k in range(len(self.classes_))])).get()
        factors = class_factors(self.class_weight, self.classes_, counts) * (counts.max() / counts if evens else 1)
        factors[1] *= scale
        return to_device(factors, data.x.device)[data.y.astype("int32")] * (1 if weights is None else weights)

    def _watch(self, given: Parameters, usual: str, parameter: float, options: dict[str, Any]) -> Watch:
        metrics, places = [], given.take("eval_at", options.get("eval_at", (1, 2, 3, 4, 5)))
        names = [
            METRICS.get(each, each)
            for each in [*_listed(options["eval_metric"]), *_listed(given.take("metric", usual))]
        ]
        for each in dict.fromkeys(names):
            if callable(each):
                metrics.append(_custom_metric(each))
            elif each.lower() not in ("none", "null", "custom", "na"):
                name = each.replace("binary", "multi") if len(getattr(self, "classes_", ())) > 2 else each
                metrics += [
                    _metrics.find(one, parameter)
                    for one in ([f"ndcg@{k}" for k in places] if name == "ndcg" else [name])
                ]
        watch = Watch(
            {},
            metrics,
            patience=given.number("early_stopping_round", 0),
            least_gain=given.number("early_stopping_min_delta", 0.0),
        )
        only_first = given.take("first_metric_only")
        for callback in options["callbacks"] or ():
            if hasattr(callback, "stopping_rounds") and isinstance(callback.min_delta, int | float):
                watch.patience, watch.least_gain, only_first = (
                    max(callback.stopping_rounds, 0),
                    callback.min_delta,
                    callback.first_metric_only,
                )
            elif hasattr(callback, "period"):
                watch.period = max(callback.period, 0)
            elif hasattr(callback, "eval_result"):
                callback.eval_result.clear()
                watch.history = callback.eval_result
            else:
                raise NotImplementedError(
                    "of callbacks, only early_stopping, log_evaluation and record_evaluation are supported, not "
                    f"{callback!r}"
                )
        if watch.patience and not (options["sets"] and metrics):
            raise ValueError("For early stopping, at least one dataset and eval metric is required for evaluation")
        watch.watched = [
            (name, k)
            for name in options["sets"]
            if name != "training"
            for k in range(1 if only_first else len(metrics))
        ]
        return watch

    def _categorical(self, X: Any, names: list[str] | None, features: int, chosen: Any) -> list[int]:
        if isinstance(chosen, str) and chosen == "auto":
            return [k for k in category_columns(X) if not X.iloc[:, k].dtype.ordered]
        places = [(names or []).index(each) if each in (names or []) else each for each in chosen]
        for each in places:
            if isinstance(each, str) or not 0 <= each < features:
                raise ValueError(f"categorical_feature names {each!r}, which is not a feature")
        return sorted(set(map(int, places)))

    def _plan(self, X: Any, x: Array, options: dict[str, Any]) -> Course:
        given, classes = Parameters(self, ALIASES), len(getattr(self, "classes_", ()))
        usual = "lambdarank" if self._ranks else "multiclass" if classes > 2 else "binary" if classes else "regression"
        chosen = given.take("objective", usual)
        name = usual if callable(chosen) or (classes > 2 and chosen == "binary") else NAMES.get(chosen, chosen)
        objective, line = _objective(name, given, classes)
        if (name == "lambdarank") != self._ranks or (classes and objective.loss not in (Loss.logistic, Loss.softmax)):
            raise NotImplementedError(f"{type(self).__name__} does not support the objective {name!r}")
        if callable(chosen):
            objective = Objective(None, outputs=objective.outputs, function=chosen)
        period, share = given.number("subsample_freq", 0), given.number("subsample", 1.0, 0, 1, above=True)
        settings = Settings(
            objective,
            _rules(given),
            given.number("n_estimators", 100, 1),
            given.number("learning_rate", 0.1, above=True),
            given.bins(255),
            seed_from(given.take("random_state", 0)),
            share if period else 1,
            period,
            given.number("colsample_bytree", 1.0, 0, 1, above=True),
            given.number("subsample_for_bin", 200000, 1),
            shares_features=given.choice(
                "tree_learner", "serial", "data", "data_parallel", "feature", "feature_parallel"
            ).startswith("feature"),
        )
        names = self._names() if isinstance(options["feature_name"], str) else list(options["feature_name"])
        if names is not None and len(names) != x.shape[1]:
            raise ValueError(f"Length of feature_name({len(names)}) and num_feature({x.shape[1]}) don't match")
        categorical = self._categorical(
            X, names, x.shape[1], given.take("categorical_feature", options["categorical_feature"])
        )
        model = Model(
            Trees([], x.shape[1], objective.outputs),
            np.zeros(objective.outputs),
            line,
            _lightgbm_format.LINKS[name],
            objective.outputs,
            names,
            categorical,
        )
        watch = self._watch(given, "rmse" if chosen == "rmse" else name, objective.parameter, options)
        course = Course(settings, watch, model, given.take("boost_from_average", True), given.take("devices"))

        given.choice("boosting_type", "gbdt", "gbrt"), given.choice("device_type", "cpu", "gpu", "cuda")
        for each in (
            "verbosity",
            "n_jobs",
            "importance_type",
            "class_weight",
            "scale_pos_weight",
            "is_unbalance",
            "deterministic",
            "force_row_wise",
            "force_col_wise",
        ):
            given.take(each)
        given.refuse_the_rest()
        return course

    def _finish(self, model: Model, course: Course, data: Examples) -> None:
        watch, count = course.watch, model.trees.outputs
        rounds = model.rounds if watch.best_round is None else watch.best_round + 1
        self.best_iteration_ = 0 if watch.best_round is None else rounds
        self.best_score_ = {
            name: {metric: scores[rounds - 1 - model.rounds] for metric, scores in each.items()}
            for name, each in watch.history.items()
        }
        trees = model.trees.trees[: rounds * count]
        trees[:count] = [
            dataclasses.replace(tree, values=tree.values + base) for tree, base in zip(trees, model.base, strict=False)
        ]
        lows, highs = (reduce(xp.where(xp.isnan(data.x), 0.0, data.x), axis=0).tolist() for reduce in (xp.min, xp.max))
        ranges = [
            f"-1:{int(high)}" if k in model.categorical else f"[{low}:{high}]"
            for k, (low, high) in enumerate(zip(lows, highs, strict=True))
        ]
        kept = Trees(trees, model.trees.features, count)
        self._booster = LGBMBooster._of(
            dataclasses.replace(model, trees=kept, base=np.zeros(count), notes={"feature_infos": ranges})
        )

    def _fit_given(self, arguments: dict[str, Any]) -> Self:
        """Of `fit`."""
        X, pairs, earlier = arguments["X"], arguments["eval_set"], arguments["init_model"]
        if (sets := arguments["eval_X"]) is not None:
            pairs = (
                list(zip(sets, arguments["eval_y"], strict=True))
                if isinstance(sets, tuple)
                else [(sets, arguments["eval_y"])]
            )
        evaluated = evaluation_sets(
            "valid",
            pairs,
            arguments["eval_names"],
            sample_weight=arguments["eval_sample_weight"],
            margins=arguments["eval_init_score"],
            group=arguments.get("eval_group"),
        )
        if not arguments["eval_names"]:
            evaluated = {
                "training" if each["X"] is X and each["y"] is arguments["y"] else name: each
                for name, each in evaluated.items()
            }
        if isinstance(earlier, str | os.PathLike):
            earlier = LGBMBooster(model_file=earlier)
        elif earlier is not None:
            earlier = LGBMBooster(model_str=getattr(earlier, "booster_", earlier).model_to_string())
        given = {
            "X": X,
            "y": arguments["y"],
            "sample_weight": arguments["sample_weight"],
            "margins": arguments["init_score"],
            "group": arguments.get("group"),
        }
        options = {
            name: arguments[name]
            for name in ("eval_metric", "feature_name", "categorical_feature", "callbacks", "eval_at")
            if name in arguments
        }
        return self._fit(given, evaluated, options | {"earlier": earlier and earlier._model})

    def fit(
        self,
        X: Any,
        y: Any,
        sample_weight: Any = None,
        init_score: Any = None,
        eval_set: Any = None,
        eval_names: Any = None,
        eval_sample_weight: Any = None,
        *,
        eval_init_score: Any = None,
        eval_metric: Any = None,
        feature_name: Any = "auto",
        categorical_feature: Any = "auto",
        callbacks: Any = None,
        init_model: Any = None,
        eval_X: Any = None,
        eval_y: Any = None,
    ) -> Self:
        return self._fit_given(locals())

    @property
    def booster_(self) -> LGBMBooster:
        return self._fitted  # type: ignore[no-any-return]

    @property
    def n_features_(self) -> int:
        return self.booster_.num_feature()

    @property
    def n_estimators_(self) -> int:
        return self.booster_.current_iteration()

    n_iter_ = n_estimators_

    @property
    def feature_name_(self) -> list[str]:
        return self.booster_.feature_name()

    @property
    def objective_(self) -> str:
        return self.booster_._model.objective.split(" ")[0]  # type: ignore[no-any-return]

    @property
    def feature_importances_(self) -> Any:
        return self.booster_.feature_importance(self.importance_type)

    def _decided(self, X: Any, outputs: Array) -> Any:
        return result_for(X, outputs)

    def _outputs(
        self,
        X: Any,
        raw_score: bool,
        start_iteration: int,
        num_iteration: int | None,
        pred_leaf: bool,
        validate_features: bool,
    ) -> Array:
        x = self.booster_._matrix(X, self if validate_features else None)
        return self.booster_._outputs(x, start_iteration, num_iteration, raw_score, pred_leaf)

    def predict(
        self,
        X: Any,
        raw_score: bool = False,
        start_iteration: int = 0,
        num_iteration: int | None = None,
        pred_leaf: bool = False,
        *,
        validate_features: bool = True,
    ) -> Any:
        if is_dask(X):
            return self._lazily(
                self.predict,
                X,
                raw_score=raw_score,
                start_iteration=start_iteration,
                num_iteration=num_iteration,
                pred_leaf=pred_leaf,
            )
        outputs = self._outputs(X, raw_score, start_iteration, num_iteration, pred_leaf, validate_features)
        return result_for(X, outputs) if raw_score or pred_leaf else self._decided(X, outputs)


class LGBMRegressor(sklearn.base.RegressorMixin, LGBMModel):  # type: ignore[misc]
    pass


class LGBMClassifier(sklearn.base.ClassifierMixin, LGBMModel):  # type: ignore[misc]
    def _decided(self, X: Any, outputs: Array) -> Any:
        return labels_for(
            X, self.classes_, (outputs > 0.5).astype("int32") if outputs.ndim == 1 else outputs.argmax(axis=1)
        )

    def predict_proba(
        self,
        X: Any,
        raw_score: bool = False,
        start_iteration: int = 0,
        num_iteration: int | None = None,
        *,
        validate_features: bool = True,
    ) -> Any:
        if is_dask(X):
            return self._lazily(
                self.predict_proba, X, raw_score=raw_score, start_iteration=start_iteration, num_iteration=num_iteration
            )
        shares = self._outputs(X, raw_score, start_iteration, num_iteration, False, validate_features)
        return result_for(X, xp.stack([1 - shares, shares], axis=1) if shares.ndim == 1 and not raw_score else shares)


class LGBMRanker(LGBMModel):
    _ranks = True

    def fit(  # type: ignore[override]
        self,
        X: Any,
        y: Any,
        sample_weight: Any = None,
        init_score: Any = None,
        group: Any = None,
        eval_set: Any = None,
        eval_names: Any = None,
        eval_sample_weight: Any = None,
        *,
        eval_init_score: Any = None,
        eval_group: Any = None,
        eval_metric: Any = None,
        eval_at: Any = (1, 2, 3, 4, 5),
        feature_name: Any = "auto",
        categorical_feature: Any = "auto",
        callbacks: Any = None,
        init_model: Any = None,
        eval_X: Any = None,
        eval_y: Any = None,
    ) -> Self:
        return self._fit_given(locals())
