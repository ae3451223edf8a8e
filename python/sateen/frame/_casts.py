"""A column in another dtype, as `astype` gives it."""

from collections.abc import Callable
from typing import Any

import numpy as np

from sateen import _frame
from sateen import array as xp
from sateen._devices import ordinal_of
from sateen._native import Array
from sateen.frame import _times
from sateen.frame._column import STRING, Column, Kind, is_same_dtype, kind_of, rows_where
from sateen.frame._fallback import Unsupported, pd, require_that

# pandas is asked about as many distinct texts as this, if the engine cannot read them, without that being a fallback.
_MOST_ODD_TEXTS = 1000


def with_presence(values: Array, present: Array | None) -> _frame.Column:
    data = _frame.Column(values)
    return data if present is None else data.masked(xp.broadcast_to(present, values.shape))


def as_strings(column: Column, device: int | None) -> Column:
    """Of strings, of categories that are strings, or of objects that are."""
    if column.kind is Kind.HOST and pd.api.types.infer_dtype(host := column.to_series()) == "string":
        return Column.from_pandas(host.astype(STRING), ordinal_of(device))
    return column.decoded().require(Kind.STRING)


def read_by_pandas(texts: Column, are_odd: Array, read: Callable[[Any], Any]) -> tuple[Any, Array, Array] | None:
    """What it makes of the distinct ones of those texts, the rows that have them, and which of them each row has."""
    rows = rows_where(are_odd & texts.data.presence() if texts.data.has_validity else are_odd)
    if not rows.size:
        return None
    odd = texts.take(rows)
    groups = _frame.Groups([odd.data], False, True)
    found = read(odd.take(groups.first_rows[:_MOST_ODD_TEXTS]).to_series())
    require_that(len(groups) <= _MOST_ODD_TEXTS, "so many texts in an unusual form")
    return found, rows, groups.numbers()


def reals_from(texts: Column, reals: Array, read: Callable[[Any], Any]) -> Array:
    """Completes what `read_numerals` gave."""
    if (odd := read_by_pandas(texts, reals != reals, read)) is not None:
        found, rows, which = odd
        require_that(found.dtype == "float64", "numbers in an unusual form")
        reals[rows] = xp.asarray(found.to_numpy(), device=reals.device, copy=True)[which]
    return reals


def _numbers_from(texts: Column, dtype: Any) -> Column:
    integers, reals = _frame.read_numerals(texts.data)
    if dtype.kind == "f":
        return converted(Column.of(reals_from(texts, reals, lambda odd: odd.astype(float))), dtype)
    require_that(dtype.kind in "iu", "text as booleans")
    odd = read_by_pandas(texts, ~integers.presence(), lambda odd: odd.astype(dtype))
    exact = converted(Column(integers, pd.Int64Dtype()), dtype)
    require_that(odd is None and not ((exact.values != integers.values) & integers.presence()).any(), "those integers")
    return exact


def _as_text(column: Column) -> _frame.Column:
    if column.kind is Kind.STRING:
        return column.data
    if column.kind is Kind.CATEGORY:
        categories = Column.from_pandas(column.dtype.categories, column.data.device)
        require_that(categories.kind is Kind.STRING or not column.data.has_validity, "those categories")
        return _as_text(column.decoded())
    if column.kind is Kind.TIME and _times.zone_of(column.dtype) is None:
        ticks, rate = _times.known_ticks(column), _times.rate_of(column)
        require_that(not (ticks % rate).any(), "fractions of a second")
        return _times.written(column, "%Y-%m-%d %H:%M:%S" if (ticks % (_times.DAY * rate)).any() else "%Y-%m-%d")
    if not column.is_numeric or column.dtype.kind == "f":
        raise Unsupported(f"{column.dtype} as text")
    if column.dtype.kind != "b":
        return _frame.decimal(column.data)
    words = Column.from_pandas(pd.Series(["False", "True"], dtype=STRING), column.data.device).take(column.values)
    return words.data.masked(column.data.presence()) if column.data.has_validity else words.data


def coded(codes: Array, dtype: Any) -> Column:
    """A code of -1 is missing."""
    narrow = xp.maximum(codes, 0).astype(pd.Categorical([], dtype=dtype).codes.dtype, copy=False)
    present = codes >= 0
    return Column(with_presence(narrow, None if present.all() else present), dtype, Kind.CATEGORY)


