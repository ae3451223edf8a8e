"""What is minimised: the targets that each loss takes, its best constant, and its gradients."""

import dataclasses
from collections.abc import Callable
from typing import Any

import numpy as np

from sateen import _boost
from sateen import array as xp
from sateen._boost import Loss, Team
from sateen._estimators import to_device
from sateen._native import Array
from sateen._teams import total
from sateen.boost._examples import Examples
from sateen.boost._model import by_rows

Gradients = Callable[[Array], Array]


def gains_of(y: Array) -> Array:
    if ((y < 0) | (y > 31) | (y != xp.floor(y))).any():
        raise ValueError("relevance must be a whole number from 0 to 31")
    return (2 ** y.astype("int64") - 1).astype(float)


def quantiles(values: Array, weights: Array | None, groups: Array, count: int, share: float) -> Any:
    """Of each of so many groups, and 0 for one that has no weight."""
    order = xp.argsort(values)
    order = order[xp.argsort(groups[order])]
    masses = xp.cumulative_sum(xp.ones_like(values) if weights is None else weights[order], include_initial=True)
    ends = masses[xp.searchsorted(groups[order], xp.arange(count + 1, dtype=groups.dtype, device=values.device))]
    wanted = ends[:-1] + share * (ends[1:] - ends[:-1])
    low, high = (
        values[order[xp.clip(xp.searchsorted(masses, wanted, side=side) - 1, 0, len(values) - 1)]]
        for side in ("left", "right")
    )
    return xp.where(ends[1:] > ends[:-1], (low + high) / 2, 0.0).get()


@dataclasses.dataclass
class Objective:
    """With no loss it ranks, unless a function of the examples and the margins gives the weighted gradients."""

    loss: Loss | None
    parameter: float = 0
    outputs: int = 1
    function: Callable[[Examples, Any], Any] | None = None
    # Of ranking.
    weighs_by_ndcg: bool = True
    top: int = 32

    def check(self, y: Array) -> None:
        if self.loss == Loss.logistic and ((y < 0) | (y > 1)).any():
            raise ValueError("label must be in [0, 1] for logistic regression")
        is_gamma = self.loss == Loss.tweedie and self.parameter == 2
        if self.loss in (Loss.poisson, Loss.tweedie) and (y <= 0 if is_gamma else y < 0).any():
            raise ValueError(f"label must be {'positive' if is_gamma else 'non-negative'} for this objective")

    def best_constant(self, data: Examples, team: Team | None) -> Any:
        """As margins. They are rounded to floats, so that the order of a sum does not show."""
        if self.loss is None:
            return np.zeros(self.outputs)
        if self.loss == Loss.quantile:
            return quantiles(data.y, data.weights, xp.zeros_like(data.y, dtype="int32"), 1, self.parameter)
        weights = xp.ones_like(data.y) if data.weights is None else data.weights
        terms = [data.y == k for k in range(self.outputs)] if self.loss == Loss.softmax else [data.y]
        *sums, mass = total(team, xp.stack([*((weights * each).sum() for each in terms), weights.sum()])).get()
        means = np.array(sums) / mass
        if self.loss == Loss.logistic:
            means = np.log(means.clip(1e-6, 1 - 1e-6) / (1 - means.clip(1e-6, 1 - 1e-6))) - data.tilt
        elif self.loss in (Loss.softmax, Loss.poisson, Loss.tweedie):
            means = np.log(means.clip(1e-15))
        fraction, power = np.frexp(means)
        return np.ldexp(fraction.astype(np.float32).astype(float), power)

    def gradients(self, data: Examples) -> Gradients:
        """The function of the margins."""
        if (loss := self.loss) is not None:
            return lambda margins: _boost.gradients(loss, self.parameter, margins, data.y, data.weights)
        if (function := self.function) is not None:
            return lambda margins: self._given(function, data, margins)
        starts = data.starts
        assert starts is not None
        gains = gains_of(data.y) if self.weighs_by_ndcg else data.y
        ideals = _boost.discounted_gains(gains, gains, starts, self.top) if self.weighs_by_ndcg else None
        return lambda margins: _boost.ranking_gradients(
            margins, gains, starts, ideals, data.weights, self.top, self.parameter
        )

    def _given(self, function: Callable[..., Any], data: Examples, margins: Array) -> Array:
        found = np.array(function(data, by_rows(margins).get()), np.float32)
        if found.size != 2 * margins.size or (found[1] < 0).any():
            raise ValueError("the objective must give a gradient, and a hessian that is not negative, for each margin")
        return to_device(found.reshape(2, -1, self.outputs).T, margins.device)


def weighed(pairs: Any, data: Examples) -> Any:
    """The gradients and the hessians of a function that was not given the weights."""
    found = np.array(pairs, np.float32)
    if data.weights is None or found.size % (2 * len(data.y)):
        return found
    return found.reshape(2, len(data.y), -1) * data.weights.get()[:, None].astype(np.float32)
