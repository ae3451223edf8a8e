"""Operators, conversions and membership, on columns and with pandas' meaning."""

import datetime
import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from sateen import _frame
from sateen import array as xp
from sateen._native import Array
from sateen.frame._column import (
    Column,
    Kind,
    chosen,
    flags_at,
    is_same_dtype,
    kind_of,
    masked_dtype,
    of_one_dtype,
    scalar_column,
)
from sateen.frame._fallback import Unsupported, pd, require_that

COMPARISONS = ("eq", "ne", "lt", "le", "gt", "ge")
ARITHMETIC = ("add", "sub", "mul", "truediv", "floordiv", "mod", "pow")
LOGIC = ("and", "or", "xor")
TICKS_IN_SECOND = {"s": 1, "ms": 10**3, "us": 10**6, "ns": 10**9}
_NUMBERS = (int, float, np.integer, np.floating, np.bool)
_TEMPORAL = (Kind.TIME, Kind.DURATION)


def _operator(name: str) -> Callable[[Any, Any], Any]:
    return getattr(operator, f"__{name}__")  # type: ignore[no-any-return]


def unit_of(dtype: Any) -> str:
    return np.datetime_data(dtype.base)[0]


def _both_present(*sides: Any) -> Array | None:
    found = [side.data.presence() for side in sides if isinstance(side, Column) and side.data.has_validity]
    return found[0] & found[1] if len(found) == 2 else found[0] if found else None


def _with_presence(values: Array, present: Array | None) -> _frame.Column:
    data = _frame.Column(values)
    return data if present is None else data.masked(xp.broadcast_to(present, values.shape))


def _compared(name: str, outcome: Array, present: Array | None) -> Column:
    """Something that is missing differs from everything, and is in no order."""
    return Column.of(outcome if present is None else outcome | ~present if name == "ne" else outcome & present)


def _on_numbers(name: str, a: Any, b: Any) -> Column:
    x, y = (side.values if isinstance(side, Column) else side for side in (a, b))
    kinds = [side.dtype.kind if hasattr(side, "dtype") else np.dtype(type(side)).kind for side in (x, y)]
    is_masked = any(isinstance(side, Column) and side.kind is Kind.MASKED for side in (a, b))
    if name in LOGIC:
        require_that(kinds == ["b", "b"] or set(kinds) <= {"i", "u"}, "logic on those types")
    elif name not in COMPARISONS:
        require_that(kinds != ["b", "b"] or name in ("add", "mul"), "arithmetic on booleans")
        if "f" not in kinds and name in ("floordiv", "mod", "pow"):
            is_awkward = y < 0 if name == "pow" else y == 0
            require_that(not np.any(is_awkward), "a zero divisor or a negative exponent")
        require_that(not is_masked or name != "pow", "powers of nullable numbers")
    values = _operator(name)(x, y)
    if name == "floordiv" and "f" in kinds:  # NumPy's results, where the array API standard has others.
        is_edge = xp.isinf(values * 0 + x) | xp.isinf(values * 0 + y) | ~xp.isfinite(values)
        require_that(not (is_edge & (x == x) & (y == y)).any(), "infinite quotients")
    if not is_masked:
        return Column.of(values)
    present = None
    for side in (a, b):
        own = side.present() if isinstance(side, Column) and (side.kind is Kind.MASKED or name in COMPARISONS) else None
        present = own if present is None else present if own is None else present & own
    if present is not None and name in ("and", "or") and kinds == ["b", "b"]:
        # One side that is known can settle it.
        for side, own in ((a, x), (b, y)):
            known = side.present() if isinstance(side, Column) else None
            settles = own == (name == "or") if known is None else (own == (name == "or")) & known
            present = present | settles
    return Column(_with_presence(values, present), masked_dtype(values.dtype), Kind.MASKED)


def _on_strings(name: str, a: Column, b: Column) -> Column:
    require_that(a.dtype == b.dtype and a.dtype.na_value is not pd.NA, f"{a.dtype} with {b.dtype}")
    if name == "add":
        return a.like(_frame.joined(a.data, b.data))
    require_that(name in COMPARISONS, "strings")
    return _compared(name, _operator(name)(_frame.compare(a.data, b.data), 0), _both_present(a, b))


