"""A damaged model is refused with its cause, or else predicts within its own arrays."""

import codecs
import re

import numpy as np
import pytest

from boosting.tables import estimator, fitted, outputs, table
from sateen import boost

X, SIGNAL = table(600)
ODD = [
    b"-1",
    b"0",
    b"1",
    b"2",
    b"-7",
    b"99",
    b"2147483647",
    b"-2147483648",
    b"1e400",
    b"9" * 30,
    b"nan",
    b"NaN",
    b"[]",
    b"{}",
    b'"x"',
    b"null",
    b"",
]


@pytest.fixture(scope="module", params=["XGB", "LGBM"])
def saved(request, tmp_path_factory):
    own = {"max_depth": 3} | ({"min_data_per_group": 10} if request.param == "LGBM" else {})
    model = fitted(estimator(boost, request.param, "classes", n_estimators=1, **own), "classes", X, SIGNAL)
    model.save_model(path := tmp_path_factory.mktemp("models") / "model.json")
    return model, path.read_bytes()


def damaged(content, random):
    kind, (first, end) = random.integers(8), sorted(random.integers(len(content), size=2))
    if kind == 0:
        return content[:first] + content[end:]
    if kind == 1:
        return content[:first] + random.bytes(3) + content[first + 3 :]
    spans = [each.span() for each in re.finditer(rb"\[[^][]*\]|\w+" if kind == 2 else rb"-?\d[\d.e+-]*", content)]
    first, end = spans[random.integers(len(spans))]
    return content[:first] + ODD[random.integers(len(ODD))] + content[end:]


@pytest.mark.parametrize("count", [600, pytest.param(20_000, marks=pytest.mark.full)])
def test_random_damage(saved, count):
    (model, content), random, refused = saved, np.random.default_rng(count), 0
    for _ in range(count):
        copy = type(model)()
        try:
            copy.load_model(damaged(content, random))
        except (ValueError, NotImplementedError) as error:
            assert len(str(error)) > 20
            refused += 1
            continue
        rows = random.integers(-2, 50, (20, min(copy.n_features_in_, 1000))).astype(float)
        if rows.shape[1] == copy.n_features_in_:
            assert len(copy.predict_proba(rows, validate_features=False)) == 20
    assert count / 5 < refused < count


def test_every_cut_is_refused_and_leaves_the_model(saved):
    model, content = saved
    before, whole = outputs(model, X), len(content.rstrip()) - 1
    for size in [*range(0, whole, 97), whole - 30, whole]:
        with pytest.raises(ValueError, match="is not a model in"):
            model.load_model(content[:size])
    np.testing.assert_array_equal(outputs(model, X), before)


def test_an_editor_may_have_saved_it(saved):
    model, content = saved
    copy = type(model)(**model.get_params())
    copy.load_model(codecs.BOM_UTF8 + content.replace(b"\n", b" \r\n") + b"\r\n")
    np.testing.assert_array_equal(outputs(copy, X), outputs(model, X))
    with pytest.raises(ValueError, match="utf-8"):
        copy.load_model(content.decode().encode("utf-16"))


def test_a_save_that_fails_names_the_users_file(saved, tmp_path):
    with pytest.raises(FileNotFoundError, match=r"absent/model\.json"):
        saved[0].save_model(tmp_path / "absent/model.json")
