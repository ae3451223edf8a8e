"""What `groupby` gives for each row, and the rows that it picks."""

from collections.abc import Callable
from typing import Any

import numpy as np

from sateen import _frame
from sateen import array as xp
from sateen._native import Array
from sateen.frame import _aggregation, _arithmetic
from sateen.frame._aggregation import is_integer, sizes_at
from sateen.frame._column import Column, Kind, counting, rows_where
from sateen.frame._decorators import native
from sateen.frame._fallback import NO_DEFAULT, Mirror, Mistake, require_that
from sateen.frame._grouped import Grouped
from sateen.frame._sequences import relative_change
from sateen.frame._series import Series
from sateen.frame._values import kept_where, take_if_found, take_or_fill


class Nth(Mirror):
    """`nth`, which can be called or indexed."""

    def __init__(self, grouped: "Transforms") -> None:
        self._grouped = grouped

    @property
    def _device(self) -> int:
        return self._grouped._device

    def _pandas(self) -> Any:
        return self._grouped._pandas().nth

    def _pandas_type(self) -> type:
        return type(self._grouped._table.head(0)._pandas().groupby(level=0).nth)

    @native
    def __call__(self, n: Any) -> Any:
        return self._grouped._at_places(n)

    @native
    def __getitem__(self, n: Any) -> Any:
        return self._grouped._at_places(n)


