"""Our arrays as the chunks of dask.array, against NumPy's chunks."""

import dask
import dask.array as da
import numpy as np
import pytest

import sateen.array as xp
import sateen.dask  # noqa: F401
from sateen.frame import FallbackError, FallbackWarning

HOST = np.random.default_rng(0).normal(size=(12, 10))


@pytest.fixture(autouse=True)
def natively(monkeypatch):
    monkeypatch.setenv("SATEEN_FALLBACK", "error")
    with dask.config.set(scheduler="sync"):
        yield


def with_nan(x):
    return da.where(x > 1, np.nan, x)


def assigned(x):
    x = x.copy()
    x[x < 0] = 0
    x[2:7, 1] = 5
    return x


OPERATIONS = {
    "operators": lambda x: (2 * x - x / 3) ** 2 + np.float64(2) * abs(x) // 1,
    "ufuncs": lambda x: da.arctan2(da.sin(x), np.exp(x)) + da.maximum(x, 0),
    "logic": lambda x: ~(x > 0) | da.isnan(x),
    "broadcast": lambda x: x - x.mean(axis=0),
    "astype": lambda x: (x * 10).astype("int32") % 3,
    "sum": lambda x: x.sum(),
    "sum of booleans": lambda x: (x > 0).sum(axis=1),
    "prod": lambda x: x.prod(axis=0),
    "mean": lambda x: x.mean(),
    "std": lambda x: x.std(axis=1, ddof=1),
    "var": lambda x: x.var(),
    "extremes": lambda x: x.max(axis=0) - x.min(),
    "any": lambda x: (x > 2).any(axis=0) | (x > -2).all(),
    "argmax": lambda x: x.argmax(axis=1),
    "argmin": lambda x: x.argmin(),
    "nansum": lambda x: da.nansum(with_nan(x), axis=0),
    "nanmean": lambda x: da.nanmean(with_nan(x)),
    "nanmax": lambda x: da.nanmax(with_nan(x), axis=1),
    "cumsum": lambda x: x.cumsum(axis=0),
    "matmul": lambda x: x @ x.T,
    "dot": lambda x: da.dot(x, x[0]),
    "slices": lambda x: x[1:11:2, ::-1],
    "rows": lambda x: x[[7, 0, 3]],
    "mask": lambda x: x[x > 0],
    "assignment": assigned,
    "reshape": lambda x: x.reshape(3, 4, 10).transpose(2, 0, 1),
    "rechunk": lambda x: x.rechunk((7, 3)),
    "concatenate": lambda x: da.concatenate([x, x], axis=1),
    "stack": lambda x: da.stack([x, -x]),
    "overlap": lambda x: x.map_overlap(lambda block: block * 2, depth=1, boundary="reflect"),
    "diff": lambda x: da.diff(x, axis=0),
    "clip": lambda x: x.clip(-1, 1).round(2),
    "like": lambda x: da.ones_like(x) + x,
    "norm": lambda x: da.linalg.norm(x),
    "fft": lambda x: da.fft.rfft(x.rechunk({1: -1})),
    "singular values": lambda x: da.linalg.svd(x[:, :3])[1],
}


# Their kernels take a second or more to compile.
SLOW = {"argmax", "argmin", "astype", "fft", "singular values", "std", "sum of booleans", "var"}


@pytest.mark.parametrize("name", [pytest.param(each, marks=[pytest.mark.full] * (each in SLOW)) for each in OPERATIONS])
def test_an_operation_stays_on_the_device(name):
    theirs = da.from_array(HOST, chunks=(5, 4))
    found, expected = OPERATIONS[name](theirs.to_backend("sateen")).compute(), OPERATIONS[name](theirs).compute()
    assert isinstance(found, xp.Array) and found.dtype == expected.dtype
    np.testing.assert_allclose(found.get(), expected, rtol=1e-9, atol=1e-12)


def test_an_array_is_cut_into_chunks_and_comes_back():
    x = da.from_array(xp.asarray(HOST), chunks=5)
    assert isinstance(x.blocks[1, 1].compute(), xp.Array)
    found = (x + 1).to_backend("numpy").compute()
    assert type(found) is np.ndarray and np.array_equal(found, HOST + 1)


def test_arrays_with_other_values_have_other_names():
    a, b, c = (da.from_array(xp.asarray(each), chunks=5).name for each in (HOST, HOST.copy(), -HOST))
    assert a == b != c


def test_creation():
    def make():
        return [
            da.ones((5, 3), chunks=2),
            da.zeros(5, dtype="int8", chunks=2),
            da.full(3, 7, chunks=2),
            da.arange(2, 20, 3, chunks=4),
        ]

    with dask.config.set({"array.backend": "sateen"}):
        ours = make()
        with pytest.raises(NotImplementedError, match="to_backend"):
            da.random.default_rng(0)
    # Computed together, so that equal names would mix them up.
    for found, expected in zip(*dask.compute(ours, make()), strict=True):
        assert isinstance(found, xp.Array) and type(expected) is np.ndarray
        np.testing.assert_array_equal(found.get(), expected, strict=True)


def test_what_is_not_native_says_so(monkeypatch):
    x = da.from_array(HOST, chunks=5).to_backend("sateen")
    with pytest.raises(FallbackError, match="numpy.cbrt"):
        da.cbrt(x).compute()
    monkeypatch.delenv("SATEEN_FALLBACK")
    with pytest.warns(FallbackWarning, match="numpy.cbrt"):
        found = da.cbrt(x).compute()
    np.testing.assert_allclose(found.get(), np.cbrt(HOST))


def test_numpy_treats_an_array_as_before_for_other_callers():
    x = xp.asarray(HOST)
    assert not hasattr(x, "__array_function__") and not hasattr(x, "__array_ufunc__")
    assert type(np.sin(x)) is type(np.concatenate([x, x])) is np.ndarray
    assert isinstance(np.float64(2) * x, xp.Array)
