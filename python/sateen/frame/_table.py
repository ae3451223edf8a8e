"""What a Series and a DataFrame share: columns beside an index, and what is done to their rows or to each alike."""

import re
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from sateen import _frame
from sateen import array as xp
from sateen._devices import Device
from sateen._native import Array
from sateen.frame import _aggregation, _arithmetic
from sateen.frame._aggregation import is_integer
from sateen.frame._column import Column, Kind, flags_at, rows_where
from sateen.frame._fallback import Mirror, call, from_host, native, pd, report, require_that, to_host
from sateen.frame._index import Index

if TYPE_CHECKING:
    from sateen.frame._groupby import GroupBy
    from sateen.frame._indexing import Locator
    from sateen.frame._rolling import Rolling


def sort_keys(columns: Sequence[Column], ascending: Any, na_position: str) -> list[tuple[_frame.Column, bool, bool]]:
    directions = list(ascending) if isinstance(ascending, list | tuple) else [ascending] * len(columns)
    are_plain = len(directions) == len(columns) > 0 and all(isinstance(each, bool | np.bool) for each in directions)
    require_that(are_plain and na_position in ("first", "last"), "that order")
    return [(each.data, not up, na_position == "first") for each, up in zip(columns, directions, strict=True)]


def repeats(columns: Sequence[Column], keep: Any) -> Array:
    """pandas' `duplicated`."""
    require_that(columns and keep in ("first", "last", False), "those arguments")
    groups, count = _frame.Groups([each.data for each in columns], False, True), len(columns[0])
    if keep == "last":
        return ~flags_at(groups.end_rows(_frame.Column(groups.numbers()), True), count)
    return ~flags_at(groups.first_rows if keep else groups.first_rows[groups.sizes() == 1], count)


