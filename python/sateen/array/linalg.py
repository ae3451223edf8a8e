"""The array API standard's linear algebra, on stacks of matrices."""

import math
from typing import Literal, NamedTuple

import numpy as np
from numpy.linalg import LinAlgError
from numpy.typing import DTypeLike

from sateen import _native
from sateen._native import Array
from sateen.array import _elementwise as each
from sateen.array._creation import arange, eye, tril, triu
from sateen.array._exchange import asarray, asnumpy
from sateen.array._manipulation import broadcast_to, moveaxis, reshape, stack
from sateen.array._products import conjugated, matmul, matrix_transpose, tensordot, vecdot
from sateen.array._types import Axes, finfo

__all__ = [
    "LinAlgError", "cholesky", "cross", "det", "diagonal", "eig", "eigh", "eigvals", "eigvalsh", "inv", "matmul",
    "matrix_norm", "matrix_power", "matrix_rank", "matrix_transpose", "outer", "pinv", "qr", "slogdet", "solve",
    "svd", "svdvals", "tensordot", "trace", "vecdot", "vector_norm",
]  # fmt: skip


class Eigen(NamedTuple):
    eigenvalues: Array
    eigenvectors: Array


class QR(NamedTuple):
    Q: Array
    R: Array


class SignedLogarithm(NamedTuple):
    sign: Array
    logabsdet: Array


class SVD(NamedTuple):
    U: Array
    S: Array
    Vh: Array


def _adjoint(x: Array) -> Array:
    return conjugated(x.mT)


def _floating(x: Array) -> Array:
    return x if x.dtype.kind in "fc" else x.astype(float)


def _identity_for(x: Array) -> Array:
    if x.ndim < 2 or x.shape[-1] != x.shape[-2]:
        raise LinAlgError(f"the matrices must be square, but the shape is {x.shape}")
    return eye(x.shape[-1], dtype=x.dtype, device=x.device)


def cholesky(x: Array, /, *, upper: bool = False) -> Array:
    """It reads only the triangle that it gives."""
    return triu(_native.cholesky(x.mT).mT) if upper else tril(_native.cholesky(x))


def qr(x: Array, /, *, mode: Literal["reduced", "complete"] = "reduced") -> QR:
    if mode not in ("reduced", "complete"):
        raise ValueError(f"mode must be 'reduced' or 'complete', not {mode!r}")
    q, r = _native.qr(x, mode == "complete")
    return QR(q, triu(r))


def svd(x: Array, /, *, full_matrices: bool = True) -> SVD:
    u, values, v = _native.svd(x, True, full_matrices)
    return SVD(u, values, _adjoint(v))


def svdvals(x: Array, /) -> Array:
    return _native.svd(x, False, False)[1]


def eigh(x: Array, /) -> Eigen:
    """It reads only the lower triangle. The values ascend."""
    return Eigen(*_native.eigh(x, True))


def eigvalsh(x: Array, /) -> Array:
    return _native.eigh(x, False)[0]


def eig(x: Array, /) -> Eigen:
    """The host's LAPACK computes this, since the solvers have no method for a general matrix."""
    host = asnumpy(_floating(x))
    dtype = np.result_type(host.dtype, np.complex64)
    return Eigen(*(asarray(part, dtype=dtype, device=x.device, copy=True) for part in np.linalg.eig(host)))


def eigvals(x: Array, /) -> Array:
    """As `eig`, on the host."""
    host = asnumpy(_floating(x))
    return asarray(np.linalg.eigvals(host), dtype=np.result_type(host.dtype, np.complex64), device=x.device, copy=True)


def solve(x1: Array, x2: Array, /) -> Array:
    return _native.solve(x1, x2[:, None])[..., 0] if x2.ndim == 1 else _native.solve(x1, x2)


def inv(x: Array, /) -> Array:
    return _native.solve(x, _identity_for(x))


def _determinant_factors(x: Array) -> Array:
    """U's diagonal, negated wherever rows were swapped."""
    diagonal, pivots = _native.lu_diagonal(x)
    return each.where(pivots == arange(1, x.shape[-1] + 1, dtype=pivots.dtype, device=x.device), diagonal, -diagonal)


def slogdet(x: Array, /) -> SignedLogarithm:
    factors = _determinant_factors(x)
    return SignedLogarithm(each.sign(factors).prod(-1), each.log(abs(factors)).sum(-1))


