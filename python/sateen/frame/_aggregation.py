"""A column's aggregates and transforms over groups, with pandas' dtypes. A whole column is one group."""

from typing import Any

import numpy as np

from sateen import _frame
from sateen import array as xp
from sateen._native import Array
from sateen.frame._column import Column, Kind, counting, masked_dtype, rows_where
from sateen.frame._fallback import Mistake, Unsupported, require_that
from sateen.frame._values import TEMPORAL, has_missing, is_present, kept_where, take_if_found

AGGREGATES = (
    "all", "any", "count", "first", "kurt", "last", "max", "mean", "median", "min", "nunique", "prod", "quantile",
    "sem", "size", "skew", "std", "sum", "var",
)  # fmt: skip
RUNNING = tuple(_frame.Accumulation.__members__)
# What an aggregate is for a group with no rows, where it is not missing.
OF_NOTHING = {"all": True, "any": False, "count": 0, "nunique": 0, "prod": 1, "size": 0, "sum": 0}

_OF_NUMBERS = {"cumprod", "kurt", "prod", "skew", "var"}
_OF_QUANTITIES = {"cumsum", "mean", "median", "quantile", "sem", "std", *_OF_NUMBERS}
_MEANINGLESS = {
    Kind.STRING: _OF_QUANTITIES,
    Kind.CATEGORY: {"sum", *_OF_QUANTITIES},
    Kind.TIME: {"all", "any", "cumsum", "sum", *_OF_NUMBERS},
    Kind.DURATION: _OF_NUMBERS,
}


def is_integer(value: object) -> bool:
    return isinstance(value, int | np.integer) and not isinstance(value, bool)


def require_meaning(column: Column, name: str) -> None:
    if column.kind is Kind.NUMBER or column.kind is Kind.MASKED:
        return
    is_unordered = column.kind is Kind.CATEGORY and not column.dtype.ordered
    if name in _MEANINGLESS.get(column.kind, ()) or (is_unordered and name in ("max", "min", "rank")):
        raise Mistake(column.dtype)


def _numbers_like(column: Column, values: Array) -> Column:
    if column.kind is Kind.MASKED:
        return Column(_frame.Column(values), masked_dtype(values.dtype), Kind.MASKED)
    return Column.of(values)


def _floats_like(column: Column, values: Array, is_spread: bool = False) -> Column:
    if column.kind in TEMPORAL:
        dtype = np.dtype(column.dtype.base.str.replace("M", "m")) if is_spread else column.dtype
        return Column(_frame.Column(values.astype("int64")).masked(values == values), dtype)
    return _numbers_like(column, values.astype("float32") if column.values.dtype.char == "f" else values)


def _totals_like(column: Column, totals: Array, narrows: bool) -> Array:
    """Integers go back to their own width if they all fit it."""
    own = column.values.dtype
    if own.kind == "b" or own == totals.dtype or (own.kind != "f" and not narrows):
        return totals
    narrow = totals.astype(own)
    return narrow if own.kind == "f" or (narrow == totals).all() else totals


def for_rows(groups: _frame.Groups, values: Array) -> Array:
    """Each row's group's value, as a double. It is NaN for a row in no group."""
    return _frame.Column(values.astype(float, copy=False)).gather(groups.numbers(), True).values


def sizes_at(sizes: Array, slots: Array) -> Array:
    """Of those groups, where -1 is one with no rows."""
    return _frame.Column(sizes).gather(slots, False).values


def _truths(column: Column) -> Array:
    if column.kind is Kind.CATEGORY:
        return _truths(column.decoded())
    return _frame.lengths(column.data) > 0 if column.kind is Kind.STRING else column.values != 0


def _tested(groups: _frame.Groups, column: Column, is_any: bool, skipna: bool) -> Column:
    truths, present = _truths(column), column.present()
    if present is not None:
        # Where it counts, NaN is true and NA is unknown.
        truths = xp.where(present, truths, not is_any or (not skipna and column.kind is not Kind.MASKED))
    is_settled = groups.sums(_frame.Column(truths if is_any else ~truths)) > 0
    result = _numbers_like(column, is_settled if is_any else ~is_settled)
    if skipna or column.kind is not Kind.MASKED:
        return result
    return kept_where(result, is_settled | (groups.counts(column.data) == groups.sizes()))


def _strings_joined(groups: _frame.Groups, column: Column) -> Column:
    numbers = groups.numbers()
    rows = rows_where(is_present(column, numbers._ordinal) & (numbers >= 0))
    ordered = column.take(rows[_frame.sort_order([(_frame.Column(numbers[rows]), False, False)])]).data
    assert ordered.offsets is not None
    ends = xp.cumulative_sum(groups.counts(column.data), include_initial=True)
    return column.like(_frame.Column(ordered.values, None, ordered.offsets[ends]))


