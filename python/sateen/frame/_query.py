"""The expressions of `DataFrame.query`. They are walked as Python's syntax, and never run as Python."""

import ast
import functools
import io
import operator
import tokenize
from collections.abc import Callable, Mapping
from typing import Any

from sateen.frame._dataframe import DataFrame
from sateen.frame._fallback import Unsupported, require_that
from sateen.frame._series import Series

_VARIABLE = "__variable_"
# As in pandas, these bind as loosely as the words do.
_WORDS = {"&": " and ", "|": " or ", "@": f" {_VARIABLE}"}
_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: operator.pow,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.And: operator.and_,
    ast.Or: operator.or_,
    ast.USub: operator.neg,
    ast.Not: operator.invert,
    ast.Invert: operator.invert,
}


@functools.lru_cache(maxsize=256)
def _parse(text: str) -> ast.expr:
    try:
        words = [token.string for token in tokenize.generate_tokens(io.StringIO(text).readline)]
        return ast.parse("".join(_WORDS.get(word, f"{word} ") for word in words).strip(), mode="eval").body
    except (SyntaxError, tokenize.TokenError):
        raise Unsupported("that syntax") from None


def _compared(operation: ast.cmpop, left: Any, right: Any) -> Any:
    is_list = isinstance(right, list | tuple)
    if isinstance(operation, ast.In | ast.NotIn) or (is_list and isinstance(operation, ast.Eq | ast.NotEq)):
        require_that(isinstance(left, Series) and (is_list or isinstance(right, Series | set)), "that membership")
        return left.isin(right) if isinstance(operation, ast.In | ast.Eq) else ~left.isin(right)
    require_that(type(operation) in _OPERATORS and not isinstance(left, list | tuple), "that comparison")
    return _OPERATORS[type(operation)](left, right)


def evaluate(frame: DataFrame, text: str, variables: Mapping[str, Any]) -> Any:
    def value_of(node: ast.expr) -> Any:
        match node:
            case ast.Constant(value):
                return value
            case ast.Name(name) if name.startswith(_VARIABLE) and name.removeprefix(_VARIABLE) in variables:
                return variables[name.removeprefix(_VARIABLE)]
            case ast.Name(name) if name in frame:
                return frame[name]
            case ast.List(items) | ast.Tuple(items):
                return [value_of(each) for each in items]
            case ast.UnaryOp(operation, operand) if type(operation) in _OPERATORS:
                return _OPERATORS[type(operation)](value_of(operand))
            case ast.BinOp(left, operation, right) if type(operation) in _OPERATORS:
                return _OPERATORS[type(operation)](value_of(left), value_of(right))
            case ast.BoolOp(operation, operands):
                return functools.reduce(_OPERATORS[type(operation)], map(value_of, operands))
            case ast.Compare(first, operations, others):
                sides = [value_of(each) for each in (first, *others)]
                return functools.reduce(operator.and_, map(_compared, operations, sides, sides[1:]))
        raise Unsupported(ast.unparse(node).replace(_VARIABLE, "@"))

    require_that(isinstance(text, str), "what is no string")
    return value_of(_parse(text))