def det(x: Array, /) -> Array:
    factors = _determinant_factors(x)
    wide = complex if factors.dtype.kind == "c" else float
    product = factors.prod(-1, dtype=wide)
    # A partial product may leave the range of floats although the whole does not.
    by_logarithms = each.sign(factors).prod(-1) * each.exp(each.log(abs(factors.astype(wide))).sum(-1))
    return each.where(each.isfinite(product) & (product != 0), product, by_logarithms).astype(factors.dtype, copy=False)


def _cutoff(x: Array, values: Array, rtol: float | Array | None) -> Array:
    if rtol is None:
        rtol = max(x.shape[-2:]) * finfo(values).eps
    return values[..., :1] * (rtol[..., None] if isinstance(rtol, Array) else rtol)


def matrix_rank(x: Array, /, *, rtol: float | Array | None = None) -> Array:
    values = svdvals(x)
    return (values > _cutoff(x, values, rtol)).sum(-1)


def pinv(x: Array, /, *, rtol: float | Array | None = None) -> Array:
    u, values, vh = svd(x, full_matrices=False)
    inverses = each.where(values > _cutoff(x, values, rtol), 1 / values, 0)
    return (_adjoint(vh) * inverses[..., None, :]) @ _adjoint(u)


def matrix_power(x: Array, n: int, /) -> Array:
    identity = _identity_for(x)
    factor, power = inv(x) if n < 0 else x, None
    for place, bit in enumerate(reversed(f"{abs(n):b}")):
        factor = factor @ factor if place else factor
        if bit == "1":
            power = factor.copy() if power is None else power @ factor
    return broadcast_to(identity, x.shape).copy() if power is None else power


def diagonal(x: Array, /, *, offset: int = 0) -> Array:
    """A view."""
    return _native.diagonal(x, offset)


def trace(x: Array, /, *, offset: int = 0, dtype: DTypeLike | None = None) -> Array:
    return diagonal(x, offset=offset).sum(-1, dtype=dtype)


def outer(x1: Array, x2: Array, /) -> Array:
    if x1.ndim != 1 or x2.ndim != 1:
        raise ValueError(f"outer takes two vectors, not the shapes {x1.shape} and {x2.shape}")
    return x1[:, None] * x2


def cross(x1: Array, x2: Array, /, *, axis: int = -1) -> Array:
    a, b = moveaxis(x1, axis, -1), moveaxis(x2, axis, -1)
    if a.shape[-1] != 3 or b.shape[-1] != 3:
        raise ValueError(f"cross takes vectors of 3 elements, but axis {axis} is not so in {x1.shape} and {x2.shape}")
    return stack([a[..., i] * b[..., j] - a[..., j] * b[..., i] for i, j in ((1, 2), (2, 0), (0, 1))], axis=axis)


def _greatest(x: Array, axis: Axes, keepdims: bool = False) -> Array:
    """Of numbers that are not negative, and so 0 of none."""
    return x.max(axis, keepdims=keepdims) if x.size else x.sum(axis, keepdims=keepdims)


def vector_norm(x: Array, /, *, axis: Axes = None, keepdims: bool = False, ord: float = 2) -> Array:
    if ord == 2:
        return each.sqrt(_native.sum_of_squares(x, axis, keepdims))
    sizes = abs(_floating(x))
    if ord == math.inf:
        return _greatest(sizes, axis, keepdims)
    if ord == -math.inf:
        return sizes.min(axis, keepdims=keepdims)
    if ord in (0, 1):
        return (sizes if ord else sizes != 0).sum(axis, dtype=sizes.dtype, keepdims=keepdims)
    return (sizes**ord).sum(axis, keepdims=keepdims) ** (1 / ord)


def matrix_norm(x: Array, /, *, keepdims: bool = False, ord: float | Literal["fro", "nuc"] = "fro") -> Array:
    stack_shape = x.mT.shape[:-2]
    if ord == "fro":
        norms = vector_norm(x, axis=(-2, -1))
    elif ord == "nuc":
        norms = svdvals(x).sum(-1)
    elif ord in (1, -1, 2, -2, math.inf, -math.inf):
        sizes = svdvals(x) if abs(ord) == 2 else vector_norm(x, axis=-2 if abs(ord) == 1 else -1, ord=1)
        norms = _greatest(sizes, -1) if ord > 0 else sizes.min(-1)
    else:
        raise ValueError(f"a matrix has no norm of order {ord!r}")
    return reshape(norms, (*stack_shape, 1, 1)) if keepdims else norms