def _shape(groups: _frame.Groups, column: Column, is_kurtosis: bool) -> Array:
    """The sample's skewness or excess kurtosis."""
    distances = column.values.astype(float) - for_rows(groups, groups.means(column.data))
    squares, count = distances * distances, groups.counts(column.data).astype(float)
    second, higher = (
        groups.sums(_frame.Column(each, column.data.validity))
        for each in (squares, squares * (squares if is_kurtosis else distances))
    )
    if is_kurtosis:
        ratio = count * (count + 1) * higher / (second * second) - 3 * (count - 1)
        found = ratio * (count - 1) / ((count - 2) * (count - 3))
    else:
        found = count * xp.sqrt(count - 1) / (count - 2) * higher / (second * xp.sqrt(second))
    is_constant = groups.extremes(column.data, False).values == groups.extremes(column.data, True).values
    return xp.where((count < 3 + is_kurtosis) | is_constant, np.nan, found)


def _quantiles(groups: _frame.Groups, column: Column, share: Any, method: Any) -> Column:
    is_share = isinstance(share, int | float) and 0 <= share <= 1
    if not is_share or method not in _frame.Interpolation.__members__ or column.dtype == bool:
        raise Mistake("that quantile")
    require_that(column.dtype.kind != "b", "booleans")
    found = groups.quantiles(column.data, share, _frame.Interpolation[method])
    if column.dtype.kind in "iu" and method not in ("linear", "midpoint"):
        whole = found.astype("int64" if column.kind is Kind.NUMBER else column.values.dtype)
        return kept_where(_numbers_like(column, whole), found == found)
    return Column.of(found) if column.kind is Kind.NUMBER else _floats_like(column, found)


def _require_short(groups: _frame.Groups, durations: Column) -> None:
    lengths = _frame.Column(abs(durations.values.astype(float)), durations.data.validity)
    require_that((groups.sums(lengths) < 9.2e18).all(), "sums of durations near their limits")


def _aggregate(groups: _frame.Groups, column: Column, name: str, is_whole: bool, options: dict[str, Any]) -> Column:
    data = column.data
    if name in ("min", "max"):
        return column.like(groups.extremes(data, name == "max"))
    if name == "sum" and column.kind is Kind.STRING:
        return _strings_joined(groups, column)
    if name == "sum" and column.kind is Kind.DURATION:
        _require_short(groups, column)
        return column.like(_frame.Column(groups.sums(data)))
    if name in ("sum", "prod"):
        totals = groups.sums(data) if name == "sum" else groups.products(data)
        return _numbers_like(column, _totals_like(column, totals, not is_whole))
    if name == "mean":
        return _floats_like(column, groups.means(data))
    if name in ("var", "std", "sem"):
        require_that(is_integer(options.get("ddof", 1)), "that `ddof`")
        variances = groups.variances(data, options.get("ddof", 1))
        spread = variances / groups.counts(data) if name == "sem" else variances
        return _floats_like(column, spread if name == "var" else xp.sqrt(spread), True)
    if name == "median":
        return _floats_like(column, groups.quantiles(data, 0.5, _frame.Interpolation.midpoint))
    if name == "quantile":
        return _quantiles(groups, column, options.get("q", 0.5), options.get("interpolation", "linear"))
    if name in ("skew", "kurt"):
        return _floats_like(column, _shape(groups, column, name == "kurt"))
    raise Unsupported(repr(name))


def aggregate(
    groups: _frame.Groups,
    column: Column,
    name: str,
    is_whole: bool = False,
    skipna: bool = True,
    min_count: int = 0,
    **options: Any,
) -> Column:
    if name == "size":
        return Column.of(groups.sizes())
    if name == "count":
        data = column.data if column.kind is not Kind.HOST else None
        device = groups.first_rows._ordinal
        counts = groups.sums(_frame.Column(is_present(column, device))) if data is None else groups.counts(data)
        return Column.of(counts) if is_whole else _numbers_like(column, counts)
    if name == "nunique":
        counts = groups.distinct_counts(column.data)
        if not options.get("dropna", True):
            counts = counts + (groups.counts(column.data) < groups.sizes())
        return Column.of(counts)
    require_meaning(column, name)
    if name in ("any", "all"):
        return _tested(groups, column, name == "any", skipna)
    if name in ("first", "last"):
        rows = groups.end_rows(column.data if skipna else _frame.Column(groups.numbers()), name == "last")
        result = take_if_found(column, rows)
    else:
        result = _aggregate(groups, column, name, is_whole, options)
        if not skipna and column.present() is not None:
            result = kept_where(result, groups.counts(column.data) == groups.sizes())
    if min_count > 0:
        is_enough = (groups.counts(column.data) if skipna else groups.sizes()) >= min_count
        require_that(result.dtype != bool or is_enough.all(), "booleans that are missing")
        result = kept_where(result, is_enough)
    return result


