"""Operators on each element, and products of matrices."""

import functools
import inspect
import math
from collections.abc import Callable
from typing import Any

import numpy as np

from sateen import _vision
from sateen import array as xp
from sateen._vision import Function
from sateen.vision._onnx.registry import Tensor, keeping_layout, library, one_of, operator

_SAME = {
    "Abs": "abs", "Add": "add", "And": "logical_and", "Ceil": "ceil", "Cos": "cos", "Equal": "equal", "Exp": "exp",
    "Floor": "floor", "Greater": "greater", "GreaterOrEqual": "greater_equal", "IsNaN": "isnan", "Less": "less",
    "LessOrEqual": "less_equal", "Log": "log", "Mul": "multiply", "Neg": "negative", "Not": "logical_not",
    "Or": "logical_or", "Reciprocal": "reciprocal", "Round": "round", "Sign": "sign", "Sin": "sin", "Sqrt": "sqrt",
    "Sub": "subtract", "Tanh": "tanh", "Where": "where", "Xor": "logical_xor",
}  # fmt: skip
_FOLDED = {"Max": "maximum", "Min": "minimum", "Sum": "add"}


def _each_element(name: str, folds: bool) -> Callable[..., Tensor]:
    def apply(*operands: Tensor) -> Tensor:
        function = functools.partial(keeping_layout, getattr(library(operands[0]), name))
        return functools.reduce(function, operands) if folds else function(*operands)

    return apply


for _name, _function in (_SAME | _FOLDED).items():
    operator(_name, works_on_host=True)(_each_element(_function, _name in _FOLDED))


@operator("Mean")
def _mean(*operands: Tensor) -> Tensor:
    return functools.reduce(xp.add, operands) / len(operands)


@operator("Mod", works_on_host=True)
def _remainder(a: Tensor, b: Tensor, *, fmod: int = 0) -> Tensor:
    if not fmod:
        return a % b
    rest = abs(a) % abs(b)
    return library(a).copysign(rest, a) if a.dtype.kind == "f" else rest * library(a).sign(a)


@operator("Div", works_on_host=True)
def _divide(a: Tensor, b: Tensor) -> Tensor:
    if a.dtype.kind == "f":
        return keeping_layout(library(a).divide, a, b)
    return a // b + ((a % b != 0) & ((a < 0) != (b < 0)))


@operator("Pow", works_on_host=True)
def _power(x: Tensor, exponent: Tensor) -> Tensor:
    return keeping_layout(lambda a, b: (a**b).astype(x.dtype, copy=False), x, exponent)


@operator("PRelu")
def _parametric(x: Tensor, slope: Tensor) -> Tensor:
    return keeping_layout(lambda x, slope: xp.where(x < 0, x * slope, x), x, slope)


def _limit(given: Any, otherwise: float) -> float:
    return otherwise if given is None else float(np.asarray(given).item())


# From a node's attributes to the kernel's function and its two numbers.
ACTIVATIONS: dict[str, Callable[..., tuple[Function, float, float]]] = {
    "Clip": lambda min=None, max=None: (Function.clip, _limit(min, -math.inf), _limit(max, math.inf)),
    "Elu": lambda *, alpha=1: (Function.elu, alpha, 1),
    "Erf": lambda: (Function.erf, 0, 0),
    "Gelu": lambda *, approximate="none": (Function.gelu_tanh if approximate == "tanh" else Function.gelu, 0, 0),
    "HardSigmoid": lambda *, alpha=0.2, beta=0.5: (Function.hard_sigmoid, alpha, beta),
    "HardSwish": lambda *, alpha=1 / 6, beta=0.5: (Function.hard_swish, alpha, beta),
    "LeakyRelu": lambda *, alpha=0.01: (Function.leaky_relu, alpha, 0),
    "Mish": lambda: (Function.mish, 0, 0),
    "Relu": lambda: (Function.clip, 0, math.inf),
    "Selu": lambda *, alpha=1.6732632, gamma=1.050701: (Function.elu, alpha, gamma),
    "Sigmoid": lambda: (Function.sigmoid, 0, 0),
    "Softplus": lambda: (Function.softplus, 0, 0),
    "Swish": lambda *, alpha=1: (Function.swish, alpha, 0),
}


def _activation(describe: Callable[..., tuple[Function, float, float]]) -> Callable[..., Tensor]:
    def apply(x: Tensor, *limits: Any, **attributes: Any) -> Tensor:
        function, a, b = describe(*limits, **attributes)
        if function is not Function.clip or x.dtype in (np.float32, np.float16):
            return _vision.activate(x, _vision.Activation(function, a, b), False)
        # Integers and doubles keep their limits exactly.
        for pick, limit, exact in zip((xp.maximum, xp.minimum), (a, b), (*limits, None, None), strict=False):
            if math.isfinite(limit):
                x = pick(x, x.dtype.type(limit if exact is None else exact.item()))
        return x

    first = inspect.Parameter("x", inspect.Parameter.POSITIONAL_ONLY)
    apply.__signature__ = inspect.Signature([first, *inspect.signature(describe).parameters.values()])  # type: ignore[attr-defined]
    return apply


for _name, _describe in ACTIVATIONS.items():
    operator(_name, steering=(1, 2), objection=one_of(approximate=("none", "tanh")))(_activation(_describe))

operator("MatMul")(lambda a, b: a @ b)


@operator("Gemm")
def _gemm(
    a: Tensor, b: Tensor, c: Tensor = None, *, alpha: float = 1, beta: float = 1, transA: int = 0, transB: int = 0
) -> Tensor:
    product = (a.mT if transA and a.ndim > 1 else a) @ (b.T if transB else b)
    product = product if alpha == 1 else product * alpha
    return (product if c is None or beta == 0 else product + (c if beta == 1 else c * beta)).astype(a.dtype, copy=False)
