"""Columns of times and durations: their units, their calendar, and their time zones.

A zone's rules are pandas'. The host finds when its offset changes, and the device looks each row up among those times.
"""

import functools
import re
from typing import Any

import numpy as np

from sateen import _frame
from sateen import array as xp
from sateen._native import Array
from sateen.frame._column import Column, Kind
from sateen.frame._fallback import Unsupported, pd, require_that

TICKS_IN_SECOND = {"s": 1, "ms": 10**3, "us": 10**6, "ns": 10**9}
DAY = 86_400
# Zones are tabulated in stretches of about 17 years, and as far from 1970 as nanoseconds reach.
_STRETCH, _MOST_STRETCHES = 2**29, 17


def unit_of(dtype: Any) -> str:
    return np.datetime_data(dtype.base)[0]


def zone_of(dtype: Any) -> Any:
    return getattr(dtype, "tz", None)


def time_dtype(unit: str, zone: Any = None) -> Any:
    return np.dtype(f"M8[{unit}]") if zone is None else pd.DatetimeTZDtype(unit, zone)


def with_unit(dtype: Any, unit: str) -> Any:
    return np.dtype(f"m8[{unit}]") if dtype.kind == "m" else time_dtype(unit, zone_of(dtype))


def rate_of(column: Column) -> int:
    """The ticks in a second."""
    return TICKS_IN_SECOND[unit_of(column.dtype)]


def with_ticks(column: Column, ticks: Array, dtype: Any = None) -> Column:
    """Missing where the column is."""
    return Column(_frame.Column(ticks, column.data.validity), column.dtype if dtype is None else dtype)


def known_ticks(column: Column) -> Array:
    """With 0 for the missing."""
    return xp.where(column.data.presence(), column.values, 0) if column.data.has_validity else column.values


def span_of(column: Column) -> tuple[int, int]:
    """Bounds on the ticks."""
    ticks = known_ticks(column)
    return (int(ticks.min()), int(ticks.max())) if len(column) else (0, 0)


def require_in_range(*ticks: float) -> None:
    require_that(all(abs(each) < 9.2e18 for each in ticks), "times near their limits")


