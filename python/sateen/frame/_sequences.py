"""Results for each row that depend on the other rows: shifts, differences, running totals and ranks."""

from typing import Any, Self

import numpy as np

from sateen import array as xp
from sateen._native import Array
from sateen.frame import _aggregation, _arithmetic
from sateen.frame._aggregation import is_integer
from sateen.frame._column import Column, Kind, counting
from sateen.frame._decorators import native
from sateen.frame._fallback import NO_DEFAULT, require_that
from sateen.frame._table import Table, is_across
from sateen.frame._values import take_or_fill


def relative_change(column: Column, earlier: Column) -> Column:
    return _arithmetic.apply("sub", _arithmetic.apply("truediv", column, earlier), 1)


class Sequences(Table):
    def _earlier_rows(self, periods: Any) -> Array:
        require_that(is_integer(periods), "those periods")
        count = len(self)
        rows = counting(count, self._device) - max(min(int(periods), count), -count)
        return xp.maximum(rows, -1) if periods >= 0 else xp.where(rows < count, rows, -1)

    def _shifted(self, column: Column, rows: Array, periods: int) -> Column:
        require_that(column.kind is not Kind.HOST, column.dtype)
        return column.take(rows, periods != 0 and (self.ndim == 1 or len(self) > 0))

    @native
    def shift(self, periods: int = 1, *, fill_value: Any = NO_DEFAULT) -> Self:
        rows = self._earlier_rows(periods)
        if fill_value is NO_DEFAULT:
            return self._by_column(lambda each: self._shifted(each, rows, periods), "shift", periods)
        require_that(fill_value is not None, "None")
        return self._by_column(
            lambda each: take_or_fill(each, rows, fill_value), "shift", periods, fill_value=fill_value
        )

    @native
    def diff(self, periods: int = 1) -> Self:
        rows = self._earlier_rows(periods)

        def differences(column: Column) -> Column:
            require_that(column.dtype.kind in "iufmM" and len(column), column.dtype)
            if column.kind is not Kind.NUMBER or column.dtype.kind == "f":
                return _arithmetic.apply("sub", column, self._shifted(column, rows, periods))
            # NumPy's integers are subtracted before they become floats.
            is_short = column.dtype.kind == "i" and column.dtype.itemsize < 4
            own = Column.of(column.values.astype("float32")) if is_short else column
            found = (own.values - own.take(rows).values).astype("float32" if is_short else float)
            return Column.of(xp.where(rows >= 0, found, np.nan))

        return self._by_column(differences, "diff", periods)

    @native
    def pct_change(self, periods: int = 1) -> Self:
        rows = self._earlier_rows(periods)
        return self._by_column(
            lambda each: relative_change(each, self._shifted(each, rows, periods)), "pct_change", periods
        )

    @native
    def rank(
        self,
        *,
        method: str = "average",
        numeric_only: bool = False,
        na_option: str = "keep",
        ascending: bool = True,
        pct: bool = False,
    ) -> Self:
        table, options = self._numeric() if numeric_only else self, (method, ascending, na_option, pct)
        return table._map(lambda each: _aggregation.ranks(self._whole(), each, *options, is_whole=True))


def _add_running(name: str) -> None:
    def running(self: Sequences, axis: Any = None, skipna: bool = True) -> Table:
        require_that(not is_across(axis), "that axis")
        return self._by_column(
            lambda each: _aggregation.running(self._whole(), each, name, True, skipna), name, skipna=skipna
        )

    setattr(Sequences, name, native(running, name))


for _name in _aggregation.RUNNING:
    _add_running(_name)
