"""Operators, on columns and with pandas' meaning."""

import datetime
import decimal
import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from sateen import _frame
from sateen import array as xp
from sateen._frame import Expression
from sateen._native import Array
from sateen.frame import _times
from sateen.frame._casts import converted as converted
from sateen.frame._casts import with_presence
from sateen.frame._column import (
    Column,
    Kind,
    is_same_dtype,
    masked_dtype,
)
from sateen.frame._fallback import Unsupported, pd, require_that

COMPARISONS = ("eq", "ne", "lt", "le", "gt", "ge")
ARITHMETIC = ("add", "sub", "mul", "truediv", "floordiv", "mod", "pow")
LOGIC = ("and", "or", "xor")
OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    name: getattr(operator, f"__{name}__") for name in (*COMPARISONS, *ARITHMETIC, *LOGIC)
}
_NUMBERS = (int, float, np.integer, np.floating, np.bool)
_TEMPORAL = (Kind.TIME, Kind.DURATION)


def is_number(value: Any) -> bool:
    return isinstance(value, _NUMBERS) and not isinstance(value, np.timedelta64)


def kind_letter(side: Any) -> str:
    return (
        str(side.dtype.kind) if hasattr(side, "dtype") else "f" if isinstance(side, float) else "ib"[type(side) is bool]
    )


def as_operand(name: str, value: Any) -> Any:
    """In pandas' arithmetic NumPy's scalars are Python's. A Decimal is a float, as a file's decimals are."""
    if isinstance(value, np.floating | np.integer) and name in ARITHMETIC and is_number(value):
        return value.item()
    return float(value) if type(value) is decimal.Decimal else value


def expression_of(value: Any) -> Expression:
    """Of an array or a number."""
    if isinstance(value, np.generic):
        return Expression.constant(value.item(), value.dtype.name)
    return Expression(value) if isinstance(value, Array) else Expression.constant(value, None)


def is_like_numpy(name: str, kinds: str) -> bool:
    """Whether pandas leaves the operator to NumPy for these two kinds of numbers, a divisor of 0 aside."""
    if name in LOGIC:
        return kinds in ("bb", "ii", "uu")
    if name == "pow":
        return "b" not in kinds
    return kinds != "bb" or name in ("add", "mul", *COMPARISONS)


def is_root_or_reciprocal(name: str, kinds: str, exponent: Any) -> bool:
    """NumPy takes these powers by quicker and exact ways."""
    return name == "pow" and kinds[0] == "f" and type(exponent) in (int, float) and exponent in (0.5, -1)


def _both_present(*sides: Any) -> Array | None:
    found = [side.data.presence() for side in sides if isinstance(side, Column) and side.data.has_validity]
    return found[0] & found[1] if len(found) == 2 else found[0] if found else None


def _compared(name: str, outcome: Array, present: Array | None) -> Column:
    """Something that is missing differs from everything, and is in no order."""
    return Column.of(outcome if present is None else outcome | ~present if name == "ne" else outcome & present)


def _computed(name: str, x: Any, y: Any, kinds: str) -> Any:
    """As NumPy does it, where the array API standard has other results."""
    if name == "floordiv" and "f" in kinds:
        quotients = expression_of(x).binary("floor_divide", expression_of(y)).evaluate()
        require_that(quotients.dtype == "float64" or not xp.any(xp.asarray(y == 0)), "a zero divisor")
        return quotients
    if is_root_or_reciprocal(name, kinds, y):
        return xp.sqrt(x) if y == 0.5 else 1 / x
    return OPERATORS[name](x, y)


def _on_numbers(name: str, a: Any, b: Any) -> Column:
    x, y = (a.values if isinstance(a, Column) else a), (b.values if isinstance(b, Column) else b)
    kinds = kind_letter(x) + kind_letter(y)
    is_masked = getattr(a, "kind", None) is Kind.MASKED or getattr(b, "kind", None) is Kind.MASKED
    require_that(is_like_numpy(name, kinds), "that operator on those types")
    require_that(not is_masked or name != "pow", "powers of nullable numbers")
    if "f" not in kinds and name in ("floordiv", "mod", "pow"):
        are_awkward = y < 0 if name == "pow" else y == 0
        if are_awkward.any() if isinstance(are_awkward, Array) else are_awkward:
            require_that(name != "pow" and not is_masked and "b" not in kinds, "a zero divisor or a negative exponent")
            whole = OPERATORS[name](x, y)
            edge = np.nan if name == "mod" else xp.broadcast_to(x / y, whole.shape)
            return Column.of(xp.where(xp.asarray(are_awkward, device=whole.device), edge, whole.astype(float)))
    values = _computed(name, x, y, kinds)
    if not is_masked:
        return Column.of(values)
    present = None
    for side in (a, b):
        own = side.present() if isinstance(side, Column) and (side.kind is Kind.MASKED or name in COMPARISONS) else None
        present = own if present is None else present if own is None else present & own
    if present is not None and name in ("and", "or") and kinds == "bb":
        # One side that is known can settle it.
        for side, value in ((a, x), (b, y)):
            known = side.present() if isinstance(side, Column) else None
            settles = value == (name == "or")
            present = present | (settles if known is None else settles & known)
    return Column(with_presence(values, present), masked_dtype(values.dtype), Kind.MASKED)


