"""Functions of each element, with the array API standard's meaning."""

import builtins
from collections.abc import Callable
from typing import TypeVar

from sateen import _native
from sateen._native import Array
from sateen.array._creation import zeros_like
from sateen.array._types import Number, iinfo

Function = TypeVar("Function", bound=Callable[..., Array])


def _named(function: Function, name: str) -> Function:
    function.__name__ = function.__qualname__ = name
    function.__doc__ = f"The array API standard's `{name}`, of each element."
    return function


def _unary(name: str) -> Callable[[Array], Array]:
    native = _native.unary[name]
    return _named(lambda x, /: native(x), name)


def _binary(name: str) -> Callable[[Array | Number, Array | Number], Array]:
    native = _native.binary[name]
    return _named(lambda x1, x2, /: native(x1, x2), name)


abs = _unary("abs")
acos = _unary("acos")
acosh = _unary("acosh")
asin = _unary("asin")
asinh = _unary("asinh")
atan = _unary("atan")
atanh = _unary("atanh")
bitwise_invert = _unary("bitwise_invert")
ceil = _unary("ceil")
conj = _unary("conj")
cos = _unary("cos")
cosh = _unary("cosh")
exp = _unary("exp")
expm1 = _unary("expm1")
floor = _unary("floor")
isfinite = _unary("isfinite")
isinf = _unary("isinf")
isnan = _unary("isnan")
log = _unary("log")
log1p = _unary("log1p")
log2 = _unary("log2")
log10 = _unary("log10")
negative = _unary("negative")
round = _unary("round")
sign = _unary("sign")
signbit = _unary("signbit")
sin = _unary("sin")
sinh = _unary("sinh")
sqrt = _unary("sqrt")
tan = _unary("tan")
tanh = _unary("tanh")
trunc = _unary("trunc")

add = _binary("add")
atan2 = _binary("atan2")
bitwise_and = _binary("bitwise_and")
bitwise_left_shift = _binary("bitwise_left_shift")
bitwise_or = _binary("bitwise_or")
bitwise_right_shift = _binary("bitwise_right_shift")
bitwise_xor = _binary("bitwise_xor")
copysign = _binary("copysign")
divide = _binary("divide")
equal = _binary("equal")
floor_divide = _binary("floor_divide")
greater = _binary("greater")
greater_equal = _binary("greater_equal")
hypot = _binary("hypot")
less = _binary("less")
less_equal = _binary("less_equal")
logaddexp = _binary("logaddexp")
maximum = _binary("maximum")
minimum = _binary("minimum")
multiply = _binary("multiply")
nextafter = _binary("nextafter")
not_equal = _binary("not_equal")
pow = _binary("pow")
remainder = _binary("remainder")
subtract = _binary("subtract")


def _truth(x: Array | Number) -> Array | bool:
    if isinstance(x, Array):
        return x if x.dtype.kind == "b" else x != 0
    return bool(x)


def logical_and(x1: Array | Number, x2: Array | Number, /) -> Array:
    return bitwise_and(_truth(x1), _truth(x2))


def logical_or(x1: Array | Number, x2: Array | Number, /) -> Array:
    return bitwise_or(_truth(x1), _truth(x2))


def logical_xor(x1: Array | Number, x2: Array | Number, /) -> Array:
    return bitwise_xor(_truth(x1), _truth(x2))


def logical_not(x: Array, /) -> Array:
    return equal(x, False)


def positive(x: Array, /) -> Array:
    return x.copy()


def reciprocal(x: Array, /) -> Array:
    return divide(1, x)


def square(x: Array, /) -> Array:
    return multiply(x, x)


def real(x: Array, /) -> Array:
    """A view."""
    return _native.part_of(x, False) if x.dtype.kind == "c" else x


def imag(x: Array, /) -> Array:
    """A view of a complex array."""
    return _native.part_of(x, True) if x.dtype.kind == "c" else zeros_like(x)


def clip(x: Array, /, min: Array | float | None = None, max: Array | float | None = None) -> Array:
    """The result has the type of `x`."""
    clipped = x
    for bound, limit in ((min, maximum), (max, minimum)):
        if isinstance(bound, int) and x.dtype.kind in "iu":
            bound = builtins.min(builtins.max(bound, iinfo(x).min), iinfo(x).max)
        if bound is not None:
            clipped = limit(clipped, bound)
    return clipped if clipped is not x and clipped.dtype == x.dtype else _native.converted(clipped, x.dtype)


def where(condition: Array, x1: Array | Number, x2: Array | Number, /) -> Array:
    return _native.where(condition, x1, x2)
