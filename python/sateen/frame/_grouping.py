"""The keys of a `groupby`, the groups that they make, and the rows of its results."""

import copy
import functools
import math
from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np

from sateen import _frame
from sateen import array as xp
from sateen._native import Array
from sateen.frame._alignment import column_for, line_of
from sateen.frame._column import Column, Kind, concatenated, counting, rows_where
from sateen.frame._dataframe import DataFrame
from sateen.frame._fallback import Mistake, Unsupported, pd, report, require_that, to_host
from sateen.frame._index import Index
from sateen.frame._series import Series
from sateen.frame._table import Table

_ARRAYS = (list, np.ndarray, Array, Index, pd.Index, pd.api.extensions.ExtensionArray)


def all_categories(column: Column) -> Column:
    codes = xp.arange(len(column.dtype.categories), dtype=column.values.dtype, device=column.data.device)
    return column.like(_frame.Column(codes))


def combinations(
    keys: Sequence[Column], expands: Sequence[bool], groups: _frame.Groups, sorts: bool, keeps_missing: bool
) -> tuple[list[Column], Array]:
    """What occurs of the keys that do not expand, each with every category of those that do.

    It gives the keys of those combinations, and for each its number among the groups, or -1.
    """
    device = keys[0].data.device
    fixed = {place: key for place, key in enumerate(keys) if not expands[place]}
    factors = [fixed] * bool(fixed) + [
        {place: concatenated([key, all_categories(key)])} for place, key in enumerate(keys) if expands[place]
    ]
    parts = [_frame.Groups([each.data for each in factor.values()], sorts, keeps_missing) for factor in factors]
    total = stride = math.prod(map(len, parts))
    places, cells = counting(total, device), xp.zeros(len(groups), dtype="int64", device=device)
    levels: dict[int, Column] = {}
    for factor, part in zip(factors, parts, strict=True):
        stride //= max(len(part), 1)
        cells = cells + part.numbers()[groups.first_rows] * stride
        rows = part.first_rows[places // stride % len(part)] if total else places
        levels |= {place: key.take(rows) for place, key in factor.items()}
    slots = xp.full(total, -1, device=device)
    slots[cells] = counting(len(groups), device)
    return [levels[place] for place in range(len(keys))], slots


def observed_first(slots: Array) -> Array:
    """An order of combinations."""
    return _frame.sort_order([(_frame.Column(slots).masked(slots >= 0), False, False)])


class Grouping:
    """A `groupby` shares it with its selections."""

    def __init__(self, table: Table, by: Any, level: Any, options: dict[str, bool]) -> None:
        self.table, self.device = table, table._device
        self.keys: list[Column] = []
        self.names: list[Hashable] = []
        # For each key, whether it is one of the frame's own columns, which has its name.
        self.are_own: list[bool] = []
        # What keeps the engine from making the groups. pandas is then given the keys and the values that a call needs.
        self.lacking: object = None
        self.sorts, self.keeps_missing = bool(options["sort"]), not options["dropna"]
        if by is None and level is None:
            raise Mistake("no keys")
        require_that(by is None or level is None, "keys beside levels")
        if level is not None:
            if not table._index._is_multi and len(table._index._places(level)) != 1:
                raise Mistake("those levels")
            for place in table._index._places(level):
                self._add(table._index._levels[place], table._index._names[place])
        elif isinstance(by, list) and not self._is_one_key(by):
            for key in by:
                self._add_key(key)
        else:
            if type(by) is pd.Grouper:
                require_that(not by.sort, "a Grouper that sorts")
                self.sorts, self.keeps_missing = False, not by.dropna
            self._add_key(by)
        require_that(self.keys or self.lacking, "no keys")
        self.expands = [not options["observed"] and each.kind is Kind.CATEGORY for each in self.keys]

    def for_table(self, table: Table) -> "Grouping":
        """The same groups, of another table with as many rows."""
        other = copy.copy(self)
        other.table, other.are_own = table, [False] * len(self.keys)
        return other

    def _is_one_key(self, by: list[Any]) -> bool:
        """A list is a key for each row, unless it could be a list of keys."""
        table = self.table
        if len(by) != len(table) or not all(map(pd.api.types.is_scalar, by)):
            return False
        return not all(each in table._index._names or (isinstance(table, DataFrame) and each in table) for each in by)

    def _add(self, column: Column, name: Hashable, is_own: bool = False) -> None:
        self.keys.append(column)
        self.names.append(name)
        self.are_own.append(is_own)
        if column.kind is Kind.HOST:
            self.lacking = f"a key of {column.dtype}"

    def _add_key(self, key: Any) -> None:
        table, index = self.table, self.table._index
        if isinstance(key, pd.Grouper):
            require_that(key.key is None or key.level is None, "that Grouper")
            if key.key is not None:
                require_that(isinstance(table, DataFrame) and table._has(key.key), "that Grouper")
                self._add_key(key.key)
            else:
                require_that(key.level is not None or not index._is_multi, "that Grouper")
                place = index._place(key.level or 0)
                self._add(index._levels[place], index._names[place])
            if key.freq is not None:
                self.lacking = "a frequency"
        elif isinstance(key, Series | pd.Series):
            column = column_for(key, index)
            has_label = isinstance(table, DataFrame) and table._has(key.name)
            self._add(column, key.name, has_label and table._columns[table._place(key.name)] is column)
        elif isinstance(key, _ARRAYS):
            column = line_of(key, self.device)
            if len(column) != len(table):
                raise ValueError("Grouper and axis must be same length")
            self._add(column, getattr(key, "name", None))
        elif isinstance(table, DataFrame) and table._has(key):
            self._add(table._keys([key])[0], key, True)
        elif type(key) is dict and all(each is not None for each in key.values()):
            self._add(index._series().map(key)._column, index.name)
        elif callable(key):
            report("grouping by a function")
            labels = index._pandas().map(to_host(key))
            require_that(labels.nlevels == 1, "keys that are tuples")
            self._add(Column.from_pandas(labels, self.device), labels.name)
        elif key is not None and pd.api.types.is_scalar(key):
            if key not in index._names:
                raise KeyError(key)
            self._add(index._levels[index._place(key)], key)
        elif isinstance(getattr(key, "_meta", None), Series):  # Dask gives its own Series to an empty frame.
            self._add_key(key._meta)
        else:
            raise Unsupported("that key")

    @property
    def labels(self) -> list[Hashable]:
        """Of the frame's own columns among the keys."""
        return [name for name, is_own in zip(self.names, self.are_own, strict=True) if is_own]

    @functools.cached_property
    def groups(self) -> _frame.Groups:
        """Those that occur."""
        require_that(not self.lacking, self.lacking)
        return _frame.Groups([each.data for each in self.keys], self.sorts, self.keeps_missing)

    @functools.cached_property
    def numbers(self) -> Array:
        return self.groups.numbers()

    @functools.cached_property
    def ordered_rows(self) -> Array:
        """The rows of each group in turn."""
        numbers = self.numbers
        order = _frame.sort_order([(_frame.Column(numbers).masked(numbers >= 0), False, False)])
        return order[: self.groups.sizes().sum().item()]

    @functools.cached_property
    def _results(self) -> tuple[list[Column], Array | None]:
        groups = self.groups
        if not any(self.expands):
            return [each.take(groups.first_rows) for each in self.keys], None
        levels, slots = combinations(self.keys, self.expands, groups, self.sorts, self.keeps_missing)
        if all(self.expands):
            return levels, slots
        order = (
            _frame.sort_order([(each.data, False, False) for each in levels]) if self.sorts else observed_first(slots)
        )
        return [each.take(order) for each in levels], slots[order]

    @property
    def slots(self) -> Array | None:
        """For each row of a result, its group, or -1 for categories that do not occur. Nothing means each group."""
        return self._results[1] if any(self.expands) else None

    @property
    def has_unobserved(self) -> bool:
        return self.slots is not None and self.slots.size > len(self.groups)

    @functools.cached_property
    def index(self) -> Index:
        index = Index._from_levels(self._results[0], self.names, self.device)
        index._labels.is_unique, index._labels.keeps_order = True, index._is_multi and not self.sorts
        return index

    def rows_of(self, name: Any) -> Array:
        """Of the group with that key."""
        from sateen.frame._lookup import flags_of_labels

        require_that(not self.lacking, self.lacking)
        labels = name if isinstance(name, tuple) else (name,)
        require_that(len(labels) == len(self.keys) and not any(map(pd.isna, labels)), "that name")
        return rows_where(flags_of_labels(self.keys, labels))
