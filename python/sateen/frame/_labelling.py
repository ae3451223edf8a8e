"""Changing a table's labels, and choosing rows by them."""

from typing import Any, Self

import numpy as np

from sateen.frame._alignment import aligned, joined, line_of, matched, rows_of
from sateen.frame._column import Column, Kind, flags_at, rows_where
from sateen.frame._decorators import native
from sateen.frame._fallback import NO_DEFAULT, Mistake, pd, require_that, to_host
from sateen.frame._index import Index
from sateen.frame._lookup import flags_of_labels
from sateen.frame._table import Table, as_list, index_of, is_across
from sateen.frame._values import take_or_fill


class Labelling(Table):
    def _by_axis(self, given: Any, axis: Any, index: Any, columns: Any, unset: Any = None) -> tuple[Any, Any]:
        """What is for the rows, and what for the columns."""
        if (given is not unset) == (index is not unset or columns is not unset) or (given is unset and is_across(axis)):
            raise Mistake("those arguments")
        index, columns = (index, columns) if given is unset else (unset, given) if is_across(axis) else (given, unset)
        if columns is not unset and self.ndim == 1:
            raise Mistake("columns")
        return index, columns

    def _with_index(self, index: Index) -> Self:
        return self._like(self._columns, index)

    def _without_rows(self, labels: Any, level: Any, errors: str) -> Self:
        index = self._index
        require_that(not isinstance(labels, tuple) and (level is None or index._is_multi), "those labels")
        wanted = line_of([labels] if pd.api.types.is_scalar(labels) else labels, self._device)
        if len(wanted) == 0:
            return self.copy()
        own = index._levels[0 if level is None else index._place(level)]
        found = matched([wanted], [own], "left", False)[1]
        if found.misses and errors != "ignore":
            assert found.rows is not None
            lacking = matched([wanted], [own], "anti", False)[0].of(wanted).slice(0, 1)
            raise KeyError(f"{lacking.to_series().tolist()} not found in axis")
        if found.rows is None:
            return self._slice(0, 0)
        return self._take(rows_where(~flags_at(found.rows[found.rows >= 0], len(self))))

    @native
    def drop(
        self,
        labels: Any = None,
        *,
        axis: Any = 0,
        index: Any = None,
        columns: Any = None,
        level: Any = None,
        errors: str = "raise",
    ) -> Self:
        index, columns = self._by_axis(labels, axis, index, columns)
        table: Any = self if index is None else self._without_rows(index, level, errors)
        if columns is None:
            return table  # type: ignore[no-any-return]
        wanted = as_list(columns)
        if level is None and table._labels.nlevels == 1 and all(type(each) is str and each in table for each in wanted):
            return table._without(wanted)  # type: ignore[no-any-return]
        return table._as_modelled(table._model().drop(to_host(columns), level=level, errors=errors))  # type: ignore[no-any-return]

    @native
    def rename_axis(
        self, mapper: Any = NO_DEFAULT, *, index: Any = NO_DEFAULT, columns: Any = NO_DEFAULT, axis: Any = 0
    ) -> Self:
        self._by_axis(mapper, axis, index, columns, NO_DEFAULT)
        named = {"index": index} | ({"columns": columns} if self.ndim == 2 else {})
        model = self._slice(0, 0)._pandas().rename_axis(mapper, axis=axis, **named)
        table = self._with_index(Index._of(self._index._labels, model.index.names))
        return table.set_axis(model.columns, axis=1) if self.ndim == 2 else table

    @native
    def set_axis(self, labels: Any, *, axis: Any = 0) -> Self:
        if is_across(axis) and self.ndim == 1:
            raise Mistake("columns")
        table = self.copy()
        setattr(table, "columns" if is_across(axis) else "index", labels)
        return table

    @native
    def droplevel(self, level: Any, axis: Any = 0) -> Self:
        if is_across(axis):
            return self.set_axis(self._labels.droplevel(level), axis=1)
        return self._with_index(self._index.droplevel(level))

    @native
    def swaplevel(self, i: Any = -2, j: Any = -1, *, axis: Any = 0) -> Self:
        if is_across(axis):
            return self.set_axis(self._labels.swaplevel(i, j), axis=1)
        index = self._index
        order, (a, b) = list(range(index.nlevels)), index._places([i, j])
        require_that(index.nlevels > 1, "one level")
        order[a], order[b] = b, a
        return self._with_index(index._only(order))

    @native
    def xs(self, key: Any, axis: Any = 0, level: Any = None, drop_level: bool = True) -> Any:
        if is_across(axis):
            require_that(self.ndim == 2 and level is not None, "that key")
            return self._as_modelled(self._model().xs(key, level=level, drop_level=drop_level))
        require_that(pd.api.types.is_scalar(key) and (level is not None or drop_level), "that key")
        if level is None:
            return self.loc._get(key)
        index, place = self._index, self._index._place(level)
        require_that(index.nlevels > 1, "one level")
        rows = rows_where(flags_of_labels([index._levels[place]], [key]))
        if rows.size == 0:
            raise KeyError(key)
        return self._take(rows).droplevel(place) if drop_level else self._take(rows)

    @native
    def reindex(
        self, labels: Any = None, *, index: Any = None, columns: Any = None, axis: Any = None, fill_value: Any = None
    ) -> Self:
        index, columns = self._by_axis(labels, axis, index, columns)
        table: Any = self
        if columns is not None:
            require_that(self._labels.nlevels == 1 and self._labels.is_unique, "those columns")
            wanted, places = self._labels.reindex(to_host(columns))
            filler = line_of(np.full(len(self), np.nan), self._device)
            require_that(fill_value is None or places is None or (places >= 0).all(), "filling columns")
            places = range(len(wanted)) if places is None else places
            table = self._of([self._columns[k] if k >= 0 else filler for k in places], wanted, self._index)
        if index is None:
            return table  # type: ignore[no-any-return]
        target = index_of(index, self._device)
        require_that(len(target) and target.nlevels == self._index.nlevels, "those labels")
        if not hasattr(index, "name"):
            target._names = self._index.names
        if self._index._is_like(target):
            return table._with_index(target)  # type: ignore[no-any-return]
        require_that(self._index._levels[0].kind is not Kind.CATEGORY, "categories")
        rows = rows_of(self._index, target)
        return table._like([take_or_fill(each, rows, fill_value) for each in table._columns], target)  # type: ignore[no-any-return]

    @native
    def align(self, other: Any, join: str = "outer") -> tuple[Self, Table]:
        is_alike = isinstance(other, Table) and other.ndim == self.ndim and join in ("outer", "inner", "left", "right")
        require_that(is_alike and (self.ndim == 1 or other._labels.equals(self._labels)), "other columns")
        is_same = self._index._is_like(other._index)
        index, own, theirs = aligned(self._index, other._index) if is_same else joined(self._index, other._index, join)

        def moved(table: Any, side: Any) -> Any:
            columns: list[Column] = [side.of(each) for each in table._columns]
            return table._like(columns, table._index if is_same else index)

        return moved(self, own), moved(other, theirs)
