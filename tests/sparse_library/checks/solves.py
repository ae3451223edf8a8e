"""Triangular solves, incomplete factors and banded systems."""

import itertools

import numpy as np
import scipy.linalg
import scipy.sparse as sp
import scipy.sparse.linalg

from sparse_library import matrices
from sparse_library.library import (
    LETTERS,
    LOWER,
    OPERATIONS,
    ORDERS,
    PLAIN,
    PRECISIONS,
    TRANSPOSE,
    TYPES,
    UPPER,
    ZERO_PIVOT,
    DenseMatrix,
    Device,
    apply,
    assert_close,
    blank,
    buffer_for,
    call,
    create,
    csr_arrays,
    dense_vector,
    describe,
    describe_somehow,
    handle,
    numbers,
    pick,
    properties,
    random,
    scalars,
    sparse,
    status_of,
)


def triangle_of(a, triangle, unit):
    strict = sp.tril(a, -1) if triangle == LOWER else sp.triu(a, 1)
    return sp.csr_array(strict + sp.diags_array(np.ones(a.shape[0]) if unit else a.diagonal()))


def describe_triangle(a, form, triangle, unit):
    """The other triangle is stored too, and must be ignored."""
    descr = describe_somehow(a, form)
    for attribute, value in enumerate([triangle, unit]):
        call("cusparseSpMatSetAttribute", descr, attribute, np.int32([value]), 4)
    return descr


def expect_solution(a, x, b):
    assert np.all(np.isfinite(x))
    assert_close(b, a.astype(complex) @ x, abs(a) @ abs(x) + abs(b))


def solve_vector(a, form, operation, triangle, unit):
    dtype = a.dtype.type
    alpha, b = numbers((), dtype), numbers(a.shape[0], dtype)
    side, descr = dense_vector(b), create("cusparseSpSV_createDescr")
    x = pick([side, dense_vector(np.full_like(b, np.nan))])
    with scalars(pick([False, True])) as scalar:
        arguments = operation, scalar(alpha, dtype), describe_triangle(a, form, triangle, unit), side, x
        arguments += TYPES[dtype], 0, descr
        sparse("SpSV_analysis", *arguments, buffer_for("SpSV_bufferSize", *arguments))
        sparse("SpSV_solve", *arguments)
    expect_solution(apply(operation, triangle_of(a, triangle, unit)), x.arrays[0].get(), alpha * b)
    call("cusparseSpSV_destroyDescr", descr)
    return x.arrays[0].get(), alpha * b


def tame(name, dtype):
    """Rows are scaled down, so that a unit diagonal dominates too."""
    a = matrices.real_matrix(name, dtype)
    a.data /= np.repeat(abs(a).sum(1), np.diff(a.indptr))
    return a


def check_vector():
    for dtype, operation, form in itertools.product(PRECISIONS, OPERATIONS, ["Csr", "Csc", "Coo", "SlicedEll"]):
        solve_vector(tame(pick(matrices.REAL), dtype), form, operation, pick([LOWER, UPPER]), pick([False, True]))
    for size in (0, 5):
        solve_vector(sp.csr_array((size, size)), "Csr", PLAIN, LOWER, unit=True)


def check_vector_against_scipy():
    for name in matrices.REAL:
        a = matrices.example(name)
        x, b = solve_vector(a, "Csr", PLAIN, UPPER, unit=False)
        wanted = scipy.sparse.linalg.spsolve_triangular(triangle_of(a, UPPER, False), b, lower=False)
        assert np.allclose(x, wanted, rtol=0, atol=1e-10 * abs(wanted).max())


def check_matrix():
    for dtype, left, right in itertools.product(PRECISIONS, OPERATIONS, OPERATIONS):
        a, triangle, alpha = tame("airfoil", dtype), pick([LOWER, UPPER]), numbers(1, dtype)
        b, descr = numbers((a.shape[0], 5), dtype), create("cusparseSpSM_createDescr")
        sides, x = DenseMatrix(apply(right, b), pick(ORDERS)), DenseMatrix(np.full_like(b, np.nan), pick(ORDERS))
        arguments = left, right, alpha, describe_triangle(a, pick(["Csr", "Coo"]), triangle, False), sides.descr
        arguments += x.descr, TYPES[dtype], 0, descr
        sparse("SpSM_analysis", *arguments, buffer_for("SpSM_bufferSize", *arguments))
        sparse("SpSM_solve", *arguments)
        expect_solution(apply(left, triangle_of(a, triangle, False)), x.get(), alpha * b)
        call("cusparseSpSM_destroyDescr", descr)