def _on_strings(name: str, a: Any, b: Any) -> Column:
    model = a if isinstance(a, Column) else b
    sides = [
        model.like(_frame.string_of(each, model.data.device)) if isinstance(each, str) else each for each in (a, b)
    ]
    require_that(all(isinstance(each, Column) and each.dtype == model.dtype for each in sides), "that beside strings")
    x, y = sides
    if name == "add":
        return Column(_frame.joined(x.data, y.data), model.dtype, Kind.STRING)
    require_that(name in COMPARISONS, "strings")
    outcome, present = OPERATORS[name](_frame.compare(x.data, y.data), 0), _both_present(x, y)
    if model.dtype.na_value is pd.NA:
        require_that((pd.array([], model.dtype) == "").dtype == "boolean", "comparisons that give Arrow's booleans")
        return Column(with_presence(outcome, present), pd.BooleanDtype(), Kind.MASKED)
    return _compared(name, outcome, present)


def _on_categories(name: str, a: Any, b: Any) -> Column:
    require_that(name in COMPARISONS, "categories")
    own, other = (a, b) if getattr(a, "kind", None) is Kind.CATEGORY else (b, a)
    is_equality = name in ("eq", "ne")
    if isinstance(other, Column) and other.kind is not Kind.CATEGORY:
        decoded = own.decoded()
        require_that(is_equality and decoded.dtype == other.dtype and other.kind is not Kind.MASKED, "that comparison")
        return apply(name, decoded, other)
    require_that(is_equality or own.dtype.ordered, "unordered categories")
    if isinstance(other, Column):
        require_that(is_same_dtype(own.dtype, other.dtype), "other categories")
        codes: Any = other.values
    else:
        require_that(pd.api.types.is_scalar(other), "that operand")
        codes = own.dtype.categories.get_loc(other) if other in own.dtype.categories else -1
        require_that(isinstance(codes, int | np.integer) and (is_equality or codes >= 0), "that operand")
    pair = (own.values, codes) if own is a else (codes, own.values)
    return _compared(name, OPERATORS[name](*pair), _both_present(a, b))


def _as_time(value: Any, beside: Column, name: str) -> Any:
    """A Timestamp or a Timedelta. A date is its midnight, since a file's dates are read as times."""
    zone = _times.zone_of(beside.dtype)
    if isinstance(value, str) and name in COMPARISONS:
        try:
            value = pd.Timestamp(value, tz=zone) if beside.kind is Kind.TIME else pd.Timedelta(value)
        except ValueError:
            raise Unsupported("text that is no time") from None
    if isinstance(value, datetime.date | np.datetime64):
        value = pd.Timestamp(value)
    elif isinstance(value, datetime.timedelta | np.timedelta64 | pd.offsets.Tick):
        value = pd.Timedelta(value)
    require_that(isinstance(value, pd.Timestamp | pd.Timedelta), "that beside times")
    return value


def _dtype_of(side: Any) -> Any:
    if isinstance(side, Column):
        return side.dtype
    return _times.time_dtype(side.unit, side.tz) if isinstance(side, pd.Timestamp) else side.asm8.dtype


def _ticks_of(side: Any, unit: str) -> tuple[Any, Callable[[], tuple[int, int]]]:
    """Also what gives bounds on them."""
    if isinstance(side, Column):
        column = _times.in_unit(side, unit)
        return column.values, lambda: _times.span_of(column)
    ticks = int(side.asm8.view("int64")) * _times.TICKS_IN_SECOND[unit] // _times.TICKS_IN_SECOND[side.unit]
    _times.require_in_range(ticks)
    return ticks, lambda: (ticks, ticks)


def _unit_for(name: str, side: Any) -> str:
    """To be compared, a scalar takes the coarsest unit that holds it, which often spares the column a change."""
    if isinstance(side, Column):
        return _times.unit_of(side.dtype)
    ticks, rates = int(side.asm8.view("int64")), _times.TICKS_IN_SECOND
    units = rates if name in COMPARISONS else (side.unit,)
    return str(next(each for each in units if ticks * rates[each] % rates[side.unit] == 0))


def _common_unit(name: str, a: Any, b: Any) -> str:
    return max(_unit_for(name, a), _unit_for(name, b), key=_times.TICKS_IN_SECOND.__getitem__)


def comparable_ticks(name: str, a: Any, b: Any) -> tuple[Any, Any] | None:
    """Integers that compare as these times do, if none is missing and they have no zone."""
    columns = [each for each in (a, b) if isinstance(each, Column)]
    if not columns or any(each.kind is not Kind.TIME or each.data.has_validity for each in columns):
        return None
    sides = [each if isinstance(each, Column) else _as_time(each, columns[0], name) for each in (a, b)]
    if not all(isinstance(dtype := _dtype_of(each), np.dtype) and dtype.kind == "M" for each in sides):
        return None
    unit = _common_unit(name, *sides)
    return _ticks_of(sides[0], unit)[0], _ticks_of(sides[1], unit)[0]


