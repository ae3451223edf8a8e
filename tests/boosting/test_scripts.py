"""Scripts as people write them for XGBoost and LightGBM. On so few values, the trees are the originals'."""

import functools
import pickle

import lightgbm
import numpy as np
import pandas as pd
import pytest
import xgboost
from sklearn import metrics

from boosting.tables import estimator, outputs
from sateen import boost

RANDOM = np.random.default_rng(0)
X = RANDOM.integers(0, 8, (300, 3)).astype(float)
Y, WEIGHTS = X[:, 0] / 3 + np.sin(X[:, 1]) + RANDOM.random(300) + 1, RANDOM.random(300) + 0.1
TARGETS = {"regression": Y, "counts": np.floor(Y), "binary": (Y > 3.3) * 1, "classes": np.digitize(Y, [2, 3])}
CODES, ORIGINALS = X[:, 0].astype(int), {"XGB": xgboost, "LGBM": lightgbm}


def small(library, family, task="regression", **parameters):
    own = {"min_child_samples": 1} if family == "LGBM" else {}
    return estimator(library, family, task, **{"n_estimators": 3, "max_depth": 2, **own, **parameters})


def logistic(y, margins):
    return 1 / (1 + np.exp(-margins)) - y, np.full(len(y), 0.25)


def sizes(y, found, weights, scale):
    return [("mean", scale * np.average(found, weights=weights), False), ("most", found.max(), True)]


@pytest.mark.parametrize(
    ("family", "task", "parameters", "named"),
    [
        ("XGB", "regression", {"eval_metric": ["mphe", metrics.mean_absolute_error]}, {}),
        ("XGB", "regression", {"eval_metric": [], "eta": 0.1, "learning_rate": 0.5, "random_state": 2**40}, {}),
        ("XGB", "regression", {"objective": lambda y, p, sample_weight: ((p - y) * sample_weight, sample_weight)}, {}),
        ("XGB", "counts", {"objective": "count:poisson", "max_delta_step": 2}, {}),
        ("LGBM", "regression", {"metric": ["huber", "quantile", "tweedie", "MAPE"], "random_state": -1}, {}),
        ("LGBM", "counts", {"objective": "tweedie", "tweedie_variance_power": 1.0, "metric": "l2"}, {}),
        ("LGBM", "regression", {"boost_from_average": "false", "random_state": np.random.default_rng(0)}, {}),
        ("LGBM", "regression", {"objective": lambda y, p, w: ((p - y) * w, w), "metric": "l1"}, {}),
        ("LGBM", "regression", {}, {"eval_metric": lambda y, p, w: sizes(y, p, w, 2), "categorical_feature": None}),
        ("LGBM", "binary", {"scale_pos_weight": 5, "num_class": 1}, {"eval_metric": "multi_error"}),
        ("LGBM", "binary", {"is_unbalance": True}, {}),
        ("LGBM", "classes", {"class_weight": "balanced"}, {"eval_class_weight": [None, {0: 5}]}),
    ],
)
def test_the_model_and_its_scores_are_theirs(family, task, parameters, named):
    y = TARGETS[task]
    named = named | {
        "eval_set": [(X, y), (X[:99], y[:99])],
        "sample_weight_eval_set" if family == "XGB" else "eval_sample_weight": [WEIGHTS, WEIGHTS[:99] ** 4],
    }
    ours, theirs = (
        small(each, family, task, **parameters).fit(X, y, sample_weight=WEIGHTS, **named)
        for each in (boost, ORIGINALS[family])
    )
    np.testing.assert_allclose(outputs(ours, X), outputs(theirs, X), atol=1e-5)
    assert ours.evals_result_.keys() == theirs.evals_result_.keys()
    for name, scores in theirs.evals_result_.items():
        assert ours.evals_result_[name] == {key: pytest.approx(each, abs=1e-5) for key, each in scores.items()}


def test_with_an_objective_of_ones_own_a_metric_of_ones_own_gets_margins():
    y, named = TARGETS["binary"], {"eval_set": [(X[:99], TARGETS["binary"][:99])]}
    model = small(boost, "XGB", "binary", objective=logistic, eval_metric=lambda y, p: p.max()).fit(X, y, **named)
    assert model.evals_result()["validation_0"]["<lambda>"][-1] == pytest.approx(
        model.predict(X[:99], output_margin=True).max()
    )
    model = small(boost, "LGBM", "binary", objective=logistic)
    model.fit(X, y, eval_metric=functools.partial(sizes, scale=2), **named)
    assert model.best_score_["valid_0"]["mean"] == pytest.approx(2 * model.predict(X[:99], raw_score=True).mean())


