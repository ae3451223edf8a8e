"""Bad arguments, descriptors, streams and graphs."""

import ctypes

import numpy as np
import scipy.sparse as sp

from sparse_library.library import (
    BY_ROW,
    INVALID_VALUE,
    NOT_SUPPORTED,
    PLAIN,
    TRANSPOSE,
    UNSUPPORTED_MATRIX_TYPE,
    Device,
    blank,
    buffer_for,
    call,
    create,
    csr_arrays,
    dense_vector,
    describe,
    handle,
    properties,
    scalars,
    size_of,
    sparse,
    status_of,
)

A = sp.csr_array(np.float32([[2, 0, 0], [1, 4, 0], [0, 3, 5]]))
ONE, ZERO = np.float32([1]), np.float32([0])
ODD = ctypes.c_void_p(0x1001)


def expect_refusals(name, good, *changes):
    """Each change is a position, a bad argument for it, and the status."""
    wrong = []
    for position, bad, status in changes:
        got = status_of("cusparse" + name, *good[:position], bad, *good[position + 1 :])
        wrong += [(name, position, bad, got)] * (got != status)
    assert not wrong, wrong


def check_bad_descriptors():
    made = ctypes.c_void_p()
    values, offsets, indices = csr_arrays(A)
    good = ctypes.byref(made), 3, 3, 5, offsets, indices, values, 2, 2, 0, 0
    bad = [(0, None), (1, -1), (2, -1), (3, -1), (3, 10), (2, 1 << 32), (4, ODD), (5, ODD), (6, ODD), (7, 9), (9, 2)]
    expect_refusals("CreateCsr", good, *((*change, INVALID_VALUE) for change in bad), (8, 1, NOT_SUPPORTED))
    good = ctypes.byref(made), 2, 3, 3, values, 0, BY_ROW
    expect_refusals("CreateDnMat", good, *((*change, INVALID_VALUE) for change in [(1, -1), (3, 2), (4, ODD), (6, 0)]))
    good = ctypes.byref(made), 9, 5, indices, values, 2, 0, 0
    expect_refusals("CreateSpVec", good, (1, 4, INVALID_VALUE), (3, ODD, INVALID_VALUE))
    assert not made
    matrix = create("cusparseCreateDnMat", 2, 2, 2, values, 0, BY_ROW)
    assert status_of("cusparseDnMatSetStridedBatch", matrix, 2, 3) == INVALID_VALUE


def check_arrays_may_come_later():
    a, x, y = (
        create("cusparseCreateCsr", 3, 3, 5, None, None, None, 2, 2, 0, 0),
        *(create("cusparseCreateDnVec", 3, None, 0) for _ in range(2)),
    )
    values, offsets, indices = csr_arrays(A)
    given, result = Device(np.float32([1, 2, 3])), Device(np.float32([7, 7, 7]))
    product = PLAIN, ONE, a, x, ZERO, y, 0, 0
    buffer = buffer_for("SpMV_bufferSize", *product)
    for step in (
        ("CsrSetPointers", a, offsets, indices, values),
        ("DnVecSetValues", x, given),
        ("DnVecSetValues", y, result),
    ):
        assert status_of("cusparseSpMV", handle(), *product, buffer) == INVALID_VALUE
        call("cusparse" + step[0], *step[1:])
    sparse("SpMV", *product, buffer)
    assert np.array_equal(result.get(), A @ [1, 2, 3])

    solve = create("cusparseSpSV_createDescr")
    without_vectors = PLAIN, ONE, a, None, None, 0, 0, solve
    sparse("SpSV_analysis", *without_vectors, buffer_for("SpSV_bufferSize", *without_vectors))
    sparse("SpSV_solve", PLAIN, ONE, a, y, y, 0, 0, solve)
    assert np.array_equal(result.get(), [1, 2, 3])

    empty, full = (create("cusparseCreateDnMat", 3, 3, 3, data, 0, BY_ROW) for data in (None, blank(9)))
    for name, *arguments in (
        ("SpMM", PLAIN, PLAIN, ONE, a, empty, ZERO, full, 0, 0),
        ("SpMM", PLAIN, PLAIN, ONE, a, full, ZERO, empty, 0, 0),
        ("SDDMM", PLAIN, PLAIN, ONE, full, empty, ZERO, a, 0, 0),
        ("SparseToDense", a, empty, 0),
        ("DenseToSparse_analysis", empty, a, 0),
    ):
        assert status_of("cusparse" + name, handle(), *arguments, buffer) == INVALID_VALUE, name


