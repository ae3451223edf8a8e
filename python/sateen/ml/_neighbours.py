"""Nearest neighbours, their classifier and regressor, and DBSCAN. Searches are exact."""

import numbers
from typing import Any, Self

import numpy as np
import scipy.sparse
from sklearn import cluster, neighbors
from sklearn.utils.validation import check_is_fitted

from sateen import _ml
from sateen import array as xp
from sateen._estimators import (
    dense,
    is_on_device,
    labels_for,
    result_for,
    take_features,
    take_labels,
    take_targets,
    take_weights,
    to_device,
    to_host,
)
from sateen._native import Array
from sateen.array.sparse import csr_array
from sateen.ml._base import fitting

POWERS = {
    "euclidean": 2,
    "l2": 2,
    "sqeuclidean": 2,
    "cosine": 2,
    "manhattan": 1,
    "l1": 1,
    "cityblock": 1,
    "chebyshev": np.inf,
    "infinity": np.inf,
}
METRIC_PARAMETERS = "metric", "metric_params", "p", "algorithm"
# In more, a tree passes over too few points to beat products of matrices.
TREE_DIMENSIONS = 8


class Space:
    """An estimator's metric. The cosine's is half the square of Euclid's between directions."""

    def __init__(self, estimator: Any, parameters: dict[str, Any] | None = None) -> None:
        self.parameters = parameters or {name: getattr(estimator, name) for name in METRIC_PARAMETERS}
        self.name, given, power, self.algorithm = map(self.parameters.__getitem__, METRIC_PARAMETERS)
        details = dict(given or {})
        power = details.pop("p", 2 if power is None else power)
        if details or self.name not in (*POWERS, "minkowski"):
            raise NotImplementedError(
                f"{type(estimator).__name__} does not support metric={self.name!r} with metric_params={given}"
            )
        self.power = POWERS.get(self.name, power)
        if not self.power > 0:
            raise ValueError(f"p must be above 0, not {self.power}")
        self.square_share = {"sqeuclidean": 1, "cosine": 0.5}.get(self.name)

    def placed(self, x: Array) -> Array:
        x = dense(x, float)
        if self.name != "cosine":
            return x
        lengths = xp.linalg.vector_norm(x, axis=1, keepdims=True)
        # A row of zeros gets a direction at right angles to all the others.
        return xp.concat([x / xp.where(lengths == 0, 1.0, lengths), (lengths == 0).astype(float)], axis=1)

    def index(self, placed: Array) -> _ml.Points:
        suits_tree = placed.shape[1] <= (TREE_DIMENSIONS if self.power == 2 else 2 * TREE_DIMENSIONS)
        return _ml.Points(
            placed, float(self.power), suits_tree if self.algorithm == "auto" else self.algorithm != "brute"
        )

    def radius(self, given: float) -> float:
        if np.ndim(given):
            raise NotImplementedError("a radius for each query is not supported")
        if not given >= 0:
            raise ValueError(f"the radius must be at least 0, not {given}")
        return float(given if self.square_share is None else np.sqrt(given / self.square_share))

    def distances(self, found: Array) -> Array:
        return found if self.square_share is None else found * found * self.square_share


class Fitted:
    """The points that an estimator keeps, and their index on each device that has asked."""

    def __init__(self, space: Space, x: Any) -> None:
        self.space, self.x, self._indices = space, x, dict[int, tuple[Array, _ml.Points]]()

    def on(self, device: Any) -> tuple[Array, _ml.Points]:
        if device.id not in self._indices:
            placed = self.space.placed(xp.asarray(self.x, device=device))
            self._indices[device.id] = placed, self.space.index(placed)
        return self._indices[device.id]


