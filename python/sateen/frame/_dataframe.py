"""pandas' DataFrame."""

from collections.abc import Iterator, Sequence
from typing import Any, Self

import numpy as np

from sateen import _native
from sateen import array as xp
from sateen._native import Array
from sateen.frame import _aggregation, _arithmetic
from sateen.frame._alignment import Side, aligned, column_for, line_of, union
from sateen.frame._column import Column, Kind, repeated, rows_where, scalar_column
from sateen.frame._columnar import Columnar
from sateen.frame._decorators import native
from sateen.frame._fallback import (
    NO_DEFAULT,
    Arguments,
    Mistake,
    Options,
    Unsupported,
    adopt_methods,
    holds_ours,
    pd,
    report,
    require_that,
    to_host,
)
from sateen.frame._host import OnHost, add_exports, add_writers
from sateen.frame._index import Index
from sateen.frame._operators import Operators, combined
from sateen.frame._ordering import Ordering, repeats
from sateen.frame._reductions import Reductions
from sateen.frame._sequences import Sequences
from sateen.frame._series import Series
from sateen.frame._table import Table, as_list, index_of, is_across
from sateen.frame._values import is_present

__all__ = ["DataFrame", "as_list"]


def _are_plain_arrays(data: Any) -> bool:
    """Whether it is a dictionary of NumPy's numbers, which pandas would take as they are."""
    parts = data.values() if type(data) is dict else ()
    are_numbers = all(type(each) is np.ndarray and each.ndim == 1 and each.dtype.char in "?dl" for each in parts)
    return are_numbers and len({each.size for each in parts}) == 1


class DataFrame(Columnar, OnHost, Operators, Ordering, Reductions, Sequences):
    """Columns with labels, on the device that was current when it was made."""

    def __init__(
        self, data: Any = None, index: Any = None, columns: Any = None, dtype: Any = None, copy: Any = None
    ) -> None:
        if index is None and columns is None and dtype is None and _are_plain_arrays(data):
            device = _native.current_device()
            parts = [line_of(each, device) for each in data.values()]
            self._become(self._of(parts, pd.Index(list(data)), Index._counting(len(parts[0]), device)))
            return
        data = list(data) if isinstance(data, Iterator) else data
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
            if isinstance(data, DataFrame) and (index is not None or columns is not None):
                return data.reindex(index=index, columns=columns)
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
    def _from_pandas(cls, host: Any, device: int) -> Self:
        columns = [Column.from_pandas(each, device) for _, each in host.items()]
        frame = cls._of(columns, host.columns, Index._from_pandas(host.index, device))
        if host.attrs:
            frame.attrs = host.attrs
        return frame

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
    def style(self) -> Any:
        return self._pandas().style

    @property
    def T(self) -> Any:
        return self.transpose()

    def to_parquet(self, path: Any = None, **options: Any) -> Any:
        from sateen.frame._files import write_parquet

        return write_parquet(self, path, options)

    def _repr_html_(self) -> str | None:
        return self._shown(lambda host: host._repr_html_() or "") or None

    @native
    def memory_usage(self, index: bool = True, deep: bool = False) -> Series:
        """Of the device's memory."""
        labels = self._labels.to_flat_index().insert(0, "Index") if index else self._labels
        sizes = [self._index.nbytes] * index + [each.nbytes for each in self._columns]
        return Series._from_pandas(pd.Series(sizes, labels, "int64"), self._device)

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
        require_that(columns, "no columns")
        # With missing values, pandas takes no notice of `ddof`.
        require_that(ddof in (None, 1) or all(each.present() is None for each in columns), "that `ddof`")
        found = {
            (a, b): _aggregation.covariances(whole, columns[a], columns[b], ddof, least or 1, True)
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
add_writers(DataFrame, to_feather="path")
adopt_methods(DataFrame, pd.DataFrame)
