"""Matrices from finite-element problems, which come with PyAMG, and made-up ones of awkward shapes."""

import functools
import importlib.util
from pathlib import Path

import numpy as np
import scipy.io
import scipy.sparse as sp

from sparse_library.library import is_complex, numbers, random

POSITIVE_DEFINITE = ["airfoil", "bar", "knot", "unit_cube"]
REAL = [*POSITIVE_DEFINITE, "recirc_flow", "local_disc_galerkin_diffusion"]


@functools.cache
def example(name):
    folder = Path(importlib.util.find_spec("pyamg").origin).parent / "gallery" / "example_data"
    return sp.csr_array(scipy.io.loadmat(folder / f"{name}.mat")["A"]).sorted_indices()


def real_matrix(name, dtype):
    """For a complex type it is D A D*, with a diagonal D of phases, which keeps a symmetric matrix Hermitian."""
    a = example(name).astype(dtype)
    if is_complex(dtype):
        phases, coo = np.exp(1j * random.uniform(0, 6, a.shape[0])), a.tocoo()
        a.data = (a.data * np.where(coo.row == coo.col, 1, phases[coo.row] * phases[coo.col].conj())).astype(dtype)
    return a


def with_lengths(lengths, columns, dtype):
    indices = [np.sort(random.choice(columns, length, replace=False)) for length in lengths if length]
    offsets = np.cumsum([0, *lengths])
    arrays = numbers(offsets[-1], dtype), np.concatenate([np.zeros(0, int), *indices]), offsets
    return sp.csr_array(arrays, (len(lengths), columns))


def awkward(dtype):
    """Empty rows at both ends and between, one full row, and then matrices with nothing in them."""
    yield with_lengths([0, 0, 3, 600, 0, 1, 17, 0, 0, 257, 2, 0], 600, dtype)
    yield from (sp.csr_array(shape, dtype=dtype) for shape in [(4, 6), (0, 6), (4, 0)])


def unbalanced(dtype):
    """Rows that end just before, on and after the cuts between tiles, and rows that span many."""
    yield with_lengths([5000, *[0] * 3000, 1, 0, 9000, 9000, *range(200), 0], 9000, dtype)
    yield with_lengths(np.minimum(random.zipf(1.6, 1500) - 1, 3000), 3000, dtype)
    yield with_lengths([length for step in (480, 960, 1920) for length in range(step - 3, step + 3)], 2000, dtype)
