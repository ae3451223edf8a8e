"""The products that both the main namespace and `linalg` have."""

import math
from collections.abc import Sequence

from sateen import _native
from sateen._native import Array
from sateen.array._elementwise import conj
from sateen.array._manipulation import axes_of, moveaxis, permute_dims, reshape


def matmul(x1: Array, x2: Array, /) -> Array:
    return _native.matmul(x1, x2)


def matrix_transpose(x: Array, /) -> Array:
    return x.mT


def conjugated(x: Array) -> Array:
    return conj(x) if x.dtype.kind == "c" else x


def vecdot(x1: Array, x2: Array, /, *, axis: int = -1) -> Array:
    if axis != -1 or not x1.ndim or not x2.ndim:
        x1, x2 = moveaxis(x1, axis, -1), moveaxis(x2, axis, -1)
    if x1.shape[-1] != x2.shape[-1]:
        raise ValueError(f"vectors of {x1.shape[-1]} and {x2.shape[-1]} elements have no dot product")
    return _native.sum_of_products(conjugated(x1), x2, -1)


def tensordot(x1: Array, x2: Array, /, *, axes: int | tuple[Sequence[int], Sequence[int]] = 2) -> Array:
    first, second = axes if isinstance(axes, Sequence) else (range(-axes, 0), range(axes))
    first, second = axes_of(x1, first), axes_of(x2, second)
    summed = [x1.shape[axis] for axis in first]
    if summed != [x2.shape[axis] for axis in second]:
        raise ValueError(f"the axes {first} of shape {x1.shape} do not match the axes {second} of shape {x2.shape}")
    left = permute_dims(x1, [*(axis for axis in range(x1.ndim) if axis not in first), *first])
    right = permute_dims(x2, [*second, *(axis for axis in range(x2.ndim) if axis not in second)])
    rows, columns, depth = left.shape[: x1.ndim - len(first)], right.shape[len(second) :], math.prod(summed)
    product = reshape(left, (math.prod(rows), depth)) @ reshape(right, (depth, math.prod(columns)))
    return reshape(product, rows + columns)