@pytest.mark.parametrize(("task", "name"), [("classes", "logloss"), ("binary", "merror"), ("binary", "mlogloss")])
def test_a_metric_for_other_classes_is_refused(task, name):
    with pytest.raises(ValueError, match=f"'{name}' does not suit"):
        small(boost, "XGB", task, eval_metric=name).fit(X, TARGETS[task], eval_set=[(X, TARGETS[task])])


def test_the_training_data_never_chooses_the_best_round(capsys):
    named = {"eval_set": [(X, Y), (X, -Y)], "eval_names": ["train", "valid"]}
    model = small(boost, "LGBM").fit(X, Y, callbacks=[boost.early_stopping(9), boost.log_evaluation(2)], **named)
    assert model.best_iteration_ == 1
    assert capsys.readouterr().out.startswith("[2]\ttrain-l2:")


def test_ndcg_takes_weights():
    y, named = TARGETS["classes"], {"group": [10] * 30, "eval_group": [[10] * 30], "eval_at": 3}
    model = small(boost, "LGBM", "ranking").fit(X, y, eval_set=[(X.copy(), y)], eval_sample_weight=[WEIGHTS], **named)
    data = lightgbm.Dataset(X, y, weight=WEIGHTS, group=[10] * 30, init_score=model.predict(X))
    expected = lightgbm.Booster({"objective": "lambdarank", "eval_at": 3, "verbose": -1}, data).eval_train()[0][2]
    assert model.best_score_["valid_0"]["ndcg@3"] == pytest.approx(expected)


def test_what_lightgbm_alone_can_do_is_refused():
    class Checkpoint:
        period = 2

    with pytest.raises(NotImplementedError, match="callbacks"):
        small(boost, "LGBM").fit(X, Y, callbacks=[Checkpoint()])
    with pytest.raises(NotImplementedError, match="SHAP"):
        small(boost, "LGBM", "binary").fit(X, TARGETS["binary"]).predict_proba(X, pred_contrib=True)


def test_infinity_can_mark_what_is_missing():
    marked, plain = (np.where(X == 3, each, X) for each in (np.inf, np.nan))
    model = small(boost, "XGB", missing=np.inf).fit(marked, Y)
    np.testing.assert_array_equal(model.predict(marked), small(boost, "XGB").fit(plain, Y).predict(plain))
    with pytest.raises(ValueError, match="infinity"):
        model.predict(-marked)


def table(column):
    return pd.DataFrame({"the kind": pd.Categorical(column), "none": pd.Categorical([None] * len(X)), "x": X[:, 1]})


@pytest.mark.parametrize("family", ORIGINALS)
@pytest.mark.parametrize(
    "column", [pd.cut(CODES, 4), pd.to_datetime(CODES, unit="D"), np.array(list(CODES), object), CODES > 3]
)
def test_any_categories_and_names_survive_a_pickle_and_a_file(family, column, tmp_path):
    x = table(column)
    model, loaded = small(boost, family, min_child_weight=0).fit(x, Y), small(boost, family)
    model.save_model(tmp_path / "model.json")
    loaded.load_model(tmp_path / "model.json")
    turned = x.assign(**{"the kind": x["the kind"].cat.reorder_categories(x["the kind"].cat.categories[::-1])})
    assert model.feature_importances_[0] > 0
    for each in (loaded, pickle.loads(pickle.dumps(model))):
        np.testing.assert_array_equal(each.predict(turned), model.predict(x))


@pytest.mark.parametrize("family", ORIGINALS)
def test_categories_are_not_taken_for_numbers(family):
    numbers = pd.DataFrame({"k": CODES + 5})
    with pytest.raises(ValueError, match="1 columns of categories, and X has 0"):
        small(boost, family).fit(numbers.astype("category"), Y).predict(numbers)
    if family == "LGBM":
        with pytest.raises(ValueError, match="0 columns of categories, and X has 1"):
            small(boost, family).fit(numbers, Y).predict(numbers.astype("category"))


@pytest.mark.parametrize(
    ("column", "writer", "reader"),
    [
        *((CODES.astype(each), boost, xgboost) for each in ("int8", "uint8", "int16", "int32")),
        (np.array(["Berlin", "Köln", "München", "Zürich"])[CODES // 2], xgboost, boost),
    ],
)
def test_categories_pass_between_us_and_xgboost(column, writer, reader, tmp_path):
    x, loaded = table(column).drop(columns="none"), small(reader, "XGB")
    model = small(writer, "XGB").fit(x, Y)
    model.save_model(tmp_path / "model.json")
    loaded.load_model(tmp_path / "model.json")
    np.testing.assert_allclose(loaded.predict(x), model.predict(x), atol=1e-5)
