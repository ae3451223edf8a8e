"""Columns put together or changed in places, with the dtypes that pandas gives them."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from sateen import _frame, _native
from sateen import array as xp
from sateen._native import Array
from sateen.frame import _arithmetic
from sateen.frame._column import (
    Column,
    Kind,
    chosen,
    concatenated,
    counting,
    flags_at,
    is_same_dtype,
    kind_of,
    scalar_column,
)
from sateen.frame._fallback import Unsupported, pd, require_that

# pandas makes an object of each string that it looks up, which costs more than our join beyond so many.
_FEW_CATEGORIES = 500

TEMPORAL = (Kind.TIME, Kind.DURATION)


def is_present(column: Column, device: int) -> Array:
    if column.kind is Kind.HOST:
        return _native.upload(np.ascontiguousarray(pd.notna(column.to_pandas())), device)
    present = column.present()
    return xp.ones(len(column), dtype=bool, device=device) if present is None else present


def has_missing(column: Column) -> bool:
    present = column.present()
    return present is not None and not present.all()


def is_missing_value(value: Any) -> bool:
    return value is None or value is pd.NA or value is pd.NaT or (isinstance(value, float) and value != value)


def widens_when_missing(column: Column) -> bool:
    return column.kind is Kind.HOST or (column.kind is Kind.NUMBER and column.dtype.kind != "f")


def take_if_found(column: Column, rows: Array) -> Column:
    """The dtype changes only if a row really is -1."""
    return column.take(rows, not widens_when_missing(column) or bool((rows < 0).any()))


def take_or_fill(column: Column, rows: Array, fill: Any) -> Column:
    """A row of -1 gets the value."""
    if is_missing_value(fill):
        return take_if_found(column, rows)
    if not (rows < 0).any():
        return column.take(rows)
    device = rows._ordinal
    if column.kind is Kind.NUMBER and column.dtype.kind in "iu" and isinstance(fill, float) and not fill.is_integer():
        column = Column.of(column.values.astype(float))
    extended = concatenated([column, scalar_column(fill, device, column.dtype)])
    return extended.take(xp.where(rows < 0, len(column), rows))


def absent(model: Column, count: int, device: int) -> Column:
    return model.slice(0, 0).take(xp.full(count, -1, device=device), count > 0)


def kept_where(column: Column, keeps: Array) -> Column:
    """Missing in the other rows."""
    if widens_when_missing(column):
        rows = xp.where(keeps, counting(len(column), keeps._ordinal), -1)
        return column if keeps.all() else column.take(rows, True)
    if column.kind is Kind.NUMBER:
        return Column.of(_native.where(keeps, column.values, np.nan))
    return column.like(column.data.masked(keeps))


def _places_among(categories: Any, wanted: Any, device: int) -> Array:
    """Of each that is wanted, or -1, and then one more -1."""
    if categories.dtype == wanted.dtype == "str" and len(categories) > _FEW_CATEGORIES:
        own, others = (Column.from_pandas(each, device).data for each in (wanted, categories))
        places = _frame.join([own], [others], _frame.Join.left)[1]
        assert places is not None
        return xp.concat([places, xp.full(1, -1, device=device)])
    return _native.upload(np.append(categories.get_indexer(wanted), -1), device)


def have_same_categories(a: Column, b: Column) -> bool:
    """As pandas compares dtypes, so that unordered categories may be in any order."""
    own, other = a.dtype.categories, b.dtype.categories
    if a.dtype.ordered or b.dtype.ordered or not own.dtype == other.dtype == "str" or len(own) <= _FEW_CATEGORIES:
        return bool(a.dtype == b.dtype)
    return len(own) == len(other) and bool((_places_among(own, other, a.data.device)[:-1] >= 0).all())


def recoded(column: Column, dtype: Any) -> Column:
    """Categories with another dtype's codes. One that it lacks gets -1, and is not missing."""
    if is_same_dtype(column.dtype, dtype):
        return column
    places = _places_among(dtype.categories, column.dtype.categories, column.data.device)
    codes = places.astype(pd.Categorical([], dtype=dtype).codes.dtype)
    present = column.present()
    own = column.values if present is None else xp.where(present, column.values, 0)
    return Column(_frame.Column(_frame.Column(codes).gather(own, False).values, column.data.validity), dtype)


def unified(columns: Sequence[Column]) -> list[Column]:
    """In their common dtype, unless that is pandas' `object`."""
    first = columns[0].dtype
    if all(is_same_dtype(each.dtype, first) for each in columns):
        return list(columns)
    if all(each.kind is Kind.NUMBER and each.dtype.kind != "b" for each in columns):
        dtype = np.result_type(*(each.dtype for each in columns))
        return [Column.of(each.values.astype(dtype, copy=False)) for each in columns]
    if all(each.kind is Kind.CATEGORY and each.dtype == first for each in columns):
        return [recoded(each, first) for each in columns]
    if any(each.kind is Kind.CATEGORY for each in columns):
        return unified([each.decoded() for each in columns])
    names = " with ".join(sorted({str(each.dtype) for each in columns}))
    require_that(len({each.dtype.kind == "b" for each in columns}) == 1, names)
    dtype = pd.concat([pd.Series(dtype=each.dtype) for each in columns]).dtype
    require_that(kind_of(dtype) is not Kind.HOST and all(each.kind is not Kind.HOST for each in columns), names)
    return [_arithmetic.converted(each, dtype) for each in columns]