def recoded(column: Column, dtype: Any) -> Column:
    """Categories among others, where those that are not there are missing."""
    places = xp.asarray(np.append(dtype.categories.get_indexer(column.dtype.categories), -1), device=column.data.device)
    return coded(places[xp.where(column.data.presence(), column.values.astype("int64"), places.size - 1)], dtype)


def _as_categories(column: Column, dtype: Any) -> Column:
    if column.kind is not Kind.CATEGORY:
        groups = _frame.Groups([column.data], True, False)
        distinct = pd.Index(column.take(groups.first_rows).to_pandas(), dtype=column.dtype)
        column = coded(groups.numbers(), pd.CategoricalDtype(distinct))
    dtype = column.dtype.update_dtype(dtype)
    if dtype.categories is column.dtype.categories or is_same_dtype(dtype, column.dtype):
        return Column(column.data, dtype, Kind.CATEGORY)
    require_that(dtype.categories.dtype == column.dtype.categories.dtype, "categories of another type")
    result = recoded(column, dtype)
    require_that((result.data.presence() == column.data.presence()).all(), "values that are not among the categories")
    return result


def _as_times(column: Column, dtype: Any) -> Column:
    unit = _times.unit_of(dtype)
    require_that(unit in _times.TICKS_IN_SECOND, "that unit")
    if column.kind is Kind.NUMBER and column.dtype == "int64":
        return Column(with_presence(column.values, column.values != np.iinfo("int64").min), dtype)
    if column.kind is Kind.STRING and dtype.kind == "M" and _times.zone_of(dtype) is None:
        # Each text is read by itself, and only in this order of parts is that the same as by one format.
        long = _frame.lengths(column.data).max() > len("1970-01-01") if len(column) else False
        ticks, _ = _frame.read_times(column.data, _times.TICKS_IN_SECOND[unit], "%Y-%m-%d" + " %H:%M:%S" * bool(long))
        require_that((ticks.presence() == column.data.presence()).all(), "that text as times")
        return Column(ticks, dtype)
    if kind_of(dtype) is not column.kind or (_times.zone_of(dtype) is None) != (_times.zone_of(column.dtype) is None):
        raise Unsupported(f"{column.dtype} as {dtype}")
    return Column(_times.in_unit(column, unit).data, dtype)


def _as_numbers(column: Column, dtype: Any) -> Column:
    values, present = column.values, column.present()
    result = values.astype(getattr(dtype, "numpy_dtype", dtype), copy=False)
    if kind_of(dtype) is Kind.MASKED:
        if dtype.kind != "f":
            is_changed = result != values
            require_that(
                not (is_changed if present is None else is_changed & present).any(), "values that would change"
            )
        return Column(with_presence(result, present), dtype, Kind.MASKED)
    if column.kind is Kind.NUMBER and dtype.kind in "fb":
        return Column.of(result)
    if dtype.kind == "f":
        return Column.of(result if present is None else xp.where(present, result, np.nan))
    if present is not None and not present.all():
        column.take(rows_where(~present)[:1]).to_series().astype(dtype)
        raise Unsupported("missing values")
    require_that(
        values.dtype.kind != "f" or dtype.kind == "b" or (result == xp.trunc(values)).all(), "floats out of range"
    )
    return Column.of(result)


def converted(column: Column, target: Any, device: int | None = None) -> Column:
    """The device is for objects, which are on none."""
    dtype = pd.api.types.pandas_dtype(target)
    kind = kind_of(dtype)
    if kind is Kind.CATEGORY:
        return _as_categories(column, dtype)
    if dtype == column.dtype:
        return column
    if kind is Kind.HOST:
        raise Unsupported(str(dtype))
    column = as_strings(column, device) if column.kind is Kind.HOST else column
    if kind is Kind.STRING:
        return Column(_as_text(column), dtype, kind)
    if column.kind is Kind.CATEGORY:
        decoded = column.decoded()
        require_that(decoded.dtype == column.dtype.categories.dtype or dtype.kind == "f", "missing integers")
        require_that(dtype.kind != "b", "categories as booleans")
        return converted(decoded, dtype)
    if kind in (Kind.TIME, Kind.DURATION):
        return _as_times(column, dtype)
    if column.kind is Kind.STRING:
        return _numbers_from(column, dtype)
    if column.is_numeric:
        return _as_numbers(column, dtype)
    require_that(dtype == "int64", "times as those numbers")
    return Column.of(xp.where(column.data.presence(), column.values, np.iinfo("int64").min))
