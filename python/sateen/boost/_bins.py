"""Features as bins, with cuts from a sample that depends only on the rows' order."""

from collections.abc import Collection

import numpy as np

from sateen import _boost
from sateen import array as xp
from sateen._boost import Team
from sateen._estimators import dense, to_device
from sateen._native import Array
from sateen._teams import gathered, place_among

MOST_BINS = 255


def _sample_rows(rows: int, features: int, most: int, team: Team | None) -> np.ndarray:
    """One from each of so many stretches of all the members' rows. Gives those that are this one's."""
    first, total = place_among(team, rows)
    count = min(total, most, max(20_000, 2**24 // features))
    ends = np.arange(count + 1) * total // count
    chosen = ends[:-1] + np.random.RandomState(0).randint(np.diff(ends)) - first
    return chosen[(chosen >= 0) & (chosen < rows)]


def binned(
    x: Array,
    weights: Array | None,
    bins: int = MOST_BINS,
    categorical: Collection[int] = (),
    team: Team | None = None,
    sample_size: int = 200_000,
) -> _boost.Binned:
    rows = to_device(_sample_rows(len(x), x.shape[1], sample_size, team), x.device)
    if weights is not None:
        rows = rows[weights[rows] > 0]
        weights = gathered(team, weights[rows].astype(float))
    sample = dense(gathered(team, x[rows]).T, float)
    cuts = _boost.find_cuts(sample, weights, bins)
    for feature in categorical:
        values, counts = xp.unique_counts(sample[feature][~xp.isnan(sample[feature])])
        commonest = xp.sort(values[xp.argsort(counts, descending=True)[:MOST_BINS]])
        cuts[feature] = np.inf
        cuts[feature, : len(commonest)] = commonest
    return _boost.Binned(x, cuts, [feature in categorical for feature in range(x.shape[1])])
