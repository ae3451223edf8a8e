"""What is not native goes to pandas with the columns that it needs, and says so once."""

import collections
import io
import pickle
import warnings

import numpy as np
import pandas
import pytest

import sateen.frame as pd
from frames.comparing import assert_same, check, run, table
from sateen.frame import _fallback
from sateen.frame._column import Column

# Each with the columns that may go to the host.
NOT_NATIVE = {
    "df.x.interpolate(limit=1)": "x",
    "df.x.apply(lambda v: v * 2)": "x",
    "df.groupby('k').x.agg(lambda v: v.iloc[0])": "k x",
    "df.groupby('k').agg(a=('x', lambda v: v.iloc[0]))": "k x",
    "df.groupby('k')[['x']].apply(lambda g: pd.Series({'a': g.x.iloc[0], 'b': 1}))": "k x",
    "df.groupby('k').s.apply(pd.Series.value_counts)": "k s",
    "df.groupby('objects').x.sum()": "objects x",
    "df.groupby(lambda label: label % 2).x.sum()": "",
    "df.sort_values('objects', kind='stable')": "objects",
    "df.drop_duplicates(['objects', 'k'])": "objects",
    "df.merge(df[['objects', 'many']].head(3), on='objects', how='left')": "objects",
    "df.rolling(3)['x'].median()": "x",
    "df[['x', 'k']].ewm(span=3).x.mean()": "x",
    "df.pivot_table('x', 'k', 'flag', lambda v: v.iloc[0])": "x k flag",
    "df.astype({'x': 'float16', 'k': 'int32'})": "x",
    "df.set_index('many').loc[df.many.iloc[0]:df.many.iloc[0]:1, ['x']]": "many x",
    "df[['t', 'k']].replace(str(df.t.max()), np.nan)": "t",
    "df.rename(index={0: 100})": "",
    "s = df.x; s.interpolate(limit=1, inplace=True); s": "x",
    "pd.factorize(df.s)[0]": "s",
}


@pytest.fixture(autouse=True)
def nothing_reported(monkeypatch):
    monkeypatch.delenv("SATEEN_FALLBACK", raising=False)
    monkeypatch.setattr(_fallback, "counts", collections.Counter())


@pytest.fixture
def host():
    df = table(30, 0)
    return df.assign(many=np.arange(30)[::-1], objects=pandas.Series([(k % 4,) for k in range(30)]))


def moved_by(code, df, monkeypatch):
    """The labels of the columns that go to the host."""
    labels, moved, original = {id(df[label]._column): label for label in df}, set(), Column.to_pandas
    with monkeypatch.context() as patch:
        patch.setattr(Column, "to_pandas", lambda self: moved.add(labels.get(id(self))) or original(self))
        run(code, {"pd": pd, "df": df})
    return moved - {None}


@pytest.mark.parametrize("code", NOT_NATIVE)
def test_pandas_takes_over(code, host, monkeypatch):
    df = pd.from_pandas(host)
    with pytest.warns(pd.FallbackWarning, match="not native"):
        assert moved_by(code, df, monkeypatch) == set(NOT_NATIVE[code].split())
    with warnings.catch_warnings():
        warnings.simplefilter("error", pd.FallbackWarning)
        check(code, {"df": host}, {"df": df})
    monkeypatch.setenv("SATEEN_FALLBACK", "error")
    with pytest.raises(pd.FallbackError, match="SATEEN_FALLBACK=error"):
        run(code, {"pd": pd, "df": df})


def test_the_warning_names_the_operation_and_the_line():
    with pytest.warns(pd.FallbackWarning, match="Series.corr is not native for the argument method") as caught:
        assert pd.Series([1, 2, 9]).corr(pd.Series([1, 5, 6]), method="spearman") == pytest.approx(1)
    assert [each.filename for each in caught] == [__file__]


def test_a_wrong_setting_is_named(monkeypatch):
    monkeypatch.setenv("SATEEN_FALLBACK", "never")
    with pytest.raises(ValueError, match="must be warn or error, not 'never'"):
        pd.Series([1.0]).interpolate(limit=1)


def test_a_forbidden_assignment_changes_nothing(host, monkeypatch):
    monkeypatch.setenv("SATEEN_FALLBACK", "error")
    df = pd.from_pandas(host)
    with pytest.raises(pd.FallbackError):
        df.loc[df.flag, ["x", "objects"]] = 1
    assert_same(df, host)


def test_a_mistake_gets_pandas_own_words_and_is_no_fallback(host, monkeypatch):
    monkeypatch.setenv("SATEEN_FALLBACK", "error")
    with pytest.raises(TypeError) as theirs:
        host.groupby("k").s.mean()
    with pytest.raises(TypeError) as ours:
        pd.from_pandas(host).groupby("k").s.mean()
    assert str(ours.value) == str(theirs.value)


def test_a_function_with_effects_runs_once_for_each_group(host):
    seen = []
    with pytest.warns(pd.FallbackWarning):
        pd.from_pandas(host).groupby("flag").k.agg(lambda v: (seen.append(len(v)), v.sum())[1])
    assert seen == host.groupby("flag").size().tolist()


def test_a_plot_is_no_fallback_and_moves_what_it_draws(host, monkeypatch):
    pyplot = pytest.importorskip("matplotlib.pyplot")
    monkeypatch.setenv("SATEEN_FALLBACK", "error")
    pyplot.switch_backend("agg")
    assert moved_by("df.plot.line(x='many', y='k')", pd.from_pandas(host), monkeypatch) == {"many", "k"}
    np.testing.assert_array_equal(pyplot.gca().lines[0].get_xydata(), host[["many", "k"]])
    pyplot.close("all")


def test_a_long_table_is_shown_by_its_ends(monkeypatch):
    host = table(500, 0).set_axis(pandas.date_range("2020", periods=500))
    check("repr(df), repr(df.x), df._repr_html_()", {"df": host})
    assert moved_by("repr(df)", pd.from_pandas(host), monkeypatch) == set()


def test_info_is_pandas_own(host):
    ours, theirs = io.StringIO(), io.StringIO()
    pd.from_pandas(host).info(buf=ours, memory_usage=False)
    host.info(buf=theirs, memory_usage=False)
    assert ours.getvalue() == theirs.getvalue()


def test_a_pickle_names_only_what_is_public(host):
    stored = pickle.dumps(pd.from_pandas(host))
    assert b"sateen.frame._" not in stored
    assert_same(pickle.loads(stored), host)
