"""Stands in for the reader's own script for numba-cuda."""

import numpy as np
from numba import cuda


@cuda.jit
def count(out):
    out[cuda.grid(1)] = cuda.grid(1)


def test_count():
    out = cuda.device_array(64, np.int64)
    count[2, 32](out)
    assert out.copy_to_host().tolist() == list(range(64))


if __name__ == "__main__":
    test_count()
