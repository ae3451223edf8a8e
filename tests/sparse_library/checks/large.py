"""Work that is done in several batches, or in many blocks at once."""

import numpy as np
import scipy.sparse as sp

from sparse_library import matrices
from sparse_library.checks import products, solves, structure
from sparse_library.library import LOWER, PLAIN, TRANSPOSE, describe, numbers


def check_product_of_two_batches():
    a = matrices.with_lengths([250] * 300, 300, np.float64)
    structure.multiply_sparse(a, a, 0, reuse=False)


def check_grid():
    line = sp.diags_array([-1.0, 2.5, -1.0], offsets=[-1, 0, 1], shape=(600, 600))
    a = sp.csr_array(sp.kronsum(line, line)).sorted_indices()
    a.data += numbers(a.nnz, np.float64) / 8
    for operation in (PLAIN, TRANSPOSE):
        products.multiply_vector(a, describe(a), operation)
        solves.solve_vector(a, "Csr", operation, LOWER, unit=False)
