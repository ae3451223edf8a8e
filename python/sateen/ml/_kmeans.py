"""KMeans: Lloyd's steps, on one device, on several, or on Dask's workers."""

import copy
import dataclasses
import warnings
from typing import Any, Self

import numpy as np
from sklearn import cluster
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import check_array, check_random_state

from sateen import _ml, _teams
from sateen import array as xp
from sateen._boost import Team
from sateen._devices import Device
from sateen._estimators import dense, result_for, take_features, take_weights, to_device, to_host
from sateen._native import Array
from sateen._progress import Progress
from sateen._teams import gathered, total
from sateen.ml._base import fitting, known_features, standardised, transformed
from sateen.ml._scaling import moments_of

# So many of the rows on Dask's workers are gathered to choose the first centres from.
SAMPLE_ROWS = 100_000


@dataclasses.dataclass
class Clustering:
    centres: Any
    labels: Any
    inertia: float
    steps: int


def _inertia(x: Array, weights: Array | None, centres: Array, labels: Array) -> Array:
    squares = _ml.squares_to_centres(x, centres, labels)
    return (squares if weights is None else squares * weights).sum()


def _spread_out(x: Array, weights: Array | None, count: int, random: Any) -> Any:
    """k-means++, with the best of a few candidates for each centre."""
    masses = xp.ones(len(x), dtype=float, device=x.device) if weights is None else weights
    squares, chosen = xp.vecdot(x, x), list[int]()
    nearest = xp.full(len(x), np.inf, dtype=x.dtype, device=x.device)
    for _ in range(count):
        ends = xp.cumulative_sum(masses * nearest if chosen else masses)
        draws = to_device(random.uniform(size=2 + int(np.log(count)) if chosen else 1), x.device) * ends[-1]
        candidates = xp.minimum(xp.searchsorted(ends, draws), len(x) - 1)
        distances = (-2 * x[candidates]) @ x.T
        distances += squares
        distances += squares[candidates][:, None]
        distances = xp.minimum(distances, nearest)
        best = int((distances.sum(axis=1) if weights is None else distances @ weights).argmin())
        nearest = xp.maximum(distances[best], 0.0)
        chosen.append(int(candidates[best]))
    return x[chosen].get()


def _refilled(x: Array, weights: Array | None, centres: Array, labels: Array, sums: Any, team: Team | None) -> None:
    """Each empty cluster takes one of the rows that are furthest from their centres."""
    empty, squares = np.flatnonzero(sums[:, -1] == 0), _ml.squares_to_centres(x, centres, labels)
    far = xp.argsort(squares if weights is None else squares * (weights > 0), descending=True)[: len(empty)]
    masses = xp.ones(len(far), dtype=float, device=x.device) if weights is None else weights[far]
    rows = xp.concat([x[far], xp.stack([masses, labels[far].astype(float), squares[far]], axis=1)], axis=1)
    for place, row in zip(empty, sorted(gathered(team, rows).get(), key=lambda row: -row[-1]), strict=False):
        *point, mass, label, square = row
        if square > 0 and mass > 0:
            sums[place] = np.array([*point, 1]) * mass
            sums[int(label)] -= sums[place]


