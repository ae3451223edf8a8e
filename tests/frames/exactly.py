"""Compares with pandas to the last bit, and with its dtypes."""

import warnings

import numpy as np
import pandas
import pytest

import sateen.frame


@pytest.fixture(autouse=True)
def no_fallback(monkeypatch):
    monkeypatch.setenv("SATEEN_FALLBACK", "error")


def assert_identical(ours, theirs):
    if isinstance(theirs, tuple | list):
        for part, other in zip(ours, theirs, strict=True):
            assert_identical(part, other)
    elif isinstance(theirs, pandas.DataFrame):
        pandas.testing.assert_frame_equal(ours.to_pandas(), theirs, check_exact=True, check_freq=False)
    elif isinstance(theirs, pandas.Series):
        pandas.testing.assert_series_equal(ours.to_pandas(), theirs, check_exact=True, check_freq=False)
    else:
        assert ours == theirs


def assert_agree(case, host, **names):
    """The case is an expression of `df`."""
    with warnings.catch_warnings(action="ignore"):
        expected = eval(case, {"np": np, "pd": pandas, "df": host, **names})
        found = eval(case, {"np": np, "pd": sateen.frame, "df": sateen.frame.from_pandas(host), **names})
    assert_identical(found, expected)
