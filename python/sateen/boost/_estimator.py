"""What XGBoost's estimators and LightGBM's share: keeping their parameters, and the course of a fit."""

import copy
import dataclasses
from collections.abc import Callable, Sequence
from typing import Any, ClassVar, Self

import numpy as np
import sklearn.base
from sklearn.utils.validation import check_is_fitted

from sateen import _teams
from sateen._boost import Loss, Team
from sateen._devices import Device
from sateen._estimators import take_labels, take_targets, take_weights, to_device
from sateen._native import Array
from sateen.boost._booster import Booster, File
from sateen.boost._examples import Examples, categories_of, query_starts, take_margins, with_whole_codes
from sateen.boost._model import Model
from sateen.boost._training import Settings, Watch, train

# The arguments of `fit` that have a value for each row, or for each query.
Given = dict[str, Any]


@dataclasses.dataclass
class Course:
    """A fit, as its parameters lay it out."""

    settings: Settings
    watch: Watch
    # With no new trees yet.
    model: Model
    # Whether the base is to be the best constant.
    finds_base: bool
    devices: Sequence[Any] | None


class Boosting(sklearn.base.BaseEstimator):  # type: ignore[misc]
    _booster: Any
    _booster_type: ClassVar[type[Booster]]
    _ranks: ClassVar[bool] = False

    def _keep(self, arguments: dict[str, Any]) -> None:
        """Of `__init__`, which also takes any others by name, as the originals do."""
        self._others = arguments["kwargs"]
        for name in self._get_param_names():
            setattr(self, name, arguments[name])

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return super().get_params(deep) | self._others  # type: ignore[no-any-return]

    def set_params(self, **params: Any) -> Self:
        named = set(self._get_param_names())
        self._others = self._others | {name: value for name, value in params.items() if name not in named}
        return super().set_params(**{name: value for name, value in params.items() if name in named})  # type: ignore[no-any-return]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.sparse = tags.target_tags.required = True
        return tags

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_booster")

    @property
    def _fitted(self) -> Any:
        check_is_fitted(self)
        return self._booster

    def save_model(self, fname: File) -> None:
        self._fitted.save_model(fname)

    def load_model(self, fname: File | bytes | bytearray) -> None:
        """A file has no labels, so a classifier's become 0, 1 and so on."""
        booster = self._booster_type.__new__(self._booster_type)
        booster.load_model(fname)
        model, is_classifier = booster._model, sklearn.base.is_classifier(self)
        if model.link == "softmax" and not is_classifier:
            raise TypeError(f"the model has classes, and this is a {type(self).__name__}")
        for name in [name for name in vars(self) if name.endswith("_")]:
            delattr(self, name)
        self._booster, self.n_features_in_ = booster, model.trees.features
        if model.names:
            self.feature_names_in_ = np.array(model.names, object)
        if is_classifier:
            self.classes_ = np.arange(max(model.trees.outputs, 2))

    def _matrix(self, X: Any, categories: list[list[Any]], *, reset: bool) -> Array:
        raise NotImplementedError

    def _plan(self, X: Any, x: Array, options: dict[str, Any]) -> Course:
        raise NotImplementedError

    def _weighed(self, data: Examples, given: Given, team: Team | None, *, is_training: bool) -> Array | None:
        """The weights, with those that the parameters add."""
        raise NotImplementedError

    def _finish(self, model: Model, course: Course, data: Examples) -> None:
        raise NotImplementedError

    def _labels(self, y: Any, x: Array, team: Team | None, *, reset: bool) -> Array:
        found, codes = take_labels(self, y, x)
        if reset:
            self.classes_ = np.unique(np.concatenate(_teams.from_all(team, found)))
            if len(self.classes_) < 2:
                raise ValueError(
                    f"a classifier needs at least 2 classes, and y has only one class: {self.classes_[0]!r}"
                )
        if len(strangers := np.setdiff1d(found, self.classes_)):
            raise ValueError(f"y contains previously unseen labels: {strangers}")
        return to_device(np.searchsorted(self.classes_, found), x.device, float)[codes]

    def _examples(self, given: Given, x: Array, team: Team | None, *, reset: bool) -> Examples:
        is_classifier = sklearn.base.is_classifier(self)
        y = (
            self._labels(given["y"], x, team, reset=reset)
            if is_classifier
            else take_targets(self, given["y"], x, dtype=float)
        )
        data = Examples(x, y, starts=query_starts(x, given.get("group"), given.get("qid")) if self._ranks else None)
        data.weights = self._weighed(data, given, team, is_training=reset)
        return data

    def _row_weights(self, given: Given, x: Array) -> Array | None:
        return take_weights(given.get("sample_weight"), x, dtype=float)

    def _fit(self, given: Given, evaluated: dict[str, Given], options: dict[str, Any]) -> Self:
        """It works on a copy, so a fit that fails or is interrupted leaves the estimator as it was."""
        fresh = copy.copy(self)
        if _teams.is_dask(given["X"]):
            from dask.base import compute

            (evaluated,) = compute(evaluated)
            collections = {name: each for name, each in given.items() if each is not None}
            fitted = _teams.on_workers(
                collections, lambda team, own: copy.copy(fresh)._fit_here(own, evaluated, options, team)
            )
        else:
            fitted = fresh._fit_here(given, evaluated, options, None)
        self.__dict__.pop("feature_names_in_", None)
        self.__dict__.update(
            {name: value for name, value in vars(fitted).items() if name.endswith("_") or name == "_booster"}
        )
        return self

    def _fit_here(self, given: Given, evaluated: dict[str, Given], options: dict[str, Any], team: Team | None) -> Self:
        earlier: Model | None = options.get("earlier")
        categories = earlier.categories if earlier else categories_of(given["X"])
        if any(each != categories for each in _teams.from_all(team, categories)):
            raise ValueError("the partitions' categories differ: call categorize() first")
        data = self._examples(given, self._matrix(given["X"], categories, reset=True), team, reset=True)
        course = self._plan(given["X"], data.x, options | {"sets": evaluated})
        settings, model = course.settings, dataclasses.replace(course.model, categories=categories)
        objective = settings.objective
        if earlier:
            if (earlier.trees.features, earlier.trees_per_round, earlier.link) != (
                model.trees.features,
                model.trees_per_round,
                model.link,
            ) or earlier.averages:
                raise ValueError("the model to go on from has other features, classes or another objective")
            model = dataclasses.replace(
                model, trees=earlier.trees, base=earlier.base, category_types=earlier.category_types
            )
        if team and (course.devices or settings.shares_features):
            raise NotImplementedError("Dask's workers share the rows, each on its own device")
        if objective.loss == Loss.quantile and (team or (course.devices and not settings.shares_features)):
            raise NotImplementedError("absolute errors and quantiles cannot be spread by rows")
        objective.check(data.y)
        data.x, data.margins = (
            with_whole_codes(data.x, model.categorical),
            take_margins(given.get("margins"), data.x, objective.outputs),
        )
        if course.finds_base and not earlier and data.margins is None:
            model.base = self._as_base(objective.best_constant(data, team), model)
        for name, each in evaluated.items() if team is None or team.rank == 0 else ():
            judged = self._examples(each, self._matrix(each["X"], categories, reset=False), None, reset=False)
            judged.margins = take_margins(each.get("margins"), judged.x, objective.outputs)
            with Device(next(iter(course.devices)) if course.devices else judged.x.device):
                course.watch.sets[name] = judged.share(0, 1)

        def member(own: Team, rows: Examples) -> Model:
            return train(type(self).__name__, model, rows, settings, course.watch, own)

        if course.devices is not None:
            trained = _teams.on_devices(
                course.devices, lambda *place: data.share(*((0, 1) if settings.shares_features else place)), member
            )
        else:
            trained = train(type(self).__name__, model, data, settings, course.watch, team)
        self.evals_result_ = course.watch.history
        self._finish(trained, course, data)
        return self

    def _as_base(self, margins: Any, model: Model) -> Any:
        return margins

    def _names(self) -> list[str] | None:
        return self.feature_names_in_.tolist() if hasattr(self, "feature_names_in_") else None

    def _lazily(self, method: Callable[..., Any], X: Any, **options: Any) -> Any:
        """For a collection of Dask's."""
        example = np.asarray(method(np.zeros((1, self.n_features_in_)), **options, validate_features=False))
        return _teams.by_partitions(lambda part: method(part, **options), X, example.dtype, *example.shape[1:])

    @property
    def n_classes_(self) -> int:
        return len(self.classes_)


def evaluation_sets(name: str, pairs: Any, names: Sequence[str] | None = None, **others: Any) -> dict[str, Given]:
    """`others` have a list each, with an item for each pair."""
    pairs = (
        [pairs]
        if isinstance(pairs, tuple) and len(pairs) == 2 and not isinstance(pairs[0], tuple)
        else list(pairs or [])
    )
    lists = {key: each for key, each in others.items() if each is not None}
    if any(len(each) != len(pairs) for each in lists.values()):
        raise ValueError(f"each list for the evaluation sets must have {len(pairs)} items")
    return {
        names[k] if names and k < len(names) else f"{name}_{k}": {"X": X, "y": y}
        | {key: each[k] for key, each in lists.items()}
        for k, (X, y) in enumerate(pairs)
    }
