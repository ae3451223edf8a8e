"""Conversions, sorting, and sums and products of sparse matrices."""

import ctypes
import itertools

import numpy as np
import scipy.sparse as sp

from sparse_library import matrices
from sparse_library.library import (
    FORMATS,
    LETTERS,
    ORDERS,
    PLAIN,
    PRECISIONS,
    TYPES,
    WIDTHS,
    DenseMatrix,
    Device,
    assert_close,
    blank,
    buffer_for,
    call,
    create,
    csr_arrays,
    describe,
    describe_somehow,
    ints,
    numbers,
    pick,
    properties,
    random,
    scalars,
    size_of,
    sparse,
)


def cases(precisions=PRECISIONS):
    for dtype in precisions:
        for a in [matrices.real_matrix(pick(matrices.REAL), dtype), *matrices.awkward(dtype)]:
            yield a, dtype, pick([0, 1])


def expect_arrays(wanted, base, values, offsets, indices, scale=0):
    assert np.array_equal(offsets.get(), wanted.indptr + base)
    assert np.array_equal(indices.get(), wanted.indices + base)
    assert_close(values.get().reshape(wanted.data.shape), wanted.data, scale)


def on_pattern(pattern, a):
    """SciPy drops the sums that cancel, and the library keeps them."""
    pattern = sp.csr_array(pattern).sorted_indices()
    coo = pattern.tocoo()
    return sp.csr_array((a.toarray()[coo.row, coo.col], pattern.indices, pattern.indptr), a.shape)


def ones(a):
    return sp.csr_array((np.ones(a.nnz), a.indices, a.indptr), a.shape)


def check_transpose():
    for a, dtype, base in cases():
        csc = blank(a.nnz, dtype), blank(a.shape[1] + 1), blank(a.nnz)
        arguments = (*a.shape, a.nnz, *csr_arrays(a, base), *csc, TYPES[dtype], 1, base, 1)
        sparse("Csr2cscEx2", *arguments, buffer_for("Csr2cscEx2_bufferSize", *arguments))
        expect_arrays(a.tocsc(), base, *csc)


def check_offsets_and_rows():
    for a, _, base in cases([np.float32]):
        rows, offsets = blank(a.nnz), blank(a.shape[0] + 1)
        sparse("Xcsr2coo", ints(a.indptr + base), a.nnz, a.shape[0], rows, base)
        sparse("Xcoo2csr", rows, a.nnz, a.shape[0], offsets, base)
        assert np.array_equal(rows.get(), a.tocoo().row + base)
        assert np.array_equal(offsets.get(), a.indptr + base)


def check_sorting():
    for (a, _, base), name in itertools.product(
        cases([np.float32]), ["coosortByRow", "coosortByColumn", "csrsort", "cscsort"]
    ):
        by_rows = name in ("coosortByRow", "csrsort")
        lines = a if by_rows else a.tocsc()
        coo, permutation = lines.tocoo(), blank(a.nnz)
        outer, inner = (coo.row, coo.col) if by_rows else (coo.col, coo.row)
        sparse("CreateIdentityPermutation", a.nnz, permutation)
        if name.startswith("coo"):
            order = random.permutation(a.nnz)
            arrays = ints(coo.row[order]), ints(coo.col[order])
            buffer = buffer_for("Xcoosort_bufferSizeExt", *a.shape, a.nnz, *arrays)
            sparse("X" + name, *a.shape, a.nnz, *arrays, permutation, buffer)
            assert np.array_equal([array.get() for array in arrays], [coo.row, coo.col])
        else:
            order = np.lexsort([random.random(a.nnz), outer])
            arrays = ints(lines.indptr + base), ints(inner[order] + base)
            buffer = buffer_for(f"X{name}_bufferSizeExt", *a.shape, a.nnz, *arrays)
            sparse("X" + name, *a.shape, a.nnz, properties(base), *arrays, permutation, buffer)
            assert np.array_equal(arrays[1].get(), inner + base)
        assert np.array_equal(order[permutation.get()], np.arange(a.nnz))