class Searching:
    n_neighbors: int
    _fit_X: Any

    def _keep(self, X: Any) -> Array:
        x: Array = take_features(self, X, reset=True, sparse="densify").copy()
        self._points, self.n_samples_fit_ = Fitted(Space(self), x), len(x)
        space = self._points.space
        self.effective_metric_ = (
            {1: "manhattan", 2: "euclidean", np.inf: "chebyshev"}.get(space.power, "minkowski")
            if space.name == "minkowski"
            else space.name
        )
        self.effective_metric_params_ = {"p": space.power} if self.effective_metric_ == "minkowski" else {}
        return x

    def __getstate__(self) -> dict[str, Any]:
        state = dict(super().__getstate__())  # type: ignore[call-overload]
        if "_points" in state:
            points = state.pop("_points")
            state["_fit_X"], state["_fit_metric"] = to_host(points.x), points.space.parameters
        return state  # type: ignore[no-any-return]

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)  # type: ignore[misc]
        if "_fit_X" in state:
            self._points = Fitted(Space(self, vars(self).pop("_fit_metric", None)), vars(self).pop("_fit_X"))

    def _queries(self, X: Any) -> tuple[Array, _ml.Points]:
        check_is_fitted(self)
        if X is None:
            return self._points.on(xp.asarray(self._points.x[:1]).device)
        x = take_features(self, X, reset=False, sparse="densify")
        return self._points.space.placed(x), self._points.on(x.device)[1]

    def _nearest(self, X: Any, n_neighbors: int | None = None) -> tuple[Array, Array]:
        """With no queries, of each point among the others."""
        queries, index = self._queries(X)
        count = self.n_neighbors if n_neighbors is None else n_neighbors
        if not isinstance(count, numbers.Integral):
            raise TypeError(f"n_neighbors does not take {type(count)} value, enter integer value")
        if count <= 0:
            raise ValueError(f"Expected n_neighbors > 0. Got {count}")
        if count + (X is None) > self.n_samples_fit_:
            sizes = f"n_neighbors = {count}, n_samples_fit = {self.n_samples_fit_}, n_samples = {len(queries)}"
            raise ValueError(f"Expected n_neighbors {'<' if X is None else '<='} n_samples_fit, but {sizes}")
        distances, points = index.nearest(queries, int(count) + (X is None))
        if X is None:
            is_own = points == xp.arange(len(points), device=points.device)[:, None]
            is_own[:, -1] |= ~is_own.any(axis=1)
            distances, points = (each[~is_own].reshape(-1, count) for each in (distances, points))
        return self._points.space.distances(distances), points

    def kneighbors(self, X: Any = None, n_neighbors: int | None = None, return_distance: bool = True) -> Any:
        distances, points = self._nearest(X, n_neighbors)
        return (result_for(X, distances), result_for(X, points)) if return_distance else result_for(X, points)

    def _graph(self, X: Any, mode: str, starts: Array, distances: Array, points: Array) -> Any:
        if mode not in ("connectivity", "distance"):
            raise ValueError(f'Unsupported mode, must be one of "connectivity", or "distance" but got "{mode}" instead')
        parts, shape = (
            (distances if mode == "distance" else xp.ones_like(distances), points, starts),
            (len(starts) - 1, self.n_samples_fit_),
        )
        return (
            csr_array(parts, shape=shape)
            if is_on_device(X)
            else scipy.sparse.csr_matrix(tuple(each.get() for each in parts), shape=shape)
        )

    def kneighbors_graph(self, X: Any = None, n_neighbors: int | None = None, mode: str = "connectivity") -> Any:
        distances, points = self._nearest(X, n_neighbors)
        starts = xp.arange(0, points.size + 1, points.shape[1], device=points.device)
        return self._graph(X, mode, starts, distances.ravel(), points.ravel())

    def _votes(self: Any, X: Any) -> tuple[Array, Array]:
        """Each neighbour's share, and its number."""
        distances, points = self._nearest(X)
        if callable(self.weights):
            weights = to_device(self.weights(distances.get()), points.device, float)
        elif self.weights == "distance":
            weights = xp.where(distances[:, :1] == 0, (distances == 0).astype(float), 1 / distances)
        else:
            weights = xp.ones_like(distances)
        return weights, points


