import numpy as np
import pytest

import sateen.array as xp
from arrays.oracle import ALL, COMPLEXES, agree, mostly_full, put, same, sample

# Lines that a warp takes, that lie side by side, and that are short or narrow; each also long enough to be cut.
LAYOUTS = [
    ((300_001,), None),
    ((7, 5000), 1),
    ((3, 2100, 40), 1),
    ((20_000, 3), 0),
    ((900, 3), 1),
    ((4, 5, 6, 7), (0, 2)),
    ((4, 5, 6, 7), ()),
    ((), None),
]


@pytest.mark.parametrize(("shape", "axis"), LAYOUTS)
def test_every_layout(shape, axis):
    for x in (sample(shape), sample(shape[::-1])):
        view = (lambda x: x) if x.shape == shape else (lambda x: x.T)
        wide, length = view(x).astype(float), x.size // np.sum(view(x), axis).size
        for name in ("sum", "mean", "var"):
            expected = getattr(wide, name)(axis=axis, keepdims=True).astype("float32")
            scale = length**0.5 if name == "sum" else 1
            agree(getattr(xp, name)(view(put(x)), axis=axis, keepdims=True), expected, ulps=16, scale=scale)
        same(lambda m, x, view=view: [m.min(view(x), axis=axis), m.max(m.flip(view(x)), axis=axis)], x)
        if not isinstance(axis, tuple):
            ties = np.asarray(np.round(x))
            same(lambda m, x, view=view: [m.argmin(view(x), axis=axis), m.argmax(view(x), axis=axis)], ties)
    if shape and not isinstance(axis, tuple):
        same(lambda m, x: m.cumulative_sum(x, axis=axis), sample(shape, "int64"))


@pytest.mark.parametrize("dtype", mostly_full(ALL, "int8"))
def test_every_type(dtype):
    for shape, axis in (((5000,), 0), ((70, 33), 0), ((70, 3), 1)):
        x = sample(shape, dtype)
        wide = x.astype(np.result_type(x, float)) if x.dtype.kind in "fc" else x
        for name in ("sum", "cumulative_sum"):
            expected = getattr(np, name)(wide, axis=axis).astype(np.sum(x).dtype)
            agree(getattr(xp, name)(put(x), axis=axis), expected, ulps=16, scale=100)
        same(lambda m, x, axis=axis: [m.any(x, axis=axis), m.all(x, axis=axis), m.count_nonzero(x, axis=axis)], x)
        if dtype not in COMPLEXES:
            for name in ("min", "max", "argmin", "argmax"):
                same(lambda m, x, axis=axis, name=name: getattr(m, name)(x, axis=axis), x)
    same(
        lambda m, x: [m.prod(x, axis=1), m.cumulative_prod(x, axis=1), m.std(x, axis=1, correction=1)],
        x,
        ulps=16,
        scale=1,
    )


def test_nan_wins_and_zeros_tie():
    x = np.array([[1, np.nan, 5, np.nan], [0.0, -0.0, 0.0, -0.0], [-0.0, 0.0, -np.inf, np.inf]], "float32")
    for name in ("min", "max", "argmin", "argmax"):
        same(lambda m, x, name=name: getattr(m, name)(x, axis=1), x)


def test_a_long_sum_stays_accurate_and_a_variance_does_not_cancel():
    assert xp.full(20_000_000, 0.1, dtype="float32").sum().item() == pytest.approx(2e6, rel=1e-6)
    assert (xp.arange(1000, dtype="float32") % 2 + 1e6).var().item() == pytest.approx(0.25, rel=1e-2)


def test_no_elements():
    x = np.empty((0, 3), "float32")
    same(lambda m, x: [m.sum(x, axis=0), m.all(x), m.any(x), m.max(x, axis=1), m.prod(x)], x)
    same(lambda m, x: m.cumulative_sum(x, axis=0, include_initial=True), x)
    assert np.isnan(put(x).mean().item())
    with pytest.raises(ValueError, match="no elements"):
        put(x).max()


def test_a_wrong_axis_is_named():
    with pytest.raises(np.exceptions.AxisError, match="axis 2 is out of bounds for an array of 2"):
        xp.ones((2, 2)).sum(2)
    with pytest.raises(ValueError, match="repeated"):
        xp.ones((2, 2)).sum((0, -2))