def extreme_rows(groups: _frame.Groups, column: Column, are_greatest: bool, skipna: bool = True) -> Array:
    if not skipna and has_missing(column):
        raise Mistake("missing values", rows_where(~column.data.presence())[0].item())
    rows = groups.extreme_rows(column.data, are_greatest)
    if (rows < 0).any():
        raise Mistake("values that are all missing", groups.first_rows[rows < 0][0].item())
    return rows


def running(groups: _frame.Groups, column: Column, name: str, is_whole: bool = False, skipna: bool = True) -> Column:
    if column.kind in (Kind.STRING, Kind.CATEGORY):
        raise (Unsupported if is_whole else Mistake)(column.dtype)
    require_meaning(column, name)
    if column.kind is Kind.DURATION and name == "cumsum":
        _require_short(groups, column)
    found = groups.running(_frame.Accumulation[name], column.data)
    is_extreme = name in ("cummin", "cummax")
    if column.kind in TEMPORAL:
        result = column.like(found)
    elif column.kind is Kind.NUMBER and found.has_validity:  # Some rows are in no group.
        require_that(column.dtype.kind != "b", "booleans with missing keys")
        return running(groups, Column.of(column.values.astype(float)), name)
    else:
        has_gaps = found.has_validity and column.dtype.kind != "f"
        totals = xp.where(found.presence(), found.values, 0) if has_gaps else found.values
        values = totals.astype(column.values.dtype) if is_extreme else _totals_like(column, totals, not is_whole)
        result = Column(_frame.Column(values, found.validity), _numbers_like(column, values).dtype, column.kind)
    if skipna or (present := column.present()) is None:
        return result
    return kept_where(result, groups.running(_frame.Accumulation.cummin, _frame.Column(present)).values != 0)


def ranks(
    groups: _frame.Groups, column: Column, method: str, ascending: bool, na_option: str, pct: bool, is_whole: bool
) -> Column:
    if method not in _frame.Ties.__members__ or na_option not in ("keep", "top", "bottom"):
        raise Mistake("that ranking")
    require_that(column.kind is not Kind.CATEGORY or column.dtype.ordered or not is_whole, "unordered categories")
    require_meaning(column, "rank")
    is_nullable = column.kind is Kind.MASKED or (is_whole and getattr(column.dtype, "na_value", None) is not None)
    require_that(not is_whole or not is_nullable or column.dtype.na_value is np.nan, "nullable values")
    data, descends = column.data, not ascending
    if na_option != "keep" and (present := column.present()) is not None:
        order = groups.ranks(data, _frame.Ties.dense, descends)
        data, descends = _frame.Column(xp.where(present, order, 0.0 if na_option == "top" else np.inf)), False
    found = groups.ranks(data, _frame.Ties[method], descends)
    if pct:
        found = found / for_rows(groups, groups.distinct_counts(data) if method == "dense" else groups.counts(data))
    return _numbers_like(column, found)


def filling_rows(groups: _frame.Groups, column: Column, looks_ahead: bool, limit: int | None, is_whole: bool) -> Array:
    require_that(limit is None or (is_integer(limit) and limit > 0), "that limit")
    rows = groups.filling_rows(column.data, looks_ahead)
    if limit is None:
        return rows
    places = counting(len(column), rows._ordinal) if is_whole else groups.places()
    return xp.where(abs(places - places[xp.maximum(rows, 0)]) <= limit, rows, -1)


def covariances(
    groups: _frame.Groups, a: Column, b: Column, ddof: int | None, least: int = 1, of_frame: bool = False
) -> Array:
    """Over the rows that have both values. With no `ddof`, they are scaled to correlations.

    A frame's correlations pass over infinities.
    """
    x, y = (each.require(Kind.NUMBER, Kind.MASKED).values.astype(float, copy=False) for each in (a, b))
    if a.present() is not None or b.present() is not None:
        known = xp.isfinite(x) & xp.isfinite(y)
        for each in (a, b):
            known = known & each.data.presence() if each.data.has_validity else known
        require_that((of_frame and ddof is None) or not (xp.isinf(x) | xp.isinf(y)).any(), "infinities")
        x, y = xp.where(known, x, np.nan), xp.where(known, y, np.nan)
    numbers = groups.numbers()

    def centred(values: Array) -> Array:
        # The least goes first, since the mean of equal values may differ from them in its last bit.
        values = values - groups.extremes(_frame.Column(values), False).gather(numbers, True).values
        return values - _frame.Column(groups.means(_frame.Column(values))).gather(numbers, True).values

    x = centred(x)
    y = x if a is b else centred(y)
    products = _frame.Column(x * y)
    totals, counts = groups.sums(products), groups.counts(products)
    if ddof is not None:
        return xp.where(counts >= max(least, ddof + 1), totals / (counts - ddof), np.nan)
    spread = (
        totals if a is b else xp.sqrt(groups.sums(_frame.Column(x * x))) * xp.sqrt(groups.sums(_frame.Column(y * y)))
    )
    return xp.where(counts >= least, xp.clip(totals / spread, -1, 1), np.nan)
