"""Calls the sparse library through its C symbols, with NumPy's arrays and SciPy's matrices."""

import contextlib
import ctypes
import functools

import numpy as np
import scipy.sparse as sp

from harness import BUILD

# The vendor's numbers are written out, so that a change to the headers cannot go unseen.
INVALID_VALUE, UNSUPPORTED_MATRIX_TYPE, ZERO_PIVOT, NOT_SUPPORTED = 3, 8, 9, 10
PLAIN, TRANSPOSE, ADJOINT = OPERATIONS = 0, 1, 2
LOWER, UPPER = 0, 1
BY_COLUMN, BY_ROW = ORDERS = 1, 2
WIDTHS = {np.int32: 2, np.int64: 3}
TYPES = {np.float32: 0, np.float64: 1, np.float16: 2, np.int8: 3, np.complex64: 4, np.complex128: 5}
LETTERS = {np.float32: "S", np.float64: "D", np.complex64: "C", np.complex128: "Z"}
PRECISIONS = list(LETTERS)

random = np.random.default_rng(6)


class StatusError(Exception):
    pass


@functools.cache
def symbol(name):
    return ctypes.CDLL(BUILD / "lib" / "libsateen-sparse.so")["sateen_" + name]


def word(argument):
    """Every integer travels in a whole register or stack slot, so one width serves for all."""
    if isinstance(argument, Device):
        return argument.pointer
    if isinstance(argument, np.ndarray):
        return ctypes.c_void_p(argument.ctypes.data)
    return ctypes.c_int64(argument) if isinstance(argument, int | np.integer) else argument


def status_of(name, *arguments):
    return symbol(name)(*map(word, arguments))


def call(name, *arguments):
    if status := status_of(name, *arguments):
        raise StatusError(name, status)


def create(name, *arguments):
    made = ctypes.c_void_p()
    call(name, ctypes.byref(made), *arguments)
    # The object keeps its arrays alive.
    made.arrays = [argument for argument in arguments if isinstance(argument, Device)]
    return made


@functools.cache
def handle():
    return create("cusparseCreate")


def sparse(name, *arguments):
    call("cusparse" + name, handle(), *arguments)


def buffer_for(name, *arguments):
    size = np.zeros(1, np.int64)
    sparse(name, *arguments, size)
    return Device(np.full(size[0] + 16, 0xAB, np.uint8))


class Device:
    """A copy of an array in device memory, which is never freed."""

    def __init__(self, array, dtype=None):
        array = np.ascontiguousarray(array, dtype)
        self.shape, self.dtype, self.pointer = array.shape, array.dtype, ctypes.c_void_p()
        if array.size:
            call("cudaMalloc", ctypes.byref(self.pointer), array.nbytes)
            self.set(array)

    def set(self, array):
        array = np.ascontiguousarray(array, self.dtype)
        call("cudaMemcpy", self, array, array.nbytes, 1)

    def get(self):
        array = np.empty(self.shape, self.dtype)
        if array.size:
            call("cudaMemcpy", array, self, array.nbytes, 2)
        return array


def ints(array):
    return Device(array, np.int32)


def blank(count, dtype=np.int32):
    return Device(np.full(count, -7, dtype))


@contextlib.contextmanager
def scalars(on_device):
    """Gives a function that puts a number where the handle then looks for it."""
    sparse("SetPointerMode", int(on_device))
    try:
        yield lambda number, dtype: (Device if on_device else np.array)([number], dtype)
    finally:
        sparse("SetPointerMode", 0)


def is_complex(dtype):
    return np.issubdtype(dtype, np.complexfloating)


def numbers(shape, dtype):
    values = random.uniform(-1, 1, shape)
    return (values + 1j * random.uniform(-1, 1, shape) if is_complex(dtype) else values).astype(dtype)


def pick(options):
    return options[random.integers(len(options))]


def apply(operation, a):
    return a if operation == PLAIN else a.T if operation == TRANSPOSE else a.conj().T


def assert_close(got, wanted, scale=None):
    """Within rounding of `scale`, the size of the terms that were summed."""
    scale = np.abs(wanted).max(initial=0) if scale is None else scale
    assert got.shape == wanted.shape
    error = np.abs(got - wanted)
    assert np.all(error <= 40 * np.finfo(got.dtype).eps * scale), f"off by {error.max()}"


def dense_vector(array):
    return create("cusparseCreateDnVec", len(array), Device(array), TYPES[array.dtype.type])