def check_blocks():
    for (a, dtype, base), (height, width) in itertools.product(cases(), [(3, 3), (2, 5)]):
        letter, by_column, count = LETTERS[dtype], pick([0, 1]), np.int32([-1])
        rows, columns = -(-a.shape[0] // height), -(-a.shape[1] // width)
        whole = a.copy()
        whole.resize(rows * height, columns * width)
        wanted = whole.tobsr((height, width)).sorted_indices()
        values, *pattern = csr_arrays(a, base)
        given, other, offsets = (by_column, *a.shape, properties(base)), properties(1 - base), blank(rows + 1)
        bsr = blank(wanted.data.size, dtype), offsets, blank(len(wanted.data))
        csr = blank(wanted.data.size, dtype), blank(rows * height + 1), blank(wanted.data.size)
        if height == width:
            sparse("Xcsr2bsrNnz", *given, *pattern, height, other, offsets, count)
            sparse(letter + "csr2bsr", *given, values, *pattern, height, other, *bsr)
            sparse(letter + "bsr2csr", by_column, rows, columns, other, *bsr, height, given[-1], *csr)
        else:
            buffer = buffer_for(letter + "csr2gebsr_bufferSize", *given, values, *pattern, height, width)
            sparse("Xcsr2gebsrNnz", *given, *pattern, other, offsets, height, width, count, buffer)
            sparse(letter + "csr2gebsr", *given, values, *pattern, other, *bsr, height, width, buffer)
            sparse(letter + "gebsr2csr", by_column, rows, columns, other, *bsr, height, width, given[-1], *csr)
        assert count == len(wanted.data)
        expect_arrays(wanted.tocsr(), base, *csr)
        if by_column:
            wanted.data = wanted.data.swapaxes(1, 2)
        expect_arrays(wanted, 1 - base, *bsr)


def check_to_dense():
    for (a, dtype, _), form in itertools.product(cases(), FORMATS):
        dense = DenseMatrix(np.full(a.shape, np.nan, dtype), pick(ORDERS))
        arguments = describe_somehow(a, form), dense.descr, 0
        sparse("SparseToDense", *arguments, buffer_for("SparseToDense_bufferSize", *arguments))
        assert np.array_equal(dense.get(), a.toarray())


def check_from_dense():
    for (a, dtype, base), form in itertools.product(cases(), ["Csr", "Csc", "Coo"]):
        a.eliminate_zeros()
        index = pick(list(WIDTHS))
        descr, wanted = describe(sp.csr_array(a.shape, dtype=dtype), form, index, base), describe(a, form, index, base)
        arguments = DenseMatrix(a.toarray(), pick(ORDERS)).descr, descr, 0
        buffer = buffer_for("DenseToSparse_bufferSize", *arguments)
        sparse("DenseToSparse_analysis", *arguments, buffer)
        assert size_of(descr) == (*a.shape, a.nnz)
        arrays = [blank(a.nnz, index) if form == "Coo" else descr.arrays[0], blank(a.nnz, index), blank(a.nnz, dtype)]
        call(f"cusparse{form}SetPointers", descr, *arrays)
        sparse("DenseToSparse_convert", *arguments, buffer)
        for got, right in zip(arrays, wanted.arrays, strict=True):
            assert np.array_equal(got.get(), right.get())


def check_dense_in_plain_arrays():
    for (a, dtype, base), form in itertools.product(cases(), ["csr", "csc"]):
        a.eliminate_zeros()
        lines, letter, stride = a.asformat(form), LETTERS[dtype], max(a.shape[0], 1)
        given, dense = (*a.shape, properties(base)), Device(a.toarray().T)
        counts, total = blank(len(lines.indptr) - 1), blank(1)
        with scalars(on_device=True):
            sparse(letter + "nnz", int(form == "csc"), *given, dense, stride, counts, total)
        assert total.get() == a.nnz
        assert np.array_equal(counts.get(), np.diff(lines.indptr))
        values, *pattern = blank(a.nnz, dtype), blank(len(lines.indptr)), blank(a.nnz)
        arrays, back = (values, *(pattern if form == "csr" else pattern[::-1])), blank(dense.shape, dtype)
        sparse(f"{letter}dense2{form}", *given, dense, stride, counts, *arrays)
        expect_arrays(lines, base, values, *pattern)
        sparse(f"{letter}{form}2dense", *given, *arrays, back, stride)
        assert np.array_equal(back.get(), dense.get())


def check_sum():
    for a, dtype, base in cases():
        b, (alpha, beta), count = a[::-1].sorted_indices(), numbers((2, 1), dtype), np.int32([-1])
        wanted = on_pattern(ones(a) + ones(b), alpha[0] * a + beta[0] * b)
        first, second = (properties(base), a.nnz, *csr_arrays(a, base)), (properties(), b.nnz, *csr_arrays(b))
        c = properties(base), blank(wanted.nnz, dtype), blank(a.shape[0] + 1), blank(wanted.nnz)
        arguments = (*a.shape, alpha, *first, beta, *second, *c)
        buffer = buffer_for(LETTERS[dtype] + "csrgeam2_bufferSizeExt", *arguments)
        sparse("Xcsrgeam2Nnz", *a.shape, *first[:2], *first[3:], *second[:2], *second[3:], c[0], c[2], count, buffer)
        assert count == wanted.nnz
        sparse(LETTERS[dtype] + "csrgeam2", *arguments, buffer)
        expect_arrays(wanted, base, *c[1:], scale=abs(a.data).max(initial=0))


def step(name, *arguments, buffers=1):
    """Asks for the sizes of buffers, and calls again with them."""
    sizes = np.zeros((buffers, 1), np.int64)
    sparse(name, *arguments, *(word for size in sizes for word in (size, None)))
    sparse(name, *arguments, *(word for size in sizes for word in (size, blank(size[0], np.int8))))


def multiply_sparse(a, b, base, reuse):
    dtype, index = a.dtype.type, pick(list(WIDTHS))
    empty = sp.csr_array((a.shape[0], b.shape[1]), dtype=dtype)
    left, right, c = (describe(matrix, "Csr", index, base) for matrix in (a, b, empty))
    descr, alpha, count = create("cusparseSpGEMM_createDescr"), numbers(1, dtype), ctypes.c_int64()
    wanted = on_pattern(ones(a) @ ones(b), alpha[0] * (a @ b))
    scale = (abs(a) @ abs(b)).data.max(initial=0)
    arguments = PLAIN, PLAIN, alpha, left, right, np.zeros(1, dtype), c, TYPES[dtype], 0, descr
    patterns = PLAIN, PLAIN, left, right, c, 0, descr
    if reuse:
        step("SpGEMMreuse_workEstimation", *patterns)
        step("SpGEMMreuse_nnz", *patterns, buffers=3)
    else:
        step("SpGEMM_workEstimation", *arguments)
        call("cusparseSpGEMM_getNumProducts", descr, ctypes.byref(count))
        assert count.value == (ones(a) @ ones(b)).sum()
        step("SpGEMM_compute", *arguments)
    assert size_of(c) == (*wanted.shape, wanted.nnz)
    values, *pattern = Device(np.full(wanted.nnz, np.nan, dtype)), c.arrays[0], blank(wanted.nnz, index)
    call("cusparseCsrSetPointers", c, *pattern, values)
    if reuse:
        step("SpGEMMreuse_copy", *patterns)
        sparse("SpGEMMreuse_compute", *arguments)
        # New values, which are added to three times the old product.
        if a.nnz:
            left.arrays[-1].set(-2 * a.data)
        arguments[5][0] = 3
        sparse("SpGEMMreuse_compute", *arguments)
    else:
        sparse("SpGEMM_copy", *arguments)
    expect_arrays(wanted, base, values, *pattern, scale=5 * scale)
    call("cusparseSpGEMM_destroyDescr", descr)


def check_product():
    for (a, _, base), reuse in itertools.product(cases(), [False, True]):
        b = a.T.tocsr()
        multiply_sparse(*((a, b) if reuse else (b, a)), base, reuse)
