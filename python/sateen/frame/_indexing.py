"""`loc` and `iloc`."""

from typing import Any

import numpy as np

from sateen import _frame
from sateen import array as xp
from sateen._native import Array
from sateen.frame._aggregation import is_integer
from sateen.frame._alignment import line_of, reindexed
from sateen.frame._column import Column, Kind, counting, rows_where, scalar_column
from sateen.frame._dataframe import DataFrame
from sateen.frame._fallback import Unsupported, from_host, pd, report, require_that, to_host
from sateen.frame._lookup import Rows, as_array, by_label, by_position
from sateen.frame._series import Series
from sateen.frame._table import Table, is_across
from sateen.frame._values import held_as, is_missing_value, placed, stacked

_ALL = slice(None)


def _is_all(key: Any) -> bool:
    return isinstance(key, slice) and key == _ALL


def _assigned(column: Column, rows: Array, value: Any) -> Column:
    """pandas refuses a value that the dtype cannot hold, but for a missing one among integers."""
    if isinstance(value, Column):
        held = held_as(value, column.dtype)
        if held is None:
            raise Unsupported(f"{value.dtype} among {column.dtype}")
        return placed(column, rows, held)
    if is_missing_value(value) and column.kind is Kind.NUMBER and column.dtype.kind in "iu":
        require_that(value is None or isinstance(value, float), "that missing value")
        column, value = Column.of(column.values.astype(float)), np.nan
    return placed(column, rows, scalar_column(value, rows._ordinal, column.dtype))


