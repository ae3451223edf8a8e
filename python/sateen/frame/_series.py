"""pandas' Series."""

import builtins
from collections.abc import Hashable, Iterator
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from sateen import _frame, _native
from sateen import array as xp
from sateen._native import Array
from sateen.frame import _accessors, _aggregation, _arithmetic
from sateen.frame._aggregation import is_integer
from sateen.frame._alignment import aligned, column_for, line_of, reindexed, rows_of
from sateen.frame._column import Column, Kind, concatenated, masked_dtype, rows_where
from sateen.frame._decorators import native
from sateen.frame._fallback import NO_DEFAULT, Mistake, adopt_methods, holds_ours, pd, report, require_that, to_host
from sateen.frame._host import OnHost, add_exports
from sateen.frame._index import Index
from sateen.frame._labelling import Labelling
from sateen.frame._operators import Operators, combined
from sateen.frame._ordering import Ordering, repeats
from sateen.frame._reductions import Reductions
from sateen.frame._replacing import Replacing
from sateen.frame._sequences import Sequences
from sateen.frame._table import Table, is_across
from sateen.frame._values import has_missing, is_present, take_if_found, unified

if TYPE_CHECKING:
    from sateen.frame._dataframe import DataFrame

__all__ = ["Series", "column_for"]


def is_by_position(key: Any) -> bool:
    return isinstance(key, slice) and all(each is None or is_integer(each) for each in (key.start, key.stop))


