"""Common operations on 1,000 rows, beside pandas: what a call costs when the data costs next to nothing.

    python benchmarks/frame/small.py [--rows N] [PATTERN]

Each time is the least of several rounds, by the process's CPU time, or with --wall by the clock, which a GPU needs.
The same text runs in both, with fallback forbidden.
"""

import argparse
import os
import re
import statistics
import time
import timeit
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas

import sateen.frame

OPERATIONS = (
    # Choosing.
    "df['x']",
    "df[['k', 'x', 's']]",
    "df.head()",
    "df.iloc[100:200]",
    "df.iloc[17]",
    "df.at[17, 'x']",
    "by_k.loc[3, 'name']",
    "df[df['x'] > 0]",
    "df.loc[(df['k'] < 5) & (df['s'] == 'w3'), ['x', 'y']]",
    "df.query('x > 0 and k < 5')",
    "df['s'].isin(['w1', 'w2'])",
    "df.drop(columns='y')",
    "df.rename(columns={'x': 'z'})",
    "df.set_index('id')",
    "df.reset_index()",
    "df.copy()",
    # Computing.
    "df['x'] + df['y']",
    "df['x'] * 2 - 1",
    "np.sqrt(df['y'])",
    "df['x'].round(2)",
    "df['x'].where(df['k'] > 3, 0)",
    "df['k'].astype('float64')",
    "df['s'].astype('category')",
    "df['k'].map({1: 0.5, 2: 1.5})",
    "df.assign(z=df['x'] * df['y'])",
    "d = df.copy(); d.loc[d['k'] > 5, 'y'] = 0.0",
    "d = df.copy(); d.at[17, 'y'] = 0.0",
    "df['s'].str.upper()",
    "df['s'].str.contains('1')",
    "df['t'].dt.year",
    "pd.cut(df['y'], [0, 0.5, 1])",
    # Missing values.
    "df.isna()",
    "df.dropna()",
    "df['x'].fillna(0)",
    "df['x'].ffill()",
    # Statistics.
    "df['y'].sum()",
    "df['x'].mean()",
    "df['x'].std()",
    "df['x'].median()",
    "df['k'].max()",
    "df['x'].idxmax()",
    "df['s'].nunique()",
    "df['x'].corr(df['y'])",
    "df[['k', 'x', 'y']].mean()",
    "df[['k', 'x', 'y']].corr()",
    "df['x'].quantile(0.9)",
    "df.describe()",
    "df['s'].value_counts()",
    "df['k'].unique()",
    # Along the rows.
    "df['x'].cumsum()",
    "df['x'].shift()",
    "df['x'].diff()",
    "df['x'].rank()",
    "df['x'].rolling(10).mean()",
    # Ordering.
    "df.sort_values('x')",
    "df.sort_values(['s', 'y'], ascending=[True, False])",
    "df.nlargest(10, 'y')",
    "df.drop_duplicates(['k', 's'])",
    # Groups.
    "df.groupby('k')['x'].sum()",
    "df.groupby('s').size()",
    "df.groupby('s')[['x', 'y']].mean()",
    "df.groupby(['k', 's'], as_index=False).agg(total=('x', 'sum'), most=('y', 'max'))",
    "df.groupby('k')['x'].median()",
    "df.groupby('k')['x'].transform('mean')",
    "df.groupby('k')['x'].cumsum()",
    "df.groupby('k')['x'].rolling(3).mean()",
    # Combining and reshaping.
    "df.merge(names, on='k')",
    "df.merge(names, on='k', how='outer')",
    "df.join(by_k, on='k')",
    "pd.concat([df, df])",
    "df.pivot_table('x', 'k', 's')",
    "df.melt('id', ['x', 'y'])",
    # To and from the host.
    "pd.DataFrame({'a': np.arange(len(df)), 'b': np.ones(len(df))})",
    "pd.Series(np.ones(len(df)))",
    "df['x'].to_numpy()",
    "df['s'].tolist()",
    "df.dtypes",
    "list(df.itertuples())",
    "repr(df)",
)


def tables(rows: int) -> dict[str, Any]:
    rng = np.random.default_rng(0)
    df = pandas.DataFrame(
        {
            "id": rng.permutation(rows),
            "k": rng.integers(0, 10, rows),
            "s": [f"w{each}" for each in rng.integers(0, 20, rows)],
            "x": np.where(rng.random(rows) < 0.05, np.nan, rng.standard_normal(rows)),
            "y": rng.random(rows),
            "t": pandas.Timestamp("2020-01-01") + pandas.to_timedelta(rng.integers(0, 10**8, rows), unit="s"),
        }
    )
    names = pandas.DataFrame({"k": range(10), "name": list("abcdefghij")})
    return {"df": df, "names": names, "by_k": names.set_index("k")}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("pattern", nargs="?", default="", help="only the operations that match it")
    parser.add_argument("--rows", type=int, default=1000)
    parser.add_argument("--wall", action="store_true")
    options = parser.parse_args()
    os.environ["SATEEN_FALLBACK"] = "error"
    hosts = tables(options.rows)
    ours = {name: sateen.frame.from_pandas(each) for name, each in hosts.items()}
    scopes = [{"np": np, "pd": sateen.frame, **ours}, {"np": np, "pd": pandas, **hosts}]
    device = ours["df"].device

    def clock() -> float:
        device.synchronize()
        return time.perf_counter() if options.wall else time.process_time()

    def rounds(text: str, scope: dict[str, Any]) -> Callable[[], float]:
        timer = timeit.Timer(text, timer=clock, globals=scope)
        timer.timeit(1)
        count = max(1, int(0.004 / max(timer.timeit(3) / 3, 1e-6)))
        return lambda: timer.timeit(count) / count

    print(f"{options.rows} rows on {device}, pandas {pandas.__version__}\n{'Sateen':>9} {'pandas':>9}  ratio")
    ratios = []
    for text in (each for each in OPERATIONS if re.search(options.pattern, each)):
        sides = [rounds(text, scope) for scope in scopes]
        own, theirs = np.min([[side() for side in sides] for _ in range(7)], axis=0)
        ratios.append(own / theirs)
        print(f"{own * 1e6:6.0f} us {theirs * 1e6:6.0f} us  {ratios[-1]:5.2f}  {text}")
    within, mean = sum(each <= 2 for each in ratios), statistics.geometric_mean(ratios)
    print(f"geometric mean {mean:.2f}, most {max(ratios):.2f}, {within} of {len(ratios)} within 2x")


if __name__ == "__main__":
    main()
