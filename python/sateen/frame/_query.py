"""The expressions of `DataFrame.query` and `eval`. They are walked as Python's syntax, and never compiled as Python.

Operators on numbers only build an expression of the engine's, which then makes one pass over the rows.
"""

import ast
import datetime
import functools
import operator
import re
import sys
from collections import ChainMap
from collections.abc import Hashable, Mapping
from typing import Any, NamedTuple

import numpy as np

from sateen._frame import Expression
from sateen.frame import _arithmetic
from sateen.frame._arithmetic import COMPARISONS, expression_of, is_number
from sateen.frame._column import Column, Kind
from sateen.frame._dataframe import DataFrame
from sateen.frame._fallback import Unsupported, from_host, pd, report, require_that, to_host
from sateen.frame._series import Series

_VARIABLE, _QUOTED = "__variable_", "__quoted_"
_WORDS = re.compile(r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|`(?:``|[^`])*`|[&|@]""")
# As in pandas, these bind as loosely as the words do.
_SPELLINGS = {"&": " and ", "|": " or ", "@": f" {_VARIABLE}"}
# Each operator's name here, and the engine's.
_OPERATORS: dict[type, tuple[str, str]] = {
    ast.Add: ("add", "add"),
    ast.Sub: ("sub", "subtract"),
    ast.Mult: ("mul", "multiply"),
    ast.Div: ("truediv", "divide"),
    ast.FloorDiv: ("floordiv", "floor_divide"),
    ast.Mod: ("mod", "remainder"),
    ast.Pow: ("pow", "pow"),
    ast.Eq: ("eq", "equal"),
    ast.NotEq: ("ne", "not_equal"),
    ast.Lt: ("lt", "less"),
    ast.LtE: ("le", "less_equal"),
    ast.Gt: ("gt", "greater"),
    ast.GtE: ("ge", "greater_equal"),
    ast.And: ("and", "bitwise_and"),
    ast.Or: ("or", "bitwise_or"),
}
_FUNCTIONS = {
    *("abs", "ceil", "floor", "sqrt", "exp", "expm1", "log", "log10", "log1p"),
    *(f"{prefix}{name}{suffix}" for name in ("sin", "cos", "tan") for prefix in ("", "arc") for suffix in ("", "h")),
}
_CONSTANTS = {"inf": np.inf, "Inf": np.inf, "Timestamp": pd.Timestamp, "datetime": datetime.datetime}


class _Fused(NamedTuple):
    """A Series that is not computed yet."""

    expression: Expression
    name: Hashable


def _respelled(word: re.Match[str]) -> str:
    if word[0][0] == "`":
        return f" {_QUOTED}{word[0][1:-1].replace('``', '`').encode().hex()} "
    return _SPELLINGS.get(word[0], word[0])


@functools.lru_cache(maxsize=256)
def _parse(line: str) -> ast.stmt:
    try:
        (statement,) = ast.parse(_WORDS.sub(_respelled, line).strip()).body
    except (SyntaxError, ValueError):
        raise Unsupported("that syntax") from None
    return statement


def _label(name: str) -> str:
    return bytes.fromhex(name.removeprefix(_QUOTED)).decode() if name.startswith(_QUOTED) else name


def _dtype_of(expression: Expression) -> np.dtype[Any]:
    return np.dtype(expression.type_name)


def _shared_name(*sides: Any) -> Hashable:
    names = [each.name for each in sides if isinstance(each, Series | _Fused)]
    return names[0] if names[0] == names[-1] else None


