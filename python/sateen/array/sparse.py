"""Matrices in compressed sparse rows, with the names of SciPy's."""

import operator
from typing import Any, TypeAlias, overload

import numpy as np
from numpy.typing import DTypeLike

from sateen import _native
from sateen._devices import Device, DeviceLike
from sateen._installation import require
from sateen._native import Array, Format, SparseArrays
from sateen.array._creation import ones
from sateen.array._exchange import asarray, asnumpy
from sateen.array._manipulation import axes_of
from sateen.array._sorting import nonzero
from sateen.array._types import DType, Number, result_type

__all__ = ["csr_array", "csr_matrix"]

Extents: TypeAlias = tuple[int, int]

_NUMBERS = (int, float, complex, np.number)


def _as_values(given: object, dtype: DTypeLike | None, device: DeviceLike) -> Array:
    values = asarray(given, dtype=dtype, device=device)
    if values.dtype.char in "fdFD":
        return values
    if dtype is not None:
        raise TypeError(f"a sparse matrix holds float32, float64, complex64 or complex128, not {values.dtype}")
    return values.astype(result_type(values, "float32") if values.dtype.kind == "f" else float)


def _as_indices(given: object, name: str, device: Device, end: int | None) -> tuple[Array, int]:
    """Also gives `end`, or what it must at least be."""
    indices = asarray(given, device=device)
    if indices.ndim != 1 or (indices.size and indices.dtype.kind not in "iu"):
        raise ValueError(f"the {name} must be a line of integers, not {indices.dtype} of shape {indices.shape}")
    least, most = (int(indices.min()), int(indices.max())) if indices.size else (0, -1)
    if least < 0 or (end is not None and most >= end):
        raise ValueError(f"the {name} include {least if least < 0 else most}, which is out of range")
    return indices.astype("int32" if indices.dtype == "int32" else "int64"), most + 1 if end is None else end


def _from_parts(
    parts: tuple[Any, ...], shape: Extents | None, dtype: DTypeLike | None, device: DeviceLike
) -> SparseArrays:
    values = _as_values(parts[0], dtype, device).copy()
    rows, columns = shape or (None, None)
    if len(parts) == 2:
        form, (outer, rows) = Format.COO, _as_indices(parts[1][0], "rows", values.device, rows)
        inner, columns = _as_indices(parts[1][1], "columns", values.device, columns)
        is_whole = outer.size == values.size
    else:
        form, (outer, _) = Format.CSR, _as_indices(parts[2], "offsets", values.device, values.size + 1)
        inner, columns = _as_indices(parts[1], "columns", values.device, columns)
        rows = outer.size - 1 if rows is None else rows
        is_whole = outer.size == rows + 1 > 0 and (int(outer[0]), int(outer[-1])) == (0, values.size)
        if (outer[1:] < outer[:-1]).any():
            raise ValueError("the offsets of rows cannot decrease")
    if not is_whole or values.shape != inner.shape:
        raise ValueError(f"values of shape {values.shape} do not match the indices of a {rows} by {columns} matrix")
    return SparseArrays(form, rows, columns, outer, inner, values)


def _from_dense(dense: Array) -> SparseArrays:
    if dense.ndim != 2:
        raise ValueError(f"a sparse matrix has two dimensions, not the shape {dense.shape}")
    rows, columns = nonzero(dense)
    return SparseArrays(Format.COO, dense.shape[0], dense.shape[1], rows, columns, dense[rows, columns])


