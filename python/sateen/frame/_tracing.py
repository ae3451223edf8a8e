"""Runs a function of one group once, for all the groups together.

`lambda x: x.max() - x.min()` is called with a stand-in whose `max` gives every group's. That is sound only for a
function that does nothing else, so it must have no branch, loop or assignment but to its own variables, and it runs
where it can reach only constants and the stand-ins below. Any other function goes to pandas.
"""

import dis
import functools
import operator
import types
from collections.abc import Callable, Hashable
from typing import Any

import numpy as np

from sateen.frame import _aggregation, _arithmetic
from sateen.frame._column import Column, Kind
from sateen.frame._fallback import FallbackError, Unsupported, pd, require_that
from sateen.frame._grouping import Grouping
from sateen.frame._series import Series
from sateen.frame._values import replaced, take_if_found, unified

_HARMLESS = (
    "BINARY_", "BUILD_CONST_KEY_MAP", "BUILD_LIST", "BUILD_MAP", "BUILD_TUPLE", "CACHE", "CALL", "COMPARE_OP", "COPY",
    "EXTENDED_ARG", "KW_NAMES", "LIST_EXTEND", "LOAD_", "NOP", "PRECALL", "PUSH_NULL", "RESUME", "RETURN_CONST",
    "RETURN_VALUE", "STORE_FAST", "SWAP", "UNARY_INVERT", "UNARY_NEGATIVE", "UNPACK_SEQUENCE",
)  # fmt: skip
_OF_ANY = ("count", "nunique")
_OF_NUMBERS = ("all", "any", "max", "mean", "median", "min", "std", "sum", "var")
_Number = int | float


class _StandIn:
    __hash__ = None  # type: ignore[assignment]

    def __eq__(self, other: object) -> Any:
        raise Unsupported("a function")

    def __bool__(self) -> bool:
        raise Unsupported("a function")

    def __repr__(self) -> str:
        raise Unsupported("a function")


class _Values(_StandIn):
    """A value for each row, where pandas has a group's Series, or for each group, where it has a scalar."""

    def __init__(self, grouping: Grouping, column: Column, is_reduced: bool) -> None:
        self._grouping, self._column, self._is_reduced = grouping, column, is_reduced

    def _like(self, column: Column, is_reduced: bool | None = None) -> "_Values":
        return _Values(self._grouping, column, self._is_reduced if is_reduced is None else is_reduced)

    def _for_rows(self) -> Column:
        return take_if_found(self._column, self._grouping.numbers) if self._is_reduced else self._column

    def _rows(self, takes_any: bool = False) -> Column:
        column = self._column
        is_plain = column.kind is Kind.NUMBER and column.dtype.char in "?dl"
        require_that(not self._is_reduced and (is_plain or (takes_any and column.kind is not Kind.HOST)), "a function")
        return column

    def _operate(self, other: Any, name: str, is_reflected: bool) -> "_Values":
        own, is_reduced = self._column, self._is_reduced
        if isinstance(other, _Values):
            is_reduced = is_reduced and other._is_reduced
            own, other = (own, other._column) if is_reduced else (self._for_rows(), other._for_rows())
        else:
            require_that(isinstance(other, _Number | str), "a function")
        result = _arithmetic.apply(name, other, own) if is_reflected else _arithmetic.apply(name, own, other)
        # A length is Python's integer, and the sum of its comparisons is one too.
        require_that(not is_reduced or name not in ("add", "mul") or result.dtype != bool, "a function")
        return self._like(result.require(Kind.NUMBER), is_reduced)

    def _reduce(self, name: str, **options: Any) -> "_Values":
        column = self._rows(name in _OF_ANY)
        return self._like(_aggregation.aggregate(self._grouping.groups, column, name, True, **options), True)

    def __getattr__(self, name: str) -> Any:
        if name in ("std", "var"):
            return lambda ddof=1: self._reduce(name, ddof=ddof)
        if name in (*_OF_ANY, *_OF_NUMBERS):
            return lambda: self._reduce(name)
        if name in _aggregation.RUNNING:
            return lambda: self._like(_aggregation.running(self._grouping.groups, self._rows(), name, True))
        raise Unsupported("a function")

    @property
    def size(self) -> "_Values":
        self._rows(True)
        return _size(self._grouping)

    def quantile(self, q: float = 0.5) -> "_Values":
        require_that(self._rows().dtype.kind != "b" and isinstance(q, float) and 0 <= q <= 1, "a function")
        return self._reduce("quantile", q=q)

    def corr(self, other: "_Values") -> "_Values":
        found = _aggregation.covariances(self._grouping.groups, self._rows(), other._rows(), None)
        return self._like(Column.of(found), True)

    def isna(self) -> "_Values":
        return self._like(Column.of(~self._rows(True).data.presence()))

    def notna(self) -> "_Values":
        return self._like(Column.of(self._rows(True).data.presence()))

    def fillna(self, value: Any) -> "_Values":
        column = self._rows()
        require_that(isinstance(value, _Values | _Number), "a function")
        other = value._for_rows() if isinstance(value, _Values) else value
        return self._like(replaced(column, column.data.presence(), other))

    def __abs__(self) -> "_Values":
        require_that(self._column.dtype.kind in "if", "a function")
        return self._like(Column.of(abs(self._column.require(Kind.NUMBER).values)))

    def abs(self) -> "_Values":
        return operator.abs(self._like(self._rows()))

    def __neg__(self) -> "_Values":
        require_that(self._column.dtype.kind in "if", "a function")
        return self._like(Column.of(-self._column.require(Kind.NUMBER).values))


