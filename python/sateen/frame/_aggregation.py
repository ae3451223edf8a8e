"""A column's aggregates and transforms over groups, with pandas' dtypes. A whole column is one group."""

from typing import Any

import numpy as np

from sateen import _frame
from sateen import array as xp
from sateen._native import Array
from sateen.frame._column import Column, Kind, masked_dtype
from sateen.frame._fallback import Unsupported, require_that

AGGREGATES = (
    "all", "any", "count", "first", "last", "max", "mean", "median", "min", "nunique", "prod", "quantile", "sem", "size",
    "std", "sum", "var",
)  # fmt: skip


def _numbers_like(column: Column, values: Array) -> Column:
    if column.kind is Kind.MASKED:
        return Column(_frame.Column(values), masked_dtype(values.dtype), Kind.MASKED)
    return Column.of(values)


def _floats_like(column: Column, values: Array) -> Column:
    return _numbers_like(column, values.astype("float32") if column.values.dtype == "float32" else values)


def _totals_like(column: Column, totals: Array, narrows: bool) -> Array:
    """Integers go back to their own width if they all fit it."""
    own = column.values.dtype
    if own.kind == "b" or own == totals.dtype or (own.kind != "f" and not narrows):
        return totals
    narrow = totals.astype(own)
    return narrow if own.kind == "f" or (narrow == totals).all() else totals


def _ordered(column: Column) -> Column:
    require_that(column.kind is not Kind.CATEGORY or column.dtype.ordered, "unordered categories")
    return column


def aggregate(groups: _frame.Groups, column: Column, name: str, is_whole: bool = False, **options: Any) -> Column:
    if name == "size":
        return Column.of(groups.sizes())
    if name in ("count", "nunique"):
        counts = groups.counts(column.data) if name == "count" else groups.distinct_counts(column.data)
        return _numbers_like(column, counts) if name == "count" and not is_whole else Column.of(counts)
    if name in ("first", "last"):
        return column.take(
            groups.end_rows(column.data, name == "last"), column.kind is not Kind.NUMBER or column.dtype.kind == "f"
        )
    if name in ("min", "max"):
        return column.like(groups.extremes(_ordered(column).data, name == "max"))

    data = column.require(Kind.NUMBER, Kind.MASKED).data
    if name in ("any", "all"):
        flags = _frame.Column((column.values != 0) == (name == "any"))
        present = column.present()
        found = groups.sums(flags if present is None else flags.masked(present)) > 0
        return _numbers_like(column, found == (name == "any"))
    if name in ("sum", "prod"):
        totals = groups.sums(data) if name == "sum" else groups.products(data)
        return _numbers_like(column, _totals_like(column, totals, not is_whole))
    if name == "mean":
        return _floats_like(column, groups.means(data))
    if name in ("var", "std", "sem"):
        variances = groups.variances(data, options.get("ddof", 1))
        spread = variances / groups.counts(data) if name == "sem" else variances
        return _floats_like(column, spread if name == "var" else xp.sqrt(spread))
    if name == "median":
        return _floats_like(column, groups.quantiles(data, 0.5, _frame.Interpolation.midpoint))
    if name == "quantile":
        share, method = options.get("q", 0.5), options.get("interpolation", "linear")
        require_that(column.kind is Kind.NUMBER and column.dtype.kind != "b", str(column.dtype))
        require_that(method == "linear" and isinstance(share, int | float) and 0 <= share <= 1, "that quantile")
        return _floats_like(column, groups.quantiles(data, share, _frame.Interpolation.linear))
    raise Unsupported(repr(name))


def extreme_rows(groups: _frame.Groups, column: Column, are_greatest: bool) -> Array:
    rows = groups.extreme_rows(_ordered(column).data, are_greatest)
    require_that(not (rows < 0).any(), "values that are all missing")
    return rows


def running(groups: _frame.Groups, column: Column, name: str, is_whole: bool = False) -> Column:
    result = groups.running(_frame.Accumulation[name], column.require(Kind.NUMBER, Kind.MASKED).data)
    require_that(column.kind is Kind.MASKED or not result.has_validity, "integers with missing keys")
    is_extreme = name in ("cummin", "cummax")
    values = (
        result.values.astype(column.values.dtype) if is_extreme else _totals_like(column, result.values, not is_whole)
    )
    return Column(_frame.Column(values, result.validity), _numbers_like(column, values).dtype, column.kind)


def ranks(groups: _frame.Groups, column: Column, method: str, ascending: bool, pct: bool) -> Column:
    require_that(method in _frame.Ties.__members__ and column.kind is not Kind.MASKED, "that ranking")
    found = groups.ranks(_ordered(column).data, _frame.Ties[method], not ascending)
    if pct:
        totals = groups.distinct_counts(column.data) if method == "dense" else groups.counts(column.data)
        found = found / _frame.Column(totals.astype(float)).gather(groups.numbers(), True).values
    return Column.of(found)


def take_if_found(column: Column, rows: Array) -> Column:
    """The dtype changes only if a row really is -1."""
    changes = column.kind is Kind.HOST or (column.kind is Kind.NUMBER and column.dtype.kind != "f")
    return column.take(rows, not changes or bool((rows < 0).any()))


def is_integer(value: object) -> bool:
    return isinstance(value, int | np.integer) and not isinstance(value, bool)