class Transforms(Grouped):
    def _for_rows(self, function: Callable[[Column], Column], numeric_only: bool = False) -> Any:
        return self._numeric(numeric_only)._map(function)

    def _numbering(self, numbers: Array) -> Series:
        return Series._of(kept_where(Column.of(numbers), self._grouper.numbers >= 0), self._table._index, None)

    def _places(self, ascending: bool) -> Array:
        places = self._groups.places()
        return places if ascending else sizes_at(self._groups.sizes(), self._grouper.numbers) - 1 - places

    @native
    def cumcount(self, ascending: bool = True) -> Series:
        return self._numbering(self._places(ascending))

    @native
    def ngroup(self, ascending: bool = True) -> Series:
        grouping = self._grouper
        numbers = grouping.numbers
        if (slots := grouping.slots) is not None and len(self._groups):
            order = xp.empty(len(self._groups), dtype="int64", device=self._device)
            order[slots[slots >= 0]] = counting(order.size, self._device)
            numbers = sizes_at(order, numbers)
        return self._numbering(numbers if ascending else len(grouping.index) - 1 - numbers)

    def _at_places(self, n: Any) -> Any:
        """The rows at those places of their groups."""
        parts: list[Any] = list(n) if isinstance(n, list | tuple | range | np.ndarray) else [n]
        numbers = self._grouper.numbers
        places, sizes = self._groups.places(), None

        def from_start(bound: int) -> Any:
            nonlocal sizes
            if bound < 0 and sizes is None:
                sizes = sizes_at(self._groups.sizes(), numbers)
            return int(bound) if sizes is None or bound >= 0 else sizes + int(bound)

        flags: Any = xp.zeros(places.size, dtype=bool, device=self._device)
        for part in parts:
            if is_integer(part):
                flags = flags | (places == from_start(part))
                continue
            is_plain = isinstance(part, slice) and all(
                each is None or is_integer(each) for each in (part.start, part.stop)
            )
            require_that(is_plain and (part.step is None or (is_integer(part.step) and part.step > 0)), "those places")
            start = from_start(part.start or 0)
            start = start if isinstance(start, int) else xp.maximum(start, 0)
            inside = places >= start if part.step is None else (places >= start) & ((places - start) % part.step == 0)
            flags = flags | (inside if part.stop is None else inside & (places < from_start(part.stop)))
        return self._selected._take(rows_where(flags & (numbers >= 0)))

    @property
    def nth(self) -> Nth:
        return Nth(self)

    @native
    def head(self, n: int = 5) -> Any:
        if is_integer(n) and n >= 0:
            places = self._groups.places()
            return self._selected._take(rows_where((places >= 0) & (places < n)))
        return self._at_places(slice(None, n))

    @native
    def tail(self, n: int = 5) -> Any:
        return self._at_places(slice(-n, None) if n else [])

    def _top(self, n: int, are_largest: bool) -> Any:
        values, grouping = self._values, self._grouper
        require_that(self._is_series and is_integer(n) and self._options["group_keys"], "those arguments")
        require_that(self._options["as_index"] and len(self._groups) and not grouping.has_unobserved, "those groups")
        column = values._column.require(Kind.NUMBER, Kind.MASKED, Kind.TIME, Kind.DURATION)
        numbers = _frame.Column(grouping.numbers).masked(grouping.numbers >= 0)
        order = _frame.sort_order([(numbers, False, False), (column.data, are_largest, False)])
        sizes, owners = self._groups.sizes(), grouping.numbers[order]
        places = counting(order.size, self._device) - sizes_at(xp.cumulative_sum(sizes) - sizes, owners)
        rows = order[(owners >= 0) & (places < n)]
        return values._like([column.take(rows)], self._keyed_index(rows))

    @native
    def nlargest(self, n: int = 5) -> Any:
        return self._top(n, True)

    @native
    def nsmallest(self, n: int = 5) -> Any:
        return self._top(n, False)

    def _earlier_rows(self, periods: Any) -> Array:
        require_that(is_integer(periods), "those periods")
        return self._groups.earlier_rows(int(periods))

    @native
    def shift(self, periods: int = 1, *, fill_value: Any = NO_DEFAULT) -> Any:
        rows, fill = self._earlier_rows(periods), None if fill_value is NO_DEFAULT else fill_value
        return self._for_rows(lambda each: take_or_fill(each, rows, fill))

    @native
    def diff(self, periods: int = 1) -> Any:
        rows = self._earlier_rows(periods)

        def differences(column: Column) -> Column:
            if column.kind in (Kind.STRING, Kind.CATEGORY):
                raise Mistake(column.dtype)
            require_that(column.dtype.kind != "b", "booleans")
            earlier = take_if_found(column, rows)
            if column.kind is Kind.NUMBER and column.dtype.char in "bh":
                earlier = Column.of(earlier.values.astype("float32"))
            return _arithmetic.apply("sub", column, earlier)

        return self._for_rows(differences)

    @native
    def pct_change(self, periods: int = 1) -> Any:
        rows = self._earlier_rows(periods)

        def changes(column: Column) -> Column:
            if column.kind in (Kind.STRING, Kind.CATEGORY, Kind.TIME):
                raise Mistake(column.dtype)
            require_that(column.dtype.kind != "b", "booleans")
            return relative_change(column, take_if_found(column, rows))

        return self._for_rows(changes)

    @native
    def rank(self, method: str = "average", ascending: bool = True, na_option: str = "keep", pct: bool = False) -> Any:
        return self._for_rows(
            lambda each: _aggregation.ranks(self._groups, each, method, ascending, na_option, pct, False)
        )

    def _carried(self, looks_ahead: bool, limit: int | None) -> Any:
        return self._for_rows(
            lambda each: take_if_found(each, _aggregation.filling_rows(self._groups, each, looks_ahead, limit, False))
        )

    @native
    def ffill(self, limit: int | None = None) -> Any:
        return self._carried(False, limit)

    @native
    def bfill(self, limit: int | None = None) -> Any:
        return self._carried(True, limit)


def _add_running(name: str) -> None:
    def running(self: Transforms, numeric_only: bool = False, skipna: bool = True) -> Any:
        return self._for_rows(lambda each: _aggregation.running(self._groups, each, name, False, skipna), numeric_only)

    setattr(Transforms, name, native(running, name))


for _name in _aggregation.RUNNING:
    _add_running(_name)