class Table(Mirror):
    _columns: list[Column]
    _index: Index

    # NumPy's and pandas' operators give way to ours.
    __array_priority__ = 2000
    __pandas_priority__ = 5000
    __hash__ = None  # type: ignore[assignment]

    def _like(self, columns: list[Column], index: Index | None = None) -> Self:
        """With the same names."""
        raise NotImplementedError

    def _map(self, function: Callable[[Column], Column]) -> Self:
        return self._like([function(each) for each in self._columns])

    def _take(self, rows: Array, ignore_index: bool = False) -> Self:
        index = Index._counting(rows.size, self._device) if ignore_index else self._index._take(rows)
        return self._like([each.take(rows) for each in self._columns], index)

    def _slice(self, first: int, count: int) -> Self:
        return self._like([each.slice(first, count) for each in self._columns], self._index._slice(first, count))

    def _whole(self) -> _frame.Groups:
        return _frame.Groups.whole(len(self), self._device)

    @property
    def _device(self) -> int:
        return self._index._device

    def _flags_of(self, mask: Any) -> Array | None:
        """Nothing unless it is a mask of the rows."""
        if isinstance(mask, Table):
            if mask.ndim != 1 or mask._columns[0].dtype.kind != "b":
                return None
            require_that(mask._index._is_like(self._index), "a mask with another index")
            return mask._columns[0].flags()
        if isinstance(mask, list) and mask and all(isinstance(each, bool | np.bool) for each in mask):
            mask = np.array(mask)
        if not isinstance(mask, np.ndarray | Array) or mask.dtype.kind != "b":
            return None
        require_that(mask.shape == (len(self),), "a mask of another length")
        return xp.asarray(mask, device=self._device, copy=True)

    @property
    def ndim(self) -> int:
        raise NotImplementedError

    @property
    def device(self) -> Device:
        return Device(self._device)

    @property
    def index(self) -> Index:
        return self._index

    @index.setter
    def index(self, labels: Any) -> None:
        index = labels if isinstance(labels, Index) else Index._from_pandas(pd.Index(to_host(labels)), self._device)
        if len(index) != len(self):
            raise ValueError(
                f"Length mismatch: Expected axis has {len(self)} elements, new values have {len(index)} elements"
            )
        self._index = Index._of(index._labels, index._names)

    @property
    def size(self) -> int:
        return len(self) * len(self._columns)

    @property
    def empty(self) -> bool:
        return self.size == 0

    @property
    def loc(self) -> "Locator":
        from sateen.frame._indexing import Locator

        return Locator(self, "loc")

    @property
    def iloc(self) -> "Locator":
        from sateen.frame._indexing import Locator

        return Locator(self, "iloc")

    at, iat = loc, iloc

    def __len__(self) -> int:
        return len(self._index)

    def __bool__(self) -> bool:
        raise ValueError(f"The truth value of a {type(self).__name__} is ambiguous. Use a.empty, a.any() or a.all().")

    # What the host must do anyway is no fallback.

    def to_pandas(self) -> Any:
        return self._pandas()

    def to_numpy(self, *arguments: Any, **options: Any) -> Any:
        return self._pandas().to_numpy(*arguments, **options)

    def to_dict(self, *arguments: Any, **options: Any) -> Any:
        return self._pandas().to_dict(*arguments, **options)

    def to_string(self, *arguments: Any, **options: Any) -> Any:
        return self._pandas().to_string(*arguments, **options)

    def to_csv(self, path_or_buf: Any = None, **options: Any) -> Any:
        from sateen.frame._files import write

        return write(self._pandas().to_csv, path_or_buf, options)

    def to_json(self, path_or_buf: Any = None, **options: Any) -> Any:
        from sateen.frame._files import write

        return write(self._pandas().to_json, path_or_buf, options)

    @property
    def values(self) -> Any:
        return self._pandas().values

    @property
    def plot(self) -> Any:
        return self._pandas().plot

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        if copy is False:
            raise ValueError("the host cannot see a frame's data without a copy")
        return np.asarray(self._pandas(), dtype)

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self._pandas().__arrow_c_stream__(requested_schema)

    def __reduce__(self) -> tuple[Any, ...]:
        return from_host, (self._pandas(),)

    def _shown(self, show: Callable[[Any], str]) -> str:
        """pandas prints the ends of a long table, so only those go to it."""
        most = pd.get_option("display.max_rows")
        if not most or len(self) <= 2 * most:
            return show(self._pandas())
        ends = xp.concat([xp.arange(first, first + most, device=self._device) for first in (0, len(self) - most)])
        text = show(self._take(ends)._pandas())
        counts = list(re.finditer(rf"(?<=Length: ){2 * most}\b|\b{2 * most}(?= rows [x×] )", text))
        return text[: counts[-1].start()] + str(len(self)) + text[counts[-1].end() :] if counts else text

    def __repr__(self) -> str:
        return self._shown(repr)

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        operator = _UFUNC_OPERATORS.get(ufunc.__name__)
        if method == "__call__" and not options and operator:
            name = operator if inputs[0] is self else _SWAPPED.get(operator, f"r{operator}")
            return getattr(self, f"__{name}__")(inputs[inputs[0] is self])
        function = getattr(xp, ufunc.__name__.replace("arc", "a").replace("absolute", "abs"), None)
        if (
            method == "__call__"
            and not options
            and len(inputs) == 1
            and function
            and all(each.kind is Kind.NUMBER and each.dtype.itemsize >= 4 for each in self._columns)
        ):
            return self._map(lambda each: Column.of(function(each.values)))
        report(f"numpy.{ufunc.__name__}")
        return call(getattr(ufunc, method), inputs, options)

    def copy(self, deep: bool = True) -> Self:
        return self._like(list(self._columns))

    def __copy__(self) -> Self:
        return self.copy()

    def __deepcopy__(self, _: object) -> Self:
        return self.copy()

    def pipe(self, func: Any, *arguments: Any, **options: Any) -> Any:
        return (
            func[0](*arguments, **options, **{func[1]: self})
            if isinstance(func, tuple)
            else func(self, *arguments, **options)
        )

    def head(self, n: int = 5) -> Self:
        return self._slice(0, len(range(len(self))[:n]))

    def tail(self, n: int = 5) -> Self:
        count = len(range(len(self))[-n:]) if n else 0
        return self._slice(len(self) - count, count)

    @native
    def sort_index(
        self, *, ascending: Any = True, kind: str = "stable", na_position: str = "last", ignore_index: bool = False
    ) -> Self:
        return self._take(_frame.sort_order(sort_keys(self._index._levels, ascending, na_position)), ignore_index)

    def _top(self, columns: Sequence[Column], n: int, are_largest: bool) -> Self:
        require_that(is_integer(n), "that count")
        keys = sort_keys(
            [each.require(Kind.NUMBER, Kind.MASKED, Kind.TIME, Kind.DURATION) for each in columns],
            not are_largest,
            "last",
        )
        return self._take(_frame.top_rows(keys, n))

    def _without_repeats(self, columns: Sequence[Column], keep: Any, ignore_index: bool) -> Self:
        if keep == "first" and columns:
            return self._take(_frame.Groups([each.data for each in columns], False, True).first_rows, ignore_index)
        return self._take(rows_where(~repeats(columns, keep)), ignore_index)

    @native
    def isna(self) -> Self:
        return self._map(lambda each: Column.of(~_arithmetic.is_present(each, self._device)))

    @native
    def notna(self) -> Self:
        return self._map(lambda each: Column.of(_arithmetic.is_present(each, self._device)))

    isnull, notnull = isna, notna

    def _filled(self, looks_ahead: bool) -> Self:
        whole = self._whole()
        return self._map(
            lambda each: each if each.present() is None else each.take(whole.filling_rows(each.data, looks_ahead), True)
        )

    @native
    def ffill(self) -> Self:
        return self._filled(False)

    @native
    def bfill(self) -> Self:
        return self._filled(True)

    @native
    def shift(self, periods: int = 1) -> Self:
        require_that(is_integer(periods), "those periods")
        rows = xp.arange(len(self), device=self._device) - max(min(periods, len(self)), -len(self))
        rows = xp.where((rows >= 0) & (rows < len(self)), rows, -1)
        return self._map(lambda each: each.take(rows, periods != 0 and len(self) > 0))

    @native
    def diff(self, periods: int = 1) -> Self:
        require_that(
            len(self)
            and periods
            and all(each.kind is not Kind.NUMBER or each.dtype.itemsize >= 4 for each in self._columns),
            "those types",
        )
        earlier = self.shift(periods)._columns
        # NumPy's integers are subtracted before they become floats.
        require_that(
            all(
                each.dtype.kind not in "iu"
                or each.kind is Kind.MASKED
                or (each.dtype == "int64" and (abs(each.values) < 2**52).all())
                for each in self._columns
            ),
            "integers that may wrap",
        )
        return self._like([_arithmetic.apply("sub", a, b) for a, b in zip(self._columns, earlier, strict=True)])

    @native
    def rank(self, *, method: str = "average", ascending: bool = True, pct: bool = False) -> Self:
        return self._map(lambda each: _aggregation.ranks(self._whole(), each, method, ascending, pct))

    def _numbers(self, function: Callable[[Array], Array], kinds: str = "iuf") -> Self:
        require_that(all(each.is_numeric and each.dtype.kind in kinds for each in self._columns), "those types")
        return self._map(lambda each: each.with_values(function(each.values)))

    @native
    def abs(self) -> Self:
        return self._numbers(xp.abs)

    __abs__ = abs

    @native
    def __neg__(self) -> Self:
        return self._numbers(xp.negative)

    @native
    def __invert__(self) -> Self:
        return self._numbers(xp.bitwise_invert, "biu")

    @native
    def round(self, decimals: int = 0) -> Self:
        require_that(is_integer(decimals) and 0 <= decimals <= 15, "those decimals")
        scale = 10.0**decimals
        return self._map(
            lambda each: each.with_values(xp.round(each.values * scale) / scale) if each.dtype.kind == "f" else each
        )

    __round__ = round

    @native
    def clip(self, lower: Any = None, upper: Any = None) -> Self:
        bounds = [each for each in (lower, upper) if each is not None]
        require_that(
            all(type(each) in (int, float) and each == each for each in bounds) and bounds == sorted(bounds),
            "those bounds",
        )
        are_whole = all(is_integer(each) for each in bounds) and all(
            each.dtype.kind == "f" or each.dtype == "int64" for each in self._columns
        )
        return self._numbers(lambda values: xp.clip(values, lower, upper), "if" if are_whole else "f")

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
    ) -> "GroupBy":
        from sateen.frame._groupby import GroupBy

        return GroupBy(
            self,
            by,
            level,
            {"as_index": as_index, "sort": sort, "group_keys": group_keys, "observed": observed, "dropna": dropna},
        )

    @native
    def rolling(self, window: int, min_periods: int | None = None, center: bool = False) -> "Rolling":
        from sateen.frame._rolling import Rolling

        return Rolling(self, window, min_periods, center)

    def _operate(self, name: str, other: Any, is_reflected: bool) -> Self:
        raise NotImplementedError


