"""Sorting a table's rows, and finding those that repeat."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np

from sateen import _frame
from sateen import array as xp
from sateen._native import Array
from sateen.frame._aggregation import is_integer
from sateen.frame._alignment import line_of
from sateen.frame._column import Column, Kind, flags_at, rows_where
from sateen.frame._decorators import native
from sateen.frame._fallback import Mistake, pd, report, require_that
from sateen.frame._index import Index
from sateen.frame._table import Table, is_across

SortKey = tuple[_frame.Column, bool, bool]


def comparable(column: Column, device: int, sorts: bool) -> _frame.Column:
    """Objects can be compared only by pandas, which numbers them."""
    if column.kind is not Kind.HOST:
        return column.data
    report("comparing objects", column.dtype)
    series = column.to_series()
    if sorts:
        # Objects that have no order raise their error here.
        order = series.dropna().sort_values(kind="stable")
        codes = pd.Series(pd.factorize(order)[0], order.index).reindex(series.index, fill_value=-1).to_numpy()
    else:
        codes = pd.factorize(series)[0]
    numbers = xp.asarray(codes, device=device, copy=True)
    return _frame.Column(numbers).masked(numbers >= 0)


def sort_keys(columns: Sequence[Column], ascending: Any, na_position: str, device: int) -> list[SortKey]:
    directions = list(ascending) if isinstance(ascending, list | tuple) else [ascending] * len(columns)
    require_that(columns, "no keys")
    are_flags = all(isinstance(each, int | np.bool) for each in directions)
    if not are_flags or len(directions) != len(columns) or na_position not in ("first", "last"):
        raise Mistake("that order")
    pairs = zip(columns, directions, strict=True)
    return [(comparable(each, device, True), not up, na_position == "first") for each, up in pairs]


def repeats(columns: Sequence[Column], keep: Any) -> Array:
    """pandas' `duplicated`."""
    require_that(columns, "no columns")
    if keep not in ("first", "last", False):
        raise Mistake("that `keep`")
    groups, count = _frame.Groups([each.data for each in columns], False, True), len(columns[0])
    if keep == "last":
        return ~flags_at(groups.end_rows(_frame.Column(groups.numbers()), True), count)
    return ~flags_at(groups.first_rows if keep else groups.first_rows[groups.sizes() == 1], count)


class Ordering(Table):
    def _keyed(self, key: Any, given: Any) -> Column:
        """What a sort's `key` makes of a Series or an Index."""
        column = line_of(key(given), self._device)
        if len(column) != len(self):
            raise ValueError("User-provided `key` function must not change the shape of the array.")
        return column

    def _sorted(self, columns: Sequence[Column], ascending: Any, na_position: str, ignore_index: bool) -> Self:
        return self._take(_frame.sort_order(sort_keys(columns, ascending, na_position, self._device)), ignore_index)

    @native
    def sort_index(
        self,
        *,
        axis: Any = 0,
        level: Any = None,
        ascending: Any = True,
        kind: str = "stable",
        na_position: str = "last",
        sort_remaining: bool = True,
        ignore_index: bool = False,
        key: Any = None,
    ) -> Self:
        if is_across(axis):
            require_that(self.ndim == 2 and not ignore_index and key is None, "those arguments")
            order = self._model().sort_index(
                level=level, ascending=ascending, kind=kind, na_position=na_position, sort_remaining=sort_remaining
            )
            return self._as_modelled(order)  # type: ignore[no-any-return]
        index = self._index
        places = list(range(index.nlevels)) if level is None or not index._is_multi else index._places(level)
        columns = [index._levels[k] if key is None else self._keyed(key, index._only([k])) for k in places]
        rest = [each for k, each in enumerate(index._levels) if k not in places]
        if rest and sort_remaining:
            require_that(not isinstance(ascending, list | tuple), "directions for some levels")
            columns += rest
        return self._sorted(columns, ascending, na_position, ignore_index)

    def _top(self, columns: Sequence[Column], n: int, are_largest: bool) -> Self:
        require_that(is_integer(n), "that count")
        if any(each.kind in (Kind.STRING, Kind.CATEGORY) for each in columns):
            raise Mistake("what is no number")
        keys = [(each.data, are_largest, False) for each in columns]
        require_that(keys, "no keys")
        return self._take(_frame.top_rows(keys, min(max(n, 0), len(self))))

    def _distinguishing(self, columns: Sequence[Column]) -> list[Column]:
        # pandas tells None from NaN in one column of objects, but not in several.
        require_that(len(columns) > 1 or all(each.kind is not Kind.HOST for each in columns), "objects")
        return [Column(comparable(each, self._device, False), None, Kind.MASKED) for each in columns]

    def _without_repeats(self, columns: Sequence[Column], keep: Any, ignore_index: bool) -> Self:
        columns = self._distinguishing(columns)
        if keep == "first" and columns:
            return self._take(_frame.Groups([each.data for each in columns], False, True).first_rows, ignore_index)
        return self._take(rows_where(~repeats(columns, keep)), ignore_index)

    def _is_monotonic(self, descends: bool) -> bool:
        return Index._from_levels(self._columns, [None], self._device)._is_sorted(descends)
