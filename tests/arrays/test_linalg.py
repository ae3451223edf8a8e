import numpy as np
import pytest

import sateen.array as xp
from arrays.oracle import ALL, agree, mostly_full, put, same, sample

PRECISIONS = mostly_full(["float32", "float64", "complex64", "complex128"], "float32")


def adjoint(x):
    return x.conj().mT


@pytest.mark.parametrize(
    ("first", "second"),
    [((50,), (50,)), ((9, 50), (50,)), ((50,), (2, 50, 7)), ((40, 50), (50, 30)), ((3, 4, 5), (5, 6))]
    + [((2, 1, 4, 5), (3, 5, 6)), ((1, 5), (5, 1)), ((4, 1), (1, 3)), ((4, 0), (0, 3)), ((0, 4, 5), (5, 2))],
)
def test_matmul_takes_any_layout(first, second):
    def multiply(m, a, b):
        flipped = [m.asarray(x.mT, copy=True).copy().mT if x.ndim > 1 else m.flip(m.flip(x).copy()) for x in (a, b)]
        spaced = [m.repeat(x, 2, axis=-1)[..., ::2] for x in (a, b)]
        return [x @ y for x in (a, flipped[0], spaced[0]) for y in (b, flipped[1], spaced[1])]

    same(multiply, sample(first), sample(second, seed=1), ulps=16, scale=8)


@pytest.mark.parametrize("dtype", mostly_full(ALL, "int64"))
def test_products_of_every_type(dtype):
    def multiply(m, a, b):
        return [a @ b.mT, a[0] @ b[0, 0], m.vecdot(a, b), m.tensordot(a, b, axes=([0, 2], [0, 2]))]

    same(multiply, sample((2, 5, 9), dtype), sample((2, 5, 9), dtype, 1), ulps=16, scale=8)


@pytest.mark.parametrize("dtype", PRECISIONS)
@pytest.mark.parametrize("shape", [(70, 70), (2, 3, 5, 5), (0, 3, 3), (0, 0)])
def test_square_matrices(dtype, shape):
    a = sample(shape, dtype) / 9 + np.eye(shape[-1], dtype=dtype)[::-1] * 2
    positive = a @ adjoint(a)

    def compute(m, a, positive):
        la = m.linalg
        return [
            *(la.inv(a), la.solve(a, positive), la.solve(a, m.ones(shape[-1], dtype=dtype))),
            *(la.det(a), *la.slogdet(a), la.matrix_power(a, 3), la.matrix_power(a, -2), la.matrix_power(a, 0)),
            *(la.cholesky(positive), la.cholesky(positive, upper=True), la.eigvalsh(positive), la.trace(a)),
        ]

    same(compute, a, positive, ulps=200, scale=8)
    values, vectors = xp.linalg.eigh(put(positive))
    agree(vectors * values[..., None, :] @ adjoint(vectors), positive, ulps=200, scale=8)


@pytest.mark.parametrize("dtype", PRECISIONS)
@pytest.mark.parametrize("shape", [(60, 45), (2, 3, 7), (2, 7, 3), (3, 0)])
def test_rectangular_matrices(dtype, shape):
    a, (rows, columns), close = sample(shape, dtype), shape[-2:], {"ulps": 200, "scale": 8}
    for is_full in (False, True):
        q, r = xp.linalg.qr(put(a), mode="complete" if is_full else "reduced")
        u, values, vh = xp.linalg.svd(put(a), full_matrices=is_full)
        least = min(rows, columns)
        agree([q @ r, xp.triu(r), u[..., :least] * values[..., None, :] @ vh[..., :least, :]], [a, r.get(), a], **close)
        for basis, width in ((q, rows), (u, rows), (adjoint(vh), columns)):
            identity = np.eye(width if is_full else least, dtype=dtype)
            agree(adjoint(basis) @ basis, np.broadcast_to(identity, (*shape[:-2], *identity.shape)), **close)
    if a.size:
        same(lambda m, a: [m.linalg.pinv(a), m.linalg.svdvals(a), m.linalg.matrix_rank(a)], a, **close)


def test_norms():
    def norms(m, x):
        vectors = [m.linalg.vector_norm(x, axis=1, ord=order) for order in (0, 1, 2, 3, np.inf, -np.inf)]
        return vectors + [m.linalg.matrix_norm(x, ord=order) for order in ("fro", "nuc", 1, -1, 2, -2, np.inf)]

    same(norms, sample((2, 4, 3)), ulps=32)


def test_a_determinant_survives_its_partial_products():
    assert xp.linalg.det(put(np.diag([1e300, 1e300, 1e-300, 1e-299]))).item() == pytest.approx(10)


def test_general_eigenvalues():
    rotation = put(np.array([[0.0, -1], [1, 0]]))
    assert sorted(xp.linalg.eigvals(rotation).imag.tolist()) == [-1, 1]


@pytest.mark.parametrize(
    ("work", "words"),
    [
        (lambda x: xp.linalg.inv(x), "singular"),
        (lambda x: xp.linalg.cholesky(-x), "not positive definite"),
        (lambda x: xp.linalg.svd(x * np.nan), "not finite"),
        (lambda x: xp.linalg.det(x[:1]), r"square matrices, but the shape is \(1, 2\)"),
    ],
)
def test_a_failure_is_numpys_error(work, words):
    with pytest.raises(np.linalg.LinAlgError, match=words):
        work(xp.ones((2, 2), dtype="float32"))


@pytest.mark.parametrize("dtype", mostly_full(["float32", "float64"], "float32"))
@pytest.mark.parametrize("norm", ["backward", "ortho", "forward"])
def test_fourier_transforms(dtype, norm):
    def transform(m, x):
        z, options = x + 1j * m.flip(x), {"norm": norm}
        return [
            *(getattr(m.fft, name)(z, n=9, axis=1, **options) for name in ("fft", "ifft", "irfft", "hfft")),
            *(getattr(m.fft, name)(x[..., 1:], **options) for name in ("rfft", "ihfft", "rfftn")),
            *(getattr(m.fft, name)(z, **options) for name in ("fftn", "ifftn", "irfftn")),
            m.fft.irfftn(z, s=(3, 7), axes=(2, 0), **options),
            m.fft.fftshift(z),
            z,
        ]

    same(transform, sample((2, 7, 4, 12), dtype), ulps=16, scale=60)


def test_frequencies():
    same(lambda m: [m.fft.fftfreq(7, d=0.5), m.fft.fftfreq(8), m.fft.rfftfreq(9)], ulps=1)
