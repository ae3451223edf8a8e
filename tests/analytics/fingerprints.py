"""Prints a hash of each result that is to be the same, bit for bit, on every device and on any team of them."""

import hashlib
import sys

import numpy as np

from sateen import boost, graph, ml

random = np.random.default_rng(0)
x = random.normal(size=(6000, 9))
x[:, 8] = random.integers(12, size=len(x))
signal = x[:, 0] * x[:, 1] + x[:, 8] % 3 + random.normal(size=len(x))
classes, points = np.digitize(signal, [0, 1.5]), x.copy()
x[random.random(x.shape) < 0.05] = np.nan
spread = {"devices": range(int(sys.argv[1]))} if len(sys.argv) > 1 else {}
learner = {"tree_learner": sys.argv[2]} if len(sys.argv) > 2 else {}
sampled = {"n_estimators": 4, "subsample": 0.8, "colsample_bytree": 0.8, **spread, **learner}
edges = graph.from_edges(*(random.random((2, 9000)) ** 2 * 2000).astype(int), random.random(9000))

results = {
    "classes": boost.XGBClassifier(**sampled, colsample_bynode=0.7, feature_types=[*"qqqqqqqqc"])
    .fit(x, classes)
    .get_booster()
    .save_raw(),
    "leaves": boost.LGBMRegressor(**sampled, subsample_freq=1)
    .fit(x, signal, random.random(len(x)))
    .booster_.model_to_string()
    .encode(),
    "ranking": boost.XGBRanker(**sampled).fit(x, classes, qid=np.arange(len(x)) // 40).get_booster().save_raw(),
    "k-means": ml.KMeans(9, random_state=0, **spread).fit(points).labels_,
    "forest": ml.RandomForestClassifier(2, random_state=0, min_samples_leaf=2).fit(x, classes).predict_proba(x),
    "forest of many classes": ml.RandomForestClassifier(2, random_state=0, criterion="entropy", max_depth=5)
    .fit(x, (3 * signal).astype(int) % 19)
    .predict_proba(x),
    "regression forest": ml.RandomForestRegressor(2, random_state=0, max_depth=7).fit(x, signal).predict(x),
    "forest beside an outlier": ml.RandomForestRegressor(2, random_state=0, max_depth=7)
    .fit(x, np.where(signal == signal.max(), 1e12, signal))
    .predict(x),
    "neighbours": ml.NearestNeighbors().fit(points).kneighbors(points[:300] + 1)[0],
    "dbscan": ml.DBSCAN(0.2).fit(points[:, :3]).labels_,
    "leiden": graph.leiden_communities(edges, seed=1, as_array=True).get(),
    "distances": graph.single_source_dijkstra_path_length(edges, 0, as_array=True).get(),
}
for name, result in results.items():
    print(name, hashlib.sha256(bytes(result)).hexdigest()[:16])
