"""What NumPy's users write, beyond the standard."""

import numpy as np
import pytest

import sateen.array as xp
from arrays.oracle import agree, put, same, sample


def test_results_of_reductions_serve_as_numbers():
    same(lambda m, x: [m.arange(x.max()), m.full(3, x.sum()), m.linspace(x.min(), 0, 5, dtype=int)], np.array([-3, 4]))
    assert round(xp.asarray(2.567), 1) == 2.6


def test_numpys_reductions_call_ours():
    x = sample((3, 4))
    agree(
        [np.sum(put(x), axis=0), np.mean(put(x)), np.all(put(x) == put(x))], [x.sum(0), x.mean(), True], ulps=4, scale=1
    )


def test_attributes_and_products_change_in_place():
    def change(m, z, a):
        alias = a
        alias @= a.transpose(1, 0).copy()
        z.real += 1
        z.imag = 2
        return [z, a.flatten(), m.linalg.norm(a, 1), m.linalg.norm(a, axis=0), m.permute_dims(a, range(2))]

    same(change, sample(3, "complex64"), sample((3, 3)), ulps=8, scale=1)
    matrix = xp.sparse.csr_array(xp.eye(2, dtype="float32"))
    matrix.data *= 2
    assert (matrix * matrix.sum() + xp.sparse.csr_array((2, 2), dtype="float32")).data.tolist() == [8, 8]


def test_integers_meet_what_their_type_cannot_hold():
    small, large = np.array([0, 1, 2, 255], "uint8"), np.array([2**62 + 1, -1])
    same(lambda m, x: [m.clip(x, 0.5, 2.5), m.searchsorted(x, 300), m.isin(x, -1)], small)
    assert xp.isin(put(large), put(np.array([2**62, 2**62 + 1, 2**64 - 1], "uint64"))).tolist() == [True, False]


def test_random_choices_take_lists_and_huge_ranges():
    rng = xp.random.default_rng(0)
    assert sorted(rng.permutation([4, 5, 6]).tolist()) == [4, 5, 6]
    assert len(set(rng.choice(10**12, 30, replace=False).tolist())) == 30


def test_a_determinant_keeps_its_digits_through_tiny_products():
    assert xp.linalg.det(put(np.diag([1e-200, 1e-120, 1e200, 1e120]))).item() == pytest.approx(1, rel=1e-12)


@pytest.mark.parametrize("order", "CFAK")
def test_a_copy_takes_numpys_orders(order):
    host = sample((3, 4))
    for view in (lambda x: x, lambda x: x.T, lambda x: x[::2, 1:]):
        ours, theirs = view(put(host)).copy(order=order), view(host).copy(order=order)
        assert ours.strides == theirs.strides
        np.testing.assert_array_equal(ours.get(), theirs)
    with pytest.raises(ValueError, match="order must be"):
        put(host).copy("Z")