_SWAPPED = {"eq": "eq", "ne": "ne", "lt": "gt", "gt": "lt", "le": "ge", "ge": "le"}
_UFUNC_OPERATORS = {
    **{"add": "add", "subtract": "sub", "multiply": "mul", "divide": "truediv", "power": "pow"},
    **{"equal": "eq", "not_equal": "ne", "less": "lt", "less_equal": "le", "greater": "gt", "greater_equal": "ge"},
}


def _add_operator(name: str, is_reflected: bool) -> None:
    def operate(self: Table, other: Any) -> Table:
        return self._operate(name, other, is_reflected)

    def operate_in_place(self: Table, other: Any) -> Table:
        self._become(getattr(self, f"__{name}__")(other))
        return self

    own = f"r{name}" if is_reflected else name
    setattr(Table, f"__{own}__", native(operate, f"__{own}__"))
    if name not in _arithmetic.LOGIC:
        for spelling in {own, own.replace("truediv", "div")}:
            setattr(Table, spelling, native(operate, spelling))
    if not is_reflected and name not in _arithmetic.COMPARISONS:
        setattr(Table, f"__i{name}__", operate_in_place)


def _add_running(name: str) -> None:
    def running(self: Table) -> Table:
        return self._map(lambda each: _aggregation.running(self._whole(), each, name, is_whole=True))

    setattr(Table, name, native(running, name))


for _name in (*_arithmetic.COMPARISONS, *_arithmetic.ARITHMETIC, *_arithmetic.LOGIC):
    for _is_reflected in (False,) if _name in _arithmetic.COMPARISONS else (False, True):
        _add_operator(_name, _is_reflected)
for _name in _frame.Accumulation.__members__:
    _add_running(_name)