class _Evaluator:
    def __init__(self, frame: DataFrame, variables: Mapping[str, Any]) -> None:
        self._frame, self._variables = frame, variables

    def value_of(self, node: ast.expr) -> Any:
        return self._computed(self._walk(node))

    def _computed(self, value: Any) -> Any:
        if not isinstance(value, _Fused):
            return value
        return Series._of(Column.of(value.expression.evaluate()), self._frame._index, value.name)

    def _operand(self, value: Any) -> Any:
        """A column for a Series with the frame's rows."""
        return value._column if isinstance(value, Series) and value._index._is_like(self._frame._index) else value

    def _expression(self, value: Any) -> Expression | None:
        if isinstance(value, _Fused):
            return value.expression
        if isinstance(column := self._operand(value), Column):
            return Expression(column.values) if column.kind is Kind.NUMBER else None
        return expression_of(value) if is_number(value) and not (type(value) is int and abs(value) >> 63) else None

    def _fused(self, name: str, spelling: str, left: Any, right: Any) -> Expression | None:
        if not isinstance(left, Series | _Fused) and not isinstance(right, Series | _Fused):
            return None
        x, y = self._expression(left), self._expression(right)
        if x is None or y is None:
            are_times = name in COMPARISONS and not any(isinstance(each, _Fused) for each in (left, right))
            ticks = _arithmetic.comparable_ticks(name, self._operand(left), self._operand(right)) if are_times else None
            return None if ticks is None else expression_of(ticks[0]).binary(spelling, expression_of(ticks[1]))
        kinds = _dtype_of(x).kind + _dtype_of(y).kind
        if not _arithmetic.is_like_numpy(name, kinds):
            return None
        # A zero divisor would make floats of the integers, and a negative exponent is an error.
        if "f" not in kinds and name in ("floordiv", "mod", "pow"):
            return x.binary(spelling, y) if is_number(right) and right > 0 else None
        if name == "floordiv" and "float32" in (x.type_name, y.type_name) and not (is_number(right) and right):
            return None
        if _arithmetic.is_root_or_reciprocal(name, kinds, right):
            return x.unary("sqrt") if right > 0 else expression_of(1).binary("divide", x)
        return x.binary(spelling, y)

    def _binary(self, operation: ast.AST, left: Any, right: Any) -> Any:
        require_that(type(operation) in _OPERATORS, "that operator")
        name, spelling = _OPERATORS[type(operation)]
        left, right = _arithmetic.as_operand(name, left), _arithmetic.as_operand(name, right)
        if (fused := self._fused(name, spelling, left, right)) is not None:
            return _Fused(fused, _shared_name(left, right))
        return _arithmetic.OPERATORS[name](self._computed(left), self._computed(right))

    def _unary(self, operation: ast.unaryop, value: Any) -> Any:
        if isinstance(operation, ast.UAdd):
            return value
        is_minus, x = isinstance(operation, ast.USub), None if is_number(value) else self._expression(value)
        if x is not None and _dtype_of(x).kind in ("iuf" if is_minus else "biu"):
            return _Fused(x.unary("negative" if is_minus else "bitwise_invert"), value.name)
        return (operator.neg if is_minus else operator.invert)(self._computed(value))

    def _function(self, name: str, value: Any) -> Any:
        x = None if is_number(value) else self._expression(value)
        # NumPy would give halves for narrower numbers.
        if x is not None and (_dtype_of(x).itemsize > 1 or name == "abs"):
            return _Fused(x.unary(name.replace("arc", "a")), value.name)
        return abs(value) if name == "abs" else getattr(np, name)(self._computed(value))

    def _compared(self, operation: ast.cmpop, left: Any, right: Any) -> Any:
        is_equality, is_membership = (
            isinstance(operation, ast.Eq | ast.NotEq),
            isinstance(operation, ast.In | ast.NotIn),
        )
        if (is_equality or is_membership) and isinstance(left, list | str):
            left, right = right, left
        is_nullable = isinstance(left, Series) and getattr(left.dtype, "na_value", None) is pd.NA
        if isinstance(right, str) and (is_membership or (is_equality and is_nullable)):
            right = [right]
        if not is_membership and not (is_equality and isinstance(right, list)):
            return self._binary(operation, left, right)
        require_that(isinstance(left, Series | _Fused) and pd.api.types.is_list_like(right), "that membership")
        found = self._computed(left).isin(self._computed(right))
        return found if isinstance(operation, ast.In | ast.Eq) else self._unary(ast.Invert(), found)

    def _named(self, name: str) -> Any:
        frame, label = self._frame, _label(name)
        if name.startswith(_VARIABLE):
            require_that(name.removeprefix(_VARIABLE) in self._variables, "a variable that is not there")
            value = self._variables[name.removeprefix(_VARIABLE)]
            return from_host(value, self._frame._device) if isinstance(value, pd.Series) else value
        if label in frame:
            return frame[label]
        names = frame._index._names
        if label in names or (label == "index" and len(names) == 1):
            place = names.index(label) if label in names else 0
            return Series._of(frame._index._levels[place], frame._index, names[place])
        require_that(name in _CONSTANTS, "a name that no column has")
        return _CONSTANTS[name]

    def _walk(self, node: ast.expr) -> Any:
        match node:
            case ast.Constant(value):
                return value
            case ast.Name(name):
                return self._named(name)
            case ast.List(items) | ast.Tuple(items):
                return [self.value_of(each) for each in items]
            case ast.UnaryOp(operation, operand):
                return self._unary(operation, self._walk(operand))
            case ast.BinOp(left, operation, right):
                return self._binary(operation, self._walk(left), self._walk(right))
            case ast.BoolOp(operation, operands):
                return functools.reduce(functools.partial(self._binary, operation), map(self._walk, operands))
            case ast.Compare(first, operations, others):
                sides = [self._walk(each) for each in (first, *others)]
                outcomes = map(self._compared, operations, sides, sides[1:])
                return functools.reduce(functools.partial(self._binary, ast.And()), outcomes)
            case ast.Call(ast.Name(name), [argument], []) if name in _FUNCTIONS:
                return self._function(name, self._walk(argument))
            case ast.Call(function, arguments, keywords) if all(each.arg for each in keywords):
                options = {str(each.arg): self.value_of(each.value) for each in keywords}
                return self.value_of(function)(*map(self.value_of, arguments), **options)
            case ast.Attribute(owner, name) if not name.startswith("_"):
                return getattr(self.value_of(owner), name)
            case ast.Subscript(owner, key):
                return self.value_of(owner)[self.value_of(key)]
        raise Unsupported("that syntax")


