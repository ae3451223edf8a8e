"""Data for the tests of boosting: a table with missing values and categories, and each task's targets."""

import numpy as np
import pandas as pd


def table(rows=3000, seed=0):
    random = np.random.default_rng(seed)
    words = [f"w{k}" for k in range(40)]
    X = pd.DataFrame(
        {
            "a": random.normal(size=rows),
            "b": random.exponential(size=rows) * 1e6,
            "c": random.integers(-2, 3, rows),
            "word": pd.Categorical(random.choice(words, rows), words),
            "size": pd.Categorical(random.choice([30, 10, 20], rows)),
            "noise": random.random(rows).astype("float32"),
        }
    )
    signal = (
        np.sin(2 * X.a)
        + X.b / 2e6 * X.c
        + (X.word.cat.codes % 3 == 0)
        + (X["size"] == 20)
        + random.normal(0, 0.3, rows)
    )
    X.loc[random.random(rows) < 0.1 + 0.1 * (signal > 1), "a"] = np.nan
    X.loc[random.random(rows) < 0.05, "word"] = np.nan
    return X, signal.to_numpy()


def targets(task, signal):
    return {
        "regression": signal,
        "counts": np.floor(np.exp(signal.clip(-3, 3))),
        "positive": np.exp(signal.clip(-3, 3)),
        "binary": (signal > 0.7).astype(int),
        "classes": np.digitize(signal, [0, 0.8, 1.6]),
        "ranking": np.digitize(signal, [0, 0.8, 1.6]),
    }[task]


def estimator(library, family, task, **parameters):
    kind = {"binary": "Classifier", "classes": "Classifier", "ranking": "Ranker"}.get(task, "Regressor")
    own = {"enable_categorical": True} if family == "XGB" else {"verbose": -1}
    return getattr(library, family + kind)(**{"n_estimators": 20, "n_jobs": 1, **own, **parameters})


def fitted(model, task, X, signal, **named):
    return model.fit(
        X, targets(task, signal), **({"group": [30] * (len(X) // 30)} if task == "ranking" else {}), **named
    )


def outputs(model, X):
    return np.asarray(model.predict_proba(X) if hasattr(model, "predict_proba") else model.predict(X))
