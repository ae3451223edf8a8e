"""SpMV, SpMM, SDDMM and sparse vectors."""

import itertools

import numpy as np
import scipy.sparse as sp

from sparse_library import matrices
from sparse_library.library import (
    ADJOINT,
    BY_COLUMN,
    BY_ROW,
    FORMATS,
    LETTERS,
    OPERATIONS,
    ORDERS,
    PLAIN,
    PRECISIONS,
    TRANSPOSE,
    TYPES,
    WIDTHS,
    DenseMatrix,
    Device,
    apply,
    assert_close,
    buffer_for,
    call,
    create,
    csr_arrays,
    dense_vector,
    describe,
    describe_somehow,
    ints,
    numbers,
    pick,
    properties,
    random,
    scalars,
    sparse,
)


def coefficients(dtype):
    """With beta = 0, the output starts as NaN."""
    return numbers((), dtype), pick([0, 1, numbers((), dtype)])


def expect_product(got, alpha, a, b, beta, before):
    kept = 0 if beta == 0 else beta * before
    assert_close(got, alpha * (a.astype(complex) @ b) + kept, abs(a) @ abs(b) * 2 + abs(kept))


def output(shape, dtype, beta):
    return numbers(shape, dtype) if beta != 0 else np.full(shape, np.nan, dtype)


def multiply_vector(a, descr, operation, algorithm=0, prepare=False):
    dtype, left = a.dtype.type, apply(operation, a)
    alpha, beta = coefficients(dtype)
    x, y = numbers(left.shape[1], dtype), output(left.shape[0], dtype, beta)
    result = dense_vector(y)
    with scalars(pick([False, True])) as scalar:
        arguments = (operation, scalar(alpha, dtype), descr, dense_vector(x), scalar(beta, dtype), result)
        arguments += (TYPES[dtype], algorithm)
        buffer = buffer_for("SpMV_bufferSize", *arguments)
        if prepare:
            sparse("SpMV_preprocess", *arguments, buffer)
            sparse("SpMV", *arguments, buffer)
            result.arrays[0].set(y)
        sparse("SpMV", *arguments, buffer)
    expect_product(result.arrays[0].get(), alpha, left, x, beta, y)


def check_vector_in_every_format():
    for dtype, form in itertools.product(PRECISIONS, FORMATS):
        for a in [matrices.real_matrix(pick(matrices.REAL), dtype), *matrices.awkward(dtype)]:
            descr = describe_somehow(a, form)
            for operation in OPERATIONS:
                multiply_vector(a, descr, operation)


def check_vector_on_every_real_matrix():
    for a in map(matrices.example, [*matrices.REAL, "helmholtz_2D"]):
        multiply_vector(a, describe(a), PLAIN)


def check_vector_with_unbalanced_rows():
    for dtype in PRECISIONS:
        for a, index in itertools.product(matrices.unbalanced(dtype), WIDTHS):
            multiply_vector(a, describe(a, "Csr", index, pick([0, 1])), PLAIN, prepare=pick([False, True]))


def check_reproducible_algorithms():
    a = matrices.real_matrix("recirc_flow", np.float64)
    for (form, algorithm), operation in itertools.product([("Csr", 3), ("Coo", 4)], OPERATIONS):
        multiply_vector(a, describe(a, form), operation, algorithm)


def check_unsorted_and_repeated_entries():
    rows, columns = random.integers(40, size=(2, 700))
    a = sp.coo_array((numbers(700, np.float64), (rows, columns)), (40, 40))
    multiply_vector(a, describe(a, "Coo"), PLAIN)


def check_matrix_in_every_format():
    for dtype, form in itertools.product(PRECISIONS, FORMATS):
        for a in [matrices.real_matrix("bar", dtype), *matrices.awkward(dtype)]:
            descr = describe_somehow(a, form)
            for left in OPERATIONS:
                right, width, (alpha, beta) = pick(OPERATIONS), pick([1, 3, 9, 37]), coefficients(dtype)
                rows, depth = apply(left, a).shape
                b, c = numbers((depth, width), dtype), output((rows, width), dtype, beta)
                factor, result = DenseMatrix(apply(right, b), pick(ORDERS)), DenseMatrix(c, pick(ORDERS))
                with scalars(pick([False, True])) as scalar:
                    arguments = (left, right, scalar(alpha, dtype), descr, factor.descr, scalar(beta, dtype))
                    arguments += (result.descr, TYPES[dtype], 0)
                    buffer = buffer_for("SpMM_bufferSize", *arguments)
                    sparse("SpMM_preprocess", *arguments, buffer)
                    sparse("SpMM", *arguments, buffer)
                expect_product(result.get(), alpha, apply(left, a), b, beta, c)