def _require_in_range(estimate: Array, present: Array | None) -> None:
    is_beyond = abs(estimate) > 9.2e18
    require_that(not (is_beyond if present is None else is_beyond & present).any(), "times near their limits")


def ticks_in(column: Column, unit: str) -> Array:
    factor = TICKS_IN_SECOND[unit] // TICKS_IN_SECOND[unit_of(column.dtype)]
    if factor == 0:
        return column.values // (TICKS_IN_SECOND[unit_of(column.dtype)] // TICKS_IN_SECOND[unit])
    if factor > 1:
        _require_in_range(column.values * float(factor), column.present())
    return column.values * factor if factor > 1 else column.values


def _with_unit(dtype: Any, unit: str) -> Any:
    return np.dtype(f"{dtype.kind}8[{unit}]") if isinstance(dtype, np.dtype) else pd.DatetimeTZDtype(unit, dtype.tz)


def _on_times(name: str, a: Column, b: Column) -> Column:
    unit = max(unit_of(a.dtype), unit_of(b.dtype), key=TICKS_IN_SECOND.__getitem__)
    x, y, present = ticks_in(a, unit), ticks_in(b, unit), _both_present(a, b)
    are_alike = a.kind is b.kind and isinstance(a.dtype, np.dtype) == isinstance(b.dtype, np.dtype)
    if name in COMPARISONS and are_alike:
        return _compared(name, _operator(name)(x, y), present)
    if name == "truediv" and are_alike and a.kind is Kind.DURATION:
        return Column.of(x / y if present is None else xp.where(present, x / y, np.nan))
    if name == "sub" and are_alike:
        dtype = np.dtype(f"m8[{unit}]")
    elif (name in ("add", "sub") and b.kind is Kind.DURATION) or (name == "add" and a.kind is Kind.DURATION):
        dtype = _with_unit((b if a.kind is Kind.DURATION else a).dtype, unit)
    else:
        raise Unsupported(f"{a.dtype} with {b.dtype}")
    _require_in_range(_operator(name)(x.astype(float), y), present)
    return Column(_with_presence(_operator(name)(x, y), present), dtype)


def _as_operand(value: Any, beside: Column, name: str) -> Column:
    if beside.kind is Kind.TIME and isinstance(value, str) and name in COMPARISONS:
        try:
            value = pd.Timestamp(value, tz=getattr(beside.dtype, "tz", None))
        except ValueError:
            raise Unsupported("text that is no time") from None
    if beside.kind in _TEMPORAL:
        require_that(
            isinstance(value, datetime.datetime | datetime.timedelta | np.datetime64 | np.timedelta64), "that operand"
        )
        require_that(not pd.isna(value), "NaT")
        return scalar_column(value, beside.data.device)
    if beside.kind is Kind.STRING:
        require_that(isinstance(value, str), "that operand")
        return beside.like(_frame.string_of(value, beside.data.device))
    return scalar_column(value, beside.require(Kind.CATEGORY).data.device, beside.dtype)


def apply(name: str, a: Any, b: Any) -> Column:
    """Each side is a column or a scalar."""
    if all(
        side.is_numeric
        if isinstance(side, Column)
        else isinstance(side, _NUMBERS) and not isinstance(side, np.timedelta64)
        for side in (a, b)
    ):
        return _on_numbers(name, a, b)
    a = a if isinstance(a, Column) else _as_operand(a, b, name)
    b = b if isinstance(b, Column) else _as_operand(b, a, name)
    if a.kind is b.kind is Kind.STRING:
        return _on_strings(name, a, b)
    if a.kind in _TEMPORAL and b.kind in _TEMPORAL:
        return _on_times(name, a, b)
    are_comparable = a.kind is Kind.CATEGORY and is_same_dtype(a.dtype, b.dtype) and name in COMPARISONS
    require_that(are_comparable and (name in ("eq", "ne") or a.dtype.ordered), f"{a.dtype} with {b.dtype}")
    return _compared(name, _operator(name)(a.values, b.values), _both_present(a, b))


def is_present(column: Column, device: int) -> Array:
    present = column.present()
    return xp.ones(len(column), dtype=bool, device=device) if present is None else present


