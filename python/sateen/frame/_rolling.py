"""Windows of a number of rows or a span of time, over a table or within its groups."""

import datetime
from typing import Any

from sateen import _frame
from sateen import array as xp
from sateen._native import Array
from sateen.frame._aggregation import is_integer
from sateen.frame._column import Column, Kind, counting
from sateen.frame._concatenation import concat
from sateen.frame._decorators import native
from sateen.frame._deferred import Deferred
from sateen.frame._fallback import Unsupported, pd, require_that
from sateen.frame._grouped import Grouped
from sateen.frame._times import TICKS_IN_SECOND, unit_of
from sateen.frame._values import has_missing, is_present

_STATISTICS = ("count", "max", "mean", "min", "std", "sum", "var")


def _settings(
    window: Any,
    min_periods: Any = None,
    center: bool = False,
    win_type: Any = None,
    on: Any = None,
    closed: Any = None,
    step: Any = None,
    method: str = "single",
) -> tuple[Any, ...]:
    require_that(win_type is None and step is None and method == "single", "those arguments")
    return window, min_periods, center, on, closed or "right"


def _ticks(window: Any, times: Column) -> int:
    require_that(isinstance(window, str | datetime.timedelta) and times.kind is Kind.TIME, "that window")
    try:
        offset = pd.tseries.frequencies.to_offset(window)
        ticks, rest = divmod(offset.nanos, 10**9 // TICKS_IN_SECOND[unit_of(times.dtype)])
    except ValueError:
        raise Unsupported("that window") from None
    require_that(0 < ticks < 2**62 and not rest and not has_missing(times), "that window")
    return int(ticks)


class _Windows:
    """Where each row's window starts and ends, among rows in which a group's are side by side."""

    def __init__(self, count: int, device: int, sizes: Array | None, times: Column | None, settings: Any) -> None:
        window, least, is_centred, _, closed = settings
        require_that(closed in ("right", "left", "both", "neither") and isinstance(is_centred, bool), "those arguments")
        self.least = (window if is_integer(window) else 1) if least is None else least
        require_that(is_integer(self.least) and self.least >= 0, "that `min_periods`")
        self.fixed: tuple[int, int] | None = None
        if is_integer(window):
            require_that(self.least <= window and 0 < window < 2**62, "that window")
            ahead = (window - 1) // 2 if is_centred else 0
            if sizes is None and closed == "right":
                self.fixed = int(window), int(ahead)
                return
        rows = counting(count, device)
        if sizes is None:
            firsts, limits = xp.zeros_like(rows), xp.full_like(rows, count)
        else:
            limits = xp.repeat(xp.cumulative_sum(sizes), sizes)
            firsts = limits - xp.repeat(sizes, sizes)
        has_start, has_end = closed in ("left", "both"), closed in ("right", "both")
        if window is None:
            self.starts, self.ends = firsts, rows + 1
        elif is_integer(window):
            self.starts = xp.minimum(xp.maximum(rows + int(ahead + 1 - window - has_start), firsts), limits)
            self.ends = xp.minimum(rows + int(ahead + has_end), limits)
        else:
            require_that(times is not None and not is_centred, "that window")
            assert times is not None
            span, values = _ticks(window, times), times.values
            is_sorted = ((values[1:] >= values[:-1]) | (firsts[1:] == rows[1:])).all()
            require_that(is_sorted and not (values < span - 2**63 + 1).any(), "times that are not sorted")
            self.starts = _frame.first_above(values, values - span - has_start, firsts, rows)
            self.ends = rows + 1 if has_end else _frame.first_above(values, values - 1, firsts, rows)

    def of(self, data: _frame.Column, name: str, ddof: int = 1) -> Array:
        if self.fixed is not None:
            return _frame.rolling(data, *self.fixed, self.least, _frame.Statistic[name], ddof)
        return _frame.between(data, self.starts, self.ends, self.least, _frame.Statistic[name], ddof)


class Rolling(Deferred):
    def _settings(self) -> tuple[Any, ...]:
        try:
            if self._name == "expanding":
                return (lambda min_periods=1: (None, min_periods, False, None, "right"))(
                    *self._arguments, **self._options
                )
            settings = _settings(*self._arguments, **self._options)
        except TypeError:
            raise Unsupported("those arguments") from None
        require_that(settings[0] is not None, "that window")
        return settings

    def _statistic(self, name: str, numeric_only: bool = False, ddof: int = 1) -> Any:
        source, settings = self._source, self._settings()
        grouped, on = source if isinstance(source, Grouped) else None, settings[3]
        whole: Any = source if grouped is None else grouped._table
        require_that(self._selection is None or (whole.ndim == 2 and is_integer(ddof)), "that selection")
        table: Any = (
            whole[self._selection] if self._selection is not None else whole if grouped is None else grouped._values
        )
        table = table._numeric() if numeric_only and on is None else table
        require_that(on is None or (whole.ndim == 2 and whole._has(on) and not numeric_only), "that `on`")
        times = whole._keys([on])[0] if on is not None else None
        if times is None and not is_integer(settings[0]) and settings[0] is not None and not whole._index._is_multi:
            times = whole._index._levels[0]
        index, sizes = table._index, None
        if grouped is not None:
            grouping = grouped._grouper
            require_that(len(grouping.groups) and (grouping.slots is None or grouping.sorts), "those groups")
            require_that(
                grouped._options["as_index"] and (on is None or table.ndim == 1 or on in table), "those groups"
            )
            require_that(on is None or self._selection is not None or table.ndim == 2, "that `on`")
            rows, sizes = grouping.ordered_rows, grouping.groups.sizes()
            times, index = None if times is None else times.take(rows), grouped._keyed_index(rows)
            if on is not None and table.ndim == 1:
                assert times is not None
                width = len(grouping.keys)
                index = index._from_levels([*index._levels[:width], times], [*grouping.names, on], self._device)
            table = table._like([each.take(rows) for each in table._columns], index)
        windows = _Windows(len(table), self._device, sizes, times, settings)

        def of(column: Column) -> Column:
            if name == "count":
                return Column.of(windows.of(_frame.Column(is_present(column, self._device)), "sum"))
            found = windows.of(column.require(Kind.NUMBER, Kind.MASKED).data, "var" if name == "std" else name, ddof)
            return Column.of(xp.sqrt(found) if name == "std" else found)

        kept = table._place(on) if on is not None and table.ndim == 2 and on in table else None
        require_that(on is None or table.ndim == 1 or kept is not None, "a selection without `on`")
        return table._like([each if place == kept else of(each) for place, each in enumerate(table._columns)])

    @native
    def agg(self, func: Any) -> Any:
        names = func if isinstance(func, list) else [func]
        require_that(names and all(isinstance(each, str) and each in _STATISTICS for each in names), "a function")
        parts = [self._statistic(each) for each in names]
        require_that(parts[0].ndim == 1 or isinstance(func, str), "several functions of a frame")
        return parts[0] if isinstance(func, str) else concat(parts, axis=1, keys=names)

    aggregate = agg


def _add_statistic(name: str) -> None:
    def plain(self: Rolling, numeric_only: bool = False) -> Any:
        return self._statistic(name, numeric_only)

    def with_freedom(self: Rolling, ddof: int = 1, numeric_only: bool = False) -> Any:
        return self._statistic(name, numeric_only, ddof)

    setattr(Rolling, name, native(with_freedom if name in ("std", "var") else plain, name))


for _name in _STATISTICS:
    _add_statistic(_name)
