"""A table in groups: choosing its columns, reaching its groups, and what pandas is given when it must take over."""

import itertools
from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import Any, Self

from sateen import _frame
from sateen.frame._column import Column
from sateen.frame._dataframe import DataFrame
from sateen.frame._decorators import native
from sateen.frame._fallback import Arguments, Mirror, Mistake, Options, Unsupported, pd, require_that, to_host
from sateen.frame._grouping import Grouping
from sateen.frame._index import Index
from sateen.frame._series import Series
from sateen.frame._table import Table, as_list


class Grouped(Mirror):
    def __init__(self, table: Table, by: Any, level: Any, options: dict[str, bool]) -> None:
        if isinstance(by, Grouping):
            require_that(len(by.table) == len(table) and not by.lacking, "those keys")
            grouping, by = (
                by.for_table(table),
                [Index._from_levels([key], [name], by.device) for key, name in zip(by.keys, by.names, strict=True)],
            )
        else:
            grouping = Grouping(table, by, level, options)
        if not options["as_index"] and table.ndim == 1:
            raise Mistake("a Series with as_index=False")
        self._live, self._by, self._level, self._options, self._grouper = table, by, level, options, grouping
        self._count = len(table)
        self._selection: Any = None

    @property
    def _table(self) -> Table:
        """As in pandas, columns that were added later are seen."""
        if len(self._live) != self._count:
            raise ValueError(f"the table had {self._count} rows when it was grouped, and now has {len(self._live)}")
        return self._live

    @property
    def _device(self) -> int:
        return self._table._device

    @property
    def _groups(self) -> _frame.Groups:
        return self._grouper.groups

    @property
    def _is_series(self) -> bool:
        return self._table.ndim == 1 or (self._selection is not None and not isinstance(self._selection, list))

    @property
    def _is_listed(self) -> bool:
        """Whether a group's name is a tuple."""
        return isinstance(self._by, list) if self._level is None else isinstance(self._level, list | tuple | range)

    @property
    def _selected(self) -> Any:
        """With the keys, unless some columns were chosen."""
        return self._table if self._selection is None else self._table[self._selection]

    @property
    def _values(self) -> Any:
        """What is aggregated."""
        if self._selection is None and isinstance(self._table, DataFrame):
            return self._table._without(self._grouper.labels)
        return self._selected

    def _numeric(self, numeric_only: Any) -> Any:
        if not isinstance(numeric_only, bool):
            raise Mistake("that `numeric_only`")
        return self._values._numeric() if numeric_only else self._values

    def _select(self, grouped: Any) -> Any:
        return grouped if self._selection is None else grouped[self._selection]

    def _pandas_of(self, labels: Sequence[Hashable] | None) -> Any:
        table, grouping = self._table, self._grouper
        if isinstance(table, DataFrame) and labels is not None:
            table = table._naming([*labels, *grouping.labels])
        keys = self._by if isinstance(self._by, list) else [self._by]
        are_own = grouping.are_own if len(keys) == len(grouping.are_own) else [False] * len(keys)
        by = [
            key.name if is_own and isinstance(key, Series) else to_host(key)
            for key, is_own in zip(keys, are_own, strict=True)
        ]
        host = table._pandas().groupby(by if isinstance(self._by, list) else by[0], self._level, **self._options)
        return self._select(host)

    def _pandas(self) -> Any:
        return self._pandas_of(None if self._selection is None else as_list(self._selection))

    def _pandas_for(self, name: str, arguments: Arguments, options: Options) -> Any:
        if name in ("expanding", "resample", "rolling") and options.get("on") is not None:
            return self._pandas_of(None)
        if self._selection is None and not self._is_series:
            if name in ("cumcount", "ngroup", "size"):
                return self._pandas_of([])
            if name in ("agg", "aggregate") and len(arguments) == 1 and isinstance(arguments[0], dict):
                return self._pandas_of(list(arguments[0]))
            sources = [
                each[0] if isinstance(each, tuple) else getattr(each, "column", None) for each in options.values()
            ]
            if name in ("agg", "aggregate") and not arguments and sources:
                return self._pandas_of(sources)
        return self._pandas()

    def _specimen(self, row: int) -> Any:
        grouping, host = self._grouper, self._table._specimen(row)
        if grouping.lacking:
            return None
        by = [
            name if is_own else key.slice(row, len(host)).to_series(host.index, name)
            for key, name, is_own in zip(grouping.keys, grouping.names, grouping.are_own, strict=True)
        ]
        return self._select(host.groupby(by, **self._options))

    def _pandas_type(self) -> type:
        return pd.api.typing.SeriesGroupBy if self._is_series else pd.api.typing.DataFrameGroupBy  # type: ignore[no-any-return]

    def _for_groups(self, result: Any) -> Any:
        """A result that has the groups' index, with its keys as columns if they were asked for."""
        if self._options["as_index"]:
            return result
        frame = result.to_frame() if isinstance(result, Series) else result.copy()
        index = frame._index
        frame._index = Index._counting(len(index), self._device)
        for place in reversed(range(index.nlevels)):
            name = index._names[place]
            label = name if name is not None else "index" if index.nlevels == 1 else f"level_{place}"
            if label not in frame._labels:
                is_short = frame._labels.nlevels > 1 and not isinstance(label, tuple)
                frame._put((label, *[""] * (frame._labels.nlevels - 1)) if is_short else label, index._levels[place], 0)
            else:
                require_that(frame._labels.nlevels == 1 and name is not None, "keys among the results")
        return frame

    def _property(self, name: str, compute: Callable[[], Any]) -> Any:
        try:
            return compute()
        except Unsupported:
            return Mirror._attribute_of_pandas(self, name)

    @native
    def __getitem__(self, key: Any) -> Self:
        table = self._table
        if not isinstance(table, DataFrame) or self._selection is not None or isinstance(key, tuple):
            raise Mistake("that selection")
        key = as_list(key) if isinstance(key, pd.Index | Index) else key
        if not all(map(table._has, key if isinstance(key, list) else [key])):
            raise Mistake("that selection")
        require_that(isinstance(key, list) or isinstance(table._labels.get_loc(key), int), "that selection")
        selected = object.__new__(type(self))
        selected._become(self)
        selected._selection = key
        return selected

    def __getattr__(self, name: str) -> Any:
        if name in ("as_index", "dropna", "group_keys", "observed", "sort"):
            return self._options[name]
        is_free = not name.startswith("_") and not hasattr(self._pandas_type(), name)
        if is_free and not self._is_series and name in self._table:
            return self[name]
        return self._attribute_of_pandas(name)

    @property
    def obj(self) -> Any:
        return self._selected if self._is_series else self._table

    @property
    def ndim(self) -> int:
        return 1 if self._is_series else 2

    @property
    def ngroups(self) -> Any:
        return self._property("ngroups", lambda: len(self._grouper.index))

    @native
    def __len__(self) -> int:
        return len(self._grouper.index)

    def _bounds(self) -> list[tuple[int, int]]:
        """Where the rows of each of a result's groups start among the ordered rows, and how many they are."""
        sizes = self._groups.sizes().tolist()
        bounds = list(zip(itertools.accumulate(sizes, initial=0), sizes, strict=False))
        slots = self._grouper.slots
        return bounds if slots is None else [bounds[each] if each >= 0 else (0, 0) for each in slots.tolist()]

    def _by_key(self, part: Callable[[int, int], Any], has_unobserved: bool) -> dict[Hashable, Any]:
        grouping = self._grouper
        is_one = len(grouping.keys) == 1
        require_that(
            is_one or all(each.present() is None or each.data.presence().all() for each in grouping.keys),
            "missing keys",
        )
        pairs = zip(grouping.index.tolist(), self._bounds(), strict=True)
        return {key: part(first, count) for key, (first, count) in pairs if count or has_unobserved}

    @property
    def groups(self) -> Any:
        return self._property(
            "groups", lambda: self._by_key(self._table._index._take(self._grouper.ordered_rows)._slice, True)
        )

    @property
    def indices(self) -> Any:
        def compute() -> Any:
            require_that(not self._grouper.keeps_missing and not self._grouper.has_unobserved, "those groups")
            rows = self._grouper.ordered_rows.get()
            return self._by_key(lambda first, count: rows[first : first + count], False)

        return self._property("indices", compute)

    @native
    def __iter__(self) -> Iterator[Any]:
        grouping = self._grouper
        ordered, keys = self._selected._take(grouping.ordered_rows), grouping.index.tolist()
        if self._is_listed and len(grouping.keys) == 1:
            require_that(self._level is not None or len(self._by) == 1, "that list")
            keys = [(each,) for each in keys]
        return ((key, ordered._slice(*bounds)) for key, bounds in zip(keys, self._bounds(), strict=True))

    @native
    def get_group(self, name: Any) -> Any:
        require_that(isinstance(name, tuple) == self._is_listed, "that name")
        rows = self._grouper.rows_of(name)
        if rows.size == 0:
            raise KeyError(name)
        return self._selected._take(rows)

    def pipe(self, func: Any, *arguments: Any, **options: Any) -> Any:
        if isinstance(func, tuple):
            return func[0](*arguments, **options, **{func[1]: self})
        return func(self, *arguments, **options)

    def rolling(self, *arguments: Any, **options: Any) -> Any:
        from sateen.frame._rolling import Rolling

        return Rolling(self, "rolling", arguments, options)

    def expanding(self, *arguments: Any, **options: Any) -> Any:
        from sateen.frame._rolling import Rolling

        return Rolling(self, "expanding", arguments, options)

    @property
    def plot(self) -> Any:
        return self._pandas().plot

    def _keyed_index(self, rows: Any) -> Index:
        """Of some rows, with their keys before their own labels."""
        grouping, own = self._grouper, self._table._index
        levels: list[Column] = [each.take(rows) for each in grouping.keys] + own._take(rows)._levels
        index = Index._from_levels(levels, grouping.names + own._names, self._device)
        index._labels.keeps_order = not grouping.sorts
        return index