def replaced_where(column: Column, keeps: Array, other: Any) -> Column:
    """Where a flag is not set, the other column's value or a scalar. NumPy's integers become floats if they must."""
    if keeps.all():
        return column
    is_whole = column.kind is Kind.NUMBER and column.dtype.kind in "iu"
    if isinstance(other, Column):
        require_that(
            is_same_dtype(column.dtype, other.dtype) or (column.dtype == "float64" and other.is_numeric),
            f"{column.dtype} with {other.dtype}",
        )
        return chosen(keeps, column, other)
    if is_whole and isinstance(other, float) and not other.is_integer():
        column = Column.of(column.values.astype(float))
    return chosen(keeps, column, scalar_column(other, column.data.device, column.dtype))


def _as_categories(column: Column) -> Column:
    groups = _frame.Groups([column.data], True, False)
    distinct = column.take(groups.first_rows)
    dtype = pd.CategoricalDtype(pd.Index(distinct.to_pandas(), dtype=column.dtype))
    codes = groups.numbers().astype(pd.Categorical([], dtype=dtype).codes.dtype)
    return Column(_with_presence(xp.maximum(codes, 0), column.present()), dtype, Kind.CATEGORY)


def converted(column: Column, target: Any) -> Column:
    if isinstance(target, str) and target == "category":
        return column if column.kind is Kind.CATEGORY else _as_categories(column)
    dtype = pd.api.types.pandas_dtype(target)
    kind = kind_of(dtype)
    if kind is not Kind.CATEGORY and dtype == column.dtype:
        return column
    if column.kind is Kind.CATEGORY and dtype == column.dtype.categories.dtype:
        decoded = column.decoded()
        require_that(decoded.dtype == dtype, "missing integers")
        return decoded
    if column.is_numeric and kind is Kind.STRING and column.dtype.kind in "iu":
        return Column(_frame.decimal(column.data), dtype, kind)
    if (
        column.kind in _TEMPORAL
        and kind is column.kind
        and isinstance(dtype, np.dtype)
        and isinstance(column.dtype, np.dtype)
    ):
        require_that(unit_of(dtype) in TICKS_IN_SECOND, str(dtype))
        return Column(_frame.Column(ticks_in(column, unit_of(dtype)), column.data.validity), dtype, kind)
    require_that(column.is_numeric and kind in (Kind.NUMBER, Kind.MASKED), f"{column.dtype} to {dtype}")

    values, present = column.values, column.present()
    result = values.astype(getattr(dtype, "numpy_dtype", dtype))
    if dtype.kind == "f" and kind is Kind.NUMBER:
        return Column.of(result if present is None else xp.where(present, result, np.nan))
    if kind is Kind.MASKED:
        is_changed = (result != values) & is_present(column, column.data.device)
        require_that(dtype.kind == "f" or not is_changed.any(), "values that would change")
        return Column(_with_presence(result, present), dtype, kind)
    require_that(present is None or present.all(), "missing values")
    require_that(
        values.dtype.kind != "f" or dtype.kind == "b" or (result == xp.trunc(values)).all(), "floats out of range"
    )
    return Column.of(result)


def as_keys(left: Column, right: Column) -> tuple[_frame.Column, _frame.Column]:
    """In one type, for a join."""
    if left.kind is Kind.CATEGORY and not is_same_dtype(left.dtype, right.dtype):
        if right.kind is not Kind.CATEGORY or right.dtype.categories.dtype != left.dtype.categories.dtype:
            return as_keys(left.decoded(), right.decoded())
        # Those that the left lacks get a code that it does not use.
        places = left.dtype.categories.get_indexer(right.dtype.categories)
        codes = xp.asarray(np.append(places, -1), dtype=left.values.dtype, device=left.data.device, copy=True)
        return left.data, _frame.Column(_frame.Column(codes).gather(right.values, False).values, right.data.validity)
    if right.kind is Kind.CATEGORY and left.kind is not Kind.CATEGORY:
        return as_keys(left, right.decoded())
    if left.dtype != right.dtype:
        require_that(left.dtype.kind == right.dtype.kind, f"{left.dtype} with {right.dtype}")
    a, b = of_one_dtype([left, right])
    return a.data, b.data


def is_in(column: Column, others: Column) -> Array:
    rows = _frame.join(*([each] for each in as_keys(column, others)), _frame.Join.semi)[0]
    assert rows is not None
    return flags_at(rows, len(column))
