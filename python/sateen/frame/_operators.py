"""Operators and other functions of single values, on whole tables, whose labels are aligned first."""

from collections.abc import Callable
from typing import Any, Self

import numpy as np

from sateen import _frame
from sateen import array as xp
from sateen._native import Array
from sateen.frame import _arithmetic
from sateen.frame._aggregation import is_integer
from sateen.frame._alignment import reindexed
from sateen.frame._column import Column, Kind
from sateen.frame._decorators import native
from sateen.frame._fallback import Unsupported, call, report, require_that
from sateen.frame._table import Table
from sateen.frame._values import is_present, replaced

_SWAPPED = {"eq": "eq", "ne": "ne", "lt": "gt", "gt": "lt", "le": "ge", "ge": "le"}
_SPELLINGS = {"truediv": ("div", "divide"), "rtruediv": ("rdiv",), "mul": ("multiply",), "sub": ("subtract",)}
_UFUNC_OPERATORS = {
    "add": "add", "subtract": "sub", "multiply": "mul", "divide": "truediv", "floor_divide": "floordiv",
    "remainder": "mod", "power": "pow", "equal": "eq", "not_equal": "ne", "less": "lt", "less_equal": "le",
    "greater": "gt", "greater_equal": "ge", "bitwise_and": "and", "bitwise_or": "or", "bitwise_xor": "xor",
}  # fmt: skip
_OF_PAIRS = ("logical_and", "logical_or", "maximum", "minimum")
_UFUNCS = (
    "absolute", "arccos", "arccosh", "arcsin", "arcsinh", "arctan", "arctanh", "ceil", "cos", "cosh", "exp", "expm1",
    "floor", "isfinite", "isinf", "isnan", "log", "log10", "log1p", "log2", "maximum", "minimum", "negative", "sign",
    "sin", "sinh", "sqrt", "square", "tan", "tanh", "trunc",
)  # fmt: skip


def combined(name: str, own: Column, other: Any, is_reflected: bool, fill: Any = None) -> Column:
    """With `fill`, that stands for a value that is missing on one side only."""
    if fill is not None:
        device = own.data.device
        here = is_present(own, device)
        if isinstance(other, Column):
            there = is_present(other, device)
            own, other = replaced(own, here | ~there, fill), replaced(other, there | ~here, fill)
        else:
            require_that(other == other, "a missing operand")
            own = replaced(own, here, fill)
    return _arithmetic.apply(name, other, own) if is_reflected else _arithmetic.apply(name, own, other)


def _on_numbers(function: Callable[[Array], Array], kinds: str) -> Callable[[Column], Column]:
    def of(column: Column) -> Column:
        if column.kind is Kind.DURATION and "m" in kinds:
            return column.like(_frame.Column(function(column.values), column.data.validity))
        require_that(column.is_numeric and column.dtype.kind in kinds, column.dtype)
        return column.with_values(function(column.values))

    return of


def _rounded(column: Column, decimals: Any) -> Column:
    require_that(is_integer(decimals) and -15 <= decimals <= 15 and column.kind is not Kind.HOST, "those decimals")
    if column.dtype.kind != "f":
        require_that(decimals >= 0 or column.dtype.kind not in "iu", "integers")
        return column
    values, scale = column.values, 10.0 ** abs(decimals)
    return column.with_values(xp.round(values * scale) / scale if decimals >= 0 else xp.round(values / scale) * scale)


