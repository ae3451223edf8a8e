"""Each expression gives what pandas gives, with no fallback, on tables with awkward values."""
# ruff: noqa: E501

import numpy as np
import pandas as pd
import pytest

import sateen.frame
from frames.comparing import check, table

KEYS = [
    "'k'",
    "'wide'",
    "'many'",
    "'odd'",
    "'flag'",
    "'n'",
    "'s'",
    "'c'",
    "'t'",
    "['k', 's']",
    "['wide', 'c', 'many', 'odd']",
]
AGGREGATES = ["sum", "mean", "min", "max", "count", "var", "median", "first", "last", "nunique", "any", "all", "sem"]
CASES = [
    *(
        f"df.groupby({key}, sort={sorts}, dropna={sorts}).agg(a=('x', 'sum'), b=('small', 'size'))"
        for key in KEYS
        for sorts in (True, False)
    ),
    *(f"df.groupby('k', as_index=False)[['small', 'x', 'flag', 'n']].{name}()" for name in AGGREGATES),
    *(
        f"df.groupby('s').x.{call}"
        for call in (
            "cumsum()",
            "cummax()",
            "shift(-1)",
            "rank(pct=True)",
            "ffill()",
            "bfill()",
            "cumcount()",
            "ngroup()",
            "head(2)",
            "transform('mean')",
            "quantile(0.3)",
            "agg(['min', 'std'])",
        )
    ),
    "df.groupby('k').agg({'s': 'min', 't': 'max', 'wide': 'sum', 'odd': 'sum', 'c': 'first'})",
    "df.groupby(df.k % 2).agg({'x': ['sum', 'max'], 'many': 'mean', 'k': 'prod'})",
    "df.groupby(['c', 'k'], dropna=False).size().reset_index(name='rows')",
    # With several keys, pandas takes NaN and infinity for equal.
    *(
        f"df.assign(odd=df.odd.clip(upper=1e300)).sort_values({key}, kind='stable', ascending=False, na_position='first')"
        for key in KEYS
    ),
    "df.sort_values(['s', 'odd'], ascending=[True, False], ignore_index=True)",
    *(
        f"df.drop_duplicates({key}, keep={keep})"
        for key, keep in zip(KEYS, ["'first'", "'last'", False] * 4, strict=False)
    ),
    *(
        f"df[['x', *np.atleast_1d({key}).tolist()]].merge(other[['small', *np.atleast_1d({key}).tolist()]], how='{how}')"
        for key in KEYS
        for how in ("inner", "left", "right", "outer")
    ),
    "df.merge(other.drop_duplicates('k'), on='k', how='left', suffixes=('', '_right')).drop(columns='flag_right')",
    "df[['k', 'x']].merge(other[['small', 's']].astype({'small': 'int64'}), left_on='k', right_on='small', sort=True)",
    *(f"df.{name}.value_counts()" for name in ("k", "s", "c", "x")),
    "df.nlargest(7, ['k', 'many']).k, df.many.nsmallest(3)",
    "df[(df.x > 0) | df.flag & (df.s != 'a')], df[df.n > 1], df.loc[df.c == 'u', ['x', 's']]",
    'df.query(\'k > @limit and (s == "a" | -1 < x * 2 <= 1) and c not in ["u"]\')',
    "df.iloc[1::2], df.iloc[-3:, 2:], df.tail(3), df.loc[1:3, 'x'], df.set_index('s').sort_index(kind='stable')",
    "df.k + df.small, df.x / df.k, df.wide * 2, df.n - df.k, 7 // (df.k + 9), -df.x, np.exp(df.x), df.x.round(2)",
    "(df.n > 1) & df.flag, (df.n > 1) | (df.n < 2).shift(), ~df.flag, df.x.clip(-1, 1), df.k.between(0, 1)",
    "df.x.head(-1) + df.k.tail(-1) if len(df) > 1 else df.x, df.assign(y=df.x[df.flag], z='text', w=lambda d: d.k * 2) if len(df) else df",
    "df.isna(), df.dropna(subset=['x', 's']), df.fillna({'x': 0, 's': 'none', 'n': 5}), df.ffill(), df.shift(1).drop(columns='flag')",
    "df.k.where(df.flag), df.x.mask(df.flag, df.odd), df.s.where(df.flag, 'no'), df.k.isin([0, 9]), df.s.isin(other.s)",
    "df.k.astype(float), df.small.astype('Int64'), df.wide.astype(str), df.s.astype('category'), df.c.astype(str), df.n.astype(float)",
    "df.x.cumsum(), df.small.cumsum(), df.n.cummin(), df.s.rank(method='dense'), df.k.rank(method='max', ascending=False)",
    *(
        f"df.x.rolling(4, min_periods={least}, center={least == 1}).{name}()"
        for name in ("sum", "mean", "min", "max", "std", "count")
        for least in (1, 4)
    ),
    "df.s.str.len(), df.s.str[1:-1], df.s.str.strip(), df.s.str.replace('a', 'äa'), df.s + '-' + df.s, df.s < 'b'",
    "df.s.str.contains('^a.*n|京'), df.s.str.startswith(('Z', 'a ')), df.s.str.endswith('2'), df.c.astype(str).str.upper()",
    "[getattr(df.t.dt, part) for part in ('year', 'quarter', 'month', 'day', 'dayofweek', 'dayofyear', 'days_in_month', 'hour', 'second')]",
    "df.t > '1970-01-01', df.t - pd.Timedelta(days=1), (df.t - df.t.shift()).dt.days, df.t.dt.floor('h'), df.c.cat.codes",
    "pd.concat([df, other]), pd.concat([df.x, df.s], axis=1), df.melt('s', ['x', 'k'])",
]
WITH_ROWS = [
    "[getattr(df[label], name)() for label in ('small', 'x', 'n') for name in ('sum', 'mean', 'min', 'std', 'median', 'count', 'nunique')]",
    "df.s.max(), df.t.min(), df.many.idxmax(), df.x.corr(df.k), df.iloc[0, 4], df.k.diff(), df.k.map({0: 'zero', 1: 'one'})",
    "df[['k', 'x']].describe(), df[['k', 'x']].sum(), df[['k', 'x']] - df[['k', 'x']].mean(), df.groupby('k').many.idxmin()",
    "df.pivot_table('x', 'k', 'c'), df.pivot_table('many', ['flag', 'k'], 's', 'sum', 0), df.value_counts(['k', 'flag'])",
    "repr(df), repr(df.s), df._repr_html_()",
]


