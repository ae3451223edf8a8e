import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as hnp

import sateen.array as xp
from arrays.oracle import ALL, agree, mostly_full, put, same, sample

SEEDED = settings(derandomize=True, deadline=None, max_examples=300, database=None)


@st.composite
def subscripts(draw):
    shape = draw(hnp.array_shapes(min_dims=0, max_dims=4, min_side=1, max_side=4))
    items, axis = [], 0
    while axis < len(shape) and draw(st.integers(0, 6)):
        extent, kind = shape[axis], draw(st.sampled_from(["slice", "number", "indices", "mask", "new", "dots"]))
        if kind == "mask":
            covered = shape[axis : axis + draw(st.integers(0, 2))]
            items.append(draw(hnp.arrays(bool, covered)))
            axis += len(covered)
        elif kind == "dots" and not any(item is ... for item in items):
            items.append(...)
            axis = draw(st.integers(axis, len(shape)))
        elif kind in ("new", "dots"):
            items.append(None)
        else:
            numbers = st.integers(-extent, extent - 1)
            indices = hnp.arrays("int64", st.sampled_from([(2,), (3, 1), (1,), (0,)]), elements=numbers)
            items.append(draw({"slice": st.slices(extent + 2), "number": numbers, "indices": indices}[kind]))
            axis += 1
    return shape, tuple(items)


@SEEDED
@given(subscripts())
def test_subscripts_mean_what_they_do_in_numpy(case):
    shape, key = case
    host = np.arange(np.prod(shape, dtype=int), dtype="float32").reshape(shape)
    x, ours = put(host), tuple(put(item) if isinstance(item, np.ndarray) else item for item in key)
    try:
        expected = host[key]
    except IndexError:
        with pytest.raises(IndexError):
            x[ours]
        return
    if np.size(expected) == 0 and any(isinstance(item, np.ndarray) and item.size for item in key):
        return  # NumPy then skips its own check of the indices.
    agree(x[ours], expected)
    x[ours] = -x[ours]
    host[key] = -host[key]
    agree(x, host)


@SEEDED
@given(st.data())
def test_a_reshape_is_a_view_whenever_numpys_is(data):
    host = np.arange(48, dtype="float32").reshape(2, 4, 6)
    key, axes = (
        data.draw(st.tuples(*map(st.slices, host.shape))),
        data.draw(st.permutations(range(3))),
    )
    view, x = host[key].transpose(axes), put(host)[key].transpose(axes)
    first = data.draw(st.sampled_from([n for n in range(1, 49) if view.size % n == 0]))
    agree(x.reshape(first, -1), view.reshape(first, -1))
    if np.shares_memory(view.reshape(first, -1), host):
        agree(xp.reshape(x, (first, -1), copy=False), view.reshape(first, -1))


@pytest.mark.parametrize("dtype", mostly_full(ALL, "uint8"))
def test_every_type_is_moved(dtype):
    def move(module, x, order):
        x[order[:9]] = x[:9]
        return [x[order], x[x != 0], x.mT[1:] + x.mT[:-1], module.concat([x, x], axis=1)]

    same(move, sample((300, 260), dtype), np.random.default_rng(0).permutation(300))


def test_lists_masks_and_numbers_are_taken():
    def change(module, x):
        x[x > 1] = 7
        x[[0, 2]] = [1, 2, 3, 4]
        x[np.int64(1), range(2)] = np.array([5, 6])
        return [x, x[[]], x[True], x[np.array([True, False, True])], *module.nonzero(x > 0)]

    same(change, sample((3, 4)))


def test_a_stray_index_is_named_and_nothing_is_written():
    x = xp.zeros((4, 3), dtype="float32")
    for key in (xp.asarray([0, 4]), (xp.asarray([0, 1]), xp.asarray([0, -4])), 4, 2**70):
        with pytest.raises(IndexError, match=r"index -?\d+ is out of bounds for an axis of size"):
            x[key]
        with pytest.raises(IndexError):
            x[key] = 1
    assert not x.any()
    for key, words in (((0, 0, 0), "too many"), (1.5, "float"), (x[0], "float32"), (xp.ones(3, dtype=bool), "mask")):
        with pytest.raises(IndexError, match=words):
            x[key]
    with pytest.raises(ValueError, match=r"\(2,\) cannot be broadcast to \(3,\)"):
        x[0] = xp.ones(2, dtype="float32")


def test_rearranging():
    def rearrange(m, x):
        return [
            m.roll(x, (1, -7), axis=(0, 2)),
            m.roll(x, 5),
            m.tile(x, (2, 1, 1, 2)),
            m.repeat(x, 2, axis=1),
            m.repeat(x, m.asarray([0, 2, 1]), axis=1),
            m.stack(m.unstack(x, axis=1), axis=-1),
            m.squeeze(m.expand_dims(x, axis=(0, -1)), axis=0),
            m.moveaxis(x, (0, 1), (-1, 0)),
            m.diff(x, n=2, prepend=x),
            m.take(x, m.asarray([-1, 0]), axis=2),
            m.take_along_axis(x, m.asarray([[[2], [0], [-1]]]), axis=2),
            m.tril(x, k=-1),
            m.triu(x, k=1),
            *m.meshgrid(x[0, 0], x[0, :, 0]),
        ]

    same(rearrange, sample((2, 3, 4)))


def test_creation():
    def create(m):
        return [m.arange(5), m.arange(9, -4, -3, dtype="int8"), m.arange(0, 1, 0.1), m.arange(3, 0), m.eye(3, 4, k=1)]

    same(create)
    same(
        lambda m: [m.linspace(0, 1, 7), m.linspace(1j, 2, 3, endpoint=False), m.full(2, 1.5), m.full((), True)], ulps=1
    )
    with pytest.raises(ValueError, match="negative"):
        xp.zeros(-1)
    with pytest.raises(ValueError, match="at most 64"):
        xp.zeros([1] * 65)


@pytest.mark.full
def test_more_elements_than_32_bits_count():
    x = xp.zeros(2**31 + 1000, dtype="uint8")
    x += 1
    x[-3] = 9
    assert (x.sum().item(), x.argmax().item()) == (x.size + 8, x.size - 3)
    assert x[xp.asarray([-3, x.size - 1])].tolist() == [9, 1]
