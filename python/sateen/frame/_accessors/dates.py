"""A Series' `.dt`."""

from typing import TYPE_CHECKING, Any

import numpy as np

from sateen import _frame
from sateen import array as xp
from sateen._native import Array
from sateen.frame import _times
from sateen.frame._accessors.base import Accessor
from sateen.frame._column import STRING, Column, Kind
from sateen.frame._decorators import native
from sateen.frame._fallback import Unsupported, from_host, pd, report, require_that
from sateen.frame._times import DAY, on_the_wall, part_of, rate_of

if TYPE_CHECKING:
    from sateen.frame._series import Series

_PARTS = {name: name for name in _frame.DatePart.__members__}
# The months in a period, and whether it is its last day that is tested for.
_EDGES = {
    f"is_{period}_{edge}": (months, edge == "end")
    for period, months in (("month", 1), ("quarter", 3), ("year", 12))
    for edge in ("start", "end")
}
# A part's length in nanoseconds, and how many of them make the next.
_LENGTHS = {"seconds": (10**9, DAY), "microseconds": (1000, 10**6), "nanoseconds": (1, 1000)}
_PARTS |= {
    "weekday": "dayofweek",
    "day_of_week": "dayofweek",
    "day_of_year": "dayofyear",
    "daysinmonth": "days_in_month",
}
_DAYS = pd.date_range("2024-01-01", periods=7).day_name()
_MONTHS = pd.date_range("2023-12-01", periods=13, freq="MS").month_name()
_PROPERTIES = {*_PARTS, *_EDGES, *_LENGTHS, "days", "is_leap_year"}


def _holds(wall: Column, name: str) -> Array:
    if name == "is_leap_year":
        year = part_of(wall, "year")
        return (year % 4 == 0) & ((year % 100 != 0) | (year % 400 == 0))
    months, is_end = _EDGES[name]
    is_the_day = part_of(wall, "day") == (part_of(wall, "days_in_month") if is_end else 1)
    return is_the_day & ((part_of(wall, "month") - (not is_end)) % months == 0)


class Dates(Accessor):
    _attribute = "dt"

    def _suits(self, column: Column) -> bool:
        return column.kind in (Kind.TIME, Kind.DURATION)

    def _of_kind(self, *kinds: Kind) -> Column:
        return self._series._column.decoded().require(*kinds)

    def _property(self, name: str) -> Column:
        if name == "days" or name in _LENGTHS:
            column = self._of_kind(Kind.DURATION)
            rate = rate_of(column)
            if name == "days":
                return column.with_values(column.values // (DAY * rate))
            length, count = _LENGTHS[name]
            return column.with_values(
                (column.values % (DAY * rate) * (10**9 // rate) // length % count).astype("int32")
            )
        wall = on_the_wall(self._of_kind(Kind.TIME))
        if name in _PARTS:
            return wall.with_values(part_of(wall, _PARTS[name]))
        return Column.of(_holds(wall, name) & wall.data.presence())

    def __getattr__(self, name: str) -> Any:
        if name in ("tz", "unit") and self._suits(self._series._column):
            return getattr(self._model(), name)
        if name not in _PROPERTIES:
            return super().__getattr__(name)
        try:
            return self._giving(self._property(name))
        except Unsupported as error:
            found = getattr(self._pandas(), name)
            report(f"dt.{name}", error)
        return from_host(found, self._device)

    @native
    def total_seconds(self) -> "Series":
        column = self._of_kind(Kind.DURATION)
        return self._giving(column.with_values(column.values / rate_of(column)))

    @native
    def isocalendar(self) -> Any:
        """A week belongs to the year of its Thursday."""
        wall = on_the_wall(self._of_kind(Kind.TIME))
        weekday = part_of(wall, "dayofweek")
        thursday = Column(
            _frame.Column((wall.values // (DAY * rate_of(wall)) + (3 - weekday)) * DAY), np.dtype("M8[s]")
        )
        parts = part_of(thursday, "year"), (part_of(thursday, "dayofyear") + 6) // 7, weekday + 1
        dtypes = self._model().isocalendar().dtypes
        columns = [
            _times.with_ticks(wall, each.astype(dtype.numpy_dtype), dtype)
            for each, dtype in zip(parts, dtypes, strict=True)
        ]
        return self._giving_frame(columns, dtypes.index)

    @native
    def strftime(self, date_format: str) -> "Series":
        return self._giving(Column(_times.written(self._of_kind(Kind.TIME), date_format), STRING))

    def _names(self, part: str, names: Any) -> "Series":
        wall = on_the_wall(self._of_kind(Kind.TIME))
        rows = xp.where(wall.data.presence(), part_of(wall, part), -1)
        return self._giving(Column.from_pandas(names, self._device).take(rows, wall.data.has_validity))

    @native
    def day_name(self) -> "Series":
        return self._names("dayofweek", _DAYS)

    @native
    def month_name(self) -> "Series":
        return self._names("month", _MONTHS)

    def _rounded(self, name: str, freq: Any, ambiguous: Any, nonexistent: Any) -> "Series":
        column = self._of_kind(Kind.TIME, Kind.DURATION)
        offset, wall = pd.tseries.frequencies.to_offset(freq), on_the_wall(column)
        require_that(isinstance(offset, pd.offsets.Tick | pd.offsets.Day), "that frequency")
        step, rest = divmod(offset.nanos * rate_of(wall), 10**9)
        require_that(step > 0 and not rest, "that frequency")
        _times.require_in_range(*(abs(each) + 2 * step for each in _times.span_of(wall)))
        left = wall.values % step
        ticks = wall.values - left
        if name == "ceil":
            ticks = xp.where(left > 0, ticks + step, ticks)
        elif name == "round":  # A half goes to the even multiple.
            ticks = xp.where(2 * left + ticks // step % 2 > step, ticks + step, ticks)
        zone = _times.zone_of(column.dtype)
        return self._giving(_times.localized(_times.with_ticks(wall, ticks), zone, ambiguous, nonexistent))

    @native
    def floor(self, freq: Any, ambiguous: Any = "raise", nonexistent: Any = "raise") -> "Series":
        return self._rounded("floor", freq, ambiguous, nonexistent)

    @native
    def ceil(self, freq: Any, ambiguous: Any = "raise", nonexistent: Any = "raise") -> "Series":
        return self._rounded("ceil", freq, ambiguous, nonexistent)

    @native
    def round(self, freq: Any, ambiguous: Any = "raise", nonexistent: Any = "raise") -> "Series":
        return self._rounded("round", freq, ambiguous, nonexistent)

    @native
    def normalize(self) -> "Series":
        self._of_kind(Kind.TIME)
        return self._rounded("floor", "D", "raise", "raise")

    @native
    def as_unit(self, unit: str) -> "Series":
        return self._giving(_times.in_unit(self._of_kind(Kind.TIME, Kind.DURATION), unit))

    @native
    def tz_localize(self, tz: Any, ambiguous: Any = "raise", nonexistent: Any = "raise") -> "Series":
        column = self._of_kind(Kind.TIME)
        zone = _times.zone_of(self._model().tz_localize(tz).dtype)
        return self._giving(_times.localized(on_the_wall(column), zone, ambiguous, nonexistent))

    @native
    def tz_convert(self, tz: Any) -> "Series":
        return self._giving(Column(self._of_kind(Kind.TIME).data, self._model().tz_convert(tz).dtype))
