"""Pickles from each release must open and predict as they did. A file in `stored` is never made again.

Run this file with a new name to add the current release's.
"""

import gzip
import pickle
import sys
from pathlib import Path

import numpy as np
import pytest

from sateen import boost, ml

FOLDER = Path(__file__).with_name("stored")
X = np.sin(np.arange(120.0).reshape(40, 3) ** 2)


def results(model):
    if isinstance(model, ml.DBSCAN):
        return model.labels_
    return getattr(
        model, next(name for name in ("predict_proba", "transform", "predict", "kneighbors") if hasattr(model, name))
    )(X)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")
@pytest.mark.parametrize("path", sorted(FOLDER.iterdir()), ids=lambda path: path.name)
def test_they_open_whole(path):
    stored = pickle.loads(gzip.decompress(path.read_bytes()))
    assert len(stored) >= 21
    for model, expected in stored:
        np.testing.assert_allclose(results(model), expected, atol=1e-6, err_msg=repr(model))


if __name__ == "__main__":
    kinds = [
        *(getattr(ml, name) for name in ml.__all__),
        boost.XGBClassifier,
        boost.XGBRegressor,
        boost.LGBMClassifier,
        boost.LGBMRegressor,
    ]
    small = {"n_estimators": 2, "min_child_samples": 2, "alpha": 0.01}
    models = [
        kind(**{name: value for name, value in small.items() if name in kind().get_params()}).fit(
            X, np.digitize(X[:, 0], [-0.5, 0.5])
        )
        for kind in kinds
    ]
    with (FOLDER / f"{sys.argv[1]}.pickle.gz").open("xb") as file:
        file.write(gzip.compress(pickle.dumps([(each, results(each)) for each in models]), mtime=0))
