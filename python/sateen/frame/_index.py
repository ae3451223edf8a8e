"""pandas' Index, for the labels of rows."""

from collections.abc import Hashable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from sateen import _frame, _native
from sateen._native import Array
from sateen.frame._column import Column, Kind, counting, is_same_dtype
from sateen.frame._decorators import native
from sateen.frame._fallback import (
    NO_DEFAULT,
    Constructed,
    Mirror,
    Mistake,
    Unsupported,
    adopt_methods,
    from_host,
    pd,
    require_that,
    to_host,
)
from sateen.frame._labels import Labels
from sateen.frame._values import are_equal, has_missing

if TYPE_CHECKING:
    from sateen.frame._series import Series

_DATE_PARTS = (
    "year", "quarter", "month", "day", "dayofweek", "day_of_week", "weekday", "dayofyear", "day_of_year", "hour",
    "minute", "second",
)  # fmt: skip


class Index(Constructed):
    """pandas' Index, RangeIndex and MultiIndex in one."""

    _labels: Labels
    _names: list[Hashable]
    __hash__ = None  # type: ignore[assignment]

    def __init__(self, *arguments: Any, **options: Any) -> None:
        self._become(self._from_pandas(pd.Index(*to_host(arguments), **to_host(options)), _native.current_device()))

    @classmethod
    def _of(cls, labels: Labels, names: Sequence[Hashable]) -> "Index":
        index = object.__new__(cls)
        index._labels, index._names = labels, list(names)
        return index

    @classmethod
    def _from_pandas(cls, host: Any, device: int) -> "Index":
        return cls._of(Labels.on_host(host, device), host.names)

    @classmethod
    def _from_levels(
        cls, levels: Sequence[Column], names: Sequence[Hashable], device: int, is_multi: bool = False
    ) -> "Index":
        labels = Labels(len(levels[0]), device, is_multi or len(levels) > 1)
        labels.levels = list(levels)
        return cls._of(labels, names)

    @classmethod
    def _counting(cls, count: int, device: int) -> "Index":
        labels = Labels(count, device, False)
        labels.host = range(count)
        return cls._of(labels, [None])

    @property
    def _device(self) -> int:
        return self._labels.device

    @property
    def _range(self) -> range | None:
        host = self._labels.host
        return host if isinstance(host, range) else None

    @property
    def _is_multi(self) -> bool:
        return self._labels.is_multi

    @property
    def _has_frequency(self) -> bool:
        return getattr(self._labels.host, "freq", None) is not None

    @property
    def _levels(self) -> list[Column]:
        return self._labels.columns()

    def _pandas(self) -> Any:
        # A view keeps the identity by which pandas sees that labels which repeat need no aligning.
        host = self._labels.pandas().view()
        host.names = self._names
        return host

    def _pandas_type(self) -> type:
        return type(self._slice(0, 0)._labels.pandas())

    def _specimen(self, row: int) -> Any:
        return self._slice(row, min(1, len(self)))._pandas()

    def _take(self, rows: Array) -> "Index":
        return self._of(self._labels.take(rows), self._names)

    def _slice(self, first: int, count: int) -> "Index":
        return self._of(self._labels.slice(first, count), self._names)

    def _only(self, places: Sequence[int]) -> "Index":
        """Of those levels."""
        levels = self._levels
        return self._from_levels([levels[k] for k in places], [self._names[k] for k in places], self._device)

    def _place(self, level: Any) -> int:
        """Of a level, by its name or its number."""
        names = self._names
        if pd.api.types.is_hashable(level) and level is not None and names.count(level) == 1:
            require_that(self._is_multi or not isinstance(level, int), "a level whose name is a number")
            return names.index(level)
        if type(level) is int and -len(names) <= level < len(names):
            return level % len(names)
        raise (Mistake if type(level) in (int, str) and level not in names else Unsupported)("that level")

    def _places(self, level: Any) -> list[int]:
        return [self._place(each) for each in (level if isinstance(level, list | tuple | range) else [level])]

    def _is_like(self, other: "Index") -> bool:
        """Whether the labels are the same, in the same order."""
        a, b = self._labels, other._labels
        if a is b or (a.rows is not None and a.rows is b.rows and a.origin is b.origin):
            return True
        if a.count != b.count or len(self._names) != len(other._names) or a.is_multi != b.is_multi:
            return False
        if isinstance(a.host, range) and isinstance(b.host, range):
            return a.host == b.host
        try:
            require_that(a.host is None or b.host is None, "labels on the host")
            return all(are_equal(x, y).all() for x, y in zip(a.columns(), b.columns(), strict=True))
        except Unsupported:
            return bool(a.pandas().equals(b.pandas()))

    def _series(self) -> "Series":
        from sateen.frame._series import Series

        require_that(not self._is_multi, "a MultiIndex")
        return Series._of(self._levels[0], self._counting(len(self), self._device), self.name)

    def _of_series(self, series: "Series") -> "Index":
        return self._from_levels(series._columns, [series.name], self._device)

    def _is_sorted(self, descends: bool = False) -> bool:
        if (numbers := self._range) is not None:
            return len(numbers) < 2 or (numbers.step < 0) == descends
        levels = self._levels
        if any(each.kind is Kind.HOST for each in levels):
            host = self._pandas()
            return bool(host.is_monotonic_decreasing if descends else host.is_monotonic_increasing)
        if any(map(has_missing, levels)):
            return False
        if len(levels) == 1 and levels[0].kind is not Kind.STRING:
            values = levels[0].values
            return bool((values[1:] <= values[:-1] if descends else values[1:] >= values[:-1]).all())
        order = _frame.sort_order([(each.data, descends, False) for each in levels])
        return bool((order == counting(len(self), self._device)).all())

    def __len__(self) -> int:
        return self._labels.count

    def __bool__(self) -> bool:
        raise ValueError("The truth value of an Index is ambiguous. Use a.empty, a.any() or a.all().")

    @property
    def names(self) -> list[Hashable]:
        return list(self._names)

    @names.setter
    def names(self, names: Sequence[Hashable]) -> None:
        self._names = list(self._slice(0, 0)._pandas().set_names(names).names)

    @property
    def name(self) -> Hashable:
        return None if self._is_multi else self._names[0]

    @name.setter
    def name(self, name: Hashable) -> None:
        if not self._is_multi:
            self.names = [name]

    @property
    def freq(self) -> Any:
        return self._pandas().freq

    @freq.setter
    def freq(self, frequency: Any) -> None:
        host = self._pandas().copy(deep=True)
        host.freq = frequency
        self._labels = Labels.on_host(host, self._device)

    @property
    def nlevels(self) -> int:
        return len(self._names)

    @property
    def ndim(self) -> int:
        return 1

    @property
    def size(self) -> int:
        return len(self)

    @property
    def empty(self) -> bool:
        return len(self) == 0

    @property
    def nbytes(self) -> int:
        return 0 if self._range is not None else sum(each.nbytes for each in self._levels)

    @property
    def shape(self) -> tuple[int]:
        return (len(self),)

    @property
    def dtype(self) -> Any:
        return self._slice(0, 0)._labels.pandas().dtype

    @property
    def is_unique(self) -> bool:
        labels = self._labels
        if labels.is_unique is None:
            if labels.host is None and all(each.kind is not Kind.HOST for each in self._levels):
                labels.is_unique = len(_frame.Groups([each.data for each in self._levels], False, True)) == len(self)
            else:
                labels.is_unique = bool(labels.pandas().is_unique)
        return labels.is_unique

    @property
    def has_duplicates(self) -> bool:
        return not self.is_unique

    @property
    def is_monotonic_increasing(self) -> bool:
        return self._is_sorted()

    @property
    def is_monotonic_decreasing(self) -> bool:
        return self._is_sorted(True)

    @property
    def values(self) -> Any:
        return self._pandas().values

    def to_pandas(self) -> Any:
        return self._pandas()

    def tolist(self) -> list[Any]:
        return list(self._labels.pandas().tolist())

    to_list = tolist

    def to_numpy(self, *arguments: Any, **options: Any) -> Any:
        return self._pandas().to_numpy(*arguments, **options)

    @native
    def copy(self) -> "Index":
        return self._of(self._labels, self._names)

    def _renamed(self, method: str, arguments: tuple[Any, ...], options: dict[str, Any]) -> "Index | None":
        model = self._slice(0, 0)._pandas()
        result = getattr(model, method)(*arguments, **options)
        if result is None:
            self._names = list(model.names)
        return None if result is None else self._of(self._labels, result.names)

    def rename(self, *arguments: Any, **options: Any) -> "Index | None":
        return self._renamed("rename", arguments, options)

    def set_names(self, *arguments: Any, **options: Any) -> "Index | None":
        return self._renamed("set_names", arguments, options)

    @native
    def get_level_values(self, level: Hashable) -> "Index":
        place = self._place(level)
        return self._only([place]) if self._is_multi else self.copy()

    @native
    def droplevel(self, level: Any = 0) -> "Index":
        dropped = self._places(level)
        if len(set(dropped)) >= self.nlevels:
            raise Mistake("every level")
        return self._only([k for k in range(self.nlevels) if k not in dropped])

    @native
    def to_series(self) -> "Series":
        series = self._series()
        return series._like(series._columns, self)

    @native
    def to_frame(self, index: bool = True, name: Any = NO_DEFAULT) -> Any:
        from sateen.frame._dataframe import DataFrame

        labels = self._slice(0, 0)._pandas().to_frame(name=name).columns
        return DataFrame._of(self._levels, labels, self if index else self._counting(len(self), self._device))

    @native
    def get_slice_bound(self, label: Any, side: str) -> int:
        from sateen.frame._lookup import by_label

        require_that(side in ("left", "right") and not self._is_multi and label is not None, "that label")
        rows = by_label(self, slice(label, None) if side == "left" else slice(None, label))[0]
        if not isinstance(rows, range):
            raise Unsupported("that label")
        return rows.start if side == "left" else rows.stop

    @native
    def equals(self, other: Any) -> bool:
        return self._is_like(other) if isinstance(other, Index) else bool(self._pandas().equals(other))

    @native
    def unique(self) -> "Index":
        return self._take(_frame.Groups([each.data for each in self._levels], False, True).first_rows)

    @native
    def duplicated(self, keep: Any = "first") -> Any:
        from sateen.frame._ordering import repeats

        return repeats(self._levels, keep).get()

    @native
    def astype(self, dtype: Any) -> "Index":
        if not isinstance(dtype, str | type) and is_same_dtype(dtype, self.dtype):
            return self.copy()
        require_that(not self._has_frequency, "labels with a frequency")
        return self._of_series(self._series().astype(dtype))

    def __getattr__(self, name: str) -> Any:
        if name in _DATE_PARTS and not self._is_multi and self._levels[0].kind is Kind.TIME:
            return self._of_series(getattr(self._series().dt, name))
        return self._attribute_of_pandas(name)

    @native
    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, int | np.integer) and not isinstance(key, bool):
            if not -len(self) <= key < len(self):
                raise IndexError(f"index {key} is out of bounds for axis 0 with size {len(self)}")
            return self._slice(int(key) % len(self), 1)._labels.pandas()[0]
        if self._labels.host is not None and not isinstance(key, Mirror | Array):
            return from_host(self._pandas()[key], self._device)
        from sateen.frame._lookup import as_array, by_position

        if isinstance(key, Mirror):
            key = key._levels[0] if isinstance(key, Index) else key._columns[0]
            key = key.require(Kind.NUMBER).values
        return self._take(as_array(by_position(key, len(self), self._device), self._device))

    def __iter__(self) -> Iterator[Any]:
        yield from self._labels.pandas()

    def __contains__(self, label: Hashable) -> bool:
        return label in self._labels.pandas()

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        return np.array(self._labels.pandas(), dtype)

    def __reduce__(self) -> tuple[Any, ...]:
        from sateen.frame import from_pandas

        return from_pandas, (self._pandas(),)

    def __repr__(self) -> str:
        return repr(self._pandas())


