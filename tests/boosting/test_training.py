import pickle

import numpy as np
import pytest
from sklearn.exceptions import NotFittedError

import sateen.array as xp
import sateen.frame
from boosting.tables import estimator, fitted, outputs, table, targets
from sateen import boost

X, SIGNAL = table()
FAMILIES = ["XGB", "LGBM"]


@pytest.mark.parametrize("family", FAMILIES)
def test_a_seed_fixes_the_model_and_a_pickle_keeps_it(family):
    def model(seed):
        sampling = {"subsample": 0.6, "colsample_bytree": 0.7} | ({"subsample_freq": 1} if family == "LGBM" else {})
        return fitted(estimator(boost, family, "classes", random_state=seed, **sampling), "classes", X, SIGNAL)

    np.testing.assert_array_equal(outputs(pickle.loads(pickle.dumps(model(1))), X), outputs(model(1), X))
    assert not np.array_equal(outputs(model(1), X), outputs(model(2), X))


@pytest.mark.parametrize("family", FAMILIES)
def test_our_frames_and_arrays_stay_on_the_device(family, monkeypatch):
    monkeypatch.setenv("SATEEN_FALLBACK", "error")
    frame = sateen.frame.from_pandas(X)
    found = estimator(boost, family, "regression").fit(frame, xp.asarray(SIGNAL)).predict(frame)
    assert isinstance(found, xp.Array)
    np.testing.assert_array_equal(found.get(), estimator(boost, family, "regression").fit(X, SIGNAL).predict(X))


@pytest.mark.parametrize(("family", "argument"), [("XGB", "xgb_model"), ("LGBM", "init_model")])
def test_training_can_go_on(family, argument):
    first = estimator(boost, family, "regression", n_estimators=8).fit(X, SIGNAL)
    second = estimator(boost, family, "regression", n_estimators=12).fit(X, SIGNAL, **{argument: first})
    np.testing.assert_allclose(
        second.predict(X), estimator(boost, family, "regression").fit(X, SIGNAL).predict(X), atol=1e-6
    )


def test_early_stopping_keeps_the_best_round(capsys):
    model = estimator(boost, "XGB", "regression", n_estimators=300, early_stopping_rounds=4)
    errors = model.fit(X[:400], SIGNAL[:400], eval_set=[(X[400:], SIGNAL[400:])]).evals_result()["validation_0"]["rmse"]
    assert model.best_iteration == np.argmin(errors) == len(errors) - 5
    assert np.sqrt(np.mean((model.predict(X[400:]) - SIGNAL[400:]) ** 2)) == pytest.approx(model.best_score)
    assert len(capsys.readouterr().out.splitlines()) == len(errors)


def test_an_objective_of_ones_own():
    own = estimator(
        boost, "XGB", "regression", objective=lambda y, margin: (margin - y, np.ones_like(y)), base_score=0.5
    )
    np.testing.assert_array_equal(
        own.fit(X, SIGNAL).predict(X), estimator(boost, "XGB", "regression", base_score=0.5).fit(X, SIGNAL).predict(X)
    )


def test_more_categories_than_bins_and_more_nodes_than_histograms_kept():
    random = np.random.default_rng(0)
    codes = (random.random(20_000) ** 4 * 2000).astype(int)
    model = boost.LGBMRegressor(min_data_per_group=5, learning_rate=0.3).fit(
        codes[:, None], codes % 2, categorical_feature=[0]
    )
    assert abs(model.predict(np.arange(100)[:, None]) - np.arange(100) % 2).max() < 0.1
    x = random.random((20_000, 3))
    deep = boost.XGBRegressor(n_estimators=1, max_depth=0, learning_rate=1, reg_lambda=0).fit(
        x, x[:, 0] + x[:, 1] * x[:, 2]
    )
    assert len(np.unique(deep.apply(x))) > 5000 and deep.score(x, x[:, 0] + x[:, 1] * x[:, 2]) > 0.9999


@pytest.mark.parametrize(
    ("model", "error", "words"),
    [
        (boost.XGBRegressor(booster="dart"), NotImplementedError, "booster='dart'"),
        (boost.XGBRegressor(monotone_constraints=(1,)), NotImplementedError, "monotone_constraints"),
        (boost.XGBRegressor(max_dept=3), NotImplementedError, "max_dept=3"),
        (boost.XGBRegressor(max_bin=1024), NotImplementedError, "max_bin"),
        (boost.XGBRegressor(subsample=1.5), ValueError, "subsample"),
        (boost.XGBRegressor(max_depth=2.5), ValueError, "max_depth"),
        (boost.XGBRegressor(objective="count:poisson"), ValueError, "non-negative"),
        (boost.XGBRegressor(early_stopping_rounds=3), ValueError, "validation"),
        (boost.XGBRegressor(eval_metric="aucpr"), NotImplementedError, "aucpr"),
        (boost.LGBMRegressor(boosting_type="goss"), NotImplementedError, "goss"),
        (boost.LGBMRegressor(linear_tree=True), NotImplementedError, "linear_tree"),
        (boost.LGBMRegressor(is_unbalance="no"), ValueError, "True or False"),
        (boost.LGBMRegressor(num_leaves=1), ValueError, "num_leaves"),
        (boost.LGBMClassifier(), ValueError, "continuous"),
    ],
)
def test_a_bad_parameter_is_named(model, error, words):
    with pytest.raises(error, match=words):
        model.fit(X[["a", "b"]], SIGNAL)
    with pytest.raises(NotFittedError):
        model.predict(X[["a", "b"]])


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"y": np.zeros(len(X))}, "one class"),
        ({"y": np.full(len(X), np.nan)}, "NaN"),
        ({"y": [0, 1]}, "inconsistent"),
        ({"sample_weight": -np.ones(len(X))}, "Negative"),
        ({"eval_set": [(X, np.arange(len(X)) % 3)]}, "unseen"),
    ],
)
def test_a_fit_that_fails_leaves_the_model(family, change, words):
    model = fitted(estimator(boost, family, "binary", n_estimators=2), "binary", X, SIGNAL)
    before = outputs(model, X)
    with pytest.raises(ValueError, match=words):
        model.fit(**{"X": X, "y": targets("binary", SIGNAL), **change})
    np.testing.assert_array_equal(outputs(model, X), before)
