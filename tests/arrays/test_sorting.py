import numpy as np
import pytest

import sateen.array as xp
from arrays.oracle import ALL, agree, mostly_full, put, same, sample


@pytest.mark.parametrize("dtype", mostly_full(ALL[:-2], "float32", "int64"))
@pytest.mark.parametrize(("shape", "axis"), [((20_001,), 0), ((9, 300), 1), ((40, 3, 2), 0), ((4, 1), 1), ((0, 3), 1)])
def test_sorts_are_stable(dtype, shape, axis):
    x = sample(shape, dtype)
    x.flat[::3] = x.flat[:1]
    if x.dtype.kind == "f" and x.size > 4:
        x.flat[1:17:2] = [np.nan, 0.0, -0.0, np.inf, -np.nan, 0.0, -np.inf, -0.0]
    same(lambda m, x: [m.sort(x, axis=axis), m.argsort(x, axis=axis, stable=True)], x)
    backwards = np.flip(x.shape[axis] - 1 - np.argsort(np.flip(x, axis), axis, stable=True), axis)
    agree(xp.argsort(put(x), axis=axis, descending=True), backwards)
    agree(xp.sort(put(x), axis=axis, descending=True), np.take_along_axis(x, backwards, axis))


@pytest.mark.parametrize("length", [0, 1, 2, 777])
@pytest.mark.parametrize("side", ["left", "right"])
def test_searching(length, side):
    among, sought = np.sort(np.round(sample(length) * 4)), np.round(sample((5, 20), seed=1) * 9)
    sought[0, 0] = np.nan
    same(lambda m, a, b: [m.searchsorted(a, b, side=side), m.isin(b, a), m.isin(b, a, invert=True)], among, sought)


@pytest.mark.parametrize("dtype", mostly_full(["float32", "int8", "complex128"], "float32"))
def test_sets(dtype):
    x = np.round(sample((30, 7), dtype) * 3)
    same(lambda m, x: [*m.unique_all(x), *m.unique_counts(x), m.sort(m.real(m.unique_values(x))), m.isin(x, x[0])], x)


def test_each_nan_is_unique():
    assert xp.unique_counts(put(np.array([np.nan, 0.0, np.nan, -0.0], "float32"))).counts.tolist() == [2, 1, 1]
