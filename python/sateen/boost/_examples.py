"""The rows that a model is fitted to or judged on, on a device."""

import dataclasses
from itertools import accumulate, pairwise
from typing import Any, Self

import numpy as np
import scipy.sparse

from sateen import array as xp
from sateen._devices import Device, DeviceLike
from sateen._estimators import dense, is_on_device, require_finite, take_features, take_targets, to_device, to_host
from sateen._native import Array
from sateen.array.sparse import csr_array
from sateen.boost._model import MOST_CATEGORIES


@dataclasses.dataclass
class Examples:
    x: Array
    # Doubles, as the weights and the margins are.
    y: Array
    weights: Array | None = None
    # To start from, with a row for each output.
    margins: Array | None = None
    # Of each query, and then the number of rows.
    starts: Array | None = None
    # The logarithm of a factor in the second class's weights that the first guess is to leave out.
    tilt: float = 0

    def share(self, rank: int, size: int) -> Self:
        """One of nearly equal parts, with whole queries, on the current device."""
        starts = range(len(self.y) + 1) if self.starts is None else self.starts.get()
        if len(starts) <= size:
            raise ValueError(f"{len(starts) - 1} rows or queries cannot be spread over {size} devices")
        own = starts[(len(starts) - 1) * rank // size : (len(starts) - 1) * (rank + 1) // size + 1]
        rows = slice(int(own[0]), int(own[-1]))

        def moved(x: Array | None, key: Any = rows) -> Any:
            return None if x is None else dense(x[key].to_device(Device()))

        margins = moved(self.margins, (slice(None), rows))
        return type(self)(
            moved(self.x),
            moved(self.y),
            moved(self.weights),
            margins,
            None if self.starts is None else to_device(np.array(own) - own[0]),
        )


def is_frame(X: Any) -> bool:
    return hasattr(X, "columns") and hasattr(X, "iloc")


def category_columns(X: Any) -> list[int]:
    return [k for k, dtype in enumerate(X.dtypes) if str(dtype) == "category"] if is_frame(X) else []


def _labels(categories: list[Any]) -> list[Any]:
    """As a model's file can hold them. So an interval or a date is known by its text."""
    plain = (each.item() if isinstance(each, np.number | np.bool) else each for each in categories)
    return [each if isinstance(each, str | int | float) else str(each) for each in plain]


def categories_of(X: Any) -> list[list[Any]]:
    return [_labels(X.iloc[:, k].dtype.categories.tolist()) for k in category_columns(X)]


def _cut_as_xgboost_does(labels: list[Any]) -> list[Any]:
    """XGBoost 3.2 cuts the UTF-8 of pandas' labels where their characters end, and keeps the pieces as their names."""
    if not all(isinstance(each, str) for each in labels):
        return labels
    letters, ends = "".join(labels).encode(), accumulate(map(len, labels), initial=0)
    return [letters[first:end].decode(errors="replace") for first, end in pairwise(ends)]


def _codes(column: Any, known: list[Any]) -> Any:
    labels = _labels(own := column.dtype.categories.tolist())
    if known == labels or known == _cut_as_xgboost_does(labels):
        return column.cat.codes
    if any("\N{REPLACEMENT CHARACTER}" in str(each) for each in set(known).difference(labels)):
        raise ValueError(
            f"the model's names for the categories of {column.name!r} are garbled, so X must have "
            "the same ones as in training, in their order"
        )
    by_label = dict(zip(labels, own, strict=True))
    return column.cat.set_categories([by_label.get(each, each) for each in known]).cat.codes


def _coded(X: Any, categories: list[list[Any]]) -> Any:
    """With the codes that the categories had when the model was fitted. One that it never met is missing."""
    places = category_columns(X)
    if categories and is_frame(X) and len(categories) != len(places):
        raise ValueError(f"the model was fitted to {len(categories)} columns of categories, and X has {len(places)}")
    X = X.copy(deep=False) if places else X
    for k, place in enumerate(places):
        column = X.iloc[:, place]
        codes = _codes(column, categories[k]) if categories else column.cat.codes
        X[X.columns[place]] = codes.astype("float32").where(codes >= 0)
    return X


def take_matrix(
    estimator: Any,
    X: Any,
    categories: list[list[Any]],
    *,
    reset: bool,
    as_xgboost: bool,
    missing: float = np.nan,
    device: DeviceLike = None,
) -> Array:
    """XGBoost works in floats, refuses infinities, and takes what a sparse matrix leaves out as missing."""
    dtypes = [np.float32] if as_xgboost else [np.float64, np.float32]
    if scipy.sparse.issparse(X):
        X = X.tocsr()
    x = take_features(
        estimator,
        _coded(X, categories),
        reset=reset,
        dtypes=dtypes,
        allow_nan=True,
        allow_infinity=not as_xgboost or np.isinf(missing),
        sparse="keep",
        device=device,
    )
    if isinstance(x, csr_array):
        is_held = as_xgboost and csr_array((xp.ones_like(x.data), x.indices, x.indptr), shape=x.shape).toarray() != 0
        x = dense(xp.where(is_held, x.toarray(), np.nan) if isinstance(is_held, Array) else x.toarray())
    found: Array = x if np.isnan(missing) else xp.where(x == missing, np.nan, x)
    if np.isinf(missing):
        require_finite(found, "X", estimator, allow_nan=True)
    return found


def with_whole_codes(x: Array, categorical: list[int]) -> Array:
    """A category is a whole number, and a negative one is missing."""
    if not categorical:
        return x
    codes = xp.trunc(x[:, categorical])
    if (codes >= MOST_CATEGORIES).any():
        raise ValueError(f"a category's code must be below {MOST_CATEGORIES}")
    x = x.copy()
    x[:, categorical] = xp.where(codes < 0, np.nan, codes)
    return x


def take_margins(given: Any, x: Array, outputs: int) -> Array | None:
    if given is None:
        return None
    margins = take_targets(None, given, x, dtype=float, multi_output=True).reshape(len(x), -1)
    if margins.shape[1] != outputs:
        raise ValueError(f"the starting margins must have {outputs} columns, not {margins.shape[1]}")
    return margins.T.copy()


def query_starts(x: Array, group: Any, qid: Any) -> Array:
    """From the queries' sizes, or from each row's query."""
    if (group is None) == (qid is None):
        raise ValueError("Either `group` or `qid` is required for ranking task, and not both")
    if group is not None:
        sizes = np.asarray(to_host(group), np.int64)
        if sizes.ndim != 1 or (sizes < 0).any() or sizes.sum() != len(x):
            raise ValueError(f"the groups' sizes must sum to the {len(x)} rows")
        return to_device(np.cumulative_sum(sizes[sizes > 0], include_initial=True), x.device)
    ids = take_targets(None, qid if is_on_device(qid) else np.asarray(qid), x, dtype=np.int64)
    if (ids[1:] < ids[:-1]).any():
        raise ValueError("qid must be sorted in non-decreasing order along with data")
    ends = xp.asarray([0, len(x)], device=x.device)
    return xp.concat([ends[:1], xp.nonzero(ids[1:] != ids[:-1])[0] + 1, ends[1:]])
