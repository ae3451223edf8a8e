"""The forms in which analysts write each operation give what pandas gives, errors too, with no fallback.

A line stands for every choice among its alternatives, ⟨a|b⟩, and `$` for each column's label in turn.
"""
# ruff: noqa: E501

import re

import numpy as np
import pandas
import pytest

import sateen.frame
from frames.comparing import check, table

LABELS = ["k", "u", "x", "flag", "n", "F", "s", "c", "oc", "t", "d"]
FORMS = {
    "groupby": """
df.groupby('k').$.⟨sum|prod|mean|median|min|first|count|size|nunique|var|skew|kurt|any|idxmax|quantile|cumsum|cummin|rank|ffill⟩()
df.groupby('c', observed=False).$.⟨sum|prod|mean|count|size|all⟩()
df.groupby('k').$.⟨sum(skipna=False)|first(skipna=False)|all(skipna=False)|cummax(skipna=False)|sum(min_count=5)|quantile([.2, .7])|bfill(limit=1)|rank('dense', na_option='top', pct=True)|agg(['size', 'count'])⟩
df.groupby('s').⟨k|x|n|F⟩.⟨cumsum()|shift()|diff()|pct_change()|transform('max')|transform('size')|nlargest(2)⟩
df.groupby(['$', 'c'], observed=False, ⟨|sort=False, dropna=False⟩).x.sum()
df.groupby(⟨'k'|['k', 'flag'], sort=False⟩)⟨.x|[['x', 'many']]⟩.⟨nth([0, -1])|tail(2)|head(-1)|cumcount(ascending=False)|ngroup()⟩
df.groupby(⟨'k'|['k', 's']⟩, ⟨|as_index=False⟩)[['x', 'many']].⟨describe()|size()|agg(['sum', 'max'])|agg({'x': ['median', 'std']})|agg(a=('x', 'min'), b=pd.NamedAgg('many', 'size'))⟩
df.groupby('k')⟨[['x', 'many']].corr()|[['x', 'many']].cov()|.x.corr(df.many)|.get_group(1)|.groups|.indices|.ngroups|.mean()|.nothing|['nothing']⟩
df.dropna(subset='c').groupby(⟨'c'|['c', 'k']⟩, observed=False).groups
df.assign(same=0.1).groupby('k').same.std() == 0
list(df.groupby(⟨'k'|['k']|['k', 's']|'c', observed=False⟩))
df.x.groupby(⟨df.k.head(9)|df.k.to_numpy()|{0: 'a', 1: 'b', 2: 'a'}|[df.k, df.flag]|level=0|list(df.k)|'nothing'|[1, 2]⟩).sum()
df.groupby(⟨pd.Grouper(key='k')|[pd.Grouper(key='k'), 's']|df.k|df.k * 1, as_index=False⟩)[['x']].sum()
df.groupby('k', sort=False).⟨s|n|flag⟩.value_counts(⟨|normalize=True, dropna=False⟩), df.groupby('k').c.value_counts().sort_index()
""",
    "functions of groups": """
df.groupby(⟨'k'|'s'⟩)⟨.x|[['x', 'many']]⟩.⟨agg(lambda v: v.max() - v.min())|agg([np.mean, len])|agg(pd.Series.nunique)|filter(lambda g: len(g) > 3)⟩
df.groupby(⟨'k'|'s'⟩)⟨.x|[['x', 'many']]⟩.transform(lambda v: ⟨(v - v.mean()) / v.std()|v.fillna(v.median())|v.sum()⟩)
df.groupby('k', ⟨|as_index=False⟩).apply(lambda g: pd.Series({'r2': ⟨g['x'].corr(g['many']) ** 2|g.x.sum()⟩, 'n': len(g)}))
df[['k', 'x', 'many']].groupby('k').apply(lambda g: ⟨pd.Series({'r2': g.corr()['x']['many'] ** 2})|(g.x * g.many).sum() / g.many.sum()⟩)
""",
    "merge": """
df[['many', '$']].merge(other[['small', '$']], how='⟨left|outer|right_anti⟩', indicator=True)
df.set_index('$')[['many']].join(other.set_index('$').many.rename('m'), how='⟨inner|outer⟩')
df[['many', 's']].join(other.set_index('s').many.rename('m'), on='s', how='⟨inner|left|right|outer⟩')
df.set_index('k')[['many']].merge(other[['k', 'many']], left_index=True, right_on='k', how='⟨inner|left|right|outer⟩')
df[['many', '⟨k|small|n⟩']].set_axis(['a', 'key'], axis=1).merge(other[['many', '⟨k|small|F⟩']].set_axis(['b', 'key'], axis=1).round(), how='⟨left|outer⟩')
df[['t', 'k']].merge(df[['t', 'x']].astype({'t': 'M8[s]'}).head(5), how='⟨left|outer⟩')
df[['c', 'k']].merge(other[['x']].assign(c=other.c.astype(str).astype('category')), how='⟨inner|left|right|outer⟩')
df.groupby('k').x.mean().to_frame().merge(⟨other[['k', 's']]|other.groupby('k').s.max()⟩, on='k', how='⟨left|outer⟩')
df[['k', 'flag']].join(other.groupby(['k', 'flag']).s.max(), on=['k', 'flag'])
df[['k', 'x']].merge(other[['k', 'x']], ⟨how='cross'|on='k', validate='m:1'|on='k', validate='m:m'|on='q'|on='k', suffixes=(None, None)|left_on='k'|how='up'⟩)
a, b = (d[['⟨t|many⟩', 'k', 'x']].dropna().pipe(lambda d: d.sort_values(d.columns[0], kind='stable')) for d in (df, pd.concat([other, df.head(3)]))); pd.merge_asof(a, b, on=a.columns[0], direction='⟨backward|forward|nearest⟩', ⟨|by='k', allow_exact_matches=False⟩)
a = df[['k', 'x']].sort_values('k', kind='stable'); pd.merge_asof(a⟨|.iloc[::-1]⟩, pd.DataFrame({'at': [-2, 1], 'v': [7, 8]}), left_on='k', right_on='at', tolerance=1)
df[['k']].merge(other[['s']], left_on='k', right_on='s')
""",
    "loc and iloc": """
df.loc[⟨2|2:5|[3, 1]|df.flag|lambda d: d.k > 0|99|[1, 99]⟩⟨|, 'x'|, ['s', 'x']|, 'k':'wide'⟩]
df.iloc[⟨-1|2:5|[3, -1]|::-2|99|[]⟩⟨|, 1|, [4, 0]⟩]
df.dropna(subset='s').set_index('s').sort_index(kind='stable').loc[⟨'b'|'a':'b'|['b', 'ab']|'nothing'⟩, 'many']
df.groupby(['k', 's'])[['x', 'many']].sum()⟨.loc[1]|.loc[1, 'x']|.loc[(1, 'b'), 'x']|.loc[(9, 'b')]|.xs('b', level='s')|.swaplevel().sort_index()|.reset_index(level=1)|.sort_index(level=1, ascending=False)|.drop(1)|.rename_axis(['a', 'b'])⟩
df.assign(t=pd.date_range('2020-01-25', periods=len(df), freq='⟨D|17h⟩').to_numpy()).set_index('t').x⟨.loc['2020-02']|.loc['2020-01-27']|.loc['2020-01-28':'2020-02']|.index.month⟩
df.loc[⟨df.flag|[1, 3]⟩, '$'] = ⟨1|np.nan|df.$.iloc[::-1]⟩; df.$
df.loc[⟨df.flag|:⟩, 'new'] = ⟨1|'a'|df.x⟩; df.new
df.loc[df.flag, ['x', 'k']] = ⟨0|df[['x', 'k']] * 2⟩; df.at[1, 's'] = 'q'; df.iat[2, 0] = 5; df.iloc[[1, 2], 4] = [5, 6]; df
d = df[['k', 'x']]⟨|[df.flag]⟩; d.loc[⟨99] = [1, 2.5]|99, 'x'] = 1|99] = d.sum()⟩; d
d = df[['k', 'x']]; d.loc['total'] = d.sum(); s = df.x; s[99] = 1; d, s
s = df.x; s[⟨s > 0|2|1:3⟩] = 9; s, df.x
""",
    "columns and alignment": """
df[⟨'new'|'k'⟩] = ⟨1|'a'|None|df.x[df.flag]|np.arange(len(df))|list(df.s)|df.index|pd.Timestamp('2020')|[1]⟩; df
df[['a', 'k']] = df[['x', 's']]; df.insert(1, 'q', df.k); del df['x']; df.pop('s'), df
[isinstance(d.index, kind) for d in (df, df.set_index('t'), df.set_index(['k', 's'])) for kind in (pd.RangeIndex, pd.DatetimeIndex, pd.MultiIndex)]
df.set_axis(pd.MultiIndex.from_frame(df[['k', 'flag']])), df.set_axis(pd.DatetimeIndex(df.t))
d = pd.DataFrame(); d['a'] = ⟨df.x[df.flag]|[1, 2]⟩; d['b'] = 1; d
s = df.x.head(5); s += df.k.tail(-2); s
pd.DataFrame({'a': df.x[df.flag], 'b': df.s.head(5), 'c': 1}), pd.DataFrame({'a': np.arange(3), 'b': np.ones(3)})
df.drop_duplicates('$').set_index('$').many + other.drop_duplicates('$').set_index('$').many
d = df[['k', 'x']]; ⟨d.div(df.many, axis=0)|d + other[['x', 'many']]|d.add(other[['k', 'x']], fill_value=0)|d[d > 0]|d.where(d > 0, -d)|d.fillna(d.mean())|np.maximum(d.x, 0)|d.x == other.x|d.x.align(other.x)|d.columns[d.isna().any()]⟩
df.⟨select_dtypes('number')|filter(like='a')|rename(columns=str.upper)|sort_index(axis=1)|drop([1, 2])|drop(99)|reindex([2, 99])|reindex(columns=['x', 'q'])|set_index('k', append=True)|reset_index(names='i')|sample(3, random_state=1)⟩
""",
    "values": """
df.$.⟨sum|mean|median|max|std|skew|idxmax|describe|mode|unique|value_counts|shift|dropna⟩()
df.⟨k|x⟩.⟨where(df.flag, df.x)|mask(df.flag, 0.5)|clip(-0.5)|replace({0: np.nan, 1: 7})|isin([1, 2.0])|shift(1, fill_value=0)|pct_change()|quantile([0.1, 0.5], interpolation='nearest')|agg(['sum', 'count'])⟩
df[['k', 'x', 'u']].⟨sum|min|std|nunique|any|idxmax|quantile|corr|cov|cumsum|rank⟩()
df[['k', 'x']].⟨sum|mean|max|all|count⟩(axis=1), df[['n', 'k']].sum(), df[['k', 's', 't']].max()
df.⟨count()|isna().any(axis=None)|describe()|describe(include='all')|dropna(thresh=12)|dropna(axis=1)|value_counts(['k'])|value_counts(['c', 'k'], normalize=True)|sort_values('s', key=lambda s: s.str.len(), kind='stable')⟩
df[['k', 'x']].⟨interpolate()|equals(df[['k', 'x']])|equals(other[['k', 'x']])|combine_first(df[['k', 'x']].shift().fillna(0).astype({'k': int}))|shift(2).first_valid_index()⟩
df.k.clip(df.x), df.x.clip(-1, df.k), np.maximum(df.k, df.x), np.logical_or(df.flag, df.x > 0), df.s.equals(df.s.ffill())
df.assign(same=0.1)[['same', 'x']].corr()
pd.⟨cut|qcut⟩(df.⟨x|many⟩, 3, ⟨|labels=False|retbins=True⟩), pd.cut(df.k, [-2, 0, 2], ⟨right=False|include_lowest=True, labels=['a', 'b']⟩)
""",
    "reshaping": """
pd.concat([df⟨|[['k', 'x', 's']]⟩, other[['s', 't', 'k']]], ⟨|ignore_index=True|keys=['b', 'a']|join='inner'⟩), pd.concat([pd.DataFrame(), df])
pd.concat([df.x[df.flag], ⟨other.k|other[['k', 's']]⟩], axis=1, ⟨|join='inner'|keys=['a', 'b']⟩)
df.pivot_table(⟨'x'|['many', 'x']⟩, ⟨'k'|['k', 'flag']⟩, ⟨'s'|None|['s', 'c']⟩, ⟨'count', 0|['sum', 'max']⟩)
df.pivot_table('many', 'k', 's', '⟨sum|mean⟩', margins=True), df.pivot_table(index='k', aggfunc={'x': 'sum'}, values=['x'])
pd.crosstab(df.k, df.s, ⟨|margins=True|normalize='index'|normalize=True⟩)
df⟨|.drop_duplicates(['k', 'flag'])⟩.pivot(index='k', columns='flag', values=⟨'t'|['x', 'many']⟩)
df.groupby(['k', 's'])[['x', 'many']].sum()⟨.unstack()|.x.unstack(0)|.many.unstack(fill_value=0)|.stack()|.T⟩
pd.get_dummies(⟨df.s|df.c, 'p', drop_first=True|df[['k', 's', 'c']]|df[['k', 'x']], columns=['k'], dtype=int⟩)
df.melt(⟨'k'|None⟩, ⟨['x', 'many']|['n', 'small']|'nothing'⟩, ⟨|var_name='v', ignore_index=False⟩)
""",
    "windows": """
df.groupby(⟨'s'|['k', 'flag'], sort=False⟩)⟨.x|[['x', 'many']]⟩.⟨rolling(3, min_periods=1).sum()|rolling(2, center=True).std()|expanding().max()⟩
df[['t', 'x', 'k']].dropna().sort_values('t')⟨|.groupby('k')⟩.rolling('9000D', on='t', ⟨|closed='left'⟩)⟨|.x⟩.mean()
df.x.⟨expanding(3).std()|rolling(3, closed='both').sum()|rolling(3, 1, closed='neither').count()|rolling(3).agg(['min', 'mean'])⟩
d = df[['x', 'k']].assign(t=pd.Timestamp('2020-03-20'⟨|, tz='Europe/Paris'⟩) + df.d.fillna(pd.Timedelta(0)) * 3000); d.⟨resample('36h', on='t')|set_index('t').resample('ME')|set_index('t').x.resample('W')|groupby(['k', pd.Grouper(key='t', freq='QS')]).x⟩.⟨sum()|first()|agg(['mean', 'count'])⟩
""",
}