def _size(grouping: Grouping) -> _Values:
    return _Values(grouping, Column.of(grouping.groups.sizes()), True)


for _name in ("add", "sub", "mul", "truediv", "pow", "and", "or", *_arithmetic.COMPARISONS):
    setattr(_Values, f"__{_name}__", functools.partialmethod(_Values._operate, name=_name, is_reflected=False))
    setattr(_Values, f"__r{_name}__", functools.partialmethod(_Values._operate, name=_name, is_reflected=True))


class _Lookup(_StandIn):
    def __init__(self, find: Callable[[Any], Any]) -> None:
        self._find = find

    def __getitem__(self, label: Any) -> Any:
        return self._find(label)


class _Frame(_StandIn):
    """A group's DataFrame."""

    def __init__(self, grouping: Grouping, frame: Any) -> None:
        self._grouping, self._frame = grouping, frame

    def __getitem__(self, label: Hashable) -> _Values:
        require_that(isinstance(label, str), "a function")
        return _Values(self._grouping, self._frame._columns[self._frame._place(label)], False)

    def __getattr__(self, name: str) -> _Values:
        require_that(not hasattr(pd.DataFrame, name), "a function")
        return self[name]

    def corr(self) -> _Lookup:
        require_that(all(each.kind is Kind.NUMBER for each in self._frame._columns), "a function")
        return _Lookup(lambda first: _Lookup(lambda second: self[first].corr(self[second])))


class _Record(_StandIn):
    """A Series that the function makes of a dictionary."""

    def __init__(self, fields: dict[Hashable, _Values]) -> None:
        require_that(type(fields) is dict and fields, "a function")
        self._fields = fields


def _length(rows: _Values | _Frame) -> _Values:
    return rows.size if isinstance(rows, _Values) else _size(rows._grouping)


# NumPy's functions call a Series' method of their own name.
_OF_NUMPY: dict[str, Callable[..., Any]] = {
    **{name: operator.methodcaller(name) for name in ("max", "mean", "min", "sum")},
    **{name: operator.methodcaller(name, ddof=0) for name in ("std", "var")},
    "abs": abs,
}
_FUNCTIONS: dict[Any, Callable[..., Any]] = {
    len: _length,
    abs: abs,
    **{getattr(np, name): each for name, each in _OF_NUMPY.items()},
}
_MODULES = {
    "numpy": types.SimpleNamespace(**_OF_NUMPY),
    **dict.fromkeys(("pandas", "sateen.frame"), types.SimpleNamespace(Series=_Record)),
}


