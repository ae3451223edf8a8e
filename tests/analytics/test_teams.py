"""Fits over Dask's workers, and fits that are interrupted."""

import os
import signal
import subprocess
import time

import dask.array as da
import dask.dataframe as dd
import distributed
import numpy as np
import pandas as pd
import pytest

import sateen.dask
from harness import PYTHON
from sateen import boost, ml

pytestmark = pytest.mark.full

RANDOM = np.random.default_rng(0)
X = RANDOM.normal(size=(4000, 5))
SIGNAL = X[:, 0] * X[:, 1] + X[:, 2]


@pytest.fixture(scope="module")
def client():
    earlier = dict(os.environ)
    with sateen.dask.LocalCluster(n_workers=2, dashboard_address=None) as cluster, distributed.Client(cluster) as made:
        yield made
    os.environ.clear()
    os.environ.update(earlier)


def test_boosting_over_workers_gives_the_same_model(client):
    table = pd.DataFrame(X).add_prefix("x").assign(label=np.sort(np.digitize(SIGNAL, [0, 1])))
    spread = dd.from_pandas(table, 4).to_backend("sateen").persist()
    distributed.wait(spread)
    assert all(client.has_what().values())
    features = spread.drop(columns="label")
    found = boost.XGBClassifier(n_estimators=5).fit(features, spread.label).predict_proba(features).compute()
    np.testing.assert_array_equal(
        found, boost.XGBClassifier(n_estimators=5).fit(table.iloc[:, :5], table.label).predict_proba(table.iloc[:, :5])
    )


def test_k_means_over_workers(client):
    spread, alone = (ml.KMeans(4, init=X[:4]).fit(x) for x in (da.from_array(X, (1000, 5)), X))
    np.testing.assert_allclose(spread.cluster_centers_, alone.cluster_centers_, atol=1e-12)
    np.testing.assert_array_equal(spread.labels_.compute(), alone.labels_)


def test_one_workers_fault_ends_the_fit_with_its_cause(client):
    x, y = da.from_array(X, (1000, 5)), np.where(np.arange(len(X)) == 3999, np.nan, SIGNAL)
    with pytest.raises(ValueError, match="NaN"):
        boost.LGBMRegressor().fit(x, da.from_array(y, 1000))
    assert boost.LGBMRegressor(n_estimators=30).fit(x, da.from_array(SIGNAL, 1000)).score(X, SIGNAL) > 0.8


@pytest.mark.parametrize(
    "work",
    [
        "boost.XGBRegressor(n_estimators=10**6).fit(x, x[:, 0])",
        "boost.XGBRegressor(n_estimators=10**6, devices=[0, 1]).fit(x, x[:, 0])",
        "ml.RandomForestRegressor(10**5).fit(x[:3000], x[:3000, 0])",
        "ml.NearestNeighbors(p=3, algorithm='brute').fit(x).kneighbors()",
        "graph.betweenness_centrality(graph.from_edges(*(x[:, :2].T * 1e5).astype(int)))",
    ],
)
def test_ctrl_c_ends_a_long_fit(work):
    script = f"""
import numpy as np
from sateen import boost, graph, ml
x = np.random.default_rng(0).random((100_000, 4))
try:
    print("begun", flush=True)
    {work}
except KeyboardInterrupt:
    print(ml.StandardScaler().fit(x).n_samples_seen_)
"""
    with subprocess.Popen(
        [PYTHON, "-c", script], stdout=subprocess.PIPE, text=True, env=os.environ | {"SATEEN_CPU_DEVICES": "2"}
    ) as child:
        try:
            assert child.stdout.readline() == "begun\n"
            time.sleep(1.5)
            child.send_signal(signal.SIGINT)
            assert child.communicate(timeout=200)[0] == "100000.0\n"
        finally:
            child.kill()