@pytest.fixture(scope="module", params=[0, 200, *(pytest.param(rows, marks=pytest.mark.full) for rows in (1, 40_000))])
def tables(request):
    hosts = {"df": table(request.param, 0), "other": table(min(request.param, 30), 1)}
    return hosts, {name: sateen.frame.from_pandas(host) for name, host in hosts.items()}


@pytest.mark.parametrize("case", CASES + WITH_ROWS)
def test_expression(case, tables, monkeypatch):
    monkeypatch.setenv("SATEEN_FALLBACK", "error")
    hosts, ours = tables
    if case in WITH_ROWS and len(hosts["df"]) < 2:
        pytest.skip("needs rows")
    check(case, hosts | {"limit": -1}, ours | {"limit": -1})


@pytest.mark.parametrize("repeats", [False, True])
@pytest.mark.parametrize(
    "case",
    [
        "df.groupby(keys, sort=False).v.sum()",
        "df.groupby(keys, dropna=False).v.agg(['size', 'max'])",
        "df.drop_duplicates(keys)",
        "df.merge(other, on=keys, how='left')",
        "df.merge(other, on=keys, how='outer')",
    ],
)
def test_keys_too_wide_for_one_word(case, repeats, monkeypatch):
    monkeypatch.setenv("SATEEN_FALLBACK", "error")
    rng, keys = np.random.default_rng(0), list("abcdefg")
    rows = pd.DataFrame(rng.integers(2**30, size=(600, len(keys))), columns=keys)
    # These differ from others in one key alone.
    for k, key in enumerate(keys):
        rows.iloc[300 + k] = rows.iloc[k] + (rows.columns == key)
    if repeats:
        rows = pd.concat([rows, rows[::3]], ignore_index=True).astype("Int64")
        rows = rows.mask(rng.random(rows.shape) < 0.02)
    rows["v"] = np.arange(len(rows))
    hosts = {"df": rows[200:], "other": rows[:400]}
    ours = {name: sateen.frame.from_pandas(host) for name, host in hosts.items()}
    check(case, hosts | {"keys": keys}, ours | {"keys": keys})


@pytest.mark.parametrize("first", [0, 100])
@pytest.mark.parametrize("how", ["inner", "left", "outer"])
def test_many_categories_in_another_order(first, how, monkeypatch):
    monkeypatch.setenv("SATEEN_FALLBACK", "error")
    rng, words = np.random.default_rng(0), np.array([f"wörd {k:x}" for k in range(1000)])
    df, other = (
        pd.DataFrame({"c": pd.Categorical.from_codes(rng.integers(-1, 900, 700), rng.permutation(some)), name: 1})
        for name, some in (("a", words[:900]), ("b", words[first : first + 900]))
    )
    check(f"df.merge(other, on='c', how='{how}')", {"df": df, "other": other})