def _stand_in_for(value: Any) -> Any:
    if isinstance(value, _Number | str):
        return value
    if isinstance(value, types.ModuleType) and value.__name__ in _MODULES:
        return _MODULES[value.__name__]
    require_that(callable(value) and pd.api.types.is_hashable(value) and value in _FUNCTIONS, "a function")
    return _FUNCTIONS[value]


@functools.lru_cache(maxsize=256)
def _globals_of(code: types.CodeType) -> list[str] | None:
    """Nothing unless the code is a straight line that changes nothing."""
    steps = list(dis.get_instructions(code))
    reaches_in = any(name.startswith("_") for name in code.co_names)
    changes = any(step.opname == "BINARY_OP" and step.argrepr.endswith("=") for step in steps)
    if reaches_in or changes or not all(step.opname.startswith(_HARMLESS) for step in steps):
        return None
    return [step.argval for step in steps if step.opname == "LOAD_GLOBAL"]


def _confined(function: Any) -> Callable[[Any], Any]:
    if pd.api.types.is_hashable(function) and function in _FUNCTIONS:
        return _FUNCTIONS[function]
    require_that(isinstance(function, types.FunctionType) and not function.__kwdefaults__, "a function")
    if function.__module__ in ("pandas", "sateen.frame._reductions") and function.__name__ in _OF_ANY:
        return operator.methodcaller(function.__name__)
    names = _globals_of(function.__code__)
    if names is None:
        raise Unsupported("a function")
    known = function.__builtins__ | function.__globals__
    scope: dict[str, Any] = {name: _stand_in_for(known[name]) for name in names} | {"__builtins__": {}}
    cells = tuple(types.CellType(_stand_in_for(each.cell_contents)) for each in function.__closure__ or ())
    defaults = tuple(map(_stand_in_for, function.__defaults__ or ()))
    return types.FunctionType(function.__code__, scope, None, defaults, cells)


def _traced(function: Any, grouping: Grouping, table: Any) -> Any:
    require_that(len(grouping.groups), "no groups")
    given = _Frame(grouping, table) if table.ndim == 2 else _Values(grouping, table._column, False)
    try:
        return _confined(function)(given)
    except (Unsupported, FallbackError, AttributeError, TypeError, ValueError, LookupError, ArithmeticError):
        raise Unsupported("a function") from None


def _reduced(found: Any) -> Column:
    if not isinstance(found, _Values) or not found._is_reduced:
        raise Unsupported("a function")
    return found._column


def for_each_group(function: Any, grouping: Grouping, table: Any) -> Column:
    require_that(table.ndim == 2 or table._column.kind in (Kind.NUMBER, Kind.STRING, Kind.TIME), "a function")
    return _reduced(_traced(function, grouping, table))


def transformed(function: Any, grouping: Grouping, table: Any) -> Any:
    require_that(
        table._columns and all(each.kind in (Kind.NUMBER, Kind.STRING) for each in table._columns), "a function"
    )
    found = [_traced(function, grouping, Series._of(each, table._index, None)) for each in table._columns]
    require_that(all(isinstance(each, _Values) for each in found), "a function")
    if found[0]._is_reduced:  # A frame's are first one Series.
        return table._like([take_if_found(each, grouping.numbers) for each in unified([_reduced(v) for v in found])])
    return table._like([replaced(each._column, grouping.numbers >= 0, np.nan) for each in found])


def applied(function: Any, grouping: Grouping, table: Any) -> Column | dict[Hashable, Column]:
    found = _traced(function, grouping, table)
    if not isinstance(found, _Record):
        return _reduced(found)
    return dict(zip(found._fields, unified([_reduced(each) for each in found._fields.values()]), strict=True))