def check_batches_of_halves():
    """Three matrices share their offsets. Small integers are exact in half precision."""
    a = matrices.with_lengths([3, 0, 5, 2], 6, np.float32)
    values, b = (random.integers(-4, 5, shape).astype(np.float16) for shape in [(3, a.nnz), (3, 6, 5)])
    columns = ints(np.tile(a.indices, 3))
    descr = create(
        "cusparseCreateCsr", 4, 6, a.nnz, ints(a.indptr), columns, Device(values), 2, 2, 0, TYPES[np.float16]
    )
    call("cusparseCsrSetStridedBatch", descr, 3, 0, a.nnz)
    for dtype in (np.float16, np.float32):
        c = DenseMatrix(np.ones((3, 4, 5), dtype), BY_COLUMN)
        arguments = (PLAIN, PLAIN, np.float32([2]), descr, DenseMatrix(b, BY_ROW).descr, np.float32([3]), c.descr, 0, 0)
        sparse("SpMM", *arguments, buffer_for("SpMM_bufferSize", *arguments))
        for member, factor, got in zip(values, b, c.get(), strict=True):
            a.data[:] = member
            assert np.array_equal(got, 2 * (a @ factor.astype(np.float32)) + 3)


def check_real_matrix_with_wider_vectors():
    a = matrices.real_matrix("airfoil", np.float32)
    for dtype in (np.float64, np.complex64):
        multiply_vector(a.astype(dtype), describe(a), PLAIN)


def check_sampled_product():
    for dtype, form, depth in itertools.product(PRECISIONS, ["Csr", "Csc", "Coo"], [5, 40]):
        for c in [matrices.real_matrix("knot", dtype), *matrices.awkward(dtype)]:
            left, right, (alpha, beta) = pick(OPERATIONS), pick(OPERATIONS), coefficients(dtype)
            a, b = numbers((c.shape[0], depth), dtype), numbers((depth, c.shape[1]), dtype)
            c.data = output(c.nnz, dtype, beta)
            descr, entries = describe_somehow(c, form), c.asformat(form.lower()).tocoo()
            factors = (DenseMatrix(apply(*pair), pick(ORDERS)).descr for pair in [(left, a), (right, b)])
            arguments = (left, right, np.array(alpha, dtype), *factors, np.array(beta, dtype), descr, TYPES[dtype], 0)
            buffer = buffer_for("SDDMM_bufferSize", *arguments)
            sparse("SDDMM_preprocess", *arguments, buffer)
            sparse("SDDMM", *arguments, buffer)
            wanted = alpha * (a @ b)[entries.row, entries.col] + beta * np.nan_to_num(entries.data)
            assert_close(descr.arrays[-1].get(), wanted, depth)


def check_sparse_vectors():
    for dtype, stored in itertools.product(PRECISIONS, [0, 5, 3000]):
        index, base, (alpha, beta) = pick(list(WIDTHS)), pick([0, 1]), numbers((2, 1), dtype)
        at, x, y = random.permutation(4000)[:stored], numbers(stored, dtype), numbers(4000, dtype)
        arrays = Device(at + base, index), Device(x)
        u, v = create("cusparseCreateSpVec", 4000, stored, *arrays, WIDTHS[index], base, TYPES[dtype]), dense_vector(y)
        for operation, on_device in [(PLAIN, False), (ADJOINT, True)]:
            with scalars(on_device) as scalar:
                arguments = operation, u, v, (result := scalar(np.nan, dtype)), TYPES[dtype]
                sparse("SpVV", *arguments, buffer_for("SpVV_bufferSize", *arguments))
            assert_close(result.get() if on_device else result, np.array([apply(operation, x) @ y[at]]), stored**0.5)
        sparse("Axpby", alpha, u, beta, v)
        y *= beta
        y[at] += alpha * x
        sparse("Rot", alpha, beta, u, v)
        x, y[at] = alpha * x + beta * y[at], alpha * y[at] - beta * x
        assert_close(arrays[1].get(), x)
        assert_close(v.arrays[0].get(), y)
        other = dense_vector(np.zeros(4000, dtype))
        sparse("Gather", v, u)
        sparse("Scatter", u, other)
        assert np.array_equal(other.arrays[0].get(), v.arrays[0].get() * np.isin(np.arange(4000), at))


def check_products_on_plain_arrays():
    for dtype in PRECISIONS:
        a, letter, (alpha, beta) = matrices.real_matrix("bar", dtype)[:300], LETTERS[dtype], numbers((2, 1), dtype)
        blocks, descr = a.tobsr((3, 3)), properties(base=1)
        csr, bsr = (descr, *csr_arrays(a, 1)), (descr, *csr_arrays(blocks, 1), 3)
        b, c, count = numbers((600, 2), dtype), numbers((300, 2), dtype), len(blocks.data)
        columns, rows = Device(b.T), Device(b)
        for name, width, before, after in [
            ("csrmv", 1, (PLAIN, 300, 600, a.nnz, alpha, *csr, columns), ()),
            ("bsrmv", 1, (0, PLAIN, 100, 200, count, alpha, *bsr, columns), ()),
            ("csrmm", 2, (PLAIN, 300, 2, 600, a.nnz, alpha, *csr, columns, 600), (300,)),
            ("csrmm2", 2, (PLAIN, TRANSPOSE, 300, 2, 600, a.nnz, alpha, *csr, rows, 2), (300,)),
            ("bsrmm", 2, (0, PLAIN, PLAIN, 100, 2, 200, count, alpha, *bsr, columns, 600), (300,)),
        ]:
            result = Device(c.T[:width])
            sparse(letter + name, *before, beta, result, *after)
            expect_product(result.get().T, alpha, a, b[:, :width], beta, c[:, :width])
