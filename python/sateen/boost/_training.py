"""The rounds of boosting, on one device or as one member of a team."""

import dataclasses
import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from sateen import _boost, _teams
from sateen import array as xp
from sateen._boost import Loss, Team
from sateen._native import Array
from sateen._progress import Progress
from sateen.boost import _bins
from sateen.boost._examples import Examples
from sateen.boost._metrics import Metric
from sateen.boost._model import Model, linked
from sateen.boost._objectives import Objective, quantiles
from sateen.boost._trees import Tree, Trees, make_rules


@dataclasses.dataclass
class Settings:
    objective: Objective
    # The fields of the engine's Rules.
    rules: dict[str, Any]
    rounds: int
    rate: float
    bins: int
    seed: int
    row_share: float = 1
    # So many rounds use the same rows. With 0, each tree draws its own.
    row_period: int = 0
    feature_share: float = 1
    sample_size: int = 200_000
    # XGBoost keeps floats.
    value_type: Any = float
    shares_features: bool = False


@dataclasses.dataclass
class Watch:
    """Judges the model after each round, and says when to stop."""

    sets: dict[str, Examples]
    metrics: list[Metric]
    # Training stops when one of these scores, on one of the sets of these names, stands still for `patience` rounds.
    watched_sets: Sequence[str] = ()
    watched_scores: slice = dataclasses.field(default_factory=lambda: slice(None))
    patience: int = 0
    least_gain: float = 0
    # Every so many rounds are printed.
    period: int = 0
    first_number: int = 0
    reports_best: bool = False
    history: dict[str, dict[str, list[float]]] = dataclasses.field(default_factory=dict)
    best_round: int | None = None
    best_score: float | None = None
    _margins: dict[str, Array] = dataclasses.field(default_factory=dict)
    _bests: dict[tuple[str, str], tuple[int, float]] = dataclasses.field(default_factory=dict)

    def is_done(self, model: Model, trees: list[Tree], number: int) -> bool:
        """`model` is the one that training started from, and the trees are this round's."""
        newest, notes, bests = Trees(trees, model.trees.features, model.trees.outputs), [], []
        for name, data in self.sets.items():
            if name not in self._margins:
                self._margins[name] = starting_margins(model, data)
            margins = newest.sums(data.x, onto=self._margins[name])
            predicted = linked(model.link, margins)
            scores = {score.name: score for metric in self.metrics for score in metric(data, margins, predicted)}
            for title, value, is_higher_better in scores.values():
                self.history.setdefault(name, {}).setdefault(title, []).append(value)
                notes.append(f"{name}-{title}:{value:.5f}")
                best = self._bests.setdefault((name, title), (number, value))[1]
                if (value - best if is_higher_better else best - value) > self.least_gain:
                    self._bests[name, title] = number, value
            if self.patience and name in self.watched_sets:
                bests += [self._bests[name, title] for title in list(scores)[self.watched_scores]]
        if self.period and notes and (number + self.first_number) % self.period == 0:
            print(f"[{number + self.first_number}]", *notes, sep="\t")
        stale = [each for each in bests if number - each[0] >= self.patience]
        self.best_round, self.best_score = next(iter(stale + bests), (None, None))
        if stale and self.reports_best:
            print(f"Stopped early. The best round is [{stale[0][0] + self.first_number}].")
        return bool(stale)


def starting_margins(model: Model, data: Examples) -> Array:
    return model.margins(data.x, 0, model.rounds, None if data.margins is None else data.margins.copy())


def _seed(*parts: int) -> int:
    return int(np.random.SeedSequence(parts).generate_state(1, np.uint64)[0])


def _refitted(tree: Tree, data: Examples, margins: Array, share: float) -> Any:
    """A quantile's loss has no curvature, so each leaf takes that quantile of its rows' errors."""
    leaves = Trees([tree], data.x.shape[1], 1).leaves(data.x)[0]
    return quantiles(data.y - margins, data.weights, leaves, len(tree.nodes), share)


def train(
    title: str, model: Model, data: Examples, settings: Settings, watch: Watch, team: Team | None = None
) -> Model:
    """Gives `model` with more rounds. Only a team's first member watches."""
    row_team, is_first = None if settings.shares_features else team, team is None or team.rank == 0
    binned = _bins.binned(data.x, data.weights, settings.bins, model.categorical, row_team, settings.sample_size)
    earlier_rows = _teams.place_among(row_team, len(data.x))[0]
    grower = _boost.Grower(binned, make_rules(**settings.rules), team, settings.shares_features, earlier_rows)
    margins, gradients_at, trees = (
        starting_margins(model, data),
        settings.objective.gradients(data),
        list(model.trees.trees),
    )
    with Progress(title, settings.rounds) as progress:
        for number in range(model.rounds, model.rounds + settings.rounds):
            _teams.allow_interruption()
            for output, gradients in enumerate(gradients_at(margins)):
                own_seed = _seed(settings.seed, number, output)
                row_seed = _seed(settings.seed, number // settings.row_period) if settings.row_period else own_seed + 1
                grown = grower.grow(gradients, settings.row_share, settings.feature_share, row_seed % 2**64, own_seed)
                tree = Tree.of(grown, output)
                if settings.objective.loss == Loss.quantile:
                    tree.values = _refitted(tree, data, margins[0], settings.objective.parameter)
                tree.values = (tree.values * settings.rate).astype(settings.value_type).astype(float)
                if not math.isfinite(tree.values.sum()):
                    raise ValueError(
                        "a leaf's value is not finite: check the targets, the weights and the learning rate"
                    )
                grower.add(tree.values.tolist(), margins[output])
                trees.append(tree)
            is_done = is_first and watch.is_done(model, trees[-len(margins) :], number)
            if is_first:
                progress.update(number + 1 - model.rounds)
            if is_done if team is None else team.sum(xp.asarray([int(is_done)])).item():
                break
    return dataclasses.replace(model, trees=Trees(trees, model.trees.features, model.trees.outputs))
