"""What LightGBM's parameters, under any of their names, mean for training."""

import inspect
from collections.abc import Callable
from typing import Any

import numpy as np

from sateen._boost import Loss
from sateen.boost._examples import Examples, category_columns
from sateen.boost._objectives import Objective, weighed
from sateen.boost._parameters import Parameters
from sateen.boost._training import Settings


def aliases_of(**names: str) -> dict[str, str]:
    return {alias: name for name, aliases in names.items() for alias in aliases.split()}


ALIASES = aliases_of(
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
NAMES = aliases_of(
    regression="regression_l2 l2 mean_squared_error mse l2_root root_mean_squared_error rmse",
    regression_l1="l1 mean_absolute_error mae",
    multiclass="softmax",
    cross_entropy="xentropy",
)
# These choose how LightGBM works, and not what it finds, or else they are read outside a fit's plan.
PASSED_OVER = (
    "verbosity", "n_jobs", "importance_type", "class_weight", "scale_pos_weight", "is_unbalance", "deterministic",
    "force_row_wise", "force_col_wise",
)  # fmt: skip


def parameters_of(estimator: Any) -> Parameters:
    return Parameters(estimator, ALIASES, precedence=ALIASES.__contains__)


def arguments_for(function: Callable[..., Any], data: Examples, outputs: Any) -> list[Any]:
    """A user's function gets the targets and the outputs, then the weights and the queries' sizes if it has room."""
    places = inspect.signature(function).parameters.values()
    count = sum(
        each.kind <= each.POSITIONAL_OR_KEYWORD and (each.default is None or each.default is each.empty)
        for each in places
    )
    weights = None if data.weights is None else data.weights.get()
    return [data.y.get(), outputs, weights, None if data.starts is None else np.diff(data.starts.get())][
        : max(count, 2)
    ]


def own_objective(function: Callable[..., Any], outputs: int) -> Objective:
    def gradients(data: Examples, margins: Any) -> Any:
        found = function(*(arguments := arguments_for(function, data, margins)))
        return found if len(arguments) > 2 else weighed(found, data)

    return Objective(None, outputs=outputs, function=gradients)


def objective_named(name: str, given: Parameters, classes: int) -> tuple[Objective, str]:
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
        "tweedie": lambda: Objective(Loss.tweedie, given.number("tweedie_variance_power", 1.5, 1, 2)),
        "binary": lambda: Objective(Loss.logistic),
        "cross_entropy": lambda: Objective(Loss.logistic),
        "lambdarank": lambda: Objective(None, 1, top=given.number("lambdarank_truncation_level", 30, 1)),
    }
    if name not in makers:
        raise NotImplementedError(f"the objective {name!r} is not supported here")
    given.choice("num_class", 1)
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


def settings_for(objective: Objective, given: Parameters) -> Settings:
    given.choice("boosting_type", "gbdt", "gbrt"), given.choice("device_type", "cpu", "gpu", "cuda")
    period, share = given.number("subsample_freq", 0), given.number("subsample", 1.0, 0, 1, above=True)
    learner = given.choice("tree_learner", "serial", "data", "data_parallel", "feature", "feature_parallel")
    return Settings(
        objective,
        _rules(given),
        given.number("n_estimators", 100, 1),
        given.number("learning_rate", 0.1, above=True),
        given.bins(255),
        given.seed(),
        share if period else 1,
        period,
        given.number("colsample_bytree", 1.0, 0, 1, above=True),
        given.number("subsample_for_bin", 200000, 1),
        shares_features=learner.startswith("feature"),
    )


def categorical_features(X: Any, names: list[str] | None, features: int, chosen: Any) -> list[int]:
    if isinstance(chosen, str):
        if chosen == "auto":
            return [k for k in category_columns(X) if not X.iloc[:, k].dtype.ordered]
        chosen = [int(each) if each.isdecimal() else each for each in chosen.removeprefix("name:").split(",") if each]
    places = [
        (names or []).index(each) if each in (names or []) else each for each in (() if chosen is None else chosen)
    ]
    for each in places:
        if isinstance(each, str) or not 0 <= each < features:
            raise ValueError(f"categorical_feature names {each!r}, which is not a feature")
    return sorted(set(map(int, places)))
