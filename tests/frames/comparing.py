"""Tables with awkward values, and the comparison of an expression's outcome with pandas'."""

import warnings

import numpy as np
import pandas
import pytest

import sateen.frame

WORDS = ["", "a", "ab", " pad ", "Zürich", "zebra", "東京都", "a long common prefix 1", "a long common prefix 2", "a\0"]


def table(rows, seed):
    rng = np.random.default_rng(seed)

    def pick(values, dtype=None, share=0.0):
        return pandas.Series(np.array(values, object)[rng.integers(len(values), size=rows)], dtype=dtype).mask(
            rng.random(rows) < share
        )

    times = pandas.Timestamp("1969-12-20") + pandas.to_timedelta(rng.integers(-(10**10), 10**10, rows), unit="s")
    return pandas.DataFrame(
        {
            "k": rng.integers(-2, 3, rows),
            "small": rng.integers(-128, 128, rows).astype("int8"),
            "wide": pick([-(2**63), 2**63 - 1, 0, 2**40, -1], "int64"),
            "many": rng.integers(0, 2 * rows + 1, rows) * 1_000_003,
            "x": pandas.Series(rng.standard_normal(rows)).mask(rng.random(rows) < 0.2),
            "odd": pick([0.0, -0.0, 1.5, np.inf, -1e300, 1e-300], float, 0.2),
            "flag": rng.random(rows) < 0.5,
            "n": pick([1, 2, 30], "Int32", 0.3),
            "s": pick(WORDS, "str", 0.2),
            "c": pick(["u", "w", "v"], pandas.CategoricalDtype(["w", "unused", "v", "u"]), 0.2),
            "t": pandas.Series(times).dt.as_unit("us").mask(rng.random(rows) < 0.2),
        }
    )


def assert_same(ours, theirs):
    if isinstance(theirs, tuple | list):
        for part, other in zip(ours, theirs, strict=True):
            assert_same(part, other)
    elif isinstance(theirs, dict):
        assert_same(list(ours.items()), list(theirs.items()))
    elif isinstance(theirs, pandas.DataFrame | pandas.Series):
        is_frame = theirs.ndim == 2
        compare = pandas.testing.assert_frame_equal if is_frame else pandas.testing.assert_series_equal
        is_single = any(str(each).lower() == "float32" for each in (theirs.dtypes if is_frame else [theirs.dtype]))
        tolerance = 1e-4 if is_single else 1e-9
        if any(each.kind in "fO" and each != "str" for each in (theirs.dtypes if is_frame else [theirs.dtype])):
            compare(ours.to_pandas(), theirs, rtol=tolerance, atol=tolerance)
        else:
            compare(ours.to_pandas(), theirs, check_exact=True)
    elif isinstance(theirs, pandas.Index):
        pandas.testing.assert_index_equal(ours if isinstance(ours, pandas.Index) else ours.to_pandas(), theirs)
    elif isinstance(theirs, np.ndarray | pandas.api.extensions.ExtensionArray):
        pandas.testing.assert_series_equal(pandas.Series(ours), pandas.Series(theirs))
    elif isinstance(theirs, float | np.floating):
        assert ours == pytest.approx(theirs, nan_ok=True)
    else:
        assert ours is theirs or ours == theirs


def run(code, names):
    """The value of the last of its statements, which semicolons part."""
    *statements, last = code.split("; ")
    names = {"np": np} | {name: each.copy() if hasattr(each, "iloc") else each for name, each in names.items()}
    for statement in statements:
        exec(statement, names)
    return eval(last, names)


def check(code, hosts, ours=None, may_raise=False):
    """With `may_raise`, an error of pandas' must be ours too."""
    ours = ours or {name: sateen.frame.from_pandas(each) for name, each in hosts.items()}
    try:
        with warnings.catch_warnings(action="ignore"):
            expected = run(code, {"pd": pandas, **hosts})
    except Exception as error:
        if not may_raise:
            raise
        with pytest.raises(type(error)) as raised:
            run(code, {"pd": sateen.frame, **ours})
        if isinstance(raised.value, sateen.frame.FallbackError):
            raise raised.value from None
    else:
        assert_same(run(code, {"pd": sateen.frame, **ours}), expected)
