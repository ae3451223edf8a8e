"""Windows of a fixed number of rows."""

from typing import Any

from sateen import _frame
from sateen import array as xp
from sateen.frame._aggregation import is_integer
from sateen.frame._arithmetic import is_present
from sateen.frame._column import Column, Kind
from sateen.frame._fallback import Mirror, native, pd, require_that
from sateen.frame._table import Table


class Rolling(Mirror):
    def __init__(self, table: Table, window: int, min_periods: int | None, center: bool) -> None:
        least = window if min_periods is None else min_periods
        require_that(
            is_integer(window) and is_integer(least) and 0 <= least <= window and 0 < window < 2**62, "that window"
        )
        self._table, self._window, self._least, self._is_centred = table, window, least, center

    def _pandas(self) -> Any:
        return self._table._pandas().rolling(self._window, self._least, self._is_centred)

    def _pandas_type(self) -> type:
        return pd.api.typing.Rolling  # type: ignore[no-any-return]

    @native
    def __getitem__(self, key: Any) -> "Rolling":
        require_that(self._table.ndim == 2, "a Series")
        return Rolling(self._table[key], self._window, self._least, self._is_centred)  # type: ignore[index]

    def _of(self, column: Column, name: str, ddof: int = 1) -> Column:
        data, ahead = column.require(Kind.NUMBER, Kind.MASKED).data, (self._window - 1) // 2 if self._is_centred else 0
        return Column.of(_frame.rolling(data, self._window, ahead, self._least, _frame.Statistic[name], ddof))

    @native
    def sum(self) -> Table:
        return self._table._map(lambda each: self._of(each, "sum"))

    @native
    def mean(self) -> Table:
        return self._table._map(lambda each: self._of(each, "mean"))

    @native
    def min(self) -> Table:
        return self._table._map(lambda each: self._of(each, "min"))

    @native
    def max(self) -> Table:
        return self._table._map(lambda each: self._of(each, "max"))

    @native
    def var(self, ddof: int = 1) -> Table:
        return self._table._map(lambda each: self._of(each, "var", ddof))

    @native
    def std(self, ddof: int = 1) -> Table:
        return self._table._map(lambda each: Column.of(xp.sqrt(self._of(each, "var", ddof).values)))

    @native
    def count(self) -> Table:
        return self._table._map(lambda each: self._of(Column.of(is_present(each, self._table._device)), "sum"))
