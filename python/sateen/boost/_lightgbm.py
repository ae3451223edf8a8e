"""LightGBM's estimators."""

import dataclasses
import os
from collections.abc import Callable
from typing import Any, Self

import numpy as np
import sklearn.base

from sateen import array as xp
from sateen._boost import Loss, Team
from sateen._estimators import class_factors, labels_for, result_for, to_device
from sateen._native import Array
from sateen._teams import is_dask, total
from sateen.boost import _lightgbm_format, _lightgbm_parameters
from sateen.boost._booster import LGBMBooster, refuse_contributions
from sateen.boost._estimator import Boosting, Course, Given, evaluation_sets
from sateen.boost._examples import Examples, take_matrix
from sateen.boost._lightgbm_parameters import NAMES, parameters_of
from sateen.boost._lightgbm_watching import watch_for
from sateen.boost._model import Model
from sateen.boost._trees import Trees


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
        weights, parameters = self._row_weights(given, data.x), parameters_of(self)
        scale, evens = parameters.number("scale_pos_weight", 1.0, above=True), parameters.flag("is_unbalance")
        class_weight = self.class_weight if is_training or given.get("is_training") else given.get("class_weight")
        tilts = is_training and (scale != 1 or evens)
        if class_weight is None and not tilts:
            return weights
        if not sklearn.base.is_classifier(self) or (tilts and len(self.classes_) != 2):
            raise NotImplementedError(
                "class_weight is for classifiers, and scale_pos_weight and is_unbalance for two classes"
            )
        counts = total(team, xp.stack([(data.y == k).sum() for k in range(len(self.classes_))])).get()
        factors = class_factors(class_weight, self.classes_, np.maximum(counts, 1))
        if tilts:
            leaning = np.array([1, scale]) * (counts.max() / counts if evens else 1)
            factors, data.tilt = factors * leaning, float(np.log(leaning[1] / leaning[0]))
        return to_device(factors, data.x.device)[data.y.astype("int32")] * (1 if weights is None else weights)

    def _plan(self, X: Any, x: Array, options: dict[str, Any]) -> Course:
        given, classes = parameters_of(self), len(getattr(self, "classes_", ()))
        usual = "lambdarank" if self._ranks else "multiclass" if classes > 2 else "binary" if classes else "regression"
        chosen = given.take("objective", usual)
        chosen = chosen.lower() if isinstance(chosen, str) else chosen
        name = usual if callable(chosen) or (classes > 2 and chosen == "binary") else NAMES.get(chosen, chosen)
        objective, line = _lightgbm_parameters.objective_named(name, given, classes)
        if (name == "lambdarank") != self._ranks or (classes and objective.loss not in (Loss.logistic, Loss.softmax)):
            raise NotImplementedError(f"{type(self).__name__} does not support the objective {name!r}")
        if callable(chosen):
            objective = _lightgbm_parameters.own_objective(chosen, objective.outputs)
        features, outputs, names = x.shape[1], objective.outputs, options["feature_name"]
        names = self._names() if isinstance(names, str | None) else list(names)
        if names is not None and len(names) != features:
            raise ValueError(f"Length of feature_name({len(names)}) and num_feature({features}) don't match")
        categorical = _lightgbm_parameters.categorical_features(
            X, names, features, given.take("categorical_feature", options["categorical_feature"])
        )
        link, names = _lightgbm_format.LINKS[name], names and _lightgbm_format.as_named(names)
        course = Course(
            _lightgbm_parameters.settings_for(objective, given),
            watch_for(
                given, "rmse" if chosen in ("rmse", "l2_root", "root_mean_squared_error") else name, outputs, options
            ),
            Model(Trees([], features, outputs), np.zeros(outputs), line, link, outputs, names, categorical),
            given.flag("boost_from_average", True),
            given.take("devices"),
        )
        for each in _lightgbm_parameters.PASSED_OVER:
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
            class_weight=arguments.get("eval_class_weight"),
        )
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
        # The training data is judged with what it is trained with.
        evaluated = dict(
            (name if arguments["eval_names"] else "training", given | each | {"is_training": True})
            if each["X"] is X and each["y"] is arguments["y"]
            else (name, each)
            for name, each in evaluated.items()
        )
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
        eval_class_weight: Any = None,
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
        pred_contrib: bool = False,
        *,
        validate_features: bool = True,
    ) -> Any:
        refuse_contributions(pred_contrib)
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
        pred_leaf: bool = False,
        pred_contrib: bool = False,
        *,
        validate_features: bool = True,
    ) -> Any:
        if pred_leaf or pred_contrib:
            return self.predict(
                X,
                raw_score,
                start_iteration,
                num_iteration,
                pred_leaf,
                pred_contrib,
                validate_features=validate_features,
            )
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