def check_updated_values():
    a, descr = tame("knot", np.float64), create("cusparseSpSV_createDescr")
    b = numbers(a.shape[0], np.float64)
    x = dense_vector(b)
    arguments = TRANSPOSE, np.ones(1), describe(a), dense_vector(b), x, TYPES[np.float64], 0, descr
    sparse("SpSV_analysis", *arguments, buffer_for("SpSV_bufferSize", *arguments))
    for part in (0, 1):
        if part == 0:
            a.data *= random.uniform(1, 2, a.nnz)
        else:
            a.setdiag(random.uniform(1, 2, len(b)))
        sparse("SpSV_updateMatrix", descr, Device(a.diagonal() if part else a.data), part)
        sparse("SpSV_solve", *arguments)
        expect_solution(triangle_of(a, LOWER, False).T, x.arrays[0].get(), b)


def zero_pivot(name, info):
    row = np.int32([-7])
    status = status_of(f"cusparseX{name}_zeroPivot", handle(), info, row)
    assert status == (0 if row == -1 else ZERO_PIVOT)
    return row[0]


def factor(name, a, base=0, boost=None):
    """The factors, and the zero pivot after the analysis and after the factorisation."""
    letter, info, arrays = LETTERS[a.dtype.type], create(f"cusparseCreate{name.title()}Info"), csr_arrays(a, base)
    arguments = a.shape[0], a.nnz, properties(base), *arrays, info
    buffer = buffer_for(f"{letter}{name}_bufferSize", *arguments)
    if boost:
        sparse(f"{letter}{name}_numericBoost", info, 1, np.float64([boost[0]]), np.array([boost[1]], a.dtype))
    pivots = []
    for stage in ("_analysis", ""):
        sparse(letter + name + stage, *arguments, 1, buffer)
        pivots.append(zero_pivot(name, info))
    call(f"cusparseDestroy{name.title()}Info", info)
    return sp.csr_array((arrays[0].get(), a.indices, a.indptr), a.shape), *pivots


def expect_factors(a, lower, upper):
    """What defines an incomplete factorisation: the product is right wherever the matrix has an entry."""
    coo = a.tocoo()
    product, scale = (m.toarray()[coo.row, coo.col] for m in (lower.astype(complex) @ upper, abs(lower) @ abs(upper)))
    assert_close(coo.data, product, scale)


def check_incomplete_lu():
    for dtype, name in itertools.product(PRECISIONS, ["airfoil", "recirc_flow", "bar"]):
        a = matrices.real_matrix(name, dtype)
        factors, *pivots = factor("csrilu02", a, pick([0, 1]))
        assert pivots == [-1, -1]
        expect_factors(a, triangle_of(factors, LOWER, True), triangle_of(factors, UPPER, False))


def check_incomplete_cholesky():
    for dtype, name in itertools.product(PRECISIONS, ["airfoil", "knot", "unit_cube"]):
        a = matrices.real_matrix(name, dtype)
        factors, *pivots = factor("csric02", a, pick([0, 1]))
        assert pivots == [-1, -1]
        lower = triangle_of(factors, LOWER, False)
        expect_factors(sp.tril(a), lower, lower.conj().T)
        assert np.array_equal(sp.triu(factors, 1).data, sp.triu(a, 1).data)


def check_zero_pivots():
    missing = sp.csr_array([[2.0, 1, 0], [1, 0, 0], [0, 0, 1]])
    singular = sp.csr_array([[1.0, 0, 0], [0, 1, 2], [0, 2, 4]])
    for name, base in itertools.product(["csrilu02", "csric02"], [0, 1]):
        assert factor(name, missing, base)[1:] == (1 + base, 1 + base)
        assert factor(name, singular, base)[1:] == (-1, 2 + base)
    assert factor("csric02", sp.csr_array([[1.0, 2], [2, 1]]))[2] == 1
    boosted, _, pivot = factor("csrilu02", singular, boost=(1e-3, 0.5))
    assert (boosted[2, 2], pivot) == (0.5, -1)


