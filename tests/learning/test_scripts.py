"""Scripts as people write them: data that nobody has scaled, scikit-learn's other tools, and slips."""

import pickle
import sys

import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from sklearn import datasets, ensemble, inspection, linear_model

import sateen.frame
from sateen import ml

RANDOM = np.random.default_rng(0)
X = RANDOM.normal(size=(100, 3))
Y = X @ [1, 2, -1] + RANDOM.normal(size=100)


@pytest.mark.parametrize(
    "model", [ml.Ridge([1e-9, 1e-8]), ml.Ridge(1e-9, positive=True), ml.LinearRegression(positive=True)], ids=repr
)
def test_columns_of_far_sizes_all_count(model):
    y, scales = np.c_[Y, 2 * Y], np.array([1e17, 1, 0.1])
    expected = linear_model.LinearRegression(positive=model.positive).fit(X, y).coef_
    np.testing.assert_allclose(model.fit(X * scales, y).coef_ * scales, expected, atol=1e-7)


@pytest.mark.filterwarnings("error::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize(
    ("classes", "form", "parameters"),
    [
        (3, np.asarray, {"solver": "newton-cholesky"}),
        (2, scipy.sparse.csr_array, {"solver": "newton-cg", "fit_intercept": False}),
        (2, np.asarray, {"solver": "liblinear"}),
        (2, np.asarray, {"solver": "liblinear", "l1_ratio": 1}),
    ],
)
def test_newtons_solvers_need_no_scaling(classes, form, parameters):
    x, y = datasets.load_wine(return_X_y=True)
    x, y = x[:, [0, 1, 4, 12]], y % classes
    theirs = linear_model.LogisticRegression(**parameters, tol=1e-8, max_iter=10_000, random_state=0).fit(x, y)
    found = ml.LogisticRegression(**parameters).fit(form(x), y).predict_proba(x)
    np.testing.assert_allclose(found, theirs.predict_proba(x), atol=2e-3)


def test_a_forests_partial_dependence():
    x, parameters = X.round(), {"bootstrap": False, "max_depth": sys.maxsize, "min_samples_leaf": 15}
    found, expected = (
        inspection.partial_dependence(each.RandomForestRegressor(2, **parameters).fit(x, Y), x, [2, 0])["average"]
        for each in (ml, ensemble)
    )
    np.testing.assert_allclose(found, expected, atol=1e-6)


@pytest.mark.parametrize("model", [ml.StandardScaler(), ml.PCA(2), ml.TruncatedSVD(), ml.KMeans(2)], ids=repr)
def test_pandas_output_keeps_the_index_of_our_frame(model):
    table = pd.DataFrame(X, pd.RangeIndex(100, 0, -1), ["a", "b", "c"])
    ours = sateen.frame.from_pandas(table)
    for found in (model.set_output(transform="pandas").fit_transform(ours), model.transform(ours)):
        pd.testing.assert_frame_equal(found, model.transform(table))


def test_a_pickle_keeps_the_metric_that_was_fitted():
    model = ml.NearestNeighbors(p=1).fit(X).set_params(metric="hamming")
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(model)).kneighbors(), model.kneighbors())


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: ml.LogisticRegression(penalty="elasticnet", l1_ratio=None).fit(X, Y > 0), "l1_ratio"),
        (lambda: ml.LogisticRegression(warm_start=True).fit(X, Y > 0).fit(X, np.arange(100) % 3), "warm start"),
        (lambda: ml.NearestNeighbors().fit(X).radius_neighbors(X, -1), "radius"),
        (lambda: ml.DBSCAN(metric="minkowski", p=0).fit(X), "p must"),
        (lambda: ml.KNeighborsClassifier(weights=np.zeros_like).fit(X, Y > 0).predict(X), "zero weights"),
    ],
)
def test_a_slip_is_named(call, words):
    with pytest.raises(ValueError, match=words):
        call()
