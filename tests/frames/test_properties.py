"""Random small tables of extreme values give what pandas gives, with no fallback."""

import numpy as np
import pandas
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import sateen.frame
from frames.comparing import assert_same, check

seeded = settings(max_examples=60, derandomize=True, deadline=None, database=None, suppress_health_check=HealthCheck)


def integers(dtype):
    limits = np.iinfo(dtype)
    return st.sampled_from([limits.min, limits.max, limits.max - 1, 0, 1, 2])


def or_missing(values):
    return st.none() | values


TEXTS = st.sampled_from(["", "a", "é", "e\u0301", "😀", "\uffff", "a" * 40]) | st.text(max_size=3)
VALUES = {
    **{dtype: integers(dtype) for dtype in ("int8", "int64", "uint64")},
    "bool": st.booleans(),
    "float64": st.sampled_from([np.nan, 0.0, -0.0, 1.5, -2.25, 2.0**-30, 2.0**20]),
    "Int64": or_missing(integers("int64")),
    "boolean": or_missing(st.booleans()),
    "str": or_missing(TEXTS),
    "category": or_missing(st.sampled_from("cab")),
    "datetime64[s]": or_missing(st.sampled_from([-(10**10), -1, 0, 86_400, 10**10])),
}
ANY, NUMBERS = list(VALUES), ["int8", "int64", "uint64", "bool", "float64", "Int64"]


@st.composite
def frames(draw, **dtypes):
    rows = draw(st.integers(0, 12))

    def column(dtype):
        pool = draw(st.lists(VALUES[dtype], min_size=1, max_size=4))
        values = draw(st.lists(st.sampled_from(pool), min_size=rows, max_size=rows))
        return pandas.Series(values, dtype=pandas.CategoricalDtype(list("cab")) if dtype == "category" else dtype)

    columns = {label: column(draw(st.sampled_from(choices))) for label, choices in dtypes.items()}
    return pandas.DataFrame(columns).assign(row=range(rows))


@pytest.fixture(autouse=True)
def no_fallback(monkeypatch):
    monkeypatch.setenv("SATEEN_FALLBACK", "error")


@seeded
@given(frames(a=ANY, b=ANY))
def test_a_frame_comes_back_as_it_went(df):
    assert_same(sateen.frame.from_pandas(df), df)


@seeded
@given(frames(a=ANY, b=ANY, v=NUMBERS), st.sampled_from(["'a'", "['a', 'b']"]), st.booleans(), st.booleans())
def test_groups(df, keys, sort, dropna):
    names = "['sum', 'prod', 'min', 'count', 'nunique', 'first']"
    check(f"df.groupby({keys}, sort={sort}, dropna={dropna}).v.agg({names})", {"df": df})


@seeded
@given(frames(a=ANY, v=NUMBERS), st.sampled_from(["cumsum()", "cummax()", "shift()", "rank()", "transform('max')"]))
def test_transforms(df, call):
    check(f"df.groupby('a', dropna=False).v.{call}", {"df": df})


@seeded
@given(st.data(), st.sampled_from(ANY), st.sampled_from(["inner", "left", "right", "outer", "left_anti"]))
def test_merges(data, dtype, how):
    left, right = (data.draw(frames(key=[dtype], v=ANY)) for _ in range(2))
    check(f"left.merge(right, on='key', how='{how}')", {"left": left, "right": right})


@seeded
@given(frames(a=ANY, b=ANY), st.booleans(), st.booleans(), st.sampled_from(["first", "last"]))
def test_orders_and_repeats(df, first, second, end):
    check(f"df.sort_values(['a', 'b'], ascending=[{first}, {second}], na_position='{end}')", {"df": df})
    check(f"df.drop_duplicates(['a', 'b'], keep='{end}'), df.a.value_counts(dropna={first})", {"df": df})


@seeded
@given(
    frames(v=NUMBERS, w=NUMBERS), st.sampled_from(["sum()", "max()", "cumsum()", "dropna()", "ffill()", "nunique()"])
)
def test_whole_columns_wrap_and_skip_as_pandas_does(df, call):
    check(f"df.v.{call}", {"df": df})


@seeded
@given(st.data(), st.sampled_from(["int64", "float64", "str"]))
def test_alignment(data, dtype):
    left, right = (data.draw(frames(key=[dtype], v=["int64", "float64"])) for _ in range(2))
    check("left.set_index('key').v + right.set_index('key').v", {"left": left, "right": right})