def stacked(columns: Sequence[Column], device: int) -> Column:
    """End to end. Dtypes that meet only in `object` stay with pandas, like that dtype itself."""
    if len(columns) == 1:
        return columns[0]
    if all(each.kind is not Kind.HOST for each in columns):
        alike = unified(columns)
        return alike[0].like(_frame.concatenate([each.data for each in alike]))
    return Column.from_pandas(pd.concat([each.to_series() for each in columns], ignore_index=True), device)


def held_as(other: Column, dtype: Any) -> Column | None:
    """In that dtype, if it holds every value as it is."""
    if is_same_dtype(other.dtype, dtype):
        return other
    kind = kind_of(dtype)
    if not other.is_numeric or kind not in (Kind.NUMBER, Kind.MASKED) or "b" in (dtype.kind, other.dtype.kind):
        return None
    is_wider = other.dtype.kind != "f" and other.dtype.itemsize > dtype.itemsize
    if kind is Kind.NUMBER and dtype.kind != "f" and (is_wider or has_missing(other)):
        return None
    narrow, present = other.values.astype(getattr(dtype, "numpy_dtype", dtype)), other.present()
    is_changed = narrow != other.values
    if (is_changed if present is None else is_changed & present).any():
        return None
    held = Column(_frame.Column(narrow), dtype, kind)
    return held if present is None or (kind is Kind.NUMBER and dtype.kind != "f") else kept_where(held, present)


def replaced(column: Column, keeps: Array, other: Any) -> Column:
    """Where a flag is not set, another column's value or a scalar. Numbers widen if they must."""
    is_number = column.kind is Kind.NUMBER and column.dtype.kind != "b"
    if is_number and column.dtype.char == "d" and type(other) in (int, float):
        return Column.of(_native.where(keeps, column.values, float(other)))
    if keeps.all():
        return column
    if isinstance(other, Column):
        held = held_as(other, column.dtype)
        if held is None and not (is_number and other.kind is Kind.NUMBER):
            raise Unsupported(f"{column.dtype} with {other.dtype}")
        return chosen(keeps, column, other if held is None else held)
    if column.kind is not Kind.HOST and (other is None or (isinstance(other, float) and other != other)):
        require_that(other is not None or column.dtype != bool, "None among booleans")
        return kept_where(column, keeps)
    if is_number and column.dtype.kind != "f" and isinstance(other, float) and not other.is_integer():
        column = Column.of(column.values.astype(float))
    return chosen(keeps, column, scalar_column(other, column.data.device, column.dtype))


def placed(column: Column, rows: Array, other: Column) -> Column:
    """With the other's values, of the same dtype, in those rows. It may have one value for all."""
    if column.kind is Kind.NUMBER:
        values = column.values.copy()
        values[rows] = other.values
        return Column.of(values)
    sources = counting(len(column), rows._ordinal)
    sources[rows] = counting(len(other), rows._ordinal) + len(column)
    return concatenated([column, other]).take(sources)


def as_keys(left: Column, right: Column) -> tuple[_frame.Column, _frame.Column]:
    """In one type, so that equal values match."""
    if left.kind is right.kind is Kind.CATEGORY and left.dtype.categories.dtype == right.dtype.categories.dtype:
        return left.data, recoded(right, left.dtype).data
    left, right = left.decoded(), right.decoded()
    if left.kind is right.kind is Kind.STRING or is_same_dtype(left.dtype, right.dtype):
        return left.data, right.data
    if left.is_numeric and right.is_numeric and (left.dtype.kind == "b") == (right.dtype.kind == "b"):
        dtype = np.result_type(left.values.dtype, right.values.dtype)
        require_that(dtype.kind != "f" or "f" in (left.dtype.kind, right.dtype.kind), "signed with unsigned keys")
        a, b = (_frame.Column(each.values.astype(dtype, copy=False), each.data.validity) for each in (left, right))
        return a, b
    if left.kind is Kind.TIME is right.kind and left.dtype.base == right.dtype.base:
        require_that(isinstance(left.dtype, np.dtype) == isinstance(right.dtype, np.dtype), "a time zone on one side")
        return left.data, right.data
    if left.kind is not right.kind or left.kind not in TEMPORAL:
        raise Unsupported(f"{left.dtype} with {right.dtype}")
    left, right = unified([left, right])
    return left.data, right.data


def is_in(column: Column, others: Column) -> Array:
    own, wanted = as_keys(column, others)
    rows = _frame.join([own], [wanted], _frame.Join.semi)[0]
    assert rows is not None
    return flags_at(rows, len(column))


def are_equal(a: Column, b: Column) -> Array:
    """Where missing values equal each other."""
    x, y = as_keys(a, b)
    same = _frame.compare(x, y) == 0 if x.offsets is not None else x.values == y.values
    if a.present() is None and b.present() is None:
        return same
    here, there = x.presence(), y.presence()
    return xp.where(here & there, same, here == there)
