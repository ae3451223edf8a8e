"""pandas' `to_datetime`, `to_timedelta` and `to_numeric`.

The engine reads the usual spellings. pandas decides about the few others, and so raises its own errors.
"""

import datetime
import re
from typing import Any

import numpy as np

from sateen import _frame
from sateen import array as xp
from sateen._native import Array
from sateen.frame import _casts, _times
from sateen.frame._column import Column, Kind, rows_where
from sateen.frame._dataframe import DataFrame
from sateen.frame._fallback import Unsupported, call, holds_ours, pd, report, require_that
from sateen.frame._patterns import Pattern
from sateen.frame._series import Series
from sateen.frame._table import Table

_CLOCK = {"hour": 3600, "minute": 60, "second": 1}


def _directives_are_plain(format: str) -> bool:
    """Each part of a time is there at most once, and the clock has 12 hours only with AM or PM."""
    parts = "".join(re.findall("%(.)", format)).replace("%", "").translate(str.maketrans("ybBI", "YmmH"))
    is_named = not _times.has_only(format, "YymdHIMSfz%")
    are_known = _times.has_only(format, "YymdHIMSfpbBz%") and (not is_named or _times.is_english())
    return are_known and len(set(parts)) == len(parts) and ("%I" in format) == ("%p" in format)


def times_from_text(
    texts: Column, errors: str = "raise", dayfirst: bool = False, utc: bool = False, format: Any = None
) -> Column:
    present = texts.data.presence()
    rows = rows_where(present & (_frame.lengths(texts.data) > 0))
    if not rows.size:
        dtype = pd.to_datetime(texts.slice(0, min(len(texts), 1)).to_series(), errors, utc=utc, format=format).dtype
        return Column(_casts.with_presence(xp.zeros_like(present, dtype="int64"), xp.zeros_like(present)), dtype)
    first = texts.item(int(rows[0]))
    is_iso = format == "ISO8601"
    layout = (
        pd.tseries.api.guess_datetime_format(first, dayfirst and not is_iso) if format is None or is_iso else format
    )
    require_that(isinstance(layout, str) and _directives_are_plain(layout), "times in that form")
    require_that(not is_iso or layout.startswith("%Y-%m-%d"), "times in that form")
    options = {"errors": errors, "utc": utc, "format": format or layout}

    # The first text gives the unit and the zone. The others must agree with it, or be missing.
    dtype = pd.to_datetime(pd.Series([first]), **options).dtype
    require_that(_times.unit_of(dtype) in ("us", "ns"), "a first text that is no time")
    ticks, offsets = _frame.read_times(texts.data, _times.TICKS_IN_SECOND[_times.unit_of(dtype)], layout)
    are_read = ticks.presence()
    if "%f" in layout and _times.unit_of(dtype) == "us":  # Even zeros would make the unit finer.
        are_read = are_read & (Pattern(r"[.,][0-9]{7}", texts).counts(1) == 0)
    if "%z" in layout and not utc:
        own = dtype.tz.utcoffset(None) // datetime.timedelta(seconds=1)
        are_read = are_read & (offsets == own)
    odd = _casts.read_by_pandas(
        texts, ~are_read, lambda odd: pd.to_datetime(pd.concat([pd.Series([first]), odd]), **options)
    )
    if odd is None:
        return Column(ticks if texts.data.has_validity else _frame.Column(ticks.values), dtype)
    found, rows, which = odd
    require_that(found.dtype == dtype, "times in several units or zones")
    patch, values = Column.from_pandas(found.iloc[1:], texts.data.device).take(which), ticks.values
    values[rows], are_read[rows] = patch.values, patch.data.presence()
    return Column(_casts.with_presence(values, are_read), dtype)


def _whole_numbers(column: Column) -> tuple[Array, Array | None]:
    """Also which are present."""
    require_that(column.is_numeric and column.dtype.kind != "b", "those values")
    present = column.present()
    values = column.values if present is None else xp.where(present, column.values, 0)
    whole = values.astype("int64", copy=False)
    require_that(whole is values or (whole == values).all(), "numbers that are not whole")
    return whole, present


def _ticks_from_numbers(column: Column, model: Any) -> Column:
    """The model is what pandas makes of the number 1."""
    whole, present = _whole_numbers(column)
    require_that(present is None or present.any(), "no numbers")
    counts, factor = Column(_casts.with_presence(whole, present), model.dtype), int(model.array.asi8[0])
    _times.require_in_range(*(each * factor for each in _times.span_of(counts)))
    return _times.with_ticks(counts, whole * factor)