def _add_by_series(name: str, gives: str) -> None:
    """As for a Series of the labels. It gives that method's result, an `array` on the host, or an `index`."""

    def method(self: Index, *arguments: Any, **options: Any) -> Any:
        require_that(gives != "index" or not self._has_frequency, "labels with a frequency")
        if arguments and name.startswith("__") and not pd.api.types.is_scalar(arguments[0]):
            require_that(isinstance(arguments[0], Index) and len(arguments[0]) == len(self), "that operand")
            arguments = (arguments[0]._series(),)
        require_that(self._is_multi or self._levels[0].kind is not Kind.MASKED, "nullable labels")
        result = getattr(self._series(), name)(*arguments, **options)
        return (
            result.to_numpy(copy=True) if gives == "array" else self._of_series(result) if gives == "index" else result
        )

    setattr(Index, name, native(method, name))


for _name in ("max", "min", "nunique", "value_counts"):
    _add_by_series(_name, "result")
for _name in ("isin", "isna", "isnull", "notna", "notnull", "__eq__", "__ne__", "__lt__", "__le__", "__gt__", "__ge__"):
    _add_by_series(_name, "array")
for _name in ("add", "sub", "mul", "truediv", "floordiv", "mod", "pow"):
    _add_by_series(f"__{_name}__", "index")
    _add_by_series(f"__r{_name}__", "index")
for _name in ("__abs__", "__invert__", "__neg__"):
    _add_by_series(_name, "index")
adopt_methods(Index, pd.Index)
