"""What a Series and a DataFrame are: columns beside an index. Other files add the operations that they share."""

from collections.abc import Callable, Hashable, Sequence
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from sateen import _frame
from sateen import array as xp
from sateen._devices import Device
from sateen._native import Array
from sateen.frame._column import Column, Kind, taken
from sateen.frame._decorators import native
from sateen.frame._fallback import (
    Constructed,
    Mirror,
    Mistake,
    Unsupported,
    from_host,
    pd,
    report,
    require_that,
    to_host,
)
from sateen.frame._index import Index

if TYPE_CHECKING:
    from sateen.frame._indexing import Locator


def as_list(labels: Any) -> list[Any]:
    is_many = isinstance(labels, list | pd.Index | Index) or (isinstance(labels, np.ndarray) and labels.ndim == 1)
    return list(labels) if is_many else [labels]


def is_across(axis: Any) -> bool:
    """Whether an axis is that of the columns."""
    if axis not in (None, 0, 1, "index", "rows", "columns"):
        raise Mistake("that axis")
    return axis in (1, "columns")


def index_of(labels: Any, device: int) -> Index:
    if isinstance(labels, Table) and labels.ndim == 1:
        return Index._from_levels(labels._columns, [labels.name], device)
    if isinstance(labels, Index):
        return Index._of(labels._labels, labels._names)
    return Index._from_pandas(
        labels if isinstance(labels, pd.Index) else pd.DataFrame(index=to_host(labels)).index, device
    )


def _as_booleans(column: Column, device: int) -> Column:
    """Objects and categories make a mask if they are all booleans, as after a shift. Others stay as they are."""
    if column.kind is Kind.CATEGORY and column.dtype.categories.dtype.kind == "b":
        column = column.decoded()
    if column.dtype != object or pd.api.types.infer_dtype(host := column.to_series()) != "boolean":
        return column
    if host.hasnans:
        raise ValueError("Cannot mask with non-boolean array containing NA / NaN values")
    return Column.from_pandas(host.astype(bool), device)


