"""The labels of rows. They are on the device or on the host, and move when an operation needs them elsewhere."""

from collections.abc import Hashable, Iterator, Sequence
from typing import Any

import numpy as np

from sateen import _frame, _native
from sateen import array as xp
from sateen._native import Array
from sateen.frame._arithmetic import ARITHMETIC, COMPARISONS, as_keys
from sateen.frame._column import Column, Kind, concatenated, is_same_dtype
from sateen.frame._fallback import Mirror, from_host, native, pd, require_that, to_host


class _Labels:
    """Indexes share these, so that most are seen at once to be equal."""

    __slots__ = ("device", "host", "levels")

    def __init__(self, host: Any, levels: list[Column] | None, device: int) -> None:
        self.host, self.levels, self.device = host, levels, device


class Index(Mirror):
    """pandas' Index, RangeIndex and MultiIndex in one."""

    _labels: _Labels
    _names: list[Hashable]

    def __init__(self, *arguments: Any, **options: Any) -> None:
        self._become(self._from_pandas(pd.Index(*to_host(arguments), **to_host(options)), _native.current_device()))

    @classmethod
    def _of(cls, labels: _Labels, names: Sequence[Hashable]) -> "Index":
        index = cls.__new__(cls)
        index._labels, index._names = labels, list(names)
        return index

    @classmethod
    def _from_pandas(cls, host: Any, device: int) -> "Index":
        return cls._of(_Labels(host, None, device), host.names)

    @classmethod
    def _from_levels(cls, levels: Sequence[Column], names: Sequence[Hashable], device: int) -> "Index":
        return cls._of(_Labels(None, list(levels), device), names)

    @classmethod
    def _counting(cls, count: int, device: int) -> "Index":
        return cls._of(_Labels(range(count), None, device), [None])

    @property
    def _device(self) -> int:
        return self._labels.device

    @property
    def _range(self) -> range | None:
        host = self._labels.host
        return range(host.start, host.stop, host.step) if isinstance(host, range | pd.RangeIndex) else None

    @property
    def _levels(self) -> list[Column]:
        labels, numbers = self._labels, self._range
        if labels.levels is None and numbers is not None:
            labels.levels = [Column.of(xp.arange(numbers.start, numbers.stop, numbers.step, device=labels.device))]
        elif labels.levels is None:
            labels.levels = [
                Column.from_pandas(labels.host.get_level_values(k), labels.device) for k in range(self.nlevels)
            ]
        return labels.levels

    def _pandas(self) -> Any:
        labels = self._labels
        if labels.host is None:
            levels = [
                pd.Index(each.to_pandas(), dtype=each.dtype, tupleize_cols=False, copy=False) for each in self._levels
            ]
            labels.host = levels[0] if len(levels) == 1 else pd.MultiIndex.from_arrays(levels)
        return (pd.Index(labels.host) if isinstance(labels.host, range) else labels.host).set_names(self._names)

    def _pandas_type(self) -> type:
        return type(self._slice(0, 0)._pandas())

    def _take(self, rows: Array) -> "Index":
        numbers = self._range
        if numbers is None:
            return self._from_levels([each.take(rows) for each in self._levels], self._names, self._device)
        labels = rows if (numbers.start, numbers.step) == (0, 1) else rows * numbers.step + numbers.start
        return self._from_levels([Column.of(labels)], self._names, self._device)

    def _slice(self, first: int, count: int) -> "Index":
        host = self._labels.host
        if host is not None:
            return self._of(_Labels(host[first : first + count], None, self._device), self._names)
        return self._from_levels([each.slice(first, count) for each in self._levels], self._names, self._device)

    def _is_like(self, other: "Index") -> bool:
        """Whether the labels are the same, in the same order."""
        if self._labels is other._labels or len(self) != len(other) or self.nlevels != other.nlevels:
            return self._labels is other._labels
        if self._range is not None and other._range is not None:
            return self._range == other._range
        for a, b in zip(self._levels, other._levels, strict=True):
            if a.kind is not Kind.NUMBER or b.kind is not Kind.NUMBER or "f" in (a.dtype.kind, b.dtype.kind):
                return bool(self._pandas().equals(other._pandas()))
            if not (a.values == b.values).all():
                return False
        return True

    def _rows_of(self, labels: "Index") -> Array:
        """Where each of those labels is here, or -1."""
        require_that(self.nlevels == labels.nlevels == 1 and self.is_unique, "aligning those indexes")
        wanted, own = as_keys(labels._levels[0], self._levels[0])
        rows = _frame.join([wanted], [own], _frame.Join.left)[1]
        assert rows is not None
        return rows

    def _union(self, other: "Index") -> "Index":
        require_that(self.nlevels == other.nlevels == 1 and len(self) and len(other), "aligning those indexes")
        a, b = self._levels[0], other._levels[0]
        require_that(
            is_same_dtype(a.dtype, b.dtype) and a.kind in (Kind.NUMBER, Kind.STRING),
            f"aligning {a.dtype} and {b.dtype}",
        )
        both = concatenated([a, b])
        name = self.name if self.name == other.name else None
        return self._from_levels([both.take(_frame.Groups([both.data], True, True).first_rows)], [name], self._device)

    def __len__(self) -> int:
        return len(self._levels[0] if self._labels.host is None else self._labels.host)

    @property
    def names(self) -> list[Hashable]:
        return list(self._names)

    @names.setter
    def names(self, names: Sequence[Hashable]) -> None:
        self._names = list(self._slice(0, 0)._pandas().set_names(names).names)

    @property
    def name(self) -> Hashable:
        return self._names[0] if self.nlevels == 1 else None

    @name.setter
    def name(self, name: Hashable) -> None:
        self.names = [name]

    @property
    def nlevels(self) -> int:
        return len(self._names)

    @property
    def size(self) -> int:
        return len(self)

    @property
    def shape(self) -> tuple[int]:
        return (len(self),)

    @property
    def dtype(self) -> Any:
        return self._slice(0, 0)._pandas().dtype

    @property
    def is_unique(self) -> bool:
        if self._range is None and all(each.kind is not Kind.HOST for each in self._levels):
            return len(_frame.Groups([each.data for each in self._levels], False, True)) == len(self)
        return self._range is not None or bool(self._pandas().is_unique)

    def to_pandas(self) -> Any:
        return self._pandas()

    def tolist(self) -> list[Any]:
        return list(self._pandas().tolist())

    to_list = tolist

    def to_numpy(self, *arguments: Any, **options: Any) -> Any:
        return self._pandas().to_numpy(*arguments, **options)

    @native
    def get_level_values(self, level: Hashable) -> "Index":
        require_that(level in self._names or level in range(self.nlevels), "that level")
        place = (self._names if level in self._names else list[Hashable](range(self.nlevels))).index(level)
        return self._from_levels([self._levels[place]], [self._names[place]], self._device)

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, int | np.integer):
            return self._slice(range(len(self))[key], 1)._pandas()[0]
        return from_host(self._pandas()[to_host(key)])

    def __iter__(self) -> Iterator[Any]:
        return iter(self._pandas())

    def __contains__(self, label: Hashable) -> bool:
        return label in self._pandas()

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        return np.asarray(self._pandas(), dtype)

    def __reduce__(self) -> tuple[Any, ...]:
        return from_host, (self._pandas(),)

    def __repr__(self) -> str:
        return repr(self._pandas())

    __hash__ = None  # type: ignore[assignment]


for _name in (*COMPARISONS, *ARITHMETIC, *(f"r{each}" for each in ARITHMETIC)):
    setattr(Index, f"__{_name}__", lambda self, other, name=f"__{_name}__": self._fall_back(name, (other,), {}))