def _run(frame: DataFrame, text: str, variables: Mapping[str, Any]) -> tuple[Any, bool]:
    """Also whether it assigned columns, in which case the result is a new frame."""
    statements = [_parse(line) for line in text.splitlines() if line.strip()]
    if len(statements) == 1 and isinstance(statements[0], ast.Expr):
        return _Evaluator(frame, variables).value_of(statements[0].value), False
    require_that(statements, "no expression")
    frame = frame.copy()
    for statement in statements:
        match statement:
            case ast.Assign([ast.Name(name)], value) if not name.startswith(_VARIABLE):
                frame[_label(name)] = _Evaluator(frame, variables).value_of(value)
            case _:
                raise Unsupported("that statement")
    return frame, True


def _perform(name: str, frame: DataFrame, text: str, options: dict[str, Any]) -> Any:
    # Between the caller and this are the frame's method and the function below.
    caller = sys._getframe(3 + options.pop("level", 0))
    scopes = [options.pop(key, None) for key in ("local_dict", "global_dict")]
    variables = ChainMap(
        *(
            own if given is None else given
            for given, own in zip(scopes, (caller.f_locals, caller.f_globals), strict=True)
        )
    )
    inplace = options.pop("inplace", False)
    try:
        require_that(isinstance(text, str) and options.keys() <= {"engine"}, "those arguments")
        result, assigns = _run(frame, text, variables)
        if name == "query":
            require_that(not assigns and isinstance(result, Series) and result.dtype.kind == "b", "what is no mask")
            result = frame[result]
        elif inplace and not assigns:
            raise ValueError("Cannot operate inplace if there is no assignment")
    except Unsupported as error:
        used = {word: to_host(variables[word]) for word in re.findall(r"@(\w+)", str(text)) if word in variables}
        result = from_host(
            getattr(frame._pandas(), name)(text, local_dict=used, global_dict={}, **options), frame._device
        )
        report(f"DataFrame.{name}", error)
    return frame._become(result) if inplace else result


def query(frame: DataFrame, text: str, options: dict[str, Any]) -> Any:
    return _perform("query", frame, text, options)


def evaluate(frame: DataFrame, text: str, options: dict[str, Any]) -> Any:
    return _perform("eval", frame, text, options)
