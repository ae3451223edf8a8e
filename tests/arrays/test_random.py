import pickle

import numpy as np
import pytest
from scipy import stats

import sateen.array as xp

COUNT = 50_001


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_distributions(dtype):
    rng = xp.random.default_rng(1)
    for drawn, law in (
        (rng.uniform(-1, 3, COUNT, dtype), stats.uniform(-1, 4)),
        (rng.normal(2, 5, COUNT, dtype), stats.norm(2, 5)),
        (rng.exponential(3, COUNT, dtype), stats.expon(scale=3)),
    ):
        assert drawn.dtype == dtype
        assert stats.kstest(drawn.get(), law.cdf).pvalue > 1e-3
        for lag in (1, 32):
            assert abs(np.corrcoef(drawn.get()[lag:], drawn.get()[:-lag])[0, 1]) < 0.02


def test_integers_cover_their_range_evenly():
    rng = xp.random.default_rng(2)
    assert stats.chisquare(np.bincount(rng.integers(-3, 4, COUNT, endpoint=True).get() + 3, minlength=8)).pvalue > 1e-3
    wide = rng.integers(0, 2**64, 1000, dtype="uint64").get()
    assert 400 < np.count_nonzero(wide >> np.uint64(63)) < 600
    assert rng.poisson(4.5, COUNT).get().mean() == pytest.approx(4.5, rel=0.02)
    with pytest.raises(ValueError, match="do not all fit uint8"):
        rng.integers(300, dtype="uint8")


def philox(counter, key):
    for _ in range(10):
        first, second = divmod(0xD2511F53 * counter[0], 2**32), divmod(0xCD9E8D57 * counter[2], 2**32)
        counter = [second[0] ^ counter[1] ^ key[0], second[1], first[0] ^ counter[3] ^ key[1], first[1]]
        key = [(key[0] + 0x9E3779B9) % 2**32, (key[1] + 0xBB67AE85) % 2**32]
    return sum(word << 32 * place for place, word in enumerate(reversed(counter)))


def test_a_seed_gives_the_same_numbers_on_every_device_and_in_every_release():
    rng, key = xp.random.default_rng(7), np.random.SeedSequence(7).generate_state(2).tolist()
    assert rng.integers(1000, size=4).tolist() == [philox([i, 0, 0, 0], key) * 1000 >> 128 for i in range(4)]
    copy = pickle.loads(pickle.dumps(rng))
    later = rng.random(40).tolist()
    assert later == copy.random(40).tolist()
    assert not set(later) & set(rng.random(40).tolist())


def test_choices():
    rng, weights = xp.random.default_rng(3), [0.5, 0, 0.3, 0.2, 0]
    order = rng.permutation(1000).tolist()
    assert sorted(order) == list(range(1000)) != order
    assert np.bincount(rng.choice(5, COUNT, p=weights).get(), minlength=5) / COUNT == pytest.approx(weights, abs=0.01)
    assert sorted(rng.choice(xp.arange(5) * 2, 3, replace=False, p=weights).tolist()) == [0, 4, 6]
    with pytest.raises(ValueError, match="add up to 1"):
        rng.choice(2, p=[0.5, 0.6])
