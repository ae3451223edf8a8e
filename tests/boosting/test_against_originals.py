"""Files pass both ways between us and XGBoost and LightGBM, and our models are as good as theirs."""

import lightgbm
import numpy as np
import pytest
import scipy.sparse
import xgboost
from sklearn import metrics

from boosting.tables import estimator, fitted, outputs, table, targets
from sateen import boost

ORIGINALS = {"XGB": xgboost, "LGBM": lightgbm}
CASES = [
    *((family, task, {}) for family in ORIGINALS for task in ("regression", "binary", "classes", "ranking")),
    ("XGB", "counts", {"objective": "count:poisson"}),
    ("XGB", "positive", {"objective": "reg:gamma"}),
    ("XGB", "counts", {"objective": "reg:tweedie"}),
    ("XGB", "regression", {"objective": "reg:absoluteerror"}),
    ("XGB", "regression", {"objective": "reg:pseudohubererror", "huber_slope": 2.0}),
    ("XGB", "regression", {"objective": "reg:quantileerror", "quantile_alpha": 0.3}),
    ("XGB", "ranking", {"objective": "rank:pairwise"}),
    (
        "XGB",
        "binary",
        {
            "grow_policy": "lossguide",
            "max_leaves": 9,
            "max_depth": 0,
            "scale_pos_weight": 3,
            "gamma": 1,
            "reg_alpha": 2,
        },
    ),
    (
        "XGB",
        "regression",
        {
            "subsample": 0.7,
            "colsample_bytree": 0.9,
            "colsample_bynode": 0.8,
            "max_delta_step": 0.5,
            "n_estimators": 60,
            "learning_rate": 0.1,
        },
    ),
    *(("LGBM", "regression", {"objective": name}) for name in ("l1", "huber", "quantile")),
    *(("LGBM", "positive", {"objective": name}) for name in ("poisson", "gamma", "tweedie")),
    (
        "LGBM",
        "binary",
        {"class_weight": "balanced", "max_depth": 3, "reg_lambda": 5, "subsample": 0.8, "subsample_freq": 2},
    ),
]
(X, SIGNAL), (UNSEEN, UNSEEN_SIGNAL) = table(6000), table(6000, seed=1)


def loss(task, model, parameters):
    truth, found = targets(task, UNSEEN_SIGNAL), outputs(model, UNSEEN)
    if task == "ranking":
        return 1.1 - metrics.ndcg_score(truth.reshape(-1, 30), found.reshape(-1, 30))
    if "quantile" in parameters.get("objective", ""):
        return metrics.mean_pinball_loss(truth, found, alpha=parameters.get("quantile_alpha", 0.9))
    return (metrics.log_loss if task in ("binary", "classes") else metrics.mean_absolute_error)(truth, found)


def loaded(library, family, task, path):
    if library is lightgbm:
        return lightgbm.Booster(model_file=path)
    model = estimator(library, family, task)
    model.load_model(path)
    return model


@pytest.mark.parametrize(("family", "task", "parameters"), CASES)
def test_each_predicts_from_the_others_file(family, task, parameters, tmp_path):
    ours, theirs = (
        fitted(estimator(each, family, task, **parameters), task, X, SIGNAL) for each in (boost, ORIGINALS[family])
    )
    assert loss(task, ours, parameters) < 1.05 * loss(task, theirs, parameters)
    path = tmp_path / "model.json"
    reordered = UNSEEN.assign(word=UNSEEN.word.cat.reorder_categories(sorted(UNSEEN.word.cat.categories)))
    for writer, reader in ((ours, ORIGINALS[family]), (ours, boost), (theirs, boost)):
        getattr(writer, "booster_", writer).save_model(path)
        expected, found = outputs(writer, UNSEEN), outputs(loaded(reader, family, task, path), reordered)
        np.testing.assert_allclose(
            found, expected[:, 1] if found.ndim < expected.ndim else expected, rtol=1e-5, atol=1e-5
        )