def check_triangle_in_plain_arrays():
    a, info = tame("recirc_flow", np.float64), create("cusparseCreateCsrsv2Info")
    b, arrays, descr = numbers(a.shape[0], np.float64), csr_arrays(a), properties(triangle=UPPER)
    sizes, x = (TRANSPOSE, len(b), a.nnz), Device(b)
    buffer = buffer_for("Dcsrsv2_bufferSize", *sizes, descr, *arrays, info)
    sparse("Dcsrsv2_analysis", *sizes, descr, *arrays, info, 0, buffer)
    solve = "Dcsrsv2_solve", *sizes, np.ones(1), descr, *arrays, info, Device(b), x, 0, buffer
    sparse(*solve)
    expect_solution(triangle_of(a, UPPER, False).T, x.get(), b)
    assert zero_pivot("csrsv2", info) == -1
    a[9, 9] = 0
    arrays[0].set(a.data)
    sparse(*solve)
    assert zero_pivot("csrsv2", info) == 9


def bands(reach, size, count, dtype):
    """Indexed by diagonal, system and row. No diagonal dominates, and the first pivot is zero."""
    diagonals = numbers((2 * reach + 1, count, size), dtype)
    diagonals[reach, :, 0] = 0 if size > 1 else 1
    for offset in range(1, reach + 1):
        diagonals[reach - offset, :, :offset] = diagonals[reach + offset, :, -offset:] = 0
    return diagonals, numbers((count, size), dtype)


def expect_banded(diagonals, x, b):
    reach, size = len(diagonals) // 2, x.shape[1]
    for system, solution, side in zip(itertools.cycle(diagonals.swapaxes(0, 1)), x, b):
        shifted = [np.roll(diagonal, offset - reach) for offset, diagonal in enumerate(system)]
        a = sp.dia_array((shifted, range(-reach, reach + 1)), (size, size))
        assert np.all(np.isfinite(solution))
        assert_close(side, a.astype(complex) @ solution, abs(solution).max() + 1)


def check_tridiagonal():
    for dtype, size in itertools.product(PRECISIONS, [1, 2, 3, 50, 513, 9000]):
        letter, (diagonals, b) = LETTERS[dtype], bands(1, size, 3, dtype)
        for name in ("gtsv2", "gtsv2_nopivot"):
            arguments = size, 3, *map(Device, diagonals[:, 0]), (x := Device(b)), size
            sparse(letter + name, *arguments, buffer_for(f"{letter}{name}_bufferSizeExt", *arguments))
            expect_banded(diagonals[:, :1], x.get(), b)
        arguments = size, *map(Device, diagonals), (x := Device(b)), 3, size
        sparse(
            letter + "gtsv2StridedBatch", *arguments, buffer_for(letter + "gtsv2StridedBatch_bufferSizeExt", *arguments)
        )
        expect_banded(diagonals, x.get(), b)


def check_tridiagonal_against_scipy():
    diagonals, b = bands(1, 777, 1, np.float64)
    diagonals[1] += 3
    sparse("Dgtsv2", 777, 1, *map(Device, diagonals), (x := Device(b)), 777, blank(1 << 16))
    lower, middle, upper = diagonals[:, 0]
    assert_close(x.get()[0], scipy.linalg.solve_banded((1, 1), [np.roll(upper, 1), middle, np.roll(lower, -1)], b[0]))


def check_interleaved():
    for dtype, size, (name, reach) in itertools.product(PRECISIONS, [3, 300], [("gtsv", 1), ("gpsv", 2)]):
        name, (diagonals, b) = f"{LETTERS[dtype]}{name}InterleavedBatch", bands(reach, size, 35, dtype)
        arguments = 1 if reach == 1 else 0, size, *map(Device, diagonals.swapaxes(1, 2)), (x := Device(b.T)), 35
        sparse(name, *arguments, buffer_for(name + "_bufferSizeExt", *arguments))
        expect_banded(diagonals, x.get().T, b)
