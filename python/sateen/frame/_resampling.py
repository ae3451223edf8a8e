"""Aggregates over spans of time: `resample`, and `groupby` with a Grouper that has a frequency.

pandas lays out the spans, from the first and the last time alone. They then serve as categories.
"""

from typing import Any

from sateen import _frame
from sateen import array as xp
from sateen.frame._aggregation import AGGREGATES
from sateen.frame._column import Column, Kind
from sateen.frame._decorators import native
from sateen.frame._deferred import Deferred
from sateen.frame._fallback import Mistake, Unsupported, pd, require_that
from sateen.frame._groupby import GroupBy
from sateen.frame._index import Index
from sateen.frame._values import has_missing

_AT_START = (pd.offsets.Tick, pd.offsets.Day, pd.offsets.MonthBegin, pd.offsets.QuarterBegin, pd.offsets.YearBegin)
# These take in the whole of the day that names them.
_AT_END = (pd.offsets.Week, pd.offsets.MonthEnd, pd.offsets.QuarterEnd, pd.offsets.YearEnd)
_METHODS = ("agg", "aggregate", *(each for each in AGGREGATES if each != "quantile"))


def has_frequency(by: Any) -> bool:
    return any(isinstance(each, pd.Grouper) and each.freq is not None for each in (by if type(by) is list else [by]))


def _spans(times: Column, grouper: Any) -> tuple[Column, Any]:
    """Each row's span as a category, and the spans' labels."""
    frequency, device = grouper.freq, times.require(Kind.TIME).data.device
    side = "right" if isinstance(frequency, _AT_END) else "left"
    is_usual = grouper.closed == grouper.label == side and grouper.origin == "start_day" and grouper.offset is None
    require_that(isinstance(frequency, _AT_START + _AT_END) and is_usual and frequency.n > 0, "those spans")
    require_that(len(times) and not has_missing(times), "missing times")
    ends = times.take(xp.stack([times.values.argmin(), times.values.argmax()])).to_series()
    labels = pd.Series(0, ends).resample(frequency).size().index
    require_that(labels.dtype == times.dtype, "spans shorter than a tick")
    edges = labels + pd.offsets.Day() if side == "right" else labels[1:]
    codes = xp.searchsorted(xp.asarray(edges.asi8, device=device, copy=True), times.values, side="right")
    dtype = pd.CategoricalDtype(labels)
    return Column(_frame.Column(codes.astype(pd.Categorical([], dtype=dtype).codes.dtype)), dtype), labels


def _are_names(given: Any) -> bool:
    """Whether it names aggregates, and holds no function."""
    parts = list(given.values()) if isinstance(given, dict) else given
    return all(map(_are_names, parts)) if isinstance(parts, list | tuple) else not callable(parts)


class TimeGroupBy(GroupBy):
    def _over_spans(self, name: str, arguments: tuple[Any, ...], options: dict[str, Any]) -> Any:
        grouping, table = self._grouper, self._table
        keys = self._by if type(self._by) is list else [self._by]
        (place, *others) = [k for k, each in enumerate(keys) if has_frequency(each)]
        require_that(not others and self._options["sort"] and self._options["observed"], "those arguments")
        require_that(self._options["as_index"] and _are_names([arguments, options]), "those arguments")
        require_that(all(each.kind is not Kind.HOST for each in grouping.keys), "objects")
        if name in ("agg", "aggregate") and arguments and isinstance(arguments[0], str):
            require_that(arguments[0] in _METHODS, "that function")
        times, columns = grouping.keys[place], list(grouping.keys)
        columns[place], labels = _spans(times, keys[place])
        table = table._without(grouping.labels) if table.ndim == 2 and self._selection is None else self._selected
        # As in pandas, with no other key the first and the last of a span are so in time.
        if len(keys) == 1 and not Index._from_levels([times], [None], self._device)._is_sorted():
            order = _frame.sort_order([(times.data, False, False)])
            table, columns = table._take(order), [each.take(order) for each in columns]
        by = [
            Index._from_levels([each], [own], self._device) for each, own in zip(columns, grouping.names, strict=True)
        ]
        grouped = GroupBy(table, by, None, self._options | {"observed": len(keys) > 1})
        result = getattr(GroupBy, name).__wrapped__(grouped, *arguments, **options)
        if len(keys) == 1:
            return result._with_index(Index._from_pandas(labels.rename(grouping.names[0]), self._device))
        levels = [each.decoded() if k == place else each for k, each in enumerate(result._index._levels)]
        return result._with_index(Index._from_levels(levels, grouping.names, self._device))


class Resampler(Deferred):
    def _grouped(self) -> TimeGroupBy:
        source, options = self._source, dict(zip(["rule"], self._arguments, strict=False)) | self._options
        is_plain = len(self._arguments) < 2 and "rule" in options and options.keys() <= {"rule", "on"}
        require_that(is_plain and (options.get("on") is not None or not source._index._is_multi), "those arguments")
        grouper = pd.Grouper(freq=options["rule"], key=options.get("on"))
        grouped = source.groupby(grouper)
        require_that(isinstance(grouped, TimeGroupBy), "those arguments")
        return grouped if self._selection is None else grouped[self._selection]  # type: ignore[no-any-return]


def _add_method(name: str) -> None:
    def of_groups(self: TimeGroupBy, *arguments: Any, **options: Any) -> Any:
        try:
            return self._over_spans(name, arguments, options)
        except Mistake as error:
            raise Unsupported(error) from None

    def of_resampler(self: Resampler, *arguments: Any, **options: Any) -> Any:
        return of_groups(self._grouped(), *arguments, **options)

    setattr(TimeGroupBy, name, native(of_groups, name))
    if hasattr(pd.api.typing.Resampler, name):
        setattr(Resampler, name, native(of_resampler, name))


for _name in _METHODS:
    _add_method(_name)