class csr_array:
    """From a dense array, a SciPy sparse matrix, `(data, (rows, columns))` or `(data, indices, indptr)`.

    Rows are sorted, repeated entries are added up, and integers become float64.
    """

    __array_priority__ = 200

    def __init__(
        self, given: Any, /, shape: Extents | None = None, dtype: DTypeLike | None = None, device: DeviceLike = None
    ) -> None:
        if shape is not None:
            shape = operator.index(shape[0]), operator.index(shape[1])
            if min(shape) < 0 or shape[0].bit_length() + shape[1].bit_length() > 63:
                raise ValueError(f"a sparse matrix cannot have the shape {shape}")
        if hasattr(given, "tocsr"):
            given = given.tocsr()
            shape, given = shape or given.shape, (given.data, given.indices, given.indptr)
        if isinstance(given, tuple) and len(given) in (2, 3) and not isinstance(given[0], int):
            entries = _from_parts(given, shape, dtype, device)
        else:
            entries = _from_dense(_as_values(given, dtype, device))
            if shape not in (None, (entries.rows, entries.columns)):
                raise ValueError(f"a matrix of shape {(entries.rows, entries.columns)} cannot take the shape {shape}")
        self._arrays = _native.sparse_sum([entries])

    @classmethod
    def _of(cls, arrays: SparseArrays) -> "csr_array":
        matrix = cls.__new__(cls)
        matrix._arrays = arrays
        return matrix

    def _with(self, values: Array, *, transposed: bool = False) -> SparseArrays:
        rows, columns = self.shape[:: -1 if transposed else 1]
        form = Format.CSC if transposed else Format.CSR
        return SparseArrays(form, rows, columns, self._arrays.outer, self._arrays.inner, values)

    def _as(self, dtype: DType, *, transposed: bool = False) -> SparseArrays:
        return self._with(self.data.astype(dtype, copy=False), transposed=transposed)

    @property
    def data(self) -> Array:
        """The values, which may be changed in place."""
        return self._arrays.values

    @property
    def indices(self) -> Array:
        """A copy."""
        return self._arrays.inner.copy()

    @property
    def indptr(self) -> Array:
        """A copy."""
        return self._arrays.outer.copy()

    @property
    def shape(self) -> Extents:
        return self._arrays.rows, self._arrays.columns

    @property
    def nnz(self) -> int:
        return self.data.size

    @property
    def dtype(self) -> DType:
        return self.data.dtype

    @property
    def device(self) -> Device:
        return self.data.device

    @property
    def T(self) -> "csr_array":
        return self._of(_native.sparse_sum([self._as(self.dtype, transposed=True)]))

    def astype(self, dtype: DTypeLike) -> "csr_array":
        return self._of(self._with(_as_values(self.data.astype(dtype), dtype, None)))

    def to_device(self, device: DeviceLike, /) -> "csr_array":
        parts = (each.to_device(device) for each in (self._arrays.outer, self._arrays.inner, self.data))
        return self._of(SparseArrays(Format.CSR, *self.shape, *parts))

    def tocsr(self) -> "csr_array":
        return self

    def toarray(self) -> Array:
        return _native.sparse_to_dense(self._arrays)

    def to_scipy(self) -> Any:
        parts = tuple(asnumpy(each) for each in (self.data, self._arrays.inner, self._arrays.outer))
        return require("scipy.sparse", "scipy").csr_array(parts, shape=self.shape)

    def sum(self, axis: int | None = None) -> Array:
        if axis is None:
            return self.data.sum()
        (axis,) = axes_of(self.data[:, None], axis)
        units = ones(self.shape[axis], dtype=self.dtype, device=self.device)
        return self @ units if axis else units @ self

    def _times(self, dense: Array, *, transposed: bool) -> Array:
        if dense.ndim not in (1, 2) or dense.shape[0] != self.shape[not transposed]:
            shapes = (dense.shape[::-1], self.shape) if transposed else (self.shape, dense.shape)
            raise ValueError(f"matmul cannot multiply the shapes {shapes[0]} and {shapes[1]}")
        dtype = self.dtype if dense.dtype == self.dtype else result_type(self.dtype, dense)
        right = dense.astype(dtype, copy=False)
        product = _native.sparse_times_dense(
            self._as(dtype, transposed=transposed), right[:, None] if dense.ndim == 1 else right
        )
        return product[:, 0] if dense.ndim == 1 else product

    @overload
    def __matmul__(self, other: Array) -> Array: ...
    @overload
    def __matmul__(self, other: "csr_array") -> "csr_array": ...
    def __matmul__(self, other: "Array | csr_array") -> "Array | csr_array":
        if isinstance(other, Array):
            return self._times(other, transposed=False)
        if not isinstance(other, csr_array):
            raise TypeError(
                f"a sparse matrix multiplies a device's array or another of its kind, not {type(other).__name__}"
            )
        if self.shape[1] != other.shape[0]:
            raise ValueError(f"matmul cannot multiply the shapes {self.shape} and {other.shape}")
        dtype = result_type(self.dtype, other.dtype)
        return self._of(_native.sparse_product(self._as(dtype), other._as(dtype)))

    def __rmatmul__(self, other: Array) -> Array:
        return self._times(other.T, transposed=True).T if isinstance(other, Array) else NotImplemented

    def __add__(self, other: "csr_array") -> "csr_array":
        if not isinstance(other, csr_array):
            return NotImplemented
        if other.shape != self.shape:
            raise ValueError(f"sparse matrices of shapes {self.shape} and {other.shape} cannot be added")
        dtype = result_type(self.dtype, other.dtype)
        return self._of(_native.sparse_sum([self._as(dtype), other._as(dtype)]))

    def __sub__(self, other: "csr_array") -> "csr_array":
        return self + -other if isinstance(other, csr_array) else NotImplemented

    def __neg__(self) -> "csr_array":
        return self._of(self._with(-self.data))

    def __mul__(self, factor: Number) -> "csr_array":
        return self._of(self._with(self.data * factor)) if isinstance(factor, _NUMBERS) else NotImplemented

    __rmul__ = __mul__

    def __truediv__(self, divisor: Number) -> "csr_array":
        return self._of(self._with(self.data / divisor)) if isinstance(divisor, _NUMBERS) else NotImplemented

    def __reduce__(self) -> tuple[type["csr_array"], tuple[tuple[Array, Array, Array], Extents]]:
        return csr_array, ((self.data, self._arrays.inner, self._arrays.outer), self.shape)

    def __repr__(self) -> str:
        return (
            f"<{self.shape[0]} by {self.shape[1]} csr_array of {self.dtype} with {self.nnz} entries, on {self.device}>"
        )


csr_matrix = csr_array
