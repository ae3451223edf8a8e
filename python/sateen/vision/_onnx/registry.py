"""The operators by name, and what their functions share.

A function takes a node's inputs by place and its attributes by name, so what later versions of an operator turned from
an attribute into an input is one parameter. It may also ask for `opset`, and for `outputs`, their number.
"""

import dataclasses
import math
from collections.abc import Callable, Collection, Iterable
from typing import Any, TypeVar

import numpy as np

# An array of Sateen's or of NumPy's.
Tensor = Any
Function = TypeVar("Function", bound=Callable[..., Any])


@dataclasses.dataclass(frozen=True)
class Operator:
    function: Callable[..., Any]
    # The inputs that steer it, which it takes as NumPy's arrays.
    steering: Collection[int]
    # It also works on NumPy's arrays, and so shapes are worked out with no trip to the device.
    works_on_host: bool
    # Says what is not supported in a node's attributes.
    objection: Callable[[dict[str, Any]], str | None] | None


OPERATORS: dict[str, Operator] = {}


def operator(
    *names: str,
    steering: Collection[int] = (),
    works_on_host: bool = False,
    objection: Callable[[dict[str, Any]], str | None] | None = None,
) -> Callable[[Function], Function]:
    def register(function: Function) -> Function:
        OPERATORS.update(dict.fromkeys(names, Operator(function, steering, works_on_host, objection)))
        return function

    return register


def one_of(**choices: Collection[Any]) -> Callable[[dict[str, Any]], str | None]:
    """Objects to any other value of those attributes."""

    def objection(given: dict[str, Any]) -> str | None:
        return next(
            (f"{name}={given[name]!r}" for name in choices if name in given and given[name] not in choices[name]), None
        )

    return objection


def library(x: Tensor) -> Any:
    return x.__array_namespace__()


def numbers(given: Any) -> list[Any]:
    return [] if given is None else np.ravel(given).tolist()


def require_size(shape: Iterable[float]) -> None:
    """For an operator whose result may be far larger than its inputs."""
    if not math.prod(max(abs(each), 1) for each in shape) < 2**31:
        raise ValueError("its result is past the limit of 2^31 elements")


def along(axis: int, part: slice) -> tuple[slice, ...]:
    return (slice(None),) * axis + (part,)


def axis_in(axis: int, rank: int) -> int:
    return np.lib.array_utils.normalize_axis_index(axis, rank)


def has_channels_last(x: Tensor) -> bool:
    return bool(x.ndim == 4 and x.shape[1] > 1 and x.strides[1] < x.strides[3])


def keeping_layout(function: Callable[..., Tensor], *operands: Tensor) -> Tensor:
    """For a function of each element. Where an operand has its channels last in memory, so has the result."""
    if not any(map(has_channels_last, operands)) or any(each.ndim > 4 for each in operands):
        return function(*operands)
    turned = (each[(None,) * (4 - each.ndim)].transpose(0, 2, 3, 1) for each in operands)
    return function(*turned).transpose(0, 3, 1, 2)
