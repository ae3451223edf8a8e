"""pandas' Series."""

from collections.abc import Hashable, Iterator
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from sateen import _frame, _native
from sateen import array as xp
from sateen._native import Array
from sateen.frame import _accessors, _aggregation, _arithmetic
from sateen.frame._column import Column, Kind, kind_of, repeated, rows_where, scalar_column
from sateen.frame._fallback import Unsupported, native, pd, require_that, to_host
from sateen.frame._index import Index
from sateen.frame._table import Table, repeats, sort_keys

if TYPE_CHECKING:
    from sateen.frame._dataframe import DataFrame


def column_for(value: Any, index: Index) -> Column:
    """What assigning a value to rows with these labels gives."""
    if isinstance(value, Series):
        if value._index._is_like(index):
            return value._column
        return _aggregation.take_if_found(value._column, value._index._rows_of(index))
    if isinstance(value, Index):
        require_that(value.nlevels == 1, "a MultiIndex")
        column = value._levels[0]
    elif isinstance(value, Array) and value.ndim == 1 and kind_of(value.dtype) is Kind.NUMBER:
        column = Column.of(xp.asarray(value, device=index._device, copy=True))
    elif pd.api.types.is_scalar(value):
        return repeated(scalar_column(value, index._device), len(index), index._device)
    else:
        is_line = isinstance(value, list | range | pd.api.extensions.ExtensionArray) or (
            isinstance(value, np.ndarray) and value.ndim == 1
        )
        require_that(is_line and len(value) > 0, f"a {type(value).__name__}")
        column = Column.from_pandas(pd.Series(value), index._device)
    if len(column) != len(index):
        raise ValueError(f"Length of values ({len(column)}) does not match length of index ({len(index)})")
    return column


