"""What `groupby` gives, for a Series and for a DataFrame."""

import copy
import functools
from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import Any

from sateen import _frame
from sateen._native import Array
from sateen.frame import _aggregation, _arithmetic
from sateen.frame._aggregation import AGGREGATES, aggregate, is_integer, take_if_found
from sateen.frame._column import Column, Kind, rows_where
from sateen.frame._dataframe import DataFrame, as_list
from sateen.frame._fallback import Mirror, from_host, native, pd, report, require_that, to_host
from sateen.frame._index import Index
from sateen.frame._series import Series
from sateen.frame._table import Table


def _is_aggregate(function: Any) -> bool:
    return isinstance(function, str) and function in AGGREGATES


class GroupBy(Mirror):
    def __init__(self, table: Table, by: Any, level: Any, options: dict[str, bool]) -> None:
        self._table, self._by, self._level, self._options = table, by, level, options
        self._selection: Any = None
        self._keys: list[Column] = []
        self._names: list[Hashable] = []
        # The labels of the frame's own columns among the keys.
        self._key_labels: list[Hashable] = []
        require_that((by is None) != (level is None) and (options["as_index"] or table.ndim == 2), "those arguments")
        for key in as_list(by if level is None else level):
            self._add_key(key, is_level=level is not None)
        require_that(
            self._keys and (options["observed"] or all(each.kind is not Kind.CATEGORY for each in self._keys)),
            "those keys",
        )
        # It is shared with the selections, and made when it is first needed.
        self._grouping = functools.cache(
            functools.partial(_frame.Groups, [each.data for each in self._keys], options["sort"], not options["dropna"])
        )

    def _add_key(self, key: Any, is_level: bool) -> None:
        table = self._table
        if isinstance(key, Series) and not is_level:
            require_that(key._index._is_like(table._index), "a key with other labels")
            column, name = key._column, key.name
            if isinstance(table, DataFrame) and table._has(name) and table._columns[table._place(name)] is column:
                self._key_labels.append(name)
        elif isinstance(table, DataFrame) and table._has(key) and not is_level:
            column, name = table._keys([key])[0], key
            self._key_labels.append(name)
        else:
            names = table._index._names
            require_that(
                (isinstance(key, str) and names.count(key) == 1)
                or (is_level and is_integer(key) and 0 <= key < len(names)),
                "that key",
            )
            place = names.index(key) if key in names else key
            column, name = table._index._levels[place], names[place]
        self._keys.append(column)
        self._names.append(name)

    @property
    def _groups(self) -> _frame.Groups:
        return self._grouping()

    @property
    def _values(self) -> Table:
        """What is aggregated."""
        table = self._table
        if not isinstance(table, DataFrame):
            return table
        return table._without(self._key_labels, "raise") if self._selection is None else table[self._selection]  # type: ignore[no-any-return]

    def _pandas_of(self, labels: Sequence[Hashable] | None) -> Any:
        table = self._table
        if isinstance(table, DataFrame) and labels is not None:
            table = table._only(
                [k for k, label in enumerate(table._labels) if label in labels or label in self._key_labels]
            )
        host = table._pandas()
        by = [
            each.name
            if isinstance(each, Series) and each.name in self._key_labels and each._column in table._columns
            else to_host(each)
            for each in as_list(self._by)
        ]
        grouped = host.groupby(by if isinstance(self._by, list) else by[0], self._level, **self._options)
        return grouped if self._selection is None else grouped[self._selection]

    def _pandas(self) -> Any:
        return self._pandas_of(None if self._selection is None else as_list(self._selection))

    def _pandas_for(self, name: str, arguments: tuple[Any, ...], options: dict[str, Any]) -> Any:
        if name in ("agg", "aggregate") and self._selection is None:
            if len(arguments) == 1 and isinstance(arguments[0], dict):
                return self._pandas_of(list(arguments[0]))
            if (
                not arguments
                and options
                and all(isinstance(each, tuple) and len(each) == 2 for each in options.values())
            ):
                return self._pandas_of([each[0] for each in options.values()])
        return self._pandas()

    def _pandas_type(self) -> type:
        is_one = self._table.ndim == 1 or (self._selection is not None and not isinstance(self._selection, list))
        return pd.api.typing.SeriesGroupBy if is_one else pd.api.typing.DataFrameGroupBy  # type: ignore[no-any-return]

    @native
    def __getitem__(self, key: Any) -> "GroupBy":
        table = self._table
        require_that(
            isinstance(table, DataFrame)
            and self._selection is None
            and not isinstance(key, tuple)
            and all(map(table._has, as_list(key))),
            "that selection",
        )
        selected = copy.copy(self)
        selected._selection = list(key) if isinstance(key, pd.Index) else key
        return selected

    def __getattr__(self, name: str) -> Any:
        if (
            not name.startswith("_")
            and not hasattr(self._pandas_type(), name)
            and isinstance(self._table, DataFrame)
            and self._table._has(name)
        ):
            return self[name]
        return super().__getattr__(name)

    def __len__(self) -> int:
        return len(self._groups)

    def __iter__(self) -> Iterator[Any]:
        report("iterating over groups")
        return map(from_host, self._pandas())

    @property
    def ngroups(self) -> int:
        return len(self._groups)

    def _key_index(self) -> Index:
        return Index._from_levels(
            [each.take(self._groups.first_rows) for each in self._keys], self._names, self._table._device
        )

    def _for_groups(self, result: Table) -> Any:
        if self._options["as_index"]:
            return result
        frame = result.to_frame() if isinstance(result, Series) else result
        require_that(
            all(name is not None and name not in frame.columns for name in self._names), "keys among the results"
        )
        return frame.reset_index()

    def _each(self, values: Table, function: Callable[[Column], Column]) -> Any:
        return self._for_groups(values._like([function(each) for each in values._columns], self._key_index()))

    def _aggregated(self, name: str, numeric_only: bool = False, **options: Any) -> Any:
        values = self._values
        if numeric_only:
            require_that(isinstance(values, DataFrame), "numeric_only")
            values = values._numeric()  # type: ignore[attr-defined]
        return self._each(values, lambda each: aggregate(self._groups, each, name, **options))

    @native
    def size(self) -> Any:
        name = (
            self._table.name
            if isinstance(self._table, Series)
            else None
            if isinstance(self._selection, list)
            else self._selection
        )
        sizes = Series._of(
            Column.of(self._groups.sizes()), self._key_index(), name if self._options["as_index"] else "size"
        )
        return self._for_groups(sizes)

    @native
    def quantile(self, q: float = 0.5, interpolation: str = "linear", numeric_only: bool = False) -> Any:
        return self._aggregated("quantile", numeric_only, q=q, interpolation=interpolation)

    def _labels_of_extremes(self, are_greatest: bool) -> Any:
        index = self._table._index
        require_that(index.nlevels == 1 and len(index), "a MultiIndex, or no rows")
        return self._each(
            self._values,
            lambda each: index._take(_aggregation.extreme_rows(self._groups, each, are_greatest))._levels[0],
        )

    @native
    def idxmax(self) -> Any:
        return self._labels_of_extremes(True)

    @native
    def idxmin(self) -> Any:
        return self._labels_of_extremes(False)

    @native
    def agg(self, func: Any = None, **named: Any) -> Any:
        require_that((func is None) == bool(named), "those arguments")
        if _is_aggregate(func):
            return getattr(self, func)()
        values = self._values
        if isinstance(values, Series):
            require_that(named or isinstance(func, list), "that function")
            jobs = [
                (label, values._column, each)
                for label, each in (named.items() if named else zip(func, func, strict=True))
            ]
        else:
            frame = self._table if self._selection is None else values
            assert isinstance(frame, DataFrame) and isinstance(values, DataFrame)
            if named:
                pairs = [
                    (each.column, each.aggfunc)
                    if isinstance(each, pd.NamedAgg)
                    and not getattr(each, "args", ())
                    and not getattr(each, "kwargs", {})
                    else each
                    for each in named.values()
                ]
                require_that(all(isinstance(each, tuple) and len(each) == 2 for each in pairs), "those arguments")
                wanted = [(label, source, each) for label, (source, each) in zip(named, pairs, strict=True)]
            else:
                require_that(isinstance(func, dict | list), "that function")
                table = func if isinstance(func, dict) else dict.fromkeys(values._labels, func)
                are_nested = any(isinstance(each, list) for each in table.values())
                wanted = [
                    ((source, each) if are_nested else source, source, each)
                    for source in table
                    for each in as_list(table[source])
                ]
            require_that(
                frame._labels.name is None and all(frame._has(source) for _, source, _ in wanted), "those labels"
            )
            jobs = [(label, frame._columns[frame._place(source)], each) for label, source, each in wanted]
        require_that(jobs and all(_is_aggregate(each) for *_, each in jobs), "a function")
        labels = pd.Index([label for label, *_ in jobs])
        require_that(labels.is_unique, "a function given twice")
        return self._for_groups(
            DataFrame._of(
                [aggregate(self._groups, column, each) for _, column, each in jobs], labels, self._key_index()
            )
        )

    aggregate = agg

    @native
    def transform(self, func: Any) -> Any:
        if isinstance(func, str) and func in (*_frame.Accumulation.__members__, "rank", "shift", "ffill", "bfill"):
            return getattr(self, func)()
        require_that(_is_aggregate(func) and (func != "size" or self._values.ndim == 1), "a function")
        numbers = self._groups.numbers()
        return self._values._map(lambda each: take_if_found(aggregate(self._groups, each, func), numbers))

    def _counting(self, numbers: Array) -> Series:
        column = Column.of(numbers)
        return Series._of(_arithmetic.replaced_where(column, numbers >= 0, float("nan")), self._table._index, None)

    @native
    def cumcount(self) -> Series:
        return self._counting(self._groups.places())

    @native
    def ngroup(self) -> Series:
        return self._counting(self._groups.numbers())

    @native
    def head(self, n: int = 5) -> Table:
        require_that(is_integer(n) and n >= 0, "that count")
        places = self._groups.places()
        return (self._table if self._selection is None else self._values)._take(
            rows_where((places >= 0) & (places < n))
        )

    @native
    def shift(self, periods: int = 1) -> Table:
        require_that(is_integer(periods), "those periods")
        rows = self._groups.earlier_rows(periods)
        return self._values._map(lambda each: take_if_found(each, rows))

    @native
    def rank(self, method: str = "average", ascending: bool = True, *, pct: bool = False) -> Table:
        return self._values._map(lambda each: _aggregation.ranks(self._groups, each, method, ascending, pct))

    @native
    def ffill(self) -> Table:
        return self._values._map(lambda each: take_if_found(each, self._groups.filling_rows(each.data, False)))

    @native
    def bfill(self) -> Table:
        return self._values._map(lambda each: take_if_found(each, self._groups.filling_rows(each.data, True)))


def _add_aggregate(name: str) -> None:
    def plain(self: GroupBy, *, numeric_only: bool = False) -> Any:
        return self._aggregated(name, numeric_only)

    def with_freedom(self: GroupBy, ddof: int = 1, *, numeric_only: bool = False) -> Any:
        return self._aggregated(name, numeric_only, ddof=ddof)

    setattr(GroupBy, name, native(with_freedom if name in ("sem", "std", "var") else plain, name))


def _add_running(name: str) -> None:
    def running(self: GroupBy) -> Table:
        return self._values._map(lambda each: _aggregation.running(self._groups, each, name))

    setattr(GroupBy, name, native(running, name))


for _name in set(AGGREGATES) - {"size", "quantile"}:
    _add_aggregate(_name)
for _name in _frame.Accumulation.__members__:
    _add_running(_name)
