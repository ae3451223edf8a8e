"""The db-benchmark's ten group-by questions and five joins, for pandas' API, for Polars and in SQL."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

SQL_NAMES = {"mean": "avg", "std": "stddev", "size": "count"}


@dataclass
class Question:
    pandas: Callable[..., Any]
    polars: Callable[..., Any]
    sql: str
    results: list[str]


def grouped(x: Any, keys: list[str]) -> Any:
    return x.groupby(keys, as_index=False, sort=False, observed=True, dropna=False)


def aggregation(by: str, **wanted: tuple[str, str]) -> Question:
    keys = by.split()

    def in_polars(pl: Any, x: Any) -> Any:
        parts = {name: getattr(pl.col(column), how.replace("size", "len"))() for name, (column, how) in wanted.items()}
        return x.group_by(keys).agg(**parts)

    parts = [f"{SQL_NAMES.get(how, how)}({column}) AS {name}" for name, (column, how) in wanted.items()]
    sql = f"SELECT {', '.join(keys + parts)} FROM x GROUP BY {', '.join(keys)}"
    return Question(lambda x: grouped(x, keys).agg(**wanted), in_polars, sql, list(wanted))


def widest_gap(x: Any) -> Any:
    ends = grouped(x, ["id3"]).agg({"v1": "max", "v2": "min"})
    return ends.assign(gap=ends.v1 - ends.v2)[["id3", "gap"]]


def squared_correlation(x: Any) -> Any:
    """From sums, which pandas does far faster than the `apply` of the benchmark's own script."""
    terms = x[["id2", "id4", "v1", "v2"]].assign(aa=x.v1 * x.v1, ab=x.v1 * x.v2, bb=x.v2 * x.v2)
    m = grouped(terms, ["id2", "id4"]).mean()
    return m[["id2", "id4"]].assign(r2=(m.ab - m.v1 * m.v2) ** 2 / ((m.aa - m.v1 * m.v1) * (m.bb - m.v2 * m.v2)))


def join(right: str, key: str, how: str = "inner") -> Question:
    return Question(
        lambda x, **others: x.merge(others[right], on=key, how=how),
        lambda _, x, **others: x.join(others[right], on=key, how=how),
        f"SELECT x.*, {right}.* EXCLUDE ({key}) FROM x {how} JOIN {right} USING ({key})",
        ["v1", "v2"],
    )


GROUPS = {
    "g1: sum by a small key": aggregation("id1", v1=("v1", "sum")),
    "g2: sum by two small keys": aggregation("id1 id2", v1=("v1", "sum")),
    "g3: sum and mean by a large key": aggregation("id3", v1=("v1", "sum"), v3=("v3", "mean")),
    "g4: three means by a small integer": aggregation("id4", v1=("v1", "mean"), v2=("v2", "mean"), v3=("v3", "mean")),
    "g5: three sums by a large integer": aggregation("id6", v1=("v1", "sum"), v2=("v2", "sum"), v3=("v3", "sum")),
    "g6: median and deviation by two keys": aggregation("id4 id5", middle=("v3", "median"), spread=("v3", "std")),
    "g7: maximum less minimum by a large key": Question(
        widest_gap,
        lambda pl, x: x.group_by("id3").agg(gap=pl.max("v1") - pl.min("v2")),
        "SELECT id3, max(v1) - min(v2) AS gap FROM x GROUP BY id3",
        ["gap"],
    ),
    "g8: the two largest by a large integer": Question(
        lambda x: grouped(x[x.v3.notna()][["id6", "v3"]].sort_values("v3", ascending=False), ["id6"]).head(2),
        lambda pl, x: x.drop_nulls("v3").group_by("id6").agg(pl.col("v3").top_k(2)).explode("v3"),
        "SELECT id6, unnest(max(v3, 2)) AS v3 FROM x WHERE v3 IS NOT NULL GROUP BY id6",
        ["v3"],
    ),
    "g9: squared correlation by two keys": Question(
        squared_correlation,
        lambda pl, x: x.group_by("id2", "id4").agg(r2=pl.corr("v1", "v2") ** 2),
        "SELECT id2, id4, pow(corr(v1, v2), 2) AS r2 FROM x GROUP BY id2, id4",
        ["r2"],
    ),
    "g10: sum and size by six keys": aggregation("id1 id2 id3 id4 id5 id6", v3=("v3", "sum"), size=("v1", "size")),
}
JOINS = {
    "j1: with a small table, on an integer": join("small", "id1"),
    "j2: with a medium table, on an integer": join("medium", "id2"),
    "j3: the same, keeping the left": join("medium", "id2", "left"),
    "j4: with a medium table, on a name": join("medium", "id5"),
    "j5: with a big table, on an integer": join("big", "id3"),
}
