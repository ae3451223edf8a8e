"""Lines of analysts' scripts in which our objects meet pandas' own, or a name of ours meets one of theirs."""

import functools
import io
import sys

import numpy as np
import pandas
import pytest

import sateen.frame as pd
from frames.comparing import assert_same, check, table
from harness import succeed

pytestmark = pytest.mark.filterwarnings("ignore::sateen.frame.FallbackWarning")

NATIVE = [
    "df[df.device == 'web']",
    "df.iloc[0].device",
    "df.device = 1; df",
    "s = df[['k', 'x']].mean(); s.k = 5; s",
    "df.c.value_counts().u",
    "df[df.flag.astype('category')]",
    "df[df.index > 3], df[pd.Index(df.flag)], df[df.n.gt(1).values], df[df.flag.values.astype(object)]",
    "df.loc(axis=1)[['k']], df.iloc(axis=0)[[1, 2]]",
    "df['new'] = pd.NaT; df",
    "s = df.k.to_frame().set_index(pd.to_datetime(df.index.to_series(), unit='D')); s.index.freq = 'D'; s",
    "pd.Series(np.array([2**60 + 1, 2**60 + 3, 2**60 + 5], 'M8[ns]')).quantile([0, 0.4], interpolation='nearest')",
    "df.k.astype('category').describe()",
    "pd.Categorical(df.c)",
    "pd.testing.assert_frame_equal(df, df.copy())",
    "pd.__version__",
]
THROUGH_PANDAS = [
    "df[df.flag.shift().fillna(False)]",
    "df[df.s.astype(object).str.contains('a', na=False)]",
    "df[df.index.map(lambda label: label % 2 == 0)]",
    "df['list'] = None; df.at[0, 'list'] = [1]; df.at[1, 'list'] = {'a': 2}; df.list.tolist()[:2]",
    "df.set_index(['k', 'device']).x.sort_index().to_frame().loc(axis=0)[:, 'web']",
    "pd.DataFrame(names.iloc[row] for row in range(2))",
    "pd.eval('df.k + 1')",
    "pd.get_dummies(df.device.astype('string'))",
    "df.groupby('k').x.agg(lambda v: (len(v) > 3) + (len(v) > 6))",
    "twice = pd.concat([df, df]); pd.crosstab(twice.k, twice.device, twice.x, aggfunc='sum')",
    # Our classes and functions, given to pandas.
    "df.device.str.split('e').apply(pd.Series)",
    "df.groupby('k').apply(pd.DataFrame.head, 1)",
    "df.groupby('k').many.apply(pd.Series.tolist)",
    "df[['k', 'many']].apply(partial(pd.cut, bins=2))",
    # Functions that make tables.
    "df.groupby('k').apply(lambda g: g[pd.to_numeric(g.many) > 9].x.sum())",
    "df.groupby('k').apply(lambda g: g.assign(z=pd.Series(range(len(g)), g.index[::-1])))",
    "df.groupby('k').apply(lambda g: g.join(pd.get_dummies(g.c)).merge(pd.DataFrame({'flag': [True]})))",
    "df.groupby('k').apply(lambda g: pd.Series({'is_pandas': hasattr(g, '_mgr')}))",
    # Functions that name tables.
    "sizes = names.set_index('device')['size']; df.groupby('k').apply(lambda g: g.device.map(sizes).sum())",
    "df.groupby('k').apply(lambda g: g.merge(names).assign(key=g.name))",
    "df.groupby('k').x.transform(lambda v: v.where(df.flag))",
    "df[['k', 'many']].apply(lambda v: v[df.flag].corr(df.x))",
    "held = {'names': [names]}; f = lambda g: g.merge(held['names'][0]); df.groupby('k').apply(lambda g: f(g))",
    "f = (lambda own: lambda g: g.merge(own))(names); df.groupby('k').apply(f)",
    "it = type('', (), {'f': lambda it, g: g.merge(it.own)})(); it.own = names; df.groupby('k').apply(it.f)",
    "df.groupby('k').apply(partial(lambda g, own: g.merge(own), own=names))",
]


@pytest.fixture(scope="module")
def hosts():
    df = table(30, 0).assign(device=np.resize(["web", "phone", "web"], 30))
    return {"df": df, "names": pandas.DataFrame({"device": ["phone", "web"], "size": [6, 24]})}


def agrees(code, hosts):
    ours = {name: pd.from_pandas(each) for name, each in hosts.items()}
    check(code, hosts | {"partial": functools.partial}, ours | {"partial": functools.partial})


@pytest.mark.parametrize("code", NATIVE)
def test_native(code, hosts, monkeypatch):
    monkeypatch.setenv("SATEEN_FALLBACK", "error")
    agrees(code, hosts)


@pytest.mark.parametrize("code", THROUGH_PANDAS)
def test_through_pandas(code, hosts, monkeypatch):
    monkeypatch.delenv("SATEEN_FALLBACK", raising=False)
    agrees(code, hosts)


def test_a_function_that_fails_leaves_the_module_making_our_tables(monkeypatch):
    monkeypatch.delenv("SATEEN_FALLBACK", raising=False)
    with pytest.raises(ZeroDivisionError):
        pd.Series([0]).apply(lambda value: 1 // value)
    assert type(pd.Series([0])) is pd.Series


def test_a_mask_of_objects_may_have_none_missing():
    df = pd.DataFrame({"flag": [True, False]})
    with pytest.raises(ValueError, match="Cannot mask"):
        df[df.flag.shift()]


def test_groups_refuse_a_table_that_has_lost_rows():
    df = pd.DataFrame({"k": np.arange(100)})
    grouped = df.groupby("k")
    df.drop(index=range(1, 100), inplace=True)
    with pytest.raises(ValueError, match="had 100 rows when it was grouped, and now has 1"):
        grouped.head(1)


def test_an_accessor_keeps_its_rows():
    series = pd.Series(["a", None])
    strings = series.str
    strings.len()
    series.dropna(inplace=True)
    assert_same(strings.upper(), pandas.Series(["A", None]))


@pytest.mark.parametrize("method", ["to_pickle", "to_feather"])
def test_other_writers_lose_no_file(method, tmp_path):
    path, df = tmp_path / "table", pd.DataFrame({"a": [1]})
    getattr(df, method)(path=path)
    with pytest.raises((TypeError, ValueError)):
        getattr(df.assign(b=[(each for each in "")]), method)(path)
    assert_same(df, getattr(pandas, method.replace("to", "read"))(io.BytesIO(path.read_bytes())))


def test_objects_are_converted_on_their_own_device():
    script = """
import pandas, sateen.frame as pd
df = pd.from_pandas(pandas.DataFrame({"k": [1], "text": ["2024"]}).astype({"text": object}), 1)
assert (df.text.astype(int) + pd.to_numeric(df.text) + pd.to_datetime(df.text).dt.year + df.k).item() == 6073
"""
    succeed(sys.executable, "-c", script, env={"SATEEN_DEVICE": "cpu", "SATEEN_CPU_DEVICES": "2"})