class Table(Constructed):
    # The list is replaced, and never changed.
    _columns: list[Column]
    _index: Index

    # NumPy's and pandas' operators give way to ours.
    __array_priority__ = 2000
    __pandas_priority__ = 5000
    __hash__ = None  # type: ignore[assignment]

    def _like(self, columns: list[Column], index: Index | None = None) -> Self:
        """With the same names."""
        raise NotImplementedError

    @property
    def _constructor(self) -> type[Self]:
        return type(self)

    def _specimen(self, row: int) -> Any:
        return self._slice(row, min(1, len(self)))._pandas()

    def _map(self, function: Callable[[Column], Column]) -> Self:
        return self._like([function(each) for each in self._columns])

    def _by_column(self, function: Callable[[Column], Column], name: str, *arguments: Any, **options: Any) -> Self:
        """A column that the function cannot take goes alone to pandas' method of that name."""
        return self._map(lambda each: self._of_column(each, function, name, *arguments, **options))

    def _of_column(
        self, column: Column, function: Callable[[Column], Column], name: str, *arguments: Any, **options: Any
    ) -> Column:
        try:
            return function(column)
        except Mistake:
            raise
        except Unsupported as error:
            report(f"{type(self).__name__}.{name}", error)
        host = column.to_series(self._index._pandas() if any(isinstance(each, Table) for each in arguments) else None)
        return Column.from_pandas(getattr(host, name)(*to_host(arguments), **to_host(options)), self._device)

    def _take(self, rows: Array, ignore_index: bool = False) -> Self:
        index = Index._counting(rows.size, self._device) if ignore_index else self._index._take(rows)
        return self._like(taken(self._columns, rows), index)

    def _slice(self, first: int, count: int) -> Self:
        return self._like([each.slice(first, count) for each in self._columns], self._index._slice(first, count))

    def _whole(self) -> _frame.Groups:
        return _frame.Groups.whole(len(self), self._device)

    @property
    def _device(self) -> int:
        return self._index._labels.device

    def _own(self, value: Any) -> Any:
        """One of pandas' objects as one of ours."""
        return from_host(value, self._device) if isinstance(value, pd.Series | pd.DataFrame | pd.Index) else value

    def _flags_of(self, mask: Any) -> Array | None:
        """Nothing unless it is a mask of the rows."""
        if isinstance(mask, Table | pd.Series):
            mask = self._own(mask)
            if mask.ndim == 1 and mask._columns[0].dtype.kind == "O":
                mask = mask._like([_as_booleans(mask._columns[0], self._device)])
            if mask.ndim != 1 or mask._columns[0].dtype.kind != "b":
                return None
            if mask._index._is_like(self._index):
                return mask._columns[0].flags()  # type: ignore[no-any-return]
            from sateen.frame._alignment import rows_of

            require_that(mask._index.is_unique, "a mask with other labels")
            rows = rows_of(mask._index, self._index)
            if (rows < 0).any():
                raise pd.errors.IndexingError("Unalignable boolean Series: it lacks some of the rows' labels")
            return mask._columns[0].take(rows).flags()  # type: ignore[no-any-return]
        if isinstance(mask, list) and mask and all(isinstance(each, bool | np.bool) for each in mask):
            mask = np.array(mask)
        elif isinstance(mask, Index | pd.Index | pd.api.extensions.ExtensionArray) and mask.dtype.kind == "b":
            mask = Column.from_pandas(pd.Series(to_host(mask)), self._device).flags()
        elif isinstance(mask, np.ndarray) and mask.dtype == object and mask.ndim == 1:
            column = _as_booleans(Column(mask, mask.dtype), self._device)
            mask = column.values if column.kind is Kind.NUMBER else mask
        if not isinstance(mask, np.ndarray | Array) or mask.dtype.kind != "b":
            return None
        require_that(mask.shape == (len(self),), "a mask of another length")
        return xp.asarray(mask, device=self._device, copy=True)

    def _numeric(self) -> Self:
        """For `numeric_only`."""
        raise NotImplementedError

    @property
    def ndim(self) -> int:
        raise NotImplementedError

    def _attribute_of_pandas(self, name: str) -> Any:
        # pandas has no `device`, so a column of that name comes first.
        return Device(self._device) if name == "device" else super()._attribute_of_pandas(name)

    @property
    def attrs(self) -> dict[Hashable, Any]:
        """Results do not inherit these."""
        return self.__dict__.setdefault("_attrs", {})  # type: ignore[no-any-return]

    @attrs.setter
    def attrs(self, attrs: dict[Hashable, Any]) -> None:
        self.__dict__["_attrs"] = dict(attrs)

    @property
    def index(self) -> Index:
        return self._index

    @index.setter
    def index(self, labels: Any) -> None:
        index = index_of(labels, self._device)
        if len(index) != len(self):
            raise ValueError(
                f"Length mismatch: Expected axis has {len(self)} elements, new values have {len(index)} elements"
            )
        self._index = index

    @property
    def size(self) -> int:
        return len(self) * len(self._columns)

    @property
    def empty(self) -> bool:
        return self.size == 0

    def _locator(self, name: str) -> "Locator":
        from sateen.frame._indexing import Locator

        return Locator(self, name)

    @property
    def loc(self) -> "Locator":
        return self._locator("loc")

    @property
    def iloc(self) -> "Locator":
        return self._locator("iloc")

    @property
    def at(self) -> "Locator":
        return self._locator("at")

    @property
    def iat(self) -> "Locator":
        return self._locator("iat")

    def __len__(self) -> int:
        return self._index._labels.count

    def __bool__(self) -> bool:
        raise ValueError(f"The truth value of a {type(self).__name__} is ambiguous. Use a.empty, a.any() or a.all().")

    def copy(self, deep: bool = True) -> Self:
        copied = self._like(self._columns)
        if "_attrs" in self.__dict__:
            copied.attrs = self.attrs
        return copied

    def __copy__(self) -> Self:
        return self.copy()

    def __deepcopy__(self, _: object) -> Self:
        return self.copy()

    def pipe(self, func: Any, *arguments: Any, **options: Any) -> Any:
        if isinstance(func, tuple):
            return func[0](*arguments, **options, **{func[1]: self.copy()})
        return func(self.copy(), *arguments, **options)

    def __getitem__(self, key: Any) -> Any:
        raise NotImplementedError

    def __contains__(self, label: Hashable) -> bool:
        raise NotImplementedError

    def get(self, key: Any, default: Any = None) -> Any:
        try:
            return self[key]
        except (KeyError, ValueError, IndexError):
            return default

    def head(self, n: int | None = 5) -> Self:
        return self._slice(0, len(range(len(self))[:n]))

    def tail(self, n: int = 5) -> Self:
        count = len(range(len(self))[-n:]) if n else 0
        return self._slice(len(self) - count, count)

    @native
    def take(self, indices: Sequence[int]) -> Any:
        require_that(not isinstance(indices, slice) and not pd.api.types.is_scalar(indices), "those positions")
        return self.iloc._get(indices if isinstance(indices, Mirror | Array) else np.asarray(indices, "int64"))

    @native
    def sample(
        self,
        n: int | None = None,
        frac: float | None = None,
        replace: bool = False,
        *,
        random_state: Any = None,
        ignore_index: bool = False,
    ) -> Self:
        """NumPy draws the positions, so that a seed gives pandas' rows."""
        drawn = pd.DataFrame(index=pd.RangeIndex(len(self))).sample(n, frac, replace, random_state=random_state)
        return self._take(xp.asarray(drawn.index.to_numpy(), device=self._device, copy=True), ignore_index)

    @native
    def groupby(
        self,
        by: Any = None,
        level: Any = None,
        *,
        as_index: bool = True,
        sort: bool = True,
        group_keys: bool = True,
        observed: bool = True,
        dropna: bool = True,
    ) -> Any:
        from sateen.frame._groupby import GroupBy
        from sateen.frame._resampling import TimeGroupBy, has_frequency

        options = {"as_index": as_index, "sort": sort, "group_keys": group_keys, "observed": observed, "dropna": dropna}
        return (TimeGroupBy if has_frequency(by) else GroupBy)(self, by, level, options)

    def rolling(self, *arguments: Any, **options: Any) -> Any:
        from sateen.frame._rolling import Rolling

        return Rolling(self, "rolling", arguments, options)

    def expanding(self, *arguments: Any, **options: Any) -> Any:
        from sateen.frame._rolling import Rolling

        return Rolling(self, "expanding", arguments, options)

    def resample(self, *arguments: Any, **options: Any) -> Any:
        from sateen.frame._resampling import Resampler

        return Resampler(self, "resample", arguments, options)

    def ewm(self, *arguments: Any, **options: Any) -> Any:
        from sateen.frame._deferred import Deferred

        return Deferred(self, "ewm", arguments, options)
