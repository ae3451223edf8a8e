"""Compares sateen.array with NumPy. These tests use the default device, and so a GPU where there is one."""

import numpy as np
import pytest

import harness
import sateen.array as xp

INTEGERS = ["int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64"]
REALS = ["float16", "float32", "float64"]
COMPLEXES = ["complex64", "complex128"]
ALL = ["bool", *INTEGERS, *REALS, *COMPLEXES]


def mostly_full(dtypes, *quick):
    """Each kernel is compiled at its first use, so the quick tests take few types."""
    return [pytest.param(dtype, marks=() if dtype in quick else pytest.mark.full) for dtype in dtypes]


def sample(shape, dtype="float32", seed=0):
    rng, dtype = np.random.default_rng(seed), np.dtype(dtype)
    if dtype.kind in "iu":
        return rng.integers(np.iinfo(dtype).min, np.iinfo(dtype).max, shape, dtype, endpoint=True)
    values = np.asarray(rng.standard_normal(shape))
    if dtype.kind == "c":
        values = values + 1j * rng.standard_normal(shape)
    return np.asarray(values > 0 if dtype.kind == "b" else values, dtype)


def put(host):
    return xp.asarray(host, copy=True)


def agree(ours, expected, ulps=0, scale=0.0):
    """Within `ulps` of each element's size, or of `scale` if that is larger."""
    if isinstance(expected, tuple | list):
        for part, other in zip(ours, expected, strict=True):
            agree(part, other, ulps, scale)
        return
    assert isinstance(ours, xp.Array)
    found, expected = ours.get(), np.asarray(expected)
    if ulps and expected.dtype.kind in "fc":
        error = ulps * float(np.finfo(expected.dtype).eps)
        np.testing.assert_allclose(found, expected, rtol=error, atol=error * scale, strict=True)
    else:
        np.testing.assert_array_equal(found, expected, strict=True)


def same(function, *hosts, ulps=0, scale=0.0):
    """`function` takes a namespace and its arrays."""
    with np.errstate(all="ignore"):
        expected = function(np, *(host.copy() for host in hosts))
    agree(function(xp, *map(put, hosts)), expected, ulps, scale)


def run_script(text, **options):
    """In a process of its own, with `np`, `sateen` and `xp` imported."""
    return harness.succeed(harness.PYTHON, "-c", f"import numpy as np, sateen, sateen.array as xp\n{text}", **options)