class Series(OnHost, Labelling, Operators, Ordering, Reductions, Replacing, Sequences):
    """A column with labels, on the device that was current when it was made."""

    name: Hashable

    def __init__(
        self, data: Any = None, index: Any = None, dtype: Any = None, name: Hashable = None, copy: Any = None
    ) -> None:
        if type(data) is np.ndarray and data.ndim == 1 and data.dtype.char in "dl" and index is None and dtype is None:
            data = _native.upload(np.ascontiguousarray(data), _native.current_device())
        if isinstance(data, Array) and data.ndim == 1:
            data = self._of(line_of(data, data._ordinal), Index._counting(data.size, data._ordinal), None)
            data, index = data if index is None else data.set_axis(index), None
        elif isinstance(data, Index) and not data._is_multi:
            data, index = data._series() if index is None else data._series().set_axis(index), None
        if isinstance(data, Series):
            series = data if index is None else data.reindex(index)
            series = series if dtype is None else series.astype(dtype)
            self._become(self._of(series._column, series._index, data.name if name is None else name))
            return
        if isinstance(data, dict | Table) and holds_ours(data):
            report("Series", "that data")
        device = index._device if isinstance(index, Index | Table) else _native.current_device()
        self._become(self._from_pandas(pd.Series(to_host(data), to_host(index), dtype, name), device))

    @classmethod
    def _of(cls, column: Column, index: Index, name: Hashable) -> Self:
        series = object.__new__(cls)
        own = series.__dict__
        own["_columns"], own["_index"], own["name"] = [column], Index._of(index._labels, index._names), name
        return series

    @classmethod
    def _from_pandas(cls, host: Any, device: int) -> Self:
        series = cls._of(Column.from_pandas(host, device), Index._from_pandas(host.index, device), host.name)
        if host.attrs:
            series.attrs = host.attrs
        return series

    def _like(self, columns: list[Column], index: Index | None = None) -> Self:
        return self._of(columns[0], self._index if index is None else index, self.name)

    def _pandas(self) -> Any:
        return self._column.to_series(self._index._pandas(), self.name)

    def _pandas_type(self) -> type:
        return pd.Series  # type: ignore[no-any-return]

    def _numeric(self) -> Self:
        if not self._column.is_numeric:
            raise Mistake("numeric_only")
        return self

    def _collected(self, found: list[Any], name: Any = None) -> Any:
        return found[0]

    @property
    def _column(self) -> Column:
        return self._columns[0]

    @property
    def _constructor_expanddim(self) -> type:
        from sateen.frame._dataframe import DataFrame

        return DataFrame

    @property
    def ndim(self) -> int:
        return 1

    @property
    def shape(self) -> tuple[int]:
        return (len(self),)

    @property
    def dtype(self) -> Any:
        return self._column.dtype

    dtypes = dtype

    @property
    def array(self) -> Any:
        return self._column.to_series().array

    @property
    def hasnans(self) -> bool:
        return not is_present(self._column, self._device).all()

    @property
    def is_unique(self) -> bool:
        return Index._from_levels(self._columns, [None], self._device).is_unique

    @property
    def is_monotonic_increasing(self) -> bool:
        return self._is_monotonic(False)

    @property
    def is_monotonic_decreasing(self) -> bool:
        return self._is_monotonic(True)

    @property
    def dt(self) -> _accessors.Dates:
        return _accessors.Dates(self)

    @property
    def cat(self) -> _accessors.Categories:
        return _accessors.Categories(self)

    @property
    def str(self) -> _accessors.Strings:
        return _accessors.Strings(self)

    def to_array(self) -> Array:
        """A copy on the same device, of one of NumPy's numbers or booleans."""
        if self._column.kind is not Kind.NUMBER:
            raise TypeError(f"only NumPy's numbers and booleans make an array, not {self.dtype}: use astype first")
        return self._column.values.copy()

    def to_numpy(self, *arguments: Any, **options: Any) -> Any:
        if self._column.kind is Kind.NUMBER and not arguments and not options:
            return self._column.values.get()
        return self._column.to_series().to_numpy(*arguments, **options)

    def tolist(self) -> list[Any]:
        return list(self._column.to_series().tolist())

    to_list = tolist

    def item(self) -> Any:
        return self.head(2)._pandas().item()

    def keys(self) -> Index:
        return self._index

    def __iter__(self) -> Iterator[Any]:
        return iter(self.tolist())

    def __contains__(self, label: Hashable) -> bool:
        return label in self._index

    def _is_label(self, name: builtins.str) -> bool:
        """Whether an attribute stands for a row."""
        if name.startswith("_") or hasattr(pd.Series, name) or self._index._range is not None:
            return False
        return self._index._levels[0].kind in (Kind.STRING, Kind.CATEGORY, Kind.HOST) and name in self._index

    def __setattr__(self, name: builtins.str, value: Any) -> None:
        if self._is_label(name):
            self[name] = value
        else:
            super().__setattr__(name, value)

    def __getattr__(self, name: builtins.str) -> Any:
        if self._is_label(name):
            return self[name]
        if name in ("cat", "dt", "str"):  # The dtype has no such accessor, which pandas explains.
            getattr(self.head(1)._pandas(), name)
        return self._attribute_of_pandas(name)

    @native
    def __getitem__(self, key: Any) -> Any:
        return self.iloc._get(key) if is_by_position(key) else self.loc._get(key(self) if callable(key) else key)

    @native
    def __setitem__(self, key: Any, value: Any) -> None:
        (self.iloc if is_by_position(key) else self.loc)._set(key, self._own(value))

    @native
    def __delitem__(self, key: Hashable) -> None:
        self._become(self._without_rows(key, None, "raise"))

    def _operate(
        self, name: builtins.str, other: Any, is_reflected: bool, options: dict[builtins.str, Any] | None = None
    ) -> Self:
        own, index, label = self._columns[0], self._index, self.name
        if type(other) not in (int, float, str):
            other = self._own(other)
        if isinstance(other, Table) and other.ndim == 2:
            require_that(options is None, "a DataFrame")
            return NotImplemented  # type: ignore[no-any-return]
        if isinstance(other, Series):
            label = label if label == other.name else None
            if index._is_like(other._index):
                other = other._columns[0]
            else:
                if options is None and name in _arithmetic.COMPARISONS:
                    raise ValueError("Can only compare identically-labeled Series objects")
                require_that(name not in _arithmetic.LOGIC, "other labels")
                index, here, there = aligned(index, other._index)
                own, other = here.of(own), there.of(other._column)
        elif isinstance(other, np.ndarray | Array) and other.ndim == 0:
            other = np.asarray(other)[()]
        elif isinstance(other, list | np.ndarray | Array | Index):
            require_that(len(other) == len(self) > 0, "another length")
            label = None if isinstance(other, Index) and other.name != label else label
            other = line_of(other, self._device)
        if options is not None and is_across(options["axis"]):
            raise Mistake("that axis")
        return self._of(combined(name, own, other, is_reflected, options and options["fill_value"]), index, label)

    def _position_of_extreme(self, is_greatest: bool) -> Any:
        if len(self) == 0:
            raise Mistake("no rows")
        return np.int64(_aggregation.extreme_rows(self._whole(), self._column, is_greatest).item())

    @native
    def argmax(self) -> Any:
        return self._position_of_extreme(True)

    @native
    def argmin(self) -> Any:
        return self._position_of_extreme(False)

    def _covariance(self, other: Any, ddof: int | None, least: int | None) -> Any:
        require_that(isinstance(other, Series) and len(self), "that operand")
        (theirs,) = reindexed(other, self._index) if self._index.is_unique else self._alike(other)
        return np.float64(_aggregation.covariances(self._whole(), self._column, theirs, ddof, least or 1).item())

    @native
    def corr(self, other: "Series", *, min_periods: int | None = None) -> Any:
        return self._covariance(other, None, min_periods)

    @native
    def cov(self, other: "Series", min_periods: int | None = None, ddof: int = 1) -> Any:
        return self._covariance(other, 1 if ddof is None else ddof, min_periods)

    @native
    def dropna(self, *, ignore_index: bool = False) -> Self:
        return self._take(rows_where(is_present(self._column, self._device)), ignore_index)

    @native
    def between(self, left: Any, right: Any, inclusive: builtins.str = "both") -> Any:
        if inclusive not in ("both", "neither", "left", "right"):
            raise Mistake("that `inclusive`")
        above = self._operate("ge" if inclusive in ("both", "left") else "gt", left, False)
        below = self._operate("le" if inclusive in ("both", "right") else "lt", right, False)
        return above._operate("and", below, False)

    @native
    def map(self, func: Any) -> Self:
        func = self._own(func)
        require_that(type(func) is dict or isinstance(func, Series), "a function")
        table = func if isinstance(func, Series) else self._from_pandas(pd.Series(func), self._device)
        own = self._column.require(Kind.NUMBER, Kind.STRING, Kind.TIME)
        require_that(len(table) and table._index.is_unique and len(self), "those values")
        require_that(table._column.kind not in (Kind.HOST, Kind.CATEGORY), "those values")
        rows = rows_of(table._index, Index._from_levels([own], [None], self._device))
        return self._like([take_if_found(table._column, rows)])

    @native
    def sort_values(
        self,
        *,
        ascending: Any = True,
        kind: builtins.str = "stable",
        na_position: builtins.str = "last",
        ignore_index: bool = False,
        key: Any = None,
    ) -> Self:
        return self._sorted(
            self._columns if key is None else [self._keyed(key, self)], ascending, na_position, ignore_index
        )

    @native
    def nlargest(self, n: int = 5) -> Self:
        return self._top(self._columns, n, True)

    @native
    def nsmallest(self, n: int = 5) -> Self:
        return self._top(self._columns, n, False)

    @native
    def duplicated(self, keep: Any = "first") -> Self:
        return self._like([Column.of(repeats(self._columns, keep))])

    @native
    def drop_duplicates(self, *, keep: Any = "first", ignore_index: bool = False) -> Self:
        return self._without_repeats(self._columns, keep, ignore_index)

    @native
    def unique(self) -> Any:
        """On the host, as pandas gives it."""
        column = self._column
        distinct = column.take(_frame.Groups([column.data], False, True).first_rows).to_pandas()
        return pd.array(distinct) if column.kind in (Kind.TIME, Kind.DURATION) else distinct

    @native
    def mode(self, dropna: bool = True) -> Self:
        column = self._column
        groups = _frame.Groups([column.data], True, False)
        require_that(len(groups) and (dropna or not has_missing(column)), "missing values")
        sizes = groups.sizes()
        found = column.take(groups.first_rows[sizes == sizes.max()])
        return self._like([found], Index._counting(len(found), self._device))

    @native
    def value_counts(
        self, normalize: bool = False, sort: bool = True, ascending: bool = False, *, dropna: bool = True
    ) -> Self:
        from sateen.frame._grouping import all_categories

        column, device = self._column, self._device
        is_nullable = getattr(column.dtype, "na_value", None) is pd.NA
        require_that(not is_nullable or column.kind is Kind.MASKED, column.dtype)
        if column.kind is Kind.CATEGORY:  # Those that do not occur are counted too.
            column = concatenated([all_categories(column), column])
        groups = _frame.Groups([column.data], column.kind is Kind.CATEGORY, not dropna)
        labels, counts = column.take(groups.first_rows), groups.sizes()
        if column.kind is Kind.CATEGORY:
            counts = counts - is_present(labels, device)
        if column.kind is Kind.MASKED and not dropna:  # The missing ones come last.
            order = xp.argsort(~is_present(labels, device))
            labels, counts = labels.take(order), counts[order]
        if sort:
            order = xp.argsort(counts, descending=not ascending)
            labels, counts = labels.take(order), counts[order]
        values = counts / counts.sum() if normalize else counts
        result = Column(_frame.Column(values), masked_dtype(values.dtype)) if is_nullable else Column.of(values)
        return self._of(
            result, Index._from_levels([labels], [self.name], device), "proportion" if normalize else "count"
        )

    @native
    def searchsorted(self, value: Any, side: Any = "left") -> Any:
        """On the host, as pandas gives it."""
        is_one = pd.api.types.is_scalar(value)
        own, wanted = self._column, line_of([value] if is_one else value, self._device)
        if own.kind is Kind.CATEGORY and own.dtype != wanted.dtype:
            wanted = _arithmetic.converted(wanted, own.dtype)
        require_that(side in ("left", "right") and not has_missing(own) and not has_missing(wanted), "missing values")
        own, wanted = unified([own, wanted])
        if own.kind is Kind.STRING:
            both = concatenated([own, wanted])
            ranks = _frame.Groups([both.data], True, True).numbers()
            own, wanted = Column.of(ranks[: len(own)]), Column.of(ranks[len(own) :])
        found = xp.searchsorted(own.values, wanted.values, side=side).get()
        return found[0] if is_one else found

    @native
    def memory_usage(self, index: bool = True, deep: bool = False) -> int:
        """Of the device's memory."""
        return self._column.nbytes + (self._index.nbytes if index else 0)

    @native
    def rename(self, index: Any = None) -> Self:
        require_that(pd.api.types.is_hashable(index) and not callable(index), "new labels")
        return self._of(self._column, self._index, index)

    @native
    def squeeze(self) -> Any:
        return self._column.item() if len(self) == 1 else self.copy()

    @native
    def to_frame(self, name: Any = NO_DEFAULT) -> "DataFrame":
        from sateen.frame._dataframe import DataFrame

        label = self.name if name is NO_DEFAULT else name
        labels = pd.RangeIndex(1) if name is NO_DEFAULT and label is None else pd.Index([label])
        return DataFrame._of(self._columns, labels, self._index)

    @native
    def reset_index(self, level: Any = None, *, drop: bool = False, name: Any = NO_DEFAULT) -> Any:
        if not drop:
            return self.to_frame(name)._reset(level, False, None)
        dropped = range(self._index.nlevels) if level is None else self._index._places(level)
        kept = [k for k in range(self._index.nlevels) if k not in dropped]
        return self._with_index(self._index._only(kept) if kept else Index._counting(len(self), self._device))

    @native
    def unstack(self, level: Any = -1, fill_value: Any = None) -> "DataFrame":
        from sateen.frame._reshaping import unstacked

        return unstacked(self, level, fill_value)


add_exports(Series, "items")
adopt_methods(Series, pd.Series)