class KMeans(cluster.KMeans):  # type: ignore[misc]
    """`devices` spreads the rows over those. Elkan's algorithm has Lloyd's results, so that is run for it too."""

    _parameter_constraints = {**cluster.KMeans._parameter_constraints, "devices": ["array-like", None]}

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        init: Any = "k-means++",
        n_init: int | str = "auto",
        max_iter: int = 300,
        tol: float = 1e-4,
        verbose: int = 0,
        random_state: Any = None,
        copy_x: bool = True,
        algorithm: str = "lloyd",
        devices: Any = None,
    ) -> None:
        super().__init__(
            n_clusters,
            init=init,
            n_init=n_init,
            max_iter=max_iter,
            tol=tol,
            verbose=verbose,
            random_state=random_state,
            copy_x=copy_x,
            algorithm=algorithm,
        )
        self.devices = devices

    def _first_centres(self, x: Array, weights: Array | None, means: Any, random: Any) -> Any:
        """`x` is less its means, as the result is."""
        if isinstance(self.init, str):
            if self.init == "k-means++":
                return _spread_out(x, weights, self.n_clusters, random)
            masses = np.ones(len(x)) if weights is None else weights.get()
            return x[random.choice(len(x), self.n_clusters, replace=False, p=masses / masses.sum())].get()
        given = (
            self.init(x.get() + means, self.n_clusters, random_state=random)
            if callable(self.init)
            else to_host(self.init)
        )
        if (centres := check_array(given, dtype=float)).shape != (self.n_clusters, x.shape[1]):
            what = (
                f"clusters {self.n_clusters}"
                if len(centres) != self.n_clusters
                else f"features of the data {x.shape[1]}"
            )
            raise ValueError(f"The shape of the initial centers {centres.shape} does not match the number of {what}.")
        return centres - means

    def _lloyd(
        self, x: Array, weights: Array | None, centres: Any, factors: Any, tolerance: float, team: Team | None
    ) -> Clustering:
        sums = xp.zeros((len(centres), len(factors)), dtype="int64", device=x.device)
        labels, on_device = xp.full(len(x), -1, dtype="int32", device=x.device), to_device(centres, x.device, x.dtype)
        with Progress("KMeans", verbose=self.verbose and not (team and team.rank)) as progress:
            for step in range(1, self.max_iter + 1):
                _teams.allow_interruption()
                earlier, labels = labels, _ml.nearest_centres(x, on_device)
                moved = _ml.move_rows(x, weights, earlier, labels, to_device(factors, x.device), sums)
                moved = moved if team is None else team.sum(xp.asarray([moved])).item()
                totals = total(team, sums).get() / factors
                if not totals[:, -1].all():
                    _refilled(x, weights, on_device, labels, totals, team)
                means = np.divide(
                    totals[:, :-1], totals[:, -1:], out=np.array(centres, float), where=totals[:, -1:] > 0
                )
                shift, centres, on_device = ((means - centres) ** 2).sum(), means, to_device(means, x.device, x.dtype)
                progress.update(step, f"{moved:,} rows moved")
                if not moved or shift <= tolerance:
                    break
        labels = _ml.nearest_centres(x, on_device) if moved else labels
        return Clustering(centres, labels, float(total(team, _inertia(x, weights, on_device, labels))), step)

    def _on_devices(self, x: Array, weights: Array | None, *rest: Any) -> Clustering:
        def share(rank: int, size: int) -> list[Array | None]:
            rows = slice(len(x) * rank // size, len(x) * (rank + 1) // size)
            return [None if each is None else each[rows].to_device(Device()) for each in (x, weights)]

        def member(team: Team, own: list[Any]) -> Clustering:
            found = self._lloyd(*own, *rest, team=team)  # type: ignore[misc]
            return dataclasses.replace(found, labels=gathered(team, found.labels))

        return _teams.on_devices(self.devices, share, member)

    def _fit_here(self, X: Any, sample_weight: Any, random: Any, team: Team | None = None) -> Self:
        x = take_features(self, X, reset=True, sparse="densify")
        weights, rows = take_weights(sample_weight, x, dtype=float), _teams.place_among(team, len(x))[1]
        if rows < self.n_clusters:
            raise ValueError(f"n_samples={rows} should be >= n_clusters={self.n_clusters}.")
        masses, centres, squares = np.stack(_teams.from_all(team, moments_of(x)), axis=1)
        means = (masses * centres).sum(axis=0) / rows
        squares = (squares + masses * (centres - means) ** 2).sum(axis=0)
        # No cluster's sum can be larger than these, so each is given 61 bits.
        heaviest = max(_teams.from_all(team, 1 if weights is None else float(weights.max())))
        factors = np.ldexp(
            1.0,
            61 - np.frexp(heaviest * np.append(np.sqrt(rows * squares) + 1e-6 * rows * abs(means), rows))[1].clip(-900),
        )
        x, tolerance = standardised(x, means), self.tol * squares.mean() / rows
        taken = slice(None, None, 1 if team is None else -(-rows // max(SAMPLE_ROWS, 10 * self.n_clusters)))
        sample = gathered(team, x[taken]), None if weights is None else gathered(team, weights[taken])
        is_random = callable(self.init) or isinstance(self.init, str)
        tries = 1 if not is_random else self.n_init if self.n_init != "auto" else 1 if self.init == "k-means++" else 10
        best = None
        for _ in range(tries):
            start = _teams.from_all(team, self._first_centres(*sample, means, random))[0], factors, tolerance
            found = (
                self._lloyd(x, weights, *start, team) if self.devices is None else self._on_devices(x, weights, *start)
            )
            best = found if best is None or found.inertia < best.inertia * (1 - 1e-9) else best
        assert best is not None
        self.cluster_centers_, self.labels_ = (best.centres + means).astype(x.dtype), best.labels.get()
        self.inertia_, self.n_iter_, self._n_features_out = best.inertia, best.steps, self.n_clusters
        return self

    @fitting
    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        random = check_random_state(self.random_state)
        if not _teams.is_dask(X):
            self._fit_here(X, sample_weight, random)
        elif self.devices is not None:
            raise NotImplementedError("Dask's workers share the rows, each on its own device")
        else:
            collections, blank = (
                {"X": X} if sample_weight is None else {"X": X, "sample_weight": sample_weight},
                copy.copy(self),
            )
            fitted = _teams.on_workers(
                collections,
                lambda team, own: copy.copy(blank)._fit_here(
                    own["X"], own.get("sample_weight"), copy.deepcopy(random), team
                ),
            )
            self.__dict__.update(vars(fitted))
            self.labels_ = _teams.by_partitions(fitted.predict, X, np.int32)
            return self
        if (distinct := np.count_nonzero(np.bincount(self.labels_))) < self.n_clusters:
            message = f"Number of distinct clusters ({distinct}) found smaller than n_clusters ({self.n_clusters})."
            warnings.warn(f"{message} Possibly due to duplicate points in X.", ConvergenceWarning, 3)
        return self

    def _centred(self, X: Any) -> tuple[Array, Array]:
        """The rows and the centres, both near the origin, where products lose few digits."""
        x = known_features(self, X, sparse="densify")
        middle = self.cluster_centers_.mean(axis=0, dtype=float)
        return standardised(x, middle), to_device(self.cluster_centers_ - middle, x.device, x.dtype)

    def predict(self, X: Any) -> Any:
        if _teams.is_dask(X):
            return _teams.by_partitions(self.predict, X, np.int32)
        return result_for(X, _ml.nearest_centres(*self._centred(X)))

    def transform(self, X: Any) -> Any:
        x, centres = self._centred(X)
        rows, points = x.astype(float, copy=False), centres.astype(float)
        squares = xp.vecdot(rows, rows)[:, None] - 2 * (rows @ points.T) + xp.vecdot(points, points)
        return transformed(self, X, dense(xp.sqrt(xp.maximum(squares, 0.0)), x.dtype))

    def fit_transform(self, X: Any, y: Any = None, sample_weight: Any = None) -> Any:
        return self.fit(X, sample_weight=sample_weight).transform(X)

    def score(self, X: Any, y: Any = None, sample_weight: Any = None) -> float:
        x, centres = self._centred(X)
        return -float(
            _inertia(x, take_weights(sample_weight, x, dtype=float), centres, _ml.nearest_centres(x, centres))
        )