def _on_times(name: str, a: Any, b: Any) -> Column:
    a, b = (
        (a if isinstance(a, Column) else _as_time(a, b, name)),
        (b if isinstance(b, Column) else _as_time(b, a, name)),
    )
    first, second = _dtype_of(a), _dtype_of(b)
    kinds, present = first.kind + second.kind, _both_present(a, b)
    require_that(set(kinds) <= {"m", "M"}, "that beside times")
    unit = _common_unit(name, a, b)
    (x, x_span), (y, y_span) = _ticks_of(a, unit), _ticks_of(b, unit)
    are_alike = first.kind == second.kind and isinstance(first, np.dtype) == isinstance(second, np.dtype)
    if name in COMPARISONS and are_alike:
        return _compared(name, OPERATORS[name](x, y), present)
    if name == "truediv" and kinds == "mm":
        return Column.of(x / y if present is None else xp.where(present, x / y, np.nan))
    if name == "floordiv" and kinds == "mm" and isinstance(y, int) and y:
        return Column.of(x // y if present is None or present.all() else xp.where(present, x // y, np.float64("nan")))
    if name == "sub" and are_alike:
        dtype = np.dtype(f"m8[{unit}]")
    elif (name in ("add", "sub") and second.kind == "m") or (name == "add" and first.kind == "m"):
        dtype = _times.with_unit(second if first.kind == "m" else first, unit)
    else:
        raise Unsupported(f"{first} with {second}")
    spans = x_span(), y_span()
    _times.require_in_range(*(OPERATORS[name](p, q) for p in spans[0] for q in spans[1]))
    return Column(with_presence(OPERATORS[name](x, y), present), dtype)


def _scaled(name: str, durations: Column, factor: Any) -> Column:
    """NumPy drops the fraction of a tick."""
    number = factor.require(Kind.NUMBER).values if isinstance(factor, Column) else factor
    kind, ticks = kind_letter(number), _times.known_ticks(durations)
    require_that(kind in "if", "that factor")
    estimate = OPERATORS[name](ticks.astype(float), number)
    require_that((abs(estimate) < 9.2e18).all(), "durations near their limits, or missing factors")
    if kind == "f":
        return _times.with_ticks(durations, estimate.astype("int64"))
    whole: Any = number.astype("int64") if isinstance(number, Array) else int(number)
    exact = ticks * whole if name == "mul" else abs(ticks) // abs(whole) * xp.sign(estimate).astype("int64")
    return _times.with_ticks(durations, exact)


def _shifted(times: Column, offset: Any) -> Column:
    """By years, months, weeks and days, or to a month's edge, on the zone's clocks."""
    if type(offset) in (pd.offsets.MonthBegin, pd.offsets.MonthEnd) and not offset.normalize:
        wall = _times.at_month_edge(_times.on_the_wall(times), offset.n, type(offset) is pd.offsets.MonthEnd)
        return _times.localized(wall, _times.zone_of(times.dtype))
    parts = {"days": 1} if type(offset) is pd.offsets.Day else offset.kwds if type(offset) is pd.DateOffset else {}
    are_plain = parts.keys() <= {"years", "months", "weeks", "days"} and all(type(n) is int for n in parts.values())
    require_that(parts and are_plain and not offset.normalize, "that offset")
    months = offset.n * (12 * parts.get("years", 0) + parts.get("months", 0))
    ticks = offset.n * (7 * parts.get("weeks", 0) + parts.get("days", 0)) * _times.DAY * _times.rate_of(times)
    wall = _times.months_later(_times.on_the_wall(times), months)
    _times.require_in_range(ticks, *(each + ticks for each in _times.span_of(wall)))
    return _times.localized(_times.with_ticks(wall, wall.values + ticks), _times.zone_of(times.dtype))


def apply(name: str, a: Any, b: Any) -> Column:
    """Each side is a column or a scalar."""
    a, b = as_operand(name, a), as_operand(name, b)
    are_numbers = [side.is_numeric if isinstance(side, Column) else is_number(side) for side in (a, b)]
    if all(are_numbers):
        return _on_numbers(name, a, b)
    kinds = [side.kind if isinstance(side, Column) else None for side in (a, b)]
    require_that(Kind.HOST not in kinds, "objects")
    if Kind.CATEGORY in kinds:
        return _on_categories(name, a, b)
    if Kind.STRING in kinds:
        return _on_strings(name, a, b)
    require_that(any(each in _TEMPORAL for each in kinds), "that operand")
    own, other = (a, b) if kinds[0] in _TEMPORAL else (b, a)
    if own.kind is Kind.DURATION and any(are_numbers) and (name == "mul" or (name == "truediv" and own is a)):
        return _scaled(name, own, other)
    is_offset = isinstance(other, pd.offsets.BaseOffset) and not isinstance(other, pd.offsets.Tick)
    if own.kind is Kind.TIME and is_offset and (name == "add" or (name == "sub" and own is a)):
        return _shifted(own, other if name == "add" else -other)
    return _on_times(name, a, b)
