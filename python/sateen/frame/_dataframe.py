"""pandas' DataFrame. The columns' labels are a pandas Index."""

from collections.abc import Hashable, Iterator, Sequence
from typing import Any, Self

import numpy as np

from sateen import _native
from sateen import array as xp
from sateen._native import Array
from sateen.frame import _aggregation, _arithmetic
from sateen.frame._alignment import Side, aligned, column_for, line_of, union
from sateen.frame._column import Column, Kind, repeated, rows_where, scalar_column
from sateen.frame._fallback import (
    NO_DEFAULT,
    Arguments,
    Mistake,
    Options,
    Unsupported,
    adopt_methods,
    holds_ours,
    native,
    pd,
    report,
    require_that,
    to_host,
)
from sateen.frame._host import OnHost, add_exports
from sateen.frame._index import Index
from sateen.frame._labelling import Labelling
from sateen.frame._operators import Operators, combined
from sateen.frame._ordering import Ordering, repeats
from sateen.frame._reductions import Reductions
from sateen.frame._replacing import Replacing
from sateen.frame._sequences import Sequences
from sateen.frame._series import Series, is_by_position
from sateen.frame._table import Table, as_list, index_of, is_across
from sateen.frame._values import is_present

__all__ = ["DataFrame", "as_list"]