class Series(Table):
    """A column with labels, on the device that was current when it was made."""

    name: Hashable

    def __init__(
        self, data: Any = None, index: Any = None, dtype: Any = None, name: Hashable = None, copy: Any = None
    ) -> None:
        if isinstance(data, Array) and data.ndim == 1 and index is None and dtype is None:
            labels = Index._counting(data.size, data._ordinal)
            self._become(self._of(column_for(data, labels), labels, name))
        else:
            self._become(
                self._from_pandas(pd.Series(to_host(data), to_host(index), dtype, name), _native.current_device())
            )

    @classmethod
    def _of(cls, column: Column, index: Index, name: Hashable) -> Self:
        series = cls.__new__(cls)
        series._columns, series._index, series.name = [column], Index._of(index._labels, index._names), name
        return series

    @classmethod
    def _from_pandas(cls, host: Any, device: int) -> Self:
        return cls._of(Column.from_pandas(host, device), Index._from_pandas(host.index, device), host.name)

    def _like(self, columns: list[Column], index: Index | None = None) -> Self:
        return self._of(columns[0], self._index if index is None else index, self.name)

    def _pandas(self) -> Any:
        return self._column.to_series(self._index._pandas(), self.name)

    def _pandas_type(self) -> type:
        return pd.Series  # type: ignore[no-any-return]

    @property
    def _column(self) -> Column:
        return self._columns[0]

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
    def dt(self) -> _accessors.Dates:
        return _accessors.Dates(self)

    @property
    def cat(self) -> _accessors.Categories:
        return _accessors.Categories(self)

    def to_array(self) -> Array:
        """A copy on the same device, of one of NumPy's numbers or booleans."""
        if self._column.kind is not Kind.NUMBER:
            raise TypeError(f"only NumPy's numbers and booleans make an array, not {self.dtype}: use astype first")
        return self._column.values.copy()

    def tolist(self) -> list[Any]:
        return list(self._pandas().tolist())

    to_list = tolist

    def item(self) -> Any:
        return self.head(2)._pandas().item()

    def items(self) -> Iterator[tuple[Hashable, Any]]:
        return iter(self._pandas().items())

    def __iter__(self) -> Iterator[Any]:
        return iter(self._pandas())

    def __contains__(self, label: Hashable) -> bool:
        return label in self._index

    @native
    def __getitem__(self, key: Any) -> Any:
        return self.iloc._get(key) if self._is_by_position(key) else self.loc._get(key)

    @native
    def __setitem__(self, key: Any, value: Any) -> None:
        (self.iloc if self._is_by_position(key) else self.loc)._set(key, value)

    def _is_by_position(self, key: Any) -> bool:
        return isinstance(key, slice) and all(
            each is None or _aggregation.is_integer(each) for each in (key.start, key.stop)
        )

    def _operate(self, name: str, other: Any, is_reflected: bool) -> Self:
        own, index, label = self._column, self._index, self.name
        if isinstance(other, Series):
            label = label if label == other.name else None
            if not other._index._is_like(index):
                require_that(name in _arithmetic.ARITHMETIC, "other labels")
                index = index._union(other._index)
                own = column_for(self, index)
            other = column_for(other, index)
        elif isinstance(other, np.ndarray | Array) and other.ndim == 0:
            other = np.asarray(other)[()]
        elif isinstance(other, list | np.ndarray | Array):
            require_that(len(other) == len(self), "another length")
            other = column_for(other, index)
        return self._of(_arithmetic.apply(name, *((other, own) if is_reflected else (own, other))), index, label)

    def _reduce(self, name: str, **options: Any) -> Any:
        column = self._column
        if (
            column.kind is Kind.NUMBER
            and len(column)
            and (name in ("min", "max", "sum") or (name == "mean" and column.dtype.kind == "f"))
        ):
            # With no NaN, an array's own reduction is right.
            result = getattr(xp, name)(column.values)
            if (number := result.item()) == number:
                return result.dtype.type(number)
        require_that(len(column) or name in ("count", "nunique", "sum"), "no rows")
        return _aggregation.aggregate(self._whole(), column, name, is_whole=True, **options).item()

    @native
    def count(self) -> Any:
        return self._reduce("count")

    @native
    def nunique(self, dropna: bool = True) -> int:
        return len(_frame.Groups([self._column.data], False, not dropna))

    @native
    def quantile(self, q: Any = 0.5, interpolation: str = "linear") -> Any:
        if not isinstance(q, list | tuple):
            return self._reduce("quantile", q=q, interpolation=interpolation)
        found = [self._reduce("quantile", q=each, interpolation=interpolation) for each in q]
        require_that(found, "no quantiles")
        return self._from_pandas(pd.Series(found, pd.Index(q, dtype=float), name=self.name), self._device)

    @native
    def describe(self) -> Self:
        require_that(self._column.require(Kind.NUMBER).dtype.kind != "b", "booleans")
        shares = {"25%": 0.25, "50%": 0.5, "75%": 0.75}
        found = {name: self._reduce(name) for name in ("count", "mean", "std", "min")}
        found |= {name: self._reduce("quantile", q=share) for name, share in shares.items()} | {
            "max": self._reduce("max")
        }
        return self._from_pandas(pd.Series(found, dtype=float, name=self.name), self._device)

    @native
    def idxmax(self) -> Hashable:
        return self._label_of_extreme(True)

    @native
    def idxmin(self) -> Hashable:
        return self._label_of_extreme(False)

    def _label_of_extreme(self, is_greatest: bool) -> Any:
        return self._index[_aggregation.extreme_rows(self._whole(), self._column, is_greatest).item()]

    @native
    def corr(self, other: "Series") -> Any:
        require_that(isinstance(other, Series) and other._index._is_like(self._index), "other labels")
        x, y = (each._column.require(Kind.NUMBER).values.astype(float) for each in (self, other))
        known = rows_where((x == x) & (y == y))
        x, y = (each[known] - each[known].mean() for each in (x, y))
        return np.float64(xp.clip(x @ y / xp.sqrt(x @ x) / xp.sqrt(y @ y), -1, 1).item())

    @native
    def astype(self, dtype: Any) -> Self:
        require_that(not isinstance(dtype, dict), "a dictionary")
        return self._like([_arithmetic.converted(self._column, dtype)])

    @native
    def fillna(self, value: Any) -> Self:
        present = self._column.present()
        require_that(isinstance(value, Series) or (value is not None and pd.api.types.is_scalar(value)), "that value")
        return self.copy() if present is None else self._replaced(present, value)

    @native
    def dropna(self, *, ignore_index: bool = False) -> Self:
        return self._take(rows_where(_arithmetic.is_present(self._column, self._device)), ignore_index)

    def _replaced(self, keeps: Array, other: Any) -> Self:
        other = other if pd.api.types.is_scalar(other) else column_for(other, self._index)
        return self._like([_arithmetic.replaced_where(self._column, keeps, other)])

    def _condition(self, cond: Any) -> Array:
        flags = self._flags_of(cond)
        if flags is None or (isinstance(cond, Series) and cond._column.kind is Kind.MASKED):
            raise Unsupported("that condition")
        return flags

    @native
    def where(self, cond: Any, other: Any = np.nan) -> Self:
        return self._replaced(self._condition(cond), other)

    @native
    def mask(self, cond: Any, other: Any = np.nan) -> Self:
        return self._replaced(~self._condition(cond), other)

    @native
    def between(self, left: Any, right: Any, inclusive: str = "both") -> Any:
        require_that(inclusive in ("both", "neither", "left", "right"), "that `inclusive`")
        above = self._operate("ge" if inclusive in ("both", "left") else "gt", left, False)
        return above._operate(
            "and", self._operate("le" if inclusive in ("both", "right") else "lt", right, False), False
        )

    @native
    def isin(self, values: Any) -> Self:
        column = self._column.require(Kind.NUMBER, Kind.STRING, Kind.CATEGORY, Kind.TIME)
        if isinstance(values, Series | Index):
            others = values._column if isinstance(values, Series) else column_for(values, values)
        else:
            require_that(isinstance(values, list | tuple | set | frozenset | np.ndarray), f"a {type(values).__name__}")
            if len(values) == 0:
                return self._like([Column.of(xp.zeros(len(self), dtype=bool, device=self._device))])
            others = Column.from_pandas(pd.Series(list(values)), self._device)
            require_that(others.present() is None or others.present().all(), "missing values")  # type: ignore[union-attr]
        if column.kind is Kind.CATEGORY and others.kind is not Kind.CATEGORY and not others.data.has_validity:
            found = _arithmetic.is_in(Column.from_pandas(column.dtype.categories, self._device), others)
            codes = xp.where(_arithmetic.is_present(column, self._device), column.values, -1)
            return self._like([Column.of(_frame.Column(found).gather(codes, False).values)])
        return self._like([Column.of(_arithmetic.is_in(column, others))])

    @native
    def map(self, func: Any) -> Self:
        require_that(type(func) is dict or isinstance(func, Series), "a function")
        table = func if isinstance(func, Series) else self._from_pandas(pd.Series(func), self._device)
        own = Index._from_levels([self._column.require(Kind.NUMBER, Kind.STRING)], [None], self._device)
        require_that(table._column.kind is not Kind.HOST and len(self), "those values")
        return self._like([_aggregation.take_if_found(table._column, table._index._rows_of(own))])

    @native
    def sort_values(
        self, *, ascending: Any = True, kind: str = "stable", na_position: str = "last", ignore_index: bool = False
    ) -> Self:
        return self._take(_frame.sort_order(sort_keys(self._columns, ascending, na_position)), ignore_index)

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
        return self._without_repeats(self._columns, "first", True)._pandas().unique()

    @native
    def value_counts(
        self, normalize: bool = False, sort: bool = True, ascending: bool = False, *, dropna: bool = True
    ) -> Self:
        column = self._column.require(Kind.NUMBER, Kind.STRING, Kind.CATEGORY, Kind.TIME, Kind.DURATION)
        require_that(getattr(column.dtype, "na_value", None) is not pd.NA, str(column.dtype))
        groups = _frame.Groups([column.data], column.kind is Kind.CATEGORY, not dropna)
        labels, counts = column.take(groups.first_rows), groups.sizes()
        if column.kind is Kind.CATEGORY:  # Those that do not occur are counted too.
            require_that(dropna, "categories with dropna=False")
            found, counts = counts, xp.zeros(len(column.dtype.categories), dtype="int64", device=self._device)
            counts[labels.values] = found
            labels = column.like(_frame.Column(xp.arange(counts.size, dtype=labels.values.dtype, device=self._device)))
        index = Index._from_levels([labels], [self.name], self._device)
        result = self._of(
            Column.of(counts / counts.sum() if normalize else counts), index, "proportion" if normalize else "count"
        )
        return result.sort_values(ascending=ascending) if sort else result

    @native
    def rename(self, index: Hashable = None) -> Self:
        require_that(index is None or pd.api.types.is_scalar(index), "new labels")
        return self._of(self._column, self._index, index)

    @native
    def to_frame(self, name: Any = ...) -> "DataFrame":
        from sateen.frame._dataframe import DataFrame

        label = self.name if name is ... else name
        return DataFrame._of(
            self._columns, pd.RangeIndex(1) if name is ... and label is None else pd.Index([label]), self._index
        )

    @native
    def reset_index(self, *, drop: bool = False, name: Any = ...) -> Any:
        if drop:
            return self._like(self._columns, Index._counting(len(self), self._device))
        return self.to_frame(name).reset_index()

    # It comes last, since it hides the built-in type from the annotations after it.
    @property
    def str(self) -> _accessors.Strings:
        return _accessors.Strings(self)


def _add_reduction(name: str) -> None:
    def reduce(
        self: Series,
        *,
        axis: Any = None,
        dtype: None = None,
        out: None = None,
        skipna: bool = True,
        ddof: int | None = None,
    ) -> Any:
        require_that(axis in (None, 0) and dtype is None and out is None and skipna, "those arguments")
        require_that(ddof is None or name in ("var", "std", "sem"), "ddof")
        return self._reduce(name) if ddof is None else self._reduce(name, ddof=ddof)

    setattr(Series, name, native(reduce, name))


REDUCTIONS = ("all", "any", "max", "mean", "median", "min", "prod", "sem", "std", "sum", "var")
for _name in REDUCTIONS:
    _add_reduction(_name)