def check_blocks_are_counted_in_elements():
    arrays = blank(4), blank(5), blank(20)
    assert size_of(create("cusparseCreateBsr", 3, 4, 5, 2, 2, *arrays, 2, 2, 0, 0, BY_ROW)) == (6, 8, 20)


def check_bad_products():
    y = dense_vector(np.float32([7, 7, 7]))
    good = handle(), PLAIN, ONE, describe(A), dense_vector(np.float32([1, 2, 3])), ZERO, y, 0, 0, blank(999)
    short, doubles = dense_vector(np.float32([1, 2])), dense_vector(np.ones(3))
    bad = [(0, None), (1, 3), (2, None), (3, None), (4, None), (4, short), (5, None), (6, short), (8, 99)]
    unsupported = [(4, doubles, NOT_SUPPORTED), (7, 1, NOT_SUPPORTED)]
    expect_refusals("SpMV", good, *((*change, INVALID_VALUE) for change in bad), *unsupported)
    # A solve that was never analysed.
    assert status_of("cusparseSpSV_solve", *good[:5], y, 0, 0, create("cusparseSpSV_createDescr")) == INVALID_VALUE
    assert np.array_equal(y.arrays[0].get(), [7, 7, 7])


def check_bad_arrays():
    x, symmetric = Device(np.float32([7, 7, 7])), properties()
    call("cusparseSetMatType", symmetric, 1)
    good = handle(), 3, 1, x, x, x, x, 3, blank(999)
    expect_refusals("Sgtsv2", good, *((*change, INVALID_VALUE) for change in [(1, -1), (2, -1), (4, None), (7, 2)]))
    good = handle(), 3, 5, properties(), *csr_arrays(A), create("cusparseCreateCsrilu02Info"), 0, blank(999)
    bad = [
        (1, -1, INVALID_VALUE),
        (3, symmetric, UNSUPPORTED_MATRIX_TYPE),
        (5, None, INVALID_VALUE),
        (7, None, INVALID_VALUE),
    ]
    expect_refusals("Scsrilu02_analysis", good, *bad)
    assert np.array_equal(x.get(), [7, 7, 7])


def check_descriptors_read_back():
    descr = describe(A, "Csc", np.int64, 1)
    outputs = np.zeros((10, 1), np.int64)
    call("cusparseCscGet", descr, *outputs)
    assert list(outputs[:, 0]) == [3, 3, 5, *(array.pointer.value for array in descr.arrays), 3, 3, 1, 0]
    call("cusparseSpMatGetFormat", descr, outputs[0])
    assert outputs[0] == 2
    assert status_of("cusparseCsrGet", descr, *outputs) == INVALID_VALUE
    call("cusparseDestroySpMat", descr)
    assert status_of("cusparseGetMatIndexBase", properties(base=1)) == 1


def check_capture():
    """A graph multiplies by a matrix, solves with it, and does the same with its transpose."""
    stream, graph = create("cudaStreamCreateWithFlags", 1), ctypes.c_void_p()
    a, x, y = describe(A), dense_vector(np.zeros(3, np.float32)), dense_vector(np.zeros(3, np.float32))
    alpha, beta, buffer = Device(ONE), Device(ZERO), blank(999)
    solves = [(operation, alpha, a, y, x, 0, 0, create("cusparseSpSV_createDescr")) for operation in (PLAIN, TRANSPOSE)]
    sparse("SetStream", stream)
    with scalars(on_device=True):
        for solve in solves:
            sparse("SpSV_analysis", *solve, buffer_for("SpSV_bufferSize", *solve))
        call("cudaStreamBeginCapture", stream, 0)
        for solve in solves:
            sparse("SpMV", solve[0], alpha, a, x, beta, y, 0, 0, buffer)
            sparse("SpSV_solve", *solve)
        call("cudaStreamEndCapture", stream, ctypes.byref(graph))
    sparse("SetStream", None)
    executable = create("cudaGraphInstantiateWithFlags", graph, 0)
    for factor in (1, 2):
        call("cudaStreamSynchronize", stream)
        alpha.set([factor])
        x.arrays[0].set([1, 2, 3])
        call("cudaDeviceSynchronize")
        call("cudaGraphLaunch", executable, stream)
        call("cudaStreamSynchronize", stream)
        assert np.array_equal(x.arrays[0].get(), factor**4 * np.float32([1, 2, 3]))