def expanded(line):
    found = re.search("⟨(.*?)⟩", line)
    if found is None:
        return [line.replace("$", label) for label in LABELS] if "$" in line else [line]
    return [
        code for each in found[1].split("|") for code in expanded(line[: found.start()] + each + line[found.end() :])
    ]


def wide_table(rows, seed):
    df = table(rows, seed).replace({"s": {"a\0": "b"}}).drop(columns="odd")
    seconds = pandas.to_timedelta(df.x * 1000 // 1, unit="s").astype("m8[s]")
    bytes_ = np.random.default_rng(seed).integers(0, 255, rows, "uint8")
    return df.assign(u=bytes_, F=df.x.round(1).astype("Float64"), oc=df.c.cat.as_ordered(), d=seconds, wide=df.k)


@pytest.fixture(scope="module", params=[24, pytest.param(700, marks=pytest.mark.full)])
def tables(request):
    hosts = {"df": wide_table(request.param, 24), "other": wide_table(9, 1)}
    return hosts, {name: sateen.frame.from_pandas(host) for name, host in hosts.items()}


LINES = [
    pytest.param(line, id=f"{topic} {k}")
    for topic, text in FORMS.items()
    for k, line in enumerate(text.strip().split("\n"))
]


@pytest.mark.parametrize("line", LINES)
def test_form(line, tables, monkeypatch):
    monkeypatch.setenv("SATEEN_FALLBACK", "error")
    for code in expanded(line):
        try:
            check(code, *tables, may_raise=True)
        except BaseException as error:
            error.add_note(code)
            raise


def test_the_db_benchmarks_own_script_is_native(monkeypatch):
    monkeypatch.setenv("SATEEN_FALLBACK", "error")
    rng = np.random.default_rng(0)
    x = pandas.DataFrame({f"id{k}": rng.integers(1, 5, 300) for k in range(1, 7)}).astype({"id1": str, "id2": str})
    x = x.astype(dict.fromkeys(["id1", "id2", "id3"], "category"))
    x = x.assign(v1=rng.integers(1, 6, 300), v2=rng.integers(1, 16, 300), v3=rng.random(300))
    options = "as_index=False, sort=False, observed=True, dropna=False"
    for code in (
        "x.groupby(['id1', 'id2'], OPTIONS).agg({'v1': 'sum', 'v3': 'mean'})",
        "x.groupby(['id4', 'id5'], OPTIONS).agg({'v3': ['median', 'std']})",
        "x.groupby('id3', OPTIONS).agg({'v1': 'max', 'v2': 'min'}).assign(r=lambda x: x['v1'] - x['v2'])[['id3', 'r']]",
        "x[~x['v3'].isna()][['id6', 'v3']].sort_values('v3', ascending=False).groupby('id6', OPTIONS).head(2)",
        "x[['id2', 'id4', 'v1', 'v2']].groupby(['id2', 'id4'], OPTIONS).apply(lambda x: pd.Series({'r2': x.corr()['v1']['v2'] ** 2}))",
        "x.groupby(['id1', 'id2', 'id3', 'id4', 'id5', 'id6'], OPTIONS).agg({'v3': 'sum', 'v1': 'size'})",
        "x.merge(x.drop_duplicates('id2').head(3).astype({'id2': str}).astype({'id2': 'category'}), on='id2')",
    ):
        check(code.replace("OPTIONS", options), {"x": x})


def test_a_semi_join_keeps_each_matching_row_once():
    left = sateen.frame.DataFrame({"k": [3, 1, 2, 1], "v": list("abcd")})
    found = left.merge(sateen.frame.DataFrame({"k": [1, 1, 3], "w": 0}), on="k", how="left_semi")
    pandas.testing.assert_frame_equal(found.to_pandas(), pandas.DataFrame({"k": [3, 1, 1], "v": list("abd")}))