class DataFrame(OnHost, Labelling, Operators, Ordering, Reductions, Replacing, Sequences):
    """Columns with labels, on the device that was current when it was made."""

    _labels: Any

    def __init__(
        self, data: Any = None, index: Any = None, columns: Any = None, dtype: Any = None, copy: Any = None
    ) -> None:
        is_ours = isinstance(data, Table | Array) or (
            isinstance(data, dict) and any(isinstance(each, Table | Index | Array) for each in data.values())
        )
        try:
            if is_ours:
                frame = self._assembled(data, index, columns)
                self._become(frame if dtype is None else frame.astype(dtype))
                return
            require_that(not isinstance(data, list) or not holds_ours(data[:1]), "a list of tables")
        except Unsupported as error:
            report("DataFrame", error)
        device = index._device if isinstance(index, Index | Table) else _native.current_device()
        self._become(self._from_pandas(pd.DataFrame(*to_host((data, index, columns)), dtype), device))

    @classmethod
    def _assembled(cls, data: Any, index: Any, columns: Any) -> "DataFrame":
        """Of data that is on a device."""
        if isinstance(data, Table):
            require_that(index is None and columns is None, "new labels")
            return data.to_frame() if isinstance(data, Series) else data._like(data._columns)  # type: ignore[return-value]
        if isinstance(data, Array):
            require_that(data.ndim in (1, 2), "that shape")
            parts = [data] if data.ndim == 1 else [data[:, k] for k in range(data.shape[1])]
            require_that(parts, "no columns")
            frame = cls._assembled(dict(enumerate(parts)), index, None)
            frame.columns = range(len(parts)) if columns is None else columns
            return frame
        require_that(
            columns is None and not any(isinstance(each, dict | pd.Series) for each in data.values()), "that data"
        )
        first = next(each for each in data.values() if isinstance(each, Table | Index | Array))
        device = first._ordinal if isinstance(first, Array) else first._device
        indexes = [each._index for each in data.values() if isinstance(each, Table)]
        if index is not None:
            labels = index_of(index, device)
        else:
            labels = union(indexes, True) if indexes else Index._counting(len(first), device)
        return cls._of([column_for(each, labels) for each in data.values()], pd.Index(list(data)), labels)

    @classmethod
    def _of(cls, columns: Sequence[Column], labels: Any, index: Index) -> Self:
        frame = cls.__new__(cls)
        own = frame.__dict__
        own["_columns"], own["_labels"] = list(columns), labels.view()
        own["_index"] = Index._of(index._labels, index._names)
        return frame

    @classmethod
    def _from_pandas(cls, host: Any, device: int) -> Self:
        columns = [Column.from_pandas(each, device) for _, each in host.items()]
        frame = cls._of(columns, host.columns, Index._from_pandas(host.index, device))
        if host.attrs:
            frame.attrs = host.attrs
        return frame

    def _like(self, columns: list[Column], index: Index | None = None) -> Self:
        return self._of(columns, self._labels, self._index if index is None else index)

    def _pandas(self) -> Any:
        rows = pd.RangeIndex(len(self))
        parts = (each.to_series(rows) if each.kind is Kind.HOST else each.to_pandas() for each in self._columns)
        host = pd.DataFrame(dict(enumerate(parts)), rows, copy=False)
        host.index, host.columns = self._index._pandas(), self._labels.view()
        return host

    def _pandas_type(self) -> type:
        return pd.DataFrame  # type: ignore[no-any-return]

    def _pandas_for(self, name: str, arguments: Arguments, options: Options) -> Any:
        if name == "value_counts" and (arguments or options.get("subset")):
            return self._naming(as_list(arguments[0] if arguments else options["subset"]))._pandas()
        if name == "duplicated" and (subset := arguments[0] if arguments else options.get("subset")) is not None:
            return self._naming(as_list(subset))._pandas()
        return self._pandas()

    # Columns by label and by place.

    def _naming(self, labels: list[Any]) -> Self:
        """With only those columns, if they are plainly columns."""
        if self._labels.nlevels > 1 or not all(map(self._has, labels)):
            return self
        return self._only([place for place, label in enumerate(self._labels) if label in labels])

    def _place(self, label: Any) -> int:
        if type(label) is not str:
            is_label = pd.api.types.is_hashable(label) and not callable(label) and not isinstance(label, slice)
            require_that(is_label, "that label")
        place = self._labels.get_loc(label)
        require_that(isinstance(place, int), "a label that several columns have")
        return place  # type: ignore[no-any-return]

    def _has(self, label: Any) -> bool:
        is_label = type(label) is str or (pd.api.types.is_hashable(label) and not isinstance(label, slice))
        return is_label and label in self._labels

    def _is_level(self, label: Any) -> bool:
        """Whether it names a level of the index."""
        if label is None or not pd.api.types.is_hashable(label) or label not in self._index._names:
            return False
        if self._has(label):
            raise Mistake("an ambiguous label")
        return True

    def _keys(self, labels: Any) -> list[Column]:
        """Each is a column's label, or else the name of a level of the index."""
        index = self._index
        return [
            index._levels[index._place(each)] if self._is_level(each) else self._columns[self._place(each)]
            for each in as_list(labels)
        ]

    def _subset(self, labels: Any) -> list[Column]:
        if labels is None:
            return self._columns
        many = list(labels) if isinstance(labels, tuple | set) and not self._has(labels) else as_list(labels)
        return [self._columns[self._place(each)] for each in many]

    def _only(self, places: Sequence[int]) -> Self:
        labels = self._labels.take(np.array(places, np.intp))
        return self._of([self._columns[each] for each in places], labels, self._index)

    def _without(self, labels: Sequence[Hashable]) -> Self:
        dropped = np.zeros(len(self._columns), bool)
        for label in labels:
            dropped[self._labels.get_loc(label)] = True
        return self._only(np.flatnonzero(~dropped).tolist()) if labels else self.copy()

    def _model(self) -> Any:
        """The columns' places by label, on which pandas can do what concerns only labels."""
        return pd.Series(np.arange(len(self._columns)), self._labels)

    def _as_modelled(self, model: Any) -> Self:
        return self._of([self._columns[each] for each in model.tolist()], model.index, self._index)

    def _series(self, place: int) -> Series:
        return Series._of(self._columns[place], self._index, self._labels[place])

    def _beside(self, column: Column) -> Series:
        return Series._of(column, self._index, None)

    def _numeric(self) -> Self:
        require_that(all(each.kind is not Kind.HOST or each.dtype == object for each in self._columns), "those types")
        places = [place for place, each in enumerate(self._columns) if each.is_numeric]
        return self if len(places) == len(self._columns) else self._only(places)

    def _collected(self, found: list[Any], name: Any = None) -> Series:
        types = {type(each) for each in found}
        if types and all(issubclass(each, np.integer | np.floating | int) for each in types) or types == {np.bool}:
            column = line_of(np.array(found), self._device)
        else:
            dtypes = {str(each.dtype) for each in self._columns}
            require_that(
                len(self) and types and all(each.kind is not Kind.MASKED for each in self._columns), "those types"
            )
            require_that(len(dtypes) > 1 or self._columns[0].kind is Kind.STRING, "those types")
            require_that(
                len({each.kind for each in self._columns}) > 1 or np.bool in types or len(dtypes) == 1, "those types"
            )
            column = Column.from_pandas(
                pd.Series(found, dtype=object if len(dtypes) > 1 else self._columns[0].dtype), self._device
            )
        return Series._of(column, Index._from_pandas(self._labels, self._device), name)

    def _row(self, row: int) -> Series:
        columns = self._columns
        if columns and all(each.kind is Kind.NUMBER and each.dtype.kind != "b" for each in columns):
            column = line_of(np.array([each.item(row) for each in columns]), self._device)
        elif {Kind.NUMBER, Kind.STRING} <= {each.kind for each in columns}:
            values = np.fromiter((each.item(row) for each in columns), object, len(columns))
            column = Column(values, values.dtype, Kind.HOST)
        else:
            return Series._from_pandas(self._slice(row, 1)._pandas().iloc[0], self._device)
        numbers = self._index._range
        label = self._index[row] if numbers is None else numbers[row]
        return Series._of(column, Index._from_pandas(self._labels, self._device), label)

    @property
    def _constructor_sliced(self) -> type:
        return Series

    @property
    def ndim(self) -> int:
        return 2

    @property
    def shape(self) -> tuple[int, int]:
        return len(self), len(self._columns)

    @property
    def axes(self) -> list[Any]:
        return [self._index, self._labels]

    @property
    def columns(self) -> Any:
        return self._labels

    @columns.setter
    def columns(self, labels: Any) -> None:
        self._labels = self._model().set_axis(to_host(labels)).index

    @property
    def dtypes(self) -> Any:
        """A pandas Series."""
        return pd.Series([each.dtype for each in self._columns], self._labels, dtype=object)

    @property
    def style(self) -> Any:
        return self._pandas().style

    @property
    def T(self) -> Any:
        return self.transpose()

    def keys(self) -> Any:
        return self._labels

    def items(self) -> Iterator[tuple[Hashable, Series]]:
        return ((label, self._series(place)) for place, label in enumerate(self._labels))

    def to_parquet(self, path: Any = None, **options: Any) -> Any:
        from sateen.frame._files import write_parquet

        return write_parquet(self, path, options)

    def _repr_html_(self) -> str | None:
        return self._shown(lambda host: host._repr_html_() or "") or None

    def __iter__(self) -> Iterator[Hashable]:
        return iter(self._labels)

    def __contains__(self, label: Hashable) -> bool:
        return label in self._labels

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *(each for each in self._labels if isinstance(each, str) and each.isidentifier())]

    def __getattr__(self, name: str) -> Any:
        if not name.startswith("_") and not hasattr(pd.DataFrame, name) and name in self._labels:
            return self[name]
        return self._attribute_of_pandas(name)

    def __setattr__(self, name: str, value: Any) -> None:
        if not name.startswith("_") and not hasattr(pd.DataFrame, name) and name in self._labels:
            self[name] = value
        else:
            super().__setattr__(name, value)

    def _labelled(self, key: Hashable) -> Any:
        place = self._labels.get_loc(key)
        if isinstance(place, int):
            is_own = type(key) is str and self._labels.nlevels == 1 and self._labels.dtype.kind == "O"
            return Series._of(self._columns[place], self._index, key) if is_own else self._series(place)
        found = self._as_modelled(self._model()[key])
        first = found._labels[0]
        if (
            self._labels.nlevels > 1
            and len(found._columns) == 1
            and (first[0] if isinstance(first, tuple) else first) == ""
        ):
            return Series._of(found._columns[0], self._index, key)
        return found

    @native
    def __getitem__(self, key: Any) -> Any:
        if type(key) is str:
            return self._labelled(key)
        key = key(self) if callable(key) else key
        if (flags := self._flags_of(key)) is not None:
            return self._take(rows_where(flags))
        if isinstance(key, slice):
            return self.iloc._get(key) if is_by_position(key) else self.loc._get(key)
        if isinstance(key, DataFrame):
            return self._where(key, NO_DEFAULT, True)
        if pd.api.types.is_hashable(key) and (pd.api.types.is_scalar(key) or isinstance(key, tuple)):
            return self._labelled(key)
        require_that(isinstance(key, list | np.ndarray | pd.Index | Index | Series), "that key")
        labels = self._labels
        if isinstance(key, list) and labels.nlevels == 1 and labels.is_unique and all(map(self._has, key)):
            return self._only([labels.get_loc(each) for each in key])
        return self._as_modelled(self._model().loc[to_host(key)])

    def _put(self, label: Hashable, column: Column, at: int | None = None) -> None:
        labels, columns = self._labels, list(self._columns)
        if at is None and label in labels:
            columns[self._place(label)] = column
        else:
            at = len(columns) if at is None else at
            labels = labels.insert(at, label)
            columns.insert(at, column)
        self.__dict__.update(_columns=columns, _labels=labels)

    def _for_assigning(self, value: Any) -> Column:
        """An empty frame takes its rows from the first values that it is given."""
        if len(self) or pd.api.types.is_scalar(value) or not len(value):
            return column_for(value, self._index)
        require_that(not self._columns and self._index._names == [None], "an empty frame")
        column = line_of(value, self._device)
        index = value._index if isinstance(value, Series) else Index._counting(len(column), self._device)
        self._index = Index._of(index._labels, index._names)
        return column

    @native
    def __setitem__(self, key: Any, value: Any) -> None:
        value = self._own(value)
        require_that(pd.api.types.is_scalar(value) or hasattr(value, "__len__"), "that value")
        if isinstance(key, DataFrame):
            require_that(
                pd.api.types.is_scalar(value) and all(each.dtype == "float64" for each in self._columns), "a mask"
            )
            require_that(type(value) in (int, float), "that value")
            self._columns = self._where(key, value, False)._columns
        elif is_by_position(key) or self._flags_of(key) is not None:
            require_that(pd.api.types.is_scalar(value), "that value")
            (self.iloc if is_by_position(key) else self.loc)._set(key, value)
        elif isinstance(key, list | pd.Index):
            require_that(self._labels.nlevels == 1 and self._labels.is_unique and len(self), "those columns")
            if isinstance(value, DataFrame) and len(value._columns) == len(key):
                parts: list[Any] = [value._series(place) for place in range(len(key))]
            elif isinstance(value, np.ndarray | Array) and value.shape == (len(self), len(key)):
                parts = [value[:, place] for place in range(len(key))]
            else:
                require_that(pd.api.types.is_scalar(value), "that value")
                parts = [value] * len(key)
            for label, column in zip(key, [column_for(each, self._index) for each in parts], strict=True):
                self._put(label, column)
        else:
            require_that(pd.api.types.is_scalar(key) or isinstance(key, tuple), "that key")
            if self._labels.nlevels > 1 and not isinstance(key, tuple):
                require_that(key not in self._labels, "columns with several levels")
            elif key in self._labels:
                self._place(key)
            self._put(key, self._for_assigning(value))

    def __delitem__(self, key: Hashable) -> None:
        self._become(self._without([key]))

    def pop(self, item: Hashable) -> Any:
        found = self[item]
        del self[item]
        return found

    @native
    def insert(self, loc: int, column: Hashable, value: Any) -> None:
        if column in self._labels:
            raise ValueError(f"cannot insert {column}, already exists")
        require_that(pd.api.types.is_scalar(value) or hasattr(value, "__len__"), "that value")
        require_that(type(loc) is int and 0 <= loc <= len(self._columns), "that place")
        self._put(column, self._for_assigning(self._own(value)), loc)

    def assign(self, /, **columns: Any) -> Self:
        frame = self.copy()
        for label, value in columns.items():
            frame[label] = value(frame) if callable(value) else value
        return frame

    @native
    def rename(
        self, mapper: Any = None, *, index: Any = None, columns: Any = None, axis: Any = None, errors: str = "ignore"
    ) -> Self:
        index, columns = self._by_axis(mapper, axis, index, columns)
        frame, labels = self.copy(), self._labels
        if type(columns) is dict and errors == "ignore" and labels.dtype == "str":
            frame._labels = pd.Index(
                [columns.get(each, each) for each in labels.tolist()], name=labels.name, tupleize_cols=False
            )
        elif columns is not None:
            frame._labels = pd.DataFrame(columns=labels).rename(columns=to_host(columns), errors=errors).columns
        if index is not None:
            report("DataFrame.rename", "the rows' labels")
            frame.index = pd.DataFrame(index=self._index._pandas()).rename(index=to_host(index), errors=errors).index
        return frame

    @native
    def memory_usage(self, index: bool = True, deep: bool = False) -> Series:
        """Of the device's memory."""
        labels = self._labels.to_flat_index().insert(0, "Index") if index else self._labels
        sizes = [self._index.nbytes] * index + [each.nbytes for each in self._columns]
        return Series._from_pandas(pd.Series(sizes, labels, "int64"), self._device)

    @native
    def add_prefix(self, prefix: str) -> Self:
        return self._as_modelled(self._model().add_prefix(prefix))

    @native
    def add_suffix(self, suffix: str) -> Self:
        return self._as_modelled(self._model().add_suffix(suffix))

    @native
    def filter(self, arg: Any = None, like: Any = None, regex: Any = None, *, items: Any = None) -> Self:
        items = arg if items is None else items
        require_that(items is None or (isinstance(items, list) and all(type(each) is str for each in items)), "a mask")
        return self._as_modelled(self._model().filter(items=items, like=like, regex=regex))

    @native
    def select_dtypes(self, include: Any = None, exclude: Any = None) -> Self:
        model = self._of(self._columns, pd.RangeIndex(len(self._columns)), self._index).head(0)._pandas()
        return self._only(model.select_dtypes(include, exclude).columns.tolist())

    @native
    def squeeze(self, axis: Any = None) -> Any:
        rows = 0 if len(self) == 1 and (axis is None or not is_across(axis)) else slice(None)
        return self.iloc._get(
            (rows, 0 if len(self._columns) == 1 and (axis is None or is_across(axis)) else slice(None))
        )

    @native
    def set_index(self, keys: Any, *, drop: bool = True, append: bool = False) -> Self:
        given = keys if isinstance(keys, list) else [keys]
        levels, names = (list(self._index._levels), self._index.names) if append else ([], [])
        labels = [each for each in given if pd.api.types.is_hashable(each)]
        if not all(map(self._has, labels)):
            raise Mistake("labels that no column has")
        for key in given:
            is_label = pd.api.types.is_hashable(key)
            levels.append(self._columns[self._place(key)] if is_label else line_of(key, self._device))
            names.append(key if is_label else getattr(key, "name", None))
        require_that(given and all(len(each) == len(self) for each in levels), "those keys")
        require_that(all(each.dtype != object for each in levels), "objects")
        is_whole = len(levels) == 1 and isinstance(given[0], Index | pd.Index)
        index = index_of(given[0], self._device) if is_whole else Index._from_levels(levels, names, self._device)
        return (self._without(labels) if drop else self)._with_index(index)

    def _reset(self, level: Any, drop: bool, given_names: Any) -> Self:
        index, labels = self._index, self._labels
        moved = list(range(index.nlevels)) if level is None else sorted(set(index._places(level)))
        kept = [k for k in range(index.nlevels) if k not in moved]
        rest = index._only(kept) if kept else Index._counting(len(self), self._device)
        if drop:
            return self._with_index(rest)
        names = index._names if given_names is None else as_list(given_names)
        require_that(len(names) == index.nlevels, "those names")
        columns = [index._levels[place] for place in moved]
        for at, place in enumerate(moved):
            if columns[at].dtype == object:  # pandas looks for a better dtype.
                columns[at] = Column.from_pandas(columns[at].to_series().infer_objects(), self._device)
            default = "index" if not index._is_multi and "index" not in self._labels else f"level_{place}"
            label = default if names[place] is None else names[place]
            label = label if labels.nlevels == 1 or isinstance(label, tuple) else (label, *[""] * (labels.nlevels - 1))
            if label in labels:
                raise ValueError(f"cannot insert {label}, already exists")
            labels = labels.insert(at, label)
        return self._of([*columns, *self._columns], labels, rest)

    @native
    def reset_index(self, level: Any = None, *, drop: bool = False, names: Any = None) -> Self:
        return self._reset(level, drop, names)

    @native
    def dropna(
        self,
        *,
        axis: Any = 0,
        how: Any = NO_DEFAULT,
        thresh: Any = NO_DEFAULT,
        subset: Any = None,
        ignore_index: bool = False,
    ) -> Self:
        if how not in ("any", "all", NO_DEFAULT) or (how is not NO_DEFAULT and thresh is not NO_DEFAULT):
            raise Mistake("those arguments")
        if is_across(axis):
            require_that(subset is None and not ignore_index, "those arguments")
            least = thresh if thresh is not NO_DEFAULT else 1 if how == "all" else len(self)
            counts = [is_present(each, self._device).sum().item() for each in self._columns]
            return self._only([place for place, count in enumerate(counts) if count >= least])
        columns = self._subset(subset)
        if thresh is NO_DEFAULT and how != "all":
            columns = [each for each in columns if each.kind is not Kind.NUMBER or each.dtype.kind == "f"]
        found: Any = xp.full(len(self), 0 if thresh is not NO_DEFAULT else how != "all", device=self._device)
        for column in columns:
            present = is_present(column, self._device)
            found = (
                found + present if thresh is not NO_DEFAULT else found | present if how == "all" else found & present
            )
        return self._take(rows_where(found if thresh is NO_DEFAULT else found >= thresh), ignore_index)

    @native
    def sort_values(
        self,
        by: Any,
        *,
        ascending: Any = True,
        kind: str = "stable",
        na_position: str = "last",
        ignore_index: bool = False,
        key: Any = None,
    ) -> Self:
        require_that(isinstance(by, list) or pd.api.types.is_hashable(by), "those keys")
        columns = self._keys(by)
        if key is not None:
            counting = Index._counting(len(self), self._device)
            pairs = zip(columns, as_list(by), strict=True)
            columns = [self._keyed(key, Series._of(each, counting, label)) for each, label in pairs]
        return self._sorted(columns, ascending, na_position, ignore_index)

    @native
    def nlargest(self, n: int, columns: Any) -> Self:
        return self._top(self._subset(columns), n, True)

    @native
    def nsmallest(self, n: int, columns: Any) -> Self:
        return self._top(self._subset(columns), n, False)

    @native
    def duplicated(self, subset: Any = None, keep: Any = "first") -> Series:
        return self._beside(Column.of(repeats(self._distinguishing(self._subset(subset)), keep)))

    @native
    def drop_duplicates(self, subset: Any = None, *, keep: Any = "first", ignore_index: bool = False) -> Self:
        if len(self) == 0:
            return self.copy()
        if len(columns := self._subset(subset)) == 1 and columns[0].kind is Kind.HOST:
            return self._take(rows_where(~self.duplicated(subset, keep)._column.values), ignore_index)
        return self._without_repeats(columns, keep, ignore_index)

    @native
    def value_counts(
        self,
        subset: Any = None,
        normalize: bool = False,
        sort: bool = True,
        ascending: bool = False,
        dropna: bool = True,
    ) -> Any:
        from sateen.frame._grouping import Grouping

        labels = list(self._labels) if subset is None else as_list(subset)
        require_that(labels and all(map(self._has, labels)), "those labels")
        grouping = Grouping(self, labels, None, {"sort": False, "observed": False, "dropna": dropna})
        index, sizes = grouping.index, grouping.groups.sizes()
        counts = sizes if grouping.slots is None else _aggregation.sizes_at(sizes, grouping.slots)
        if len(labels) == 1 and (subset is None or isinstance(subset, list)):
            index = Index._from_levels(index._levels, index._names, self._device, is_multi=True)
        column = Column.of(counts / counts.sum() if normalize else counts)
        result = Series._of(column, index, "proportion" if normalize else "count")
        return result._take(xp.argsort(counts, descending=not ascending)) if sort else result

    def _covariances(self, ddof: int | None, least: int | None, numeric_only: bool) -> Self:
        frame = self._numeric() if numeric_only else self
        columns, whole = frame._columns, self._whole()
        require_that(columns and len(self), "an empty frame")
        # With missing values, pandas takes no notice of `ddof`.
        require_that(ddof in (None, 1) or all(each.present() is None for each in columns), "that `ddof`")
        found = {
            (a, b): _aggregation.covariances(whole, columns[a], columns[b], ddof, least or 1)
            for a in range(len(columns))
            for b in range(a + 1)
        }
        places = range(len(columns))
        matrix = [Column.of(xp.concat([found[max(a, b), min(a, b)] for b in places])) for a in places]
        return frame._like(matrix, Index._from_pandas(frame._labels, self._device))

    @native
    def corr(self, *, min_periods: int = 1, numeric_only: bool = False) -> Self:
        return self._covariances(None, min_periods, numeric_only)

    @native
    def cov(self, min_periods: int | None = None, ddof: int = 1, numeric_only: bool = False) -> Self:
        return self._covariances(1 if ddof is None else ddof, min_periods, numeric_only)

    def _paired(self, other: "DataFrame", is_strict: bool) -> tuple[Any, Index, list[Column], list[Column]]:
        """Both frames' columns, with the labels of either."""
        is_same = other._labels.equals(self._labels)
        if is_strict and not (is_same and other._index._is_like(self._index)):
            raise ValueError("Can only compare identically-labeled (both index and columns) DataFrame objects")
        index, here, there = aligned(self._index, other._index)
        labels, own, theirs = self._labels, None, None
        if not is_same:
            require_that(all(each.kind is Kind.NUMBER for each in self._columns + other._columns), "other columns")
            labels, own, theirs = self._labels.join(other._labels, how="outer", return_indexers=True)

        def moved(frame: DataFrame, side: Side, places: Any) -> list[Column]:
            if places is None:
                return [side.of(each) for each in frame._columns]
            nothing = repeated(scalar_column(np.nan, self._device), len(index), self._device)
            return [side.of(frame._columns[k]) if k >= 0 else nothing for k in places]

        return labels, index, moved(self, here, own), moved(other, there, theirs)

    def _operate(self, name: str, other: Any, is_reflected: bool, options: dict[str, Any] | None = None) -> Self:
        labels, index, columns, other = self._labels, self._index, self._columns, self._own(other)
        fill, axis = (None, None) if options is None else (options["fill_value"], options["axis"])
        is_strict = options is None and name in _arithmetic.COMPARISONS
        others: Sequence[Any]
        if isinstance(other, DataFrame):
            is_alike = other._labels.equals(labels) and other._index._is_like(index)
            require_that(is_alike or name not in _arithmetic.LOGIC, "other labels")
            labels, index, columns, others = self._paired(other, is_strict)
        elif isinstance(other, Series) and axis is not None and not is_across(axis):
            require_that(fill is None, "`fill_value`")
            index, here, there = aligned(index, other._index)
            columns, others = [here.of(each) for each in columns], [there.of(other._column)] * len(columns)
        elif isinstance(other, Series):
            is_alike = other._column.kind is Kind.NUMBER and other._index._pandas().equals(labels)
            require_that(is_alike and fill is None, "other labels")
            others = list(other.to_numpy())
        else:
            require_that(pd.api.types.is_scalar(other), "that operand")
            others = [other] * len(columns)
        pairs = zip(columns, others, strict=True)
        return self._of([combined(name, own, each, is_reflected, fill) for own, each in pairs], labels, index)

    def query(self, expr: str, **options: Any) -> Any:
        from sateen.frame._query import query

        return query(self, expr, options)

    def eval(self, expr: str, **options: Any) -> Any:
        from sateen.frame._query import evaluate

        return evaluate(self, expr, options)

    def merge(self, right: Any, *arguments: Any, **options: Any) -> Any:
        from sateen.frame._merging import merge

        return merge(self, right, *arguments, **options)

    @native
    def join(
        self,
        other: Any,
        on: Any = None,
        how: str = "left",
        lsuffix: str = "",
        rsuffix: str = "",
        sort: bool = False,
        validate: str | None = None,
        *,
        suffixes: Any = None,
    ) -> Any:
        other = self._own(other)
        require_that(isinstance(other, Table) and not (suffixes and (lsuffix or rsuffix)), "those arguments")
        if isinstance(other, Series) and other.name is None:
            raise Mistake("a Series with no name")
        keys = {"on": on} if how == "cross" else {"left_on": on, "left_index": on is None, "right_index": True}
        return self.merge(other, how, sort=sort, suffixes=suffixes or (lsuffix, rsuffix), validate=validate, **keys)

    def melt(self, *arguments: Any, **options: Any) -> Any:
        from sateen.frame._reshaping import melt

        return melt(self, *arguments, **options)

    def pivot(self, **options: Any) -> Any:
        from sateen.frame._reshaping import pivot

        return pivot(self, **options)

    def pivot_table(self, *arguments: Any, **options: Any) -> Any:
        from sateen.frame._reshaping import pivot_table

        return pivot_table(self, *arguments, **options)

    @native
    def unstack(self, level: Any = -1, fill_value: Any = None) -> "DataFrame":
        from sateen.frame._reshaping import unstacked

        return unstacked(self, level, fill_value)

    @native
    def stack(self) -> Series:
        from sateen.frame._reshaping import stacked_frame

        return stacked_frame(self)

    @native
    def transpose(self) -> "DataFrame":
        from sateen.frame._reshaping import transposed

        return transposed(self)


add_exports(DataFrame, "boxplot", "iterrows", "itertuples", "to_html", "to_records")
adopt_methods(DataFrame, pd.DataFrame)