def _assembled(frame: DataFrame) -> Column:
    """Of columns for the year, the month and the day, and perhaps the clock."""
    labels = set(frame.columns)
    require_that(
        {"year", "month", "day"} <= labels <= {"year", "month", "day", *_CLOCK} and len(frame), "those columns"
    )
    require_that(len(labels) == len(frame._columns), "repeated labels")
    parts = {}
    for label, column in zip(frame.columns, frame._columns, strict=True):
        parts[label], present = _whole_numbers(column)
        require_that((present is None or present.all()) and (abs(parts[label]) < 10**6).all(), "those numbers")
    year, month, day = parts["year"], parts["month"], parts["day"]
    days = _frame.days_from(year * 12 + month - 1, day)
    dates = Column(_frame.Column(days * _times.DAY), _times.time_dtype("s"))
    are_dates = (_times.part_of(dates, "day") == day) & (_times.part_of(dates, "month") == month)
    require_that((are_dates & (year >= 1000) & (year <= 9999)).all(), "numbers that make no date")
    seconds = sum((parts[label] * _CLOCK[label] for label in _CLOCK if label in parts), dates.values)
    return Column(_frame.Column(seconds * 10**6), _times.time_dtype("us"))


def _to_datetime(arg: Any, errors: str, dayfirst: bool, utc: bool, format: Any, unit: Any) -> Series:
    if isinstance(arg, DataFrame):
        require_that(format is None and unit is None, "those arguments")
        times = _times.localized(_assembled(arg), "UTC" if utc else None)
        return Series._of(times, arg._index, None)
    column = arg._column
    if column.kind is Kind.TIME:
        times = Column(column.data, _times.time_dtype(_times.unit_of(column.dtype), "UTC")) if utc else column
    elif column.is_numeric and format is None:
        times = _ticks_from_numbers(column, pd.to_datetime(pd.Series([1]), unit=unit, utc=utc))
    else:
        require_that(unit is None and column.kind is not Kind.CATEGORY, "those arguments")
        texts = _casts.converted(column, "str") if column.dtype.kind == "i" else _casts.as_strings(column, arg._device)
        times = times_from_text(texts, errors, dayfirst, utc, format)
    return Series._of(times, arg._index, arg.name)


def _to_numeric(arg: Any, errors: str) -> Any:
    if arg._column.is_numeric:
        return arg.copy()
    require_that(arg._column.kind is not Kind.CATEGORY, "categories")
    texts = _casts.as_strings(arg._column, arg._device)
    require_that(texts.dtype.na_value is not pd.NA, "nullable strings")
    integers, reals = _frame.read_numerals(texts.data)
    if integers.presence().all():
        return arg._like([Column.of(integers.values)])

    def read(odd: Any) -> Any:
        try:
            return pd.to_numeric(odd, errors=errors)
        except ValueError as error:  # Its position would be one among the odd texts.
            raise ValueError(re.sub(r" at position \d+$", "", str(error))) from None

    reals = _casts.reals_from(texts, reals, read)
    require_that(not (abs(reals) >= 2.0**63).any() or not (reals == xp.floor(reals)).all(), "integers beyond 64 bits")
    return arg._like([Column.of(reals)])


def _by_pandas(name: str, arg: Any, arguments: tuple[Any, ...], options: dict[str, Any], lacking: object) -> Any:
    """It is no fallback for what is on the host already."""
    if holds_ours(arg):
        report(name, lacking)
    return call(getattr(pd, name), (arg, *arguments), options)


def to_datetime(arg: Any, *arguments: Any, **options: Any) -> Any:
    given: dict[str, Any] = {"errors": "raise", "dayfirst": False, "utc": False, "format": None, "unit": None} | options
    given.pop("cache", None)
    try:
        require_that(isinstance(arg, Table) and not arguments and len(given) == 5, "those arguments")
        return _to_datetime(arg, **given)
    except Unsupported as error:
        lacking = str(error)
    return _by_pandas("to_datetime", arg, arguments, options, lacking)


def to_timedelta(arg: Any, unit: str | None = None, errors: str = "raise") -> Any:
    try:
        require_that(isinstance(arg, Series), "what is no Series")
        if arg._column.kind is Kind.DURATION:
            return arg.copy()
        return arg._like([_ticks_from_numbers(arg._column, pd.to_timedelta(pd.Series([np.int64(1)]), unit, errors))])
    except Unsupported as error:
        lacking = str(error)
    return _by_pandas("to_timedelta", arg, (unit, errors), {}, lacking)


def to_numeric(arg: Any, errors: str = "raise", downcast: str | None = None, **options: Any) -> Any:
    try:
        require_that(isinstance(arg, Series) and errors in ("raise", "coerce"), "those arguments")
        require_that(downcast is None and not options, "those arguments")
        return _to_numeric(arg, errors)
    except Unsupported as error:
        lacking = str(error)
    return _by_pandas("to_numeric", arg, (errors, downcast), options, lacking)
