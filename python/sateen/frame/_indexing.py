"""`loc` and `iloc`."""

from typing import Any

import numpy as np

from sateen import array as xp
from sateen._native import Array
from sateen.frame import _arithmetic
from sateen.frame._aggregation import is_integer
from sateen.frame._column import Column, Kind, flags_at, repeated, rows_where, scalar_column
from sateen.frame._dataframe import DataFrame
from sateen.frame._fallback import Unsupported, from_host, pd, report, require_that, to_host
from sateen.frame._index import Index
from sateen.frame._series import Series, column_for
from sateen.frame._table import Table

# One row, a run of them, or any.
Rows = int | range | Array


class Locator:
    def __init__(self, table: Table, name: str) -> None:
        self._table, self._name = table, name

    def __getitem__(self, key: Any) -> Any:
        try:
            return self._get(key)
        except Unsupported as error:
            report(f"{type(self._table).__name__}.{self._name}", error)
        return from_host(getattr(self._table._pandas(), self._name)[to_host(key)])

    def __setitem__(self, key: Any, value: Any) -> None:
        try:
            return self._set(key, value)
        except Unsupported as error:
            report(f"assigning to {type(self._table).__name__}.{self._name}", error)
        host = self._table._pandas().copy()
        getattr(host, self._name)[to_host(key)] = to_host(value)
        self._table._become(from_host(host))

    def _split(self, key: Any) -> tuple[Any, Any]:
        if not isinstance(key, tuple):
            return key, slice(None)
        require_that(
            len(key) == 2 == self._table.ndim and (self._name == "iloc" or self._table._index.nlevels == 1),
            "that tuple",
        )
        return key[0], key[1]

    def _by_position(self, key: Any) -> Rows:
        count = len(self._table)
        if is_integer(key):
            if not -count <= key < count:
                raise IndexError("single positional indexer is out-of-bounds")
            return int(key) % count
        if isinstance(key, slice):
            return range(count)[key]
        require_that(isinstance(key, list | np.ndarray | Array) and len(key) > 0, f"a {type(key).__name__}")
        rows = (
            xp.asarray(key, device=self._table._device, copy=True)
            if not isinstance(key, list) or all(map(is_integer, key))
            else None
        )
        if rows is None or rows.dtype.kind != "i" or rows.ndim != 1:
            raise Unsupported("those positions")
        if ((rows < -count) | (rows >= count)).any():
            raise IndexError("positional indexers are out-of-bounds")
        return rows.astype("int64") % count

    def _by_label(self, key: Any) -> Rows:
        index, numbers = self._table._index, self._table._index._range
        if isinstance(key, slice):
            if key.start is None and key.stop is None:
                return range(len(index))[key]
            require_that(numbers is not None, "a slice of labels")
            return range(len(index))[index._pandas().slice_indexer(key.start, key.stop, key.step)]
        if numbers is not None and is_integer(key):
            require_that(key in numbers, "a label that is not there")
            return numbers.index(int(key))
        require_that(index.nlevels == 1 and index._levels[0].kind in (Kind.NUMBER, Kind.STRING), "those labels")
        if isinstance(key, list):
            wanted = Column.from_pandas(pd.Series(key), index._device)
            rows = index._rows_of(Index._from_levels([wanted], [None], index._device))
            require_that(not (rows < 0).any(), "a label that is not there")
            return rows
        require_that(isinstance(key, str) or is_integer(key), f"a {type(key).__name__}")
        require_that(index._levels[0].dtype.kind != "b", "labels that are booleans")
        rows = rows_where(_arithmetic.apply("eq", index._levels[0], key).flags())
        require_that(rows.size > 0, "a label that is not there")
        return int(rows.item()) if rows.size == 1 else rows

    def _rows(self, key: Any) -> Rows:
        require_that(self._name == "loc" or not isinstance(key, Table), "a Series")
        flags = self._table._flags_of(key)
        return (
            rows_where(flags)
            if flags is not None
            else self._by_position(key)
            if self._name == "iloc"
            else self._by_label(key)
        )

    def _selected(self, key: Any) -> Table:
        """pandas picks the columns, of a frame that holds their places."""
        frame = self._table
        if not isinstance(frame, DataFrame) or (isinstance(key, slice) and key == slice(None)):
            return frame
        require_that(frame._labels.nlevels == 1 and not callable(key), "those columns")
        places = getattr(pd.Series(range(len(frame._columns)), frame._labels), self._name)[to_host(key)]
        return frame._only(places.tolist()) if isinstance(places, pd.Series) else frame._series(places)

    def _get(self, key: Any) -> Any:
        row_key, column_key = self._split(key)
        rows, table = self._rows(row_key), self._selected(column_key)
        if isinstance(rows, int):
            return (
                table._column.item(rows)
                if isinstance(table, Series)
                else from_host(table._slice(rows, 1)._pandas().iloc[0])
            )
        if isinstance(rows, range) and rows.step == 1:
            return table._slice(min(rows.start, len(table)), len(rows))
        return table._take(self._as_array(rows))

    def _as_array(self, rows: Rows) -> Array:
        rows = range(rows, rows + 1) if isinstance(rows, int) else rows
        return (
            rows if isinstance(rows, Array) else xp.arange(rows.start, rows.stop, rows.step, device=self._table._device)
        )

    def _set(self, key: Any, value: Any) -> None:
        table, (row_key, column_key) = self._table, self._split(key)
        keeps = ~flags_at(self._as_array(self._rows(row_key)), len(table))
        require_that(
            pd.api.types.is_scalar(value) or (isinstance(value, Series) and self._name == "loc"),
            f"a {type(value).__name__}",
        )
        if (
            isinstance(table, DataFrame)
            and self._name == "loc"
            and isinstance(column_key, str)
            and column_key not in table
        ):
            require_that(isinstance(value, str | float) or is_integer(value), "that value in a new column")
            rows = xp.where(keeps, -1, 0)
            require_that(keeps.any(), "a new column of every row")
            table[column_key] = Series._of(scalar_column(value, table._device).take(rows, True), table._index, None)
            return
        place = 0
        if isinstance(table, DataFrame):
            require_that(is_integer(column_key) if self._name == "iloc" else table._has(column_key), "several columns")
            place = range(len(table._columns))[column_key] if self._name == "iloc" else table._place(column_key)
        column = table._columns[place]
        if isinstance(value, Series):
            other = column_for(value, table._index)
            require_that(other.dtype == column.dtype, f"{other.dtype} among {column.dtype}")
        else:
            require_that(
                not pd.isna(value) or column.kind is not Kind.NUMBER or column.dtype.kind == "f", "a missing integer"
            )
            other = repeated(scalar_column(value, table._device, column.dtype), len(table), table._device)
        table._columns = [
            *table._columns[:place],
            _arithmetic.replaced_where(column, keeps, other),
            *table._columns[place + 1 :],
        ]
