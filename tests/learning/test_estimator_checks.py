"""scikit-learn's own checks of each estimator."""

import warnings

import pytest
from sklearn.utils.estimator_checks import check_estimator

from sateen import boost, ml

SMALL = {"n_estimators": 10}
ESTIMATORS = [
    *(getattr(ml, name)(**(SMALL if "Forest" in name else {})) for name in ml.__all__),
    *(kind(**SMALL) for kind in (boost.XGBClassifier, boost.XGBRegressor)),
    *(kind(n_estimators=20, min_child_samples=1) for kind in (boost.LGBMClassifier, boost.LGBMRegressor)),
]
WEIGHTS = [f"check_sample_weight_equivalence_on_{kind}_data" for kind in ("dense", "sparse")]
# scikit-learn's own estimators fail each of these too.
EXCEPTED = {
    **dict.fromkeys(["SVC", "SVR"], dict.fromkeys(WEIGHTS, "two fits agree only as far as `tol`")),
    **dict.fromkeys(
        ["KMeans", "RandomForestClassifier", "RandomForestRegressor"],
        dict.fromkeys(WEIGHTS, "random draws depend on the rows' order"),
    ),
    "Ridge": {"check_non_transformer_estimators_n_iter": "a direct solver counts no steps"},
}


@pytest.mark.parametrize("estimator", ESTIMATORS, ids=lambda each: type(each).__name__)
def test_they_pass(estimator):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        results = check_estimator(estimator, on_fail=None, on_skip=None)
    failed = {each["check_name"]: repr(each["exception"])[:400] for each in results if each["status"] == "failed"}
    print(
        type(estimator).__name__,
        *(sum(each["status"] == kind for each in results) for kind in ("passed", "failed", "skipped")),
    )
    assert failed.keys() == EXCEPTED.get(type(estimator).__name__, {}).keys(), failed