@pytest.mark.parametrize(
    ("family", "task", "parameters"),
    [
        ("XGB", "regression", {"booster": "dart", "rate_drop": 0.3}),
        ("XGB", "classes", {"num_parallel_tree": 3, "subsample": 0.5}),
        ("XGB", "binary", {"objective": "binary:logitraw"}),
        ("XGB", "regression", {"gamma": 30, "tree_method": "exact", "enable_categorical": False}),
        ("LGBM", "regression", {"zero_as_missing": True}),
        ("LGBM", "regression", {"use_missing": False}),
        ("LGBM", "regression", {"min_child_samples": 10**6}),
        ("LGBM", "binary", {"boosting_type": "rf", "subsample": 0.5, "subsample_freq": 1, "sigmoid": 2}),
        ("LGBM", "classes", {"objective": "multiclassova"}),
    ],
)
def test_models_that_only_they_can_train_survive_a_visit(family, task, parameters, tmp_path):
    plain, unseen = (each[["a", "b", "c"]].to_numpy(copy=True) for each in (X, UNSEEN))
    unseen[::5, 2] = np.nan
    theirs, path = (
        fitted(estimator(ORIGINALS[family], family, task, **parameters), task, plain, SIGNAL),
        tmp_path / "model.json",
    )
    getattr(theirs, "booster_", theirs).save_model(path)
    ours = loaded(boost, family, task, path)
    np.testing.assert_allclose(outputs(ours, unseen), outputs(theirs, unseen), rtol=1e-5, atol=1e-5)
    leaves = [
        each.apply(unseen) if family == "XGB" else each.predict(unseen, pred_leaf=True) for each in (ours, theirs)
    ]
    np.testing.assert_array_equal(leaves[0], leaves[1].reshape(len(unseen), -1))
    if "booster" not in parameters:
        np.testing.assert_allclose(ours.feature_importances_, theirs.feature_importances_, rtol=1e-4)
    ours.save_model(path)
    expected, found = outputs(theirs, unseen), outputs(loaded(ORIGINALS[family], family, task, path), unseen)
    np.testing.assert_allclose(found, expected[:, 1] if found.ndim < expected.ndim else expected, rtol=1e-5, atol=1e-5)


@pytest.mark.parametrize("family", ORIGINALS)
@pytest.mark.parametrize("task", ["regression", "binary", "classes"])
@pytest.mark.parametrize("form", [np.asarray, scipy.sparse.csr_matrix])
def test_with_few_values_the_trees_are_theirs(family, task, form):
    random = np.random.default_rng(0)
    x = random.integers(0, 9, (2000, 4)).astype(float)
    signal, weights = (x[:, 0] * x[:, 1] - x[:, 2]) / 20 + random.normal(size=2000), random.random(2000) + 0.5
    # Below a node where a feature gains nothing, as a penalty can bring about, LightGBM does not try it again.
    own = {"min_child_samples": 1} if family == "LGBM" else {"reg_lambda": 2, "reg_alpha": 0.5}
    models = (estimator(each, family, task, n_estimators=3, max_depth=3, **own) for each in (boost, ORIGINALS[family]))
    ours, theirs = (fitted(each, task, form(x), signal, sample_weight=weights) for each in models)
    np.testing.assert_allclose(outputs(ours, form(x)), outputs(theirs, form(x)), atol=2e-5)
    np.testing.assert_allclose(ours.feature_importances_, theirs.feature_importances_, rtol=1e-4)


@pytest.mark.parametrize(
    ("task", "names"),
    [
        (
            "positive",
            [
                "rmse",
                "mae",
                "mape",
                "rmsle",
                "poisson-nloglik",
                "gamma-deviance",
                "gamma-nloglik",
                "tweedie-nloglik@1.4",
            ],
        ),
        ("binary", ["logloss", "error", "error@0.7", "auc"]),
        ("classes", ["mlogloss", "merror", "auc"]),
        ("ranking", ["ndcg", "ndcg@5"]),
    ],
)
def test_metrics_are_xgboosts(task, names):
    named = {"eval_group": [[30] * 200]} if task == "ranking" else {}
    ours = estimator(
        boost,
        "XGB",
        task,
        eval_metric=names,
        n_estimators=3,
        **({"objective": "reg:gamma"} if task == "positive" else {}),
    )
    fitted(ours, task, X, SIGNAL, eval_set=[(UNSEEN, targets(task, UNSEEN_SIGNAL))], verbose=False, **named)
    theirs = xgboost.Booster({"eval_metric": names}, model_file=ours.get_booster().save_raw())
    theirs.set_param([("eval_metric", name) for name in names])
    data = xgboost.DMatrix(
        UNSEEN, targets(task, UNSEEN_SIGNAL), enable_categorical=True, group=named.get("eval_group", [None])[0]
    )
    expected = dict(each.removeprefix("eval-").split(":") for each in theirs.eval(data).split("\t")[1:])
    for name in names:
        assert ours.evals_result()["validation_0"][name][-1] == pytest.approx(float(expected[name]), rel=1e-4), name


def test_lightgbms_callbacks_serve():
    history, named = {}, {"eval_set": [(UNSEEN[:200], UNSEEN_SIGNAL[:200])], "eval_metric": "l1"}
    model = estimator(boost, "LGBM", "regression", n_estimators=500, learning_rate=0.5)
    model.fit(
        X[:500],
        SIGNAL[:500],
        callbacks=[lightgbm.early_stopping(5, True), lightgbm.record_evaluation(history)],
        **named,
    )
    errors = history["valid_0"]["l1"]
    assert model.best_iteration_ == np.argmin(errors) + 1 == len(errors) - 5 == model.n_estimators_
    assert abs(model.predict(UNSEEN[:200]) - UNSEEN_SIGNAL[:200]).mean() == pytest.approx(
        model.best_score_["valid_0"]["l1"]
    )