class NearestNeighbors(Searching, neighbors.NearestNeighbors):  # type: ignore[misc]
    @fitting
    def fit(self, X: Any, y: Any = None) -> Self:
        self._keep(X)
        return self

    def _within(self, X: Any, radius: float | None, sorts: bool) -> tuple[Array, Array, Array]:
        (queries, index), space = self._queries(X), self._points.space
        starts, distances, points = index.within(queries, space.radius(self.radius if radius is None else radius))
        owners = xp.repeat(xp.arange(len(queries), device=starts.device), starts[1:] - starts[:-1])
        order = xp.argsort(points)
        order = order[xp.argsort(distances[order])] if sorts else order
        order = order[xp.argsort(owners[order])]
        if X is None:
            order, starts = order[(points != owners)[order]], starts - xp.arange(len(starts), device=starts.device)
        return starts, space.distances(distances[order]), points[order]

    def radius_neighbors(
        self, X: Any = None, radius: float | None = None, return_distance: bool = True, sort_results: bool = False
    ) -> Any:
        """The results are ragged, and so NumPy's."""
        if sort_results and not return_distance:
            raise ValueError("return_distance must be True if sort_results is True.")
        starts, *found = (each.get() for each in self._within(X, radius, sort_results))
        distances, points = (np.fromiter(np.split(each, starts[1:-1]), object, len(starts) - 1) for each in found)
        return (distances, points) if return_distance else points

    def radius_neighbors_graph(
        self, X: Any = None, radius: float | None = None, mode: str = "connectivity", sort_results: bool = False
    ) -> Any:
        return self._graph(X, mode, *self._within(X, radius, sort_results))


class KNeighborsRegressor(Searching, neighbors.KNeighborsRegressor):  # type: ignore[misc]
    @fitting
    def fit(self, X: Any, y: Any) -> Self:
        self._y = take_targets(self, y, self._keep(X), dtype=float, multi_output=True).get()
        return self

    def predict(self, X: Any) -> Any:
        weights, points = self._votes(X)
        weights = weights if self._y.ndim == 1 else weights[..., None]
        return result_for(X, (to_device(self._y, points.device)[points] * weights).sum(axis=1) / weights.sum(axis=1))


class KNeighborsClassifier(Searching, neighbors.KNeighborsClassifier):  # type: ignore[misc]
    @fitting
    def fit(self, X: Any, y: Any) -> Self:
        self.classes_, codes = take_labels(self, y, self._keep(X))
        self._y, self.outputs_2d_ = codes.get(), False
        return self

    def _tallies(self, X: Any) -> Array:
        """With a row for each class."""
        weights, points = self._votes(X)
        if callable(self.weights) and not weights.any(axis=1).all():
            raise ValueError("All neighbors of some sample are getting zero weights: change the function `weights`")
        weights, codes = dense(weights.T), to_device(self._y, points.device)[points.T]
        tallies = xp.zeros((len(self.classes_), len(points)), dtype=float, device=points.device)
        rows = xp.arange(len(points), device=points.device)
        for own_codes, own_weights in zip(codes, weights, strict=True):
            tallies[own_codes, rows] += own_weights
        return tallies

    def predict(self, X: Any) -> Any:
        tallies = self._tallies(X)
        return labels_for(X, self.classes_, tallies.argmax(axis=0))

    def predict_proba(self, X: Any) -> Any:
        tallies = self._tallies(X)
        return result_for(X, dense((tallies / tallies.sum(axis=0)).T))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.multi_output = tags.classifier_tags.multi_label = False
        return tags


class DBSCAN(cluster.DBSCAN):  # type: ignore[misc]
    """It keeps no lists of neighbours."""

    @fitting
    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        x, space = take_features(self, X, reset=True, sparse="densify"), Space(self)
        weights = take_weights(sample_weight, x, dtype=float, allow_negative=True)
        labels, is_core = space.index(space.placed(x)).clusters(
            space.radius(self.eps), float(self.min_samples), weights
        )
        self.labels_, self.core_sample_indices_, self.components_ = (
            labels.get(),
            np.flatnonzero(is_core.get()),
            x[is_core].get(),
        )
        return self