class Operators(Table):
    def _operate(self, name: str, other: Any, is_reflected: bool, options: dict[str, Any] | None = None) -> Self:
        """An operator has no options, and a method such as `add` has `axis` and `fill_value`."""
        raise NotImplementedError

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        name = ufunc.__name__
        if method == "__call__" and not options:
            if operator := _UFUNC_OPERATORS.get(name):
                operator = operator if inputs[0] is self else _SWAPPED.get(operator, f"r{operator}")
                return getattr(self, f"__{operator}__")(inputs[inputs[0] is self])
            others = [each for each in inputs if each is not self]
            if name in _OF_PAIRS and self.ndim == 1 and len(others) == 1 and type(others[0]) is type(self):
                columns = [each._columns[0] for each in inputs]
                if others[0]._index._is_like(self._index) and all(each.kind is Kind.NUMBER for each in columns):
                    found = self._like([Column.of(getattr(xp, name)(*(each.values for each in columns)))])
                    return found.rename(self.name if self.name == others[0].name else None)
            are_plain = all(each.kind is Kind.NUMBER and each.dtype.itemsize >= 4 for each in self._columns)
            if name in _UFUNCS and are_plain and all(type(each) in (int, float) for each in others):
                function = getattr(xp, name.replace("arc", "a").replace("absolute", "abs"))
                return self._map(
                    lambda column: Column.of(function(*(column.values if each is self else each for each in inputs)))
                )
        report(f"numpy.{name}")
        return call(getattr(ufunc, method), inputs, options)

    @native
    def abs(self) -> Self:
        return self._by_column(_on_numbers(xp.abs, "iufm"), "abs")

    __abs__ = abs

    @native
    def __neg__(self) -> Self:
        return self._by_column(_on_numbers(xp.negative, "iufm"), "__neg__")

    @native
    def __pos__(self) -> Self:
        return self._by_column(_on_numbers(lambda values: values, "biufm"), "__pos__")

    @native
    def __invert__(self) -> Self:
        return self._by_column(_on_numbers(xp.bitwise_invert, "biu"), "__invert__")

    @native
    def round(self, decimals: Any = 0) -> Self:
        if isinstance(decimals, dict) and self.ndim == 2:
            pairs = zip(self._columns, self._labels, strict=True)
            return self._like([_rounded(each, decimals[label]) if label in decimals else each for each, label in pairs])
        require_that(is_integer(decimals), "those decimals")
        return self._by_column(lambda each: _rounded(each, decimals), "round", decimals)

    __round__ = round

    @native
    def clip(self, lower: Any = None, upper: Any = None) -> Self:
        bounds = [each for each in (lower, upper) if each is not None]
        if self.ndim == 1 and any(isinstance(each, Table) for each in bounds):
            own, result = self._columns[0], self._columns[0]
            for name, bound in (("lt", lower), ("gt", upper)):
                if bound is not None:
                    other = self._alike(bound)[0] if isinstance(bound, Table) else bound
                    result = replaced(result, ~_arithmetic.apply(name, own.require(Kind.NUMBER), other).flags(), other)
            return self._like([result])
        are_numbers = all((is_integer(each) or isinstance(each, float)) and each == each for each in bounds)
        require_that(are_numbers and bounds == sorted(bounds), "those bounds")

        def clipped(column: Column) -> Column:
            if column.dtype == "float64":
                return Column.of(xp.clip(column.values, *(None if b is None else float(b) for b in (lower, upper))))
            result = column
            require_that(column.is_numeric and column.dtype.kind != "b", column.dtype)
            for name, bound in (("lt", lower), ("gt", upper)):
                if bound is not None:
                    result = replaced(result, ~_arithmetic.apply(name, column, bound).flags(), bound)
            return result

        return self._by_column(clipped, "clip", lower, upper)


def _add_operator(name: str, is_reflected: bool) -> None:
    own = f"r{name}" if is_reflected else name

    def operate(self: Operators, other: Any) -> Table:
        return self._operate(name, other, is_reflected)

    def method(self: Operators, other: Any, *, axis: Any = None, fill_value: Any = None) -> Table:
        if fill_value is not None and self.ndim == 2 and name in _arithmetic.COMPARISONS:
            raise Unsupported("`fill_value`")
        return self._operate(name, other, is_reflected, {"axis": axis, "fill_value": fill_value})

    def operate_in_place(self: Operators, other: Any) -> Table:
        result = getattr(self, f"__{name}__")(other)
        if result.ndim != self.ndim:
            return result  # type: ignore[no-any-return]
        if self.ndim == 2 and not result._labels.equals(self._labels):
            result = result[self._labels]
        self._columns = reindexed(result, self._index)
        return self

    setattr(Operators, f"__{own}__", native(operate, f"__{own}__"))
    if name not in _arithmetic.LOGIC:
        for spelling in (own, *_SPELLINGS.get(own, ())):
            setattr(Operators, spelling, native(method, spelling))
    if not is_reflected and name not in _arithmetic.COMPARISONS:
        setattr(Operators, f"__i{name}__", operate_in_place)


for _name in (*_arithmetic.COMPARISONS, *_arithmetic.ARITHMETIC, *_arithmetic.LOGIC):
    for _is_reflected in (False,) if _name in _arithmetic.COMPARISONS else (False, True):
        _add_operator(_name, _is_reflected)
