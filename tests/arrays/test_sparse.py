import pickle

import numpy as np
import pytest
import scipy.sparse

import sateen.array as xp
from arrays.oracle import agree, mostly_full, put, sample
from sateen.array.sparse import csr_array


def scattered(shape, dtype, seed=0):
    return sample(shape, dtype, seed) * (sample(shape, seed=seed + 9) > 1)


@pytest.mark.parametrize("dtype", mostly_full(["float32", "float64", "complex64", "complex128"], "float32"))
def test_arithmetic(dtype):
    a, b, x = scattered((50, 70), dtype), scattered((50, 70), dtype, 1), sample((70, 5), dtype)
    ours, other = csr_array(scipy.sparse.coo_array(a)), csr_array(put(b))
    agree(
        [ours @ put(x), ours @ put(x)[:, 0], put(b.T) @ ours, ours.sum(0), ours.sum(-1)]
        + [(ours @ other.T).toarray(), (2 * ours - other / 4).toarray()],
        [a @ x, a @ x[:, 0], b.T @ a, a.sum(0), a.sum(1), a @ b.T, 2 * a - b / 4],
        ulps=16,
        scale=8,
    )
    assert (pickle.loads(pickle.dumps(ours)).to_scipy() != scipy.sparse.csr_array(a)).nnz == 0


def test_entries_are_sorted_and_added_up():
    matrix = csr_array((np.float32([1, 2, 3, 4]), ([1, 0, 1, 1], [2, 1, 0, 2])), shape=(3, 3))
    assert (matrix.indptr.tolist(), matrix.indices.tolist(), matrix.data.tolist()) == (
        [0, 1, 3, 3],
        [1, 0, 2],
        [2, 3, 5],
    )


@pytest.mark.parametrize("shape", [(2, 3), (0, 3), (2, 0)])
def test_no_entries(shape):
    zeros = np.zeros(shape, "float32")
    matrix = csr_array(zeros)
    agree([matrix.T.toarray(), (matrix @ matrix.T).toarray(), matrix.sum(1)], [zeros.T, zeros @ zeros.T, zeros.sum(1)])


@pytest.mark.parametrize(
    ("parts", "words"),
    [
        (([1.0], [2], [0, 1, 1]), "columns include 2"),
        (([1.0], ([-1], [0])), "rows include -1"),
        (([1.0, 1.0], [0, 1], [0, 2, 1]), "cannot decrease"),
        (([1.0], [0], [0, 1]), "do not match"),
        (([1.0], ([0.5], [0])), "integers"),
    ],
)
def test_bad_indices_are_refused(parts, words):
    with pytest.raises(ValueError, match=words):
        csr_array(parts, shape=(2, 2))


def test_a_wrong_shape_is_named():
    with pytest.raises(ValueError, match=r"\(2, 2\) and \(3,\)"):
        csr_array(xp.eye(2, dtype="float32")) @ xp.ones(3)