class DenseMatrix:
    """With a gap after each line, which must survive. A third dimension, the first, is a batch."""

    def __init__(self, array, order):
        self.order = order
        lines = array if order == BY_ROW else array.swapaxes(-1, -2)
        self.memory = Device(np.concatenate([lines, np.full((*lines.shape[:-1], 2), 77, array.dtype)], -1))
        stride = self.memory.shape[-1]
        self.descr = create(
            "cusparseCreateDnMat", *array.shape[-2:], stride, self.memory, TYPES[array.dtype.type], order
        )
        if array.ndim == 3:
            call("cusparseDnMatSetStridedBatch", self.descr, len(array), stride * lines.shape[1])

    def get(self):
        lines = self.memory.get()
        assert np.all(lines[..., -2:] == 77)
        return lines[..., :-2] if self.order == BY_ROW else lines[..., :-2].swapaxes(-1, -2)


def properties(base=0, triangle=LOWER, unit=False):
    descr = create("cusparseCreateMatDescr")
    call("cusparseSetMatIndexBase", descr, base)
    call("cusparseSetMatFillMode", descr, triangle)
    call("cusparseSetMatDiagType", descr, int(unit))
    return descr


def csr_arrays(a, base=0):
    return Device(a.data), ints(a.indptr + base), ints(a.indices + base)


def divisor(size):
    return next(side for side in (4, 3, 2, 1) if size % side == 0)


def padded_rows(a):
    """The columns and values of CSR or BSR as rectangles, with -1 for padding."""
    lengths = np.diff(a.indptr)
    is_stored = np.arange(lengths.max(initial=0)) < lengths[:, None]
    columns, values = np.full(is_stored.shape, -1), np.zeros(is_stored.shape + a.data.shape[1:], a.dtype)
    columns[is_stored], values[is_stored] = a.indices, a.data
    return columns, values


def describe(a, form="Csr", index=np.int32, base=0, values=None):
    """A descriptor of a CSR matrix in any format. Its arrays end with the values."""

    def indices(array):
        return Device(np.where(array < 0, -1, array + base), index)

    width, kind = WIDTHS[index], (base, TYPES[(a if values is None else values).dtype.type])
    if form in ("Csr", "Csc"):
        a = a.asformat(form.lower())
        arguments = (*a.shape, a.nnz, indices(a.indptr), indices(a.indices))
        arguments += (Device(a.data if values is None else values), width, width, *kind)
    elif form == "Coo":
        a = a.tocoo()
        arguments = (*a.shape, a.nnz, indices(a.row), indices(a.col), Device(a.data), width, *kind)
    elif form == "Bsr":
        block, order = tuple(map(divisor, a.shape)), pick(ORDERS)
        a = a.tobsr(block).sorted_indices()
        arguments = (*np.floor_divide(a.shape, block), len(a.data), *block, indices(a.indptr), indices(a.indices))
        arguments += (Device(a.data if order == BY_ROW else a.data.swapaxes(1, 2)), width, width, *kind, order)
    elif form == "BlockedEll":
        side = divisor(np.gcd(*a.shape))
        columns, blocks = padded_rows(a.tobsr((side, side)))
        arguments = (
            *a.shape,
            side,
            columns.shape[1] * side,
            indices(columns),
            Device(blocks.swapaxes(1, 2)),
            width,
            *kind,
        )
    else:
        tall = sp.vstack([a, sp.csr_array((-a.shape[0] % 8 or 8, a.shape[1]), dtype=a.dtype)], "csr")
        slices = [padded_rows(tall[first : first + 8]) for first in range(0, max(a.shape[0], 1), 8)]
        columns, data = (np.concatenate([part[i].T.ravel() for part in slices]) for i in (0, 1))
        offsets = np.cumsum([0] + [part[0].size for part in slices])
        arguments = (
            *a.shape,
            a.nnz,
            len(data),
            8,
            indices(offsets),
            indices(columns),
            Device(data),
            width,
            width,
            *kind,
        )
    return create("cusparseCreate" + form, *arguments)


FORMATS = ["Csr", "Csc", "Coo", "Bsr", "BlockedEll", "SlicedEll"]


def describe_somehow(a, form):
    return describe(a, form, pick(list(WIDTHS)), pick([0, 1]))


def size_of(descr):
    sizes = np.zeros((3, 1), np.int64)
    call("cusparseSpMatGetSize", descr, *sizes)
    return tuple(sizes[:, 0])
