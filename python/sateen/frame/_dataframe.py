"""pandas' DataFrame. The columns' labels are a pandas Index."""

import sys
from collections.abc import Hashable, Iterator, Sequence
from typing import Any, Self

import numpy as np

from sateen import _frame, _native
from sateen import array as xp
from sateen._native import Array
from sateen.frame import _aggregation, _arithmetic
from sateen.frame._column import Column, Kind, rows_where
from sateen.frame._fallback import Unsupported, from_host, native, pd, report, require_that, to_host
from sateen.frame._index import Index
from sateen.frame._series import REDUCTIONS, Series, column_for
from sateen.frame._table import Table, repeats, sort_keys


def as_list(labels: Any) -> list[Any]:
    return list(labels) if isinstance(labels, list | pd.Index) else [labels]


class DataFrame(Table):
    """Columns with labels, on the device that was current when it was made."""

    _labels: Any

    def __init__(
        self, data: Any = None, index: Any = None, columns: Any = None, dtype: Any = None, copy: Any = None
    ) -> None:
        parts = (
            list(data.values()) if type(data) is dict and index is None and columns is None and dtype is None else []
        )
        parts = [Series(each) if isinstance(each, Array) else each for each in parts]
        if parts and all(isinstance(each, Series) and each._index._is_like(parts[0]._index) for each in parts):
            self._become(self._of([each._column for each in parts], pd.Index(list(data)), parts[0]._index))
        else:
            self._become(
                self._from_pandas(pd.DataFrame(*to_host((data, index, columns)), dtype), _native.current_device())
            )

    @classmethod
    def _of(cls, columns: Sequence[Column], labels: Any, index: Index) -> Self:
        frame = cls.__new__(cls)
        frame.__dict__.update(
            _columns=list(columns), _labels=labels.view(), _index=Index._of(index._labels, index._names)
        )
        return frame

    @classmethod
    def _from_pandas(cls, host: Any, device: int) -> Self:
        columns = [Column.from_pandas(each, device) for _, each in host.items()]
        return cls._of(columns, host.columns, Index._from_pandas(host.index, device))

    def _like(self, columns: list[Column], index: Index | None = None) -> Self:
        return self._of(columns, self._labels, self._index if index is None else index)

    def _pandas(self) -> Any:
        host = pd.DataFrame(
            dict(enumerate(each.to_series() for each in self._columns)), pd.RangeIndex(len(self)), copy=False
        )
        host.index, host.columns = self._index._pandas(), self._labels.view()
        return host

    def _pandas_type(self) -> type:
        return pd.DataFrame  # type: ignore[no-any-return]

    def _place(self, label: Any) -> int:
        require_that(
            pd.api.types.is_hashable(label) and not callable(label) and not isinstance(label, slice),
            f"a {type(label).__name__}",
        )
        place = self._labels.get_loc(label)
        require_that(isinstance(place, int), "a label that several columns have")
        return int(place)

    def _has(self, label: Any) -> bool:
        return bool(pd.api.types.is_hashable(label) and label in self._labels)

    def _keys(self, labels: Any) -> list[Column]:
        """Each is a column's label, or else the name of a level of the index."""
        names = self._index._names
        require_that(not any(self._has(each) and each in names for each in as_list(labels)), "an ambiguous label")
        return [
            self._index._levels[names.index(each)]
            if isinstance(each, str) and each in names
            else self._columns[self._place(each)]
            for each in as_list(labels)
        ]

    def _only(self, places: Sequence[int]) -> Self:
        return self._of([self._columns[each] for each in places], self._labels.take(list(places)), self._index)

    def _series(self, place: int) -> Series:
        return Series._of(self._columns[place], self._index, self._labels[place])

    @property
    def ndim(self) -> int:
        return 2

    @property
    def shape(self) -> tuple[int, int]:
        return len(self), len(self._columns)

    @property
    def columns(self) -> Any:
        return self._labels

    @columns.setter
    def columns(self, labels: Any) -> None:
        host = pd.DataFrame(columns=self._labels)
        host.columns = to_host(labels)
        self._labels = host.columns

    @property
    def dtypes(self) -> Any:
        """A pandas Series."""
        return pd.Series([each.dtype for each in self._columns], self._labels, dtype=object)

    def keys(self) -> Any:
        return self._labels

    def items(self) -> Iterator[tuple[Hashable, Series]]:
        return ((label, self._series(place)) for place, label in enumerate(self._labels))

    def itertuples(self, *arguments: Any, **options: Any) -> Any:
        return self._pandas().itertuples(*arguments, **options)

    def to_parquet(self, path: Any = None, **options: Any) -> Any:
        from sateen.frame._files import write

        return write(self._pandas().to_parquet, path, options)

    def _repr_html_(self) -> str | None:
        return self._shown(lambda host: host._repr_html_() or "") or None

    def __iter__(self) -> Iterator[Hashable]:
        return iter(self._labels)

    def __contains__(self, label: Hashable) -> bool:
        return label in self._labels

    def __getattr__(self, name: str) -> Any:
        if not name.startswith("_") and not hasattr(pd.DataFrame, name) and name in self._labels:
            return self[name]
        return super().__getattr__(name)

    def __setattr__(self, name: str, value: Any) -> None:
        if not name.startswith("_") and not hasattr(pd.DataFrame, name) and name in self._labels:
            self[name] = value
        else:
            super().__setattr__(name, value)

    @native
    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, str) or self._has(key):
            return self._series(self._place(key))
        if (flags := self._flags_of(key)) is not None:
            return self._take(rows_where(flags))
        if isinstance(key, list | pd.Index):
            require_that(self._labels.nlevels == 1, "columns with several levels")
            return self._only([self._place(each) for each in key])
        if isinstance(key, slice) and all(
            each is None or _aggregation.is_integer(each) for each in (key.start, key.stop)
        ):
            return self.iloc._get(key)
        return self._series(self._place(key))

    @native
    def __setitem__(self, key: Any, value: Any) -> None:
        require_that(isinstance(key, str) or _aggregation.is_integer(key), f"a {type(key).__name__}")
        require_that(self._labels.nlevels == 1 and len(self), "an empty frame, or columns with several levels")
        place = self._place(key) if key in self._labels else len(self._columns)
        self._columns = [*self._columns[:place], column_for(value, self._index), *self._columns[place + 1 :]]
        if place == len(self._labels):
            self._labels = self._labels.insert(place, key)

    @native
    def __delitem__(self, key: Hashable) -> None:
        self._become(self._without([key], "raise"))

    def assign(self, /, **columns: Any) -> Self:
        frame = self.copy()
        for label, value in columns.items():
            frame[label] = value(frame) if callable(value) else value
        return frame

    def _without(self, labels: list[Any], errors: str) -> Self:
        require_that(self._labels.nlevels == 1, "columns with several levels")
        kept = self._labels.drop(labels, errors=errors)
        return self._only(np.flatnonzero(self._labels.isin(kept)).tolist())

    @native
    def drop(self, labels: Any = None, *, axis: Any = 0, columns: Any = None, errors: str = "raise") -> Self:
        require_that((labels is None) != (columns is None) and (labels is None or axis in (1, "columns")), "rows")
        return self._without(as_list(labels if columns is None else columns), errors)

    @native
    def rename(self, *, columns: Any = None, errors: str = "ignore") -> Self:
        return self._of(
            self._columns,
            pd.DataFrame(columns=self._labels).rename(columns=columns, errors=errors).columns,
            self._index,
        )

    @native
    def select_dtypes(self, include: Any = None, exclude: Any = None) -> Self:
        model = self.head(0)._pandas().set_axis(range(len(self._columns)), axis=1)
        return self._only(model.select_dtypes(include, exclude).columns.tolist())

    @native
    def set_index(self, keys: Any, *, drop: bool = True) -> Self:
        labels = as_list(keys)
        require_that(labels and all(map(self._has, labels)), "those keys")
        index = Index._from_levels([self._columns[self._place(each)] for each in labels], labels, self._device)
        kept = self._without(labels, "raise") if drop else self
        return kept._like(kept._columns, index)

    @native
    def reset_index(self, *, drop: bool = False) -> Self:
        counting = Index._counting(len(self), self._device)
        if drop:
            return self._like(self._columns, counting)
        require_that(all(each.kind is not Kind.HOST for each in self._index._levels), "labels that are objects")
        labels = self._labels
        for place, name in enumerate(self._index._names):
            default = "index" if self._index.nlevels == 1 and "index" not in self._labels else f"level_{place}"
            label = default if name is None else name
            label = label if labels.nlevels == 1 or isinstance(label, tuple) else (label, *[""] * (labels.nlevels - 1))
            require_that(label not in labels, "a name that a column has")
            labels = labels.insert(place, label)
        return self._of([*self._index._levels, *self._columns], labels, counting)

    def _by_label(self, given: Any) -> dict[int, Any]:
        """A value for all columns, or a dictionary with some, by place."""
        if not isinstance(given, dict):
            require_that(not isinstance(given, Table | pd.Series), "that argument")
            return dict.fromkeys(range(len(self._columns)), given)
        require_that(all(map(self._has, given)), "labels that no column has")
        return {self._place(label): each for label, each in given.items()}

    @native
    def astype(self, dtype: Any) -> Self:
        wanted = self._by_label(dtype)
        return self._like(
            [self._series(k).astype(wanted[k])._column if k in wanted else each for k, each in enumerate(self._columns)]
        )

    @native
    def fillna(self, value: Any) -> Self:
        wanted = self._by_label(value)
        return self._like(
            [self._series(k).fillna(wanted[k])._column if k in wanted else each for k, each in enumerate(self._columns)]
        )

    def _subset(self, labels: Any) -> list[Column]:
        return self._columns if labels is None else [self._columns[self._place(each)] for each in as_list(labels)]

    @native
    def dropna(self, *, how: str = "any", subset: Any = None, ignore_index: bool = False) -> Self:
        require_that(how in ("any", "all"), "that `how`")
        keeps = xp.full(len(self), how == "any", device=self._device)
        for column in self._subset(subset):
            present = _arithmetic.is_present(column, self._device)
            keeps = keeps & present if how == "any" else keeps | present
        return self._take(rows_where(keeps), ignore_index)

    @native
    def sort_values(
        self,
        by: Any,
        *,
        ascending: Any = True,
        kind: str = "stable",
        na_position: str = "last",
        ignore_index: bool = False,
    ) -> Self:
        return self._take(_frame.sort_order(sort_keys(self._keys(by), ascending, na_position)), ignore_index)

    @native
    def nlargest(self, n: int, columns: Any) -> Self:
        return self._top(self._subset(columns), n, True)

    @native
    def nsmallest(self, n: int, columns: Any) -> Self:
        return self._top(self._subset(columns), n, False)

    @native
    def duplicated(self, subset: Any = None, keep: Any = "first") -> Series:
        return Series._of(Column.of(repeats(self._subset(subset), keep)), self._index, None)

    @native
    def drop_duplicates(self, subset: Any = None, *, keep: Any = "first", ignore_index: bool = False) -> Self:
        return self._without_repeats(self._subset(subset), keep, ignore_index)

    @native
    def value_counts(
        self, subset: Any = None, normalize: bool = False, sort: bool = True, ascending: bool = False
    ) -> Any:
        labels = list(self._labels) if subset is None else as_list(subset)
        require_that(
            len(labels) > 1 and all(each.kind is not Kind.CATEGORY for each in self._keys(labels)),
            "one column, or categories",
        )
        counts = self.groupby(labels, sort=False).size()
        counts = (counts / counts.sum()).rename("proportion") if normalize else counts.rename("count")
        return counts.sort_values(ascending=ascending) if sort else counts

    def _numeric(self) -> Self:
        require_that(all(each.kind is not Kind.HOST or each.dtype.kind == "O" for each in self._columns), "those types")
        return self._only([place for place, each in enumerate(self._columns) if each.is_numeric])

    def _reduce(self, name: str, numeric_only: bool = False) -> Series:
        frame = self._numeric() if numeric_only else self
        are_plain = name in ("count", "nunique") or all(each.kind is Kind.NUMBER for each in frame._columns)
        require_that(frame._columns and are_plain and len(self), "those types")
        found = [getattr(series, name)() for _, series in frame.items()]
        require_that(len({isinstance(each, np.bool) for each in found}) == 1, "booleans beside numbers")
        return Series._from_pandas(pd.Series(np.array(found), frame._labels), self._device)

    @native
    def describe(self) -> Self:
        frame = self._only([k for k, each in enumerate(self._columns) if each.dtype.kind in "iufcmM"])
        require_that(frame._columns and all(each.kind is Kind.NUMBER for each in frame._columns), "those types")
        parts = [series.describe() for _, series in frame.items()]
        return self._of([each._column for each in parts], frame._labels, parts[0]._index)

    def _operate(self, name: str, other: Any, is_reflected: bool) -> Self:
        if isinstance(other, DataFrame):
            require_that(other._labels.equals(self._labels) and other._index._is_like(self._index), "other labels")
            others: Sequence[Any] = other._columns
        elif isinstance(other, Series):
            require_that(
                other._index._pandas().equals(self._labels) and other._column.kind is Kind.NUMBER, "other labels"
            )
            others = list(other.to_numpy())
        else:
            require_that(pd.api.types.is_scalar(other), f"a {type(other).__name__}")
            others = [other] * len(self._columns)
        pairs = zip(others, self._columns, strict=True) if is_reflected else zip(self._columns, others, strict=True)
        return self._like([_arithmetic.apply(name, a, b) for a, b in pairs])

    def query(self, expr: str, *, inplace: bool = False, **options: Any) -> Any:
        from sateen.frame._query import evaluate

        caller = sys._getframe(1 + options.pop("level", 0))
        scopes = {"global_dict": caller.f_globals, "local_dict": dict(caller.f_locals)}
        try:
            require_that(options.keys() <= scopes.keys(), "those arguments")
            scopes |= options
            flags = self._flags_of(evaluate(self, expr, scopes["global_dict"] | scopes["local_dict"]))
            if flags is None:
                raise Unsupported("an expression that gives no mask")
            result = self._take(rows_where(flags))
        except Unsupported as error:
            report("DataFrame.query", error)
            named = {
                key: {name: to_host(each) for name, each in scope.items() if f"@{name}" in expr}
                for key, scope in scopes.items()
                if key.endswith("_dict")
            }
            result = from_host(self._pandas().query(expr, **(options | named)))
        return self._become(result) if inplace else result

    def merge(self, right: Any, *arguments: Any, **options: Any) -> Any:
        from sateen.frame._merging import merge

        return merge(self, right, *arguments, **options)

    def melt(self, *arguments: Any, **options: Any) -> Any:
        from sateen.frame._reshaping import melt

        return melt(self, *arguments, **options)

    def pivot_table(self, *arguments: Any, **options: Any) -> Any:
        from sateen.frame._reshaping import pivot_table

        return pivot_table(self, *arguments, **options)


def _add_reduction(name: str) -> None:
    def reduce(self: DataFrame, *, numeric_only: bool = False) -> Series:
        return self._reduce(name, numeric_only)

    setattr(DataFrame, name, native(reduce, name))


for _name in (*REDUCTIONS, "count", "nunique"):
    _add_reduction(_name)