def in_unit(column: Column, unit: str) -> Column:
    """A coarser one rounds down."""
    require_that(unit in TICKS_IN_SECOND, "that unit")
    own, wanted = rate_of(column), TICKS_IN_SECOND[unit]
    if wanted == own:
        return column
    if wanted > own:
        require_in_range(*(each * (wanted // own) for each in span_of(column)))
    ticks = column.values * (wanted // own) if wanted > own else column.values // (own // wanted)
    return with_ticks(column, ticks, with_unit(column.dtype, unit))


def part_of(column: Column, name: str) -> Array:
    """Of times with no zone."""
    return _frame.date_part(column.data, rate_of(column), _frame.DatePart[name]).values


def _moved(column: Column, months: int, more: Array | int, days: Array) -> Column:
    """To that day of a later month, or to the last that it has. `more` is a month or none, either way."""
    day = DAY * rate_of(column)
    require_in_range(*(abs(each) + (abs(months) + 2) * 31 * day for each in span_of(column)))
    wanted = part_of(column, "year").astype("int64") * 12 + part_of(column, "month") + more + (months - 1)
    return with_ticks(column, _frame.days_from(wanted, days.astype("int64")) * day + column.values % day)


def months_later(column: Column, months: int) -> Column:
    """Of times with no zone."""
    return _moved(column, months, 0, part_of(column, "day"))


def at_month_edge(column: Column, count: int, is_end: bool) -> Column:
    """Of times with no zone. For one that is not on an edge, reaching the nearest is the first move."""
    day = part_of(column, "day")
    is_between = (day != (part_of(column, "days_in_month") if is_end else 1)).astype("int64")
    more = is_between * (-(count > 0) if is_end else int(count <= 0))
    return _moved(column, count, more, xp.full_like(day, 31 if is_end else 1))


@functools.lru_cache(maxsize=64)
def _changes(dtype: Any, first: int, end: int) -> tuple[Any, Any]:
    """The seconds at which the zone's offset changes, and the offsets before, between and after them."""

    def offsets_at(seconds: Any) -> Any:
        return pd.DatetimeIndex(seconds.view("M8[s]"), tz="UTC").tz_convert(dtype.tz).tz_localize(None).asi8 - seconds

    days = np.arange(first * _STRETCH - 2 * DAY, end * _STRETCH + 3 * DAY, DAY)
    offsets = offsets_at(days)
    places = np.flatnonzero(np.diff(offsets))
    before, after = days[places], days[places + 1]
    while (after - before > 1).any():
        middle = (before + after) // 2
        is_before = offsets_at(middle) == offsets[places]
        before, after = np.where(is_before, middle, before), np.where(is_before, after, middle)
    return after, np.append(offsets[places], offsets[-1])


class _Zone:
    """Over the span of one column, and in its ticks."""

    def __init__(self, zone: Any, column: Column) -> None:
        rate, device = rate_of(column), column.data.device
        first, last = (each // rate // _STRETCH for each in span_of(column))
        require_that(first >= -_MOST_STRETCHES and last < _MOST_STRETCHES, "a zone so far from the present")
        changes, offsets = _changes(time_dtype("s", zone), first, last + 1)
        self._changes, self._offsets = (xp.asarray(each * rate, device=device) for each in (changes, offsets))

    def offsets_at(self, ticks: Array) -> Array:
        return _frame.Column(self._offsets).gather(xp.searchsorted(self._changes, ticks, side="right"), False).values


def on_the_wall(column: Column) -> Column:
    """What the zone's clocks show."""
    zone, ticks = zone_of(column.dtype), column.values
    if zone is None:
        return column
    ticks = ticks if str(zone) == "UTC" else ticks + _Zone(zone, column).offsets_at(ticks)
    return with_ticks(column, ticks, time_dtype(unit_of(column.dtype)))


def localized(column: Column, zone: Any, ambiguous: Any = "raise", nonexistent: Any = "raise") -> Column:
    """When the zone's clocks show these times."""
    if zone is None:
        return column
    dtype = time_dtype(unit_of(column.dtype), zone)
    if str(dtype.tz) == "UTC":
        return Column(column.data, dtype)
    require_that(
        all(isinstance(each, str) and each in ("raise", "NaT") for each in (ambiguous, nonexistent)), "those rules"
    )
    rules, shown, day = _Zone(dtype.tz, column), column.values, DAY * rate_of(column)
    # The offset is that of the day before or of the day after, and must hold at the moment that it gives.
    old, new = rules.offsets_at(shown - day), rules.offsets_at(shown + day)
    is_old, is_new = (rules.offsets_at(shown - each) == each for each in (old, new))
    found = _frame.Column(shown - xp.where(is_old, old, new), column.data.validity)
    for rule, are_odd in ((ambiguous, is_old & is_new & (old != new)), (nonexistent, ~(is_old | is_new))):
        rows = xp.nonzero(are_odd & column.data.presence())[0]
        if rows.size and rule == "raise":
            column.take(rows[:1]).to_series().dt.tz_localize(zone)
            raise Unsupported("times at which the clocks change")
        found = found.masked(~are_odd) if rows.size else found
    return Column(found, dtype)


def has_only(format: Any, directives: str) -> bool:
    return isinstance(format, str) and "\0" not in format and set(re.findall(r"(?s)%(.?)", format)) <= set(directives)


def written(column: Column, format: str) -> _frame.Column:
    wall = on_the_wall(column.require(Kind.TIME))
    require_that(format and has_only(format, "YymdHIMSfpbBaAj%"), "that format")
    require_that(has_only(format, "YymdHIMSfj%") or is_english(), "names of months and days in this locale")
    first, last = (np.datetime64(each // rate_of(wall), "s") for each in span_of(wall))
    require_that(np.datetime64("1000") <= first and last < np.datetime64("10000"), "years without four digits")
    return _frame.write_times(wall.data, rate_of(wall), format)


def is_english() -> bool:
    return bool(pd.Timestamp(2000, 10, 1).strftime("%a %A %b %B %p") == "Sun Sunday Oct October AM")