class Locator:
    def __init__(self, table: Table, spelling: str, axis: Any = None) -> None:
        """`at` and `iat` differ only where pandas takes over: they put a list in one cell."""
        self._table, self._spelling, self._axis = table, spelling, axis
        self._name = "iloc" if spelling[0] == "i" else "loc"

    def __call__(self, axis: Any = None) -> "Locator":
        getattr(self._table.head(0)._pandas(), self._spelling)(axis)  # It checks the axis.
        return Locator(self._table, self._spelling, axis)

    def _called(self, key: Any) -> Any:
        if self._axis is not None and self._table.ndim == 2:
            key = (_ALL, key) if is_across(self._axis) else (key, _ALL)
        if type(key) is tuple:
            return tuple(each(self._table) if callable(each) else each for each in key)
        return key(self._table) if callable(key) else key

    def __getitem__(self, key: Any) -> Any:
        table, key = self._table, self._called(key)
        try:
            return self._get(key)
        except Unsupported as error:
            report(f"{type(table).__name__}.{self._name}", error)
        if (places := self._needed(key)) is not None and not pd.api.types.is_scalar(key[0]):
            table = table._only(places)
            key = (key[0], 0 if pd.api.types.is_scalar(key[1]) else _ALL) if self._name == "iloc" else key
        return from_host(getattr(table._pandas(), self._name)[to_host(key)], table._device)

    def __setitem__(self, key: Any, value: Any) -> None:
        table, key = self._table, self._called(key)
        try:
            return self._set(key, table._own(value))
        except Unsupported as error:
            report(f"assigning to {type(table).__name__}.{self._name}", error)
        # A single label may add a row, which every column needs.
        places = self._needed(key) if self._name == "loc" else None
        if places is None or pd.api.types.is_scalar(key[0]):
            host = table._pandas()
            getattr(host, self._spelling)[to_host(key)] = to_host(value)
            return table._become(from_host(host, table._device))
        host = table._only(places)._pandas()
        host.loc[to_host(key)] = to_host(value)
        changed = dict(zip(places, from_host(host, table._device)._columns, strict=True))
        table._columns = [changed.get(place, each) for place, each in enumerate(table._columns)]

    def _needed(self, key: Any) -> list[int] | None:
        """The columns that a key names, if it plainly names some."""
        table = self._table
        if not isinstance(table, DataFrame) or type(key) is not tuple or len(key) != 2 or table._index._is_multi:
            return None
        names = key[1] if isinstance(key[1], list) else [key[1]]
        if self._name == "iloc":
            count = len(table._columns)
            return (
                [each % count for each in names]
                if all(is_integer(each) and 0 <= each < count for each in names)
                else None
            )
        if not table._labels.is_unique or not all(isinstance(each, str) and each in table for each in names):
            return None
        return [place for place, label in enumerate(table._labels) if label in names]

    def _split(self, key: Any) -> tuple[Any, Any]:
        table = self._table
        if type(key) is not tuple:
            return key, _ALL
        if self._name == "loc" and table._index._is_multi and all(map(pd.api.types.is_scalar, key)):
            # As in pandas, it is the rows' labels if it can be.
            if table.ndim == 1 or len(key) != 2 or not table._has(key[1]):
                return key, _ALL
            level = table._index._levels[-1 if table._index.nlevels == 1 else 1].decoded()
            try:
                if level.kind is Kind.STRING or not isinstance(key[1], str):
                    by_label(table._index, key)
                    return key, _ALL
            except KeyError:
                pass
        require_that(len(key) == 2 == table.ndim and not any(each is Ellipsis for each in key), "that tuple")
        return key[0], key[1]

    def _rows(self, key: Any) -> tuple[Rows, int]:
        table = self._table
        if self._name == "iloc":
            require_that(not isinstance(key, Table | pd.Series) or key.dtype.kind == "i", "a Series")
            return by_position(key, len(table), table._device), 0
        flags = table._flags_of(key)
        return by_label(table._index, key) if flags is None else (rows_where(flags), 0)

    def _place(self, frame: DataFrame, key: Any) -> int | None:
        """Of the one column that a plain key names."""
        if self._name == "iloc" and is_integer(key):
            return by_position(key, len(frame._columns), frame._device)  # type: ignore[return-value]
        if self._name == "loc" and isinstance(key, str):
            place = frame._labels.get_loc(key)
            return place if isinstance(place, int) else None
        return None

    def _selected(self, key: Any) -> Table:
        frame = self._table
        if not isinstance(frame, DataFrame) or _is_all(key):
            return frame
        if (place := self._place(frame, key)) is not None:
            return frame._series(place)
        if self._name == "loc" and isinstance(key, list) and key and all(isinstance(each, str) for each in key):
            return frame[key]  # type: ignore[no-any-return]
        if self._name == "iloc" and isinstance(key, slice):
            return frame._of(frame._columns[key], frame._labels[key], frame._index)
        if self._name == "loc" and frame._labels.nlevels > 1 and frame._has(key):
            return frame[key]  # type: ignore[no-any-return]
        places = getattr(frame._model(), self._name)[to_host(key)]
        return frame._as_modelled(places) if isinstance(places, pd.Series) else frame._series(places)

    def _get(self, key: Any) -> Any:
        row_key, column_key = self._split(key)
        (rows, used), whole = self._rows(row_key), self._table
        if isinstance(rows, int):
            if not isinstance(whole, DataFrame):
                return whole._columns[0].item(rows)
            if (place := self._place(whole, column_key)) is not None:
                return whole._columns[place].item(rows)
        table = self._selected(column_key)
        if isinstance(rows, int):
            return table._row(rows) if isinstance(table, DataFrame) else table._columns[0].item(rows)
        if isinstance(rows, range) and rows.step == 1:
            return table._slice(min(rows.start, len(table)), len(rows))
        if isinstance(rows, range) and table._index._labels.host is not None:
            part = slice(rows.start, rows.stop if rows.stop >= 0 else None, rows.step) if rows else slice(0)
            taken = as_array(rows, table._device)
            return table._like([each.take(taken) for each in table._columns], table._index[part])
        result = table._take(as_array(rows, table._device))
        if used:
            result._index = result._index._only(range(used, result._index.nlevels))
        return result

    def _values(self, value: Any, rows: Rows, labels: Any) -> list[Any]:
        """A scalar or a column for each of the columns with those labels. None stands for a single one."""
        table, count = self._table, 1 if labels is None else len(labels)
        if pd.api.types.is_scalar(value):
            return [value] * count
        if isinstance(rows, int):
            if isinstance(value, Series) and labels is not None and value._index._pandas().equals(labels):
                value = [value._columns[0].item(k) for k in range(count)]
            is_row = labels is not None and isinstance(value, list | tuple) and len(value) == count
            require_that(is_row and all(map(pd.api.types.is_scalar, value)), "that value")
            return list(value)
        taken = as_array(rows, table._device)
        require_that(len(_frame.Groups([_frame.Column(taken)], False, True)) == taken.size, "rows that repeat")
        if isinstance(value, Table) and self._name == "loc":
            require_that(value.ndim == (1 if labels is None else 2) and not table._index._is_multi, "that value")
            require_that(labels is None or value._labels.equals(labels), "other columns")
            if value._index._is_like(table._index):
                return [each.take(taken) for each in value._columns]
            return reindexed(value, table._index._take(taken))
        require_that(labels is None and not isinstance(value, Table), "that value")
        column = line_of(value, table._device)
        require_that(len(column) == taken.size, "values of another length")
        return [column]

    def _set(self, key: Any, value: Any) -> None:
        table, (row_key, column_key) = self._table, self._split(key)
        require_that(len(table), "no rows")
        try:
            rows = self._rows(row_key)[0]
        except KeyError:
            return self._add_row(key, row_key, column_key, value)
        taken = as_array(rows, table._device)
        places, labels = [0], None
        if isinstance(table, DataFrame):
            require_that(table._labels.nlevels == 1, "columns with several levels")
            if self._name == "loc" and isinstance(column_key, str) and column_key not in table:
                return self._add_column(table, column_key, rows, value, _is_all(row_key))
            if (place := self._place(table, column_key)) is not None:
                places = [place]
            else:
                try:
                    found = getattr(table._model(), self._name)[to_host(column_key)]
                except KeyError:
                    raise Unsupported("a label that is not there") from None
                places, labels = (found.tolist(), found.index) if isinstance(found, pd.Series) else ([found], None)
        columns = list(table._columns)
        for place, each in zip(places, self._values(value, rows, labels), strict=True):
            try:
                columns[place] = _assigned(columns[place], taken, each)
            except Unsupported:
                # Where one row shows that the value does not fit, the error is pandas' own.
                if not isinstance(each, Column) and columns[place].kind is not Kind.HOST and taken.size:
                    specimen = columns[place].slice(0, 1).to_series()
                    specimen.iloc[0] = each
                raise
        table._columns = columns

    def _add_row(self, key: Any, label: Any, column_key: Any, value: Any) -> None:
        """pandas adds it after the last row alone, which settles the dtypes."""
        table, index = self._table, self._table._index
        is_plain = pd.api.types.is_scalar(label) and not index._is_multi and not index._has_frequency
        require_that(is_plain and (_is_all(column_key) or table._has(column_key)), "a label that is not there")
        host = table.tail(1)._pandas()
        host.loc[key] = to_host(value)
        added = from_host(host, table._device).tail(1)
        columns = [stacked(pair, table._device) for pair in zip(table._columns, added._columns, strict=True)]
        require_that(all(a.dtype == b.dtype for a, b in zip(columns, added._columns, strict=True)), "those values")
        if index._range is None:
            index = index._from_levels(
                [stacked(index._levels + added._index._levels, table._device)], index._names, table._device
            )
        else:
            index = index._from_pandas(index._pandas().insert(len(index), label), table._device)
        table._columns, table._index = columns, index

    def _add_column(self, frame: DataFrame, label: str, rows: Rows, value: Any, is_whole: bool) -> None:
        if is_whole:
            frame[label] = value
            return
        (given,) = self._values(value, rows, None)
        taken, sources = as_array(rows, frame._device), xp.full(len(frame), -1, device=frame._device)
        sources[taken] = counting(taken.size, frame._device) if isinstance(given, Column) else 0
        column = given if isinstance(given, Column) else scalar_column(given, frame._device)
        require_that(column.kind is not Kind.HOST and column.dtype != np.dtype(bool), "that value in a new column")
        frame[label] = Series._of(column.take(sources, True), frame._index, None)
