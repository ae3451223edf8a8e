"""What estimators share: taking data from any library, scikit-learn's errors, labels and results.

Data that is on a device stays there, and gives results there. Host data goes to the current device, and gives NumPy's
arrays. Where data on a device is at fault, scikit-learn is shown a small stand-in with the same fault, and raises.
The arrays that these functions return may share the caller's memory, so they are only to be read.
"""

import sys
from collections.abc import Sequence
from typing import Any, Literal

import numpy as np
import scipy.sparse
import sklearn
from numpy.typing import DTypeLike, NDArray
from sklearn.utils import assert_all_finite, check_array, check_consistent_length, check_random_state, column_or_1d
from sklearn.utils.class_weight import compute_class_weight
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_non_negative, validate_data

from sateen import array as xp
from sateen._devices import DeviceLike
from sateen._native import Array
from sateen.array.sparse import csr_array

FLOATS: tuple[DTypeLike, ...] = (np.float64, np.float32)


def is_table(data: object) -> bool:
    """Whether it is a DataFrame or a Series of ours."""
    frames = sys.modules.get("sateen.frame")
    return frames is not None and isinstance(data, frames.DataFrame | frames.Series)


def is_on_device(data: object) -> bool:
    """Our arrays and tables, and other libraries' arrays on a GPU."""
    if isinstance(data, np.ndarray):
        return False
    return isinstance(data, Array | csr_array) or is_table(data) or hasattr(data, "__cuda_array_interface__")


def to_host(data: Any) -> Any:
    """NumPy's, SciPy's or pandas' form of what is on a device. Anything else is left as it is."""
    if not is_on_device(data):
        return data
    if isinstance(data, csr_array):
        return data.to_scipy()
    return data.to_pandas() if is_table(data) else xp.asarray(data).get()


def dense(x: Array, dtype: DTypeLike | None = None) -> Array:
    """With no gaps and in C's order, copied only if need be."""
    x = x if dtype is None else x.astype(dtype, copy=False)
    return x if x._is_dense else x.copy()


def to_device(host: NDArray[Any], device: DeviceLike = None, dtype: DTypeLike | None = None) -> Array:
    """Only to be read, so the CPU device shares even memory that is read-only."""
    host = np.asarray(host, dtype)
    if not host.flags.c_contiguous and not host.flags.f_contiguous:
        host = np.ascontiguousarray(host)
    if host.ndim == 2 and not host.flags.c_contiguous:  # The device transposes faster.
        return dense(to_device(host.T, device).T)
    try:
        return dense(xp.asarray(host, device=device, copy=False))
    except ValueError:
        return dense(xp.asarray(host, device=device))


def _column_values(column: Any, device: int) -> Array:
    """Of a frame's column, with NaN for what is missing."""
    column = column.decoded()
    if not column.is_numeric:
        return to_device(check_array(column.to_series(), ensure_2d=False, ensure_all_finite=False), device)
    present = None if isinstance(column.dtype, np.dtype) else column.present()
    values: Array = column.values
    return values if present is None else xp.where(present, values, np.float64("nan"))


def _chosen(given: DTypeLike, dtypes: Sequence[DTypeLike]) -> DTypeLike:
    if np.dtype(given).kind == "c":
        raise ValueError("Complex data not supported")
    return given if any(np.dtype(given) == each for each in dtypes) else dtypes[0]


def _values(data: Any, dtypes: Sequence[DTypeLike]) -> Array:
    """Of data on a device."""
    if not is_table(data):
        x = xp.asarray(data)
        return dense(x, _chosen(x.dtype, dtypes))
    columns = [_column_values(each, data._device) for each in data._columns]
    if not columns:
        return xp.empty((len(data), 0), dtype=dtypes[0], device=data._device)
    dtype = _chosen(np.result_type(*(each.dtype for each in columns)), dtypes)
    if data.ndim == 1:
        return dense(columns[0], dtype)
    return dense(xp.stack([each.astype(dtype, copy=False) for each in columns]).T)


def _stand_in(x: Array) -> NDArray[Any]:
    """Of the same shape, in no memory."""
    return np.broadcast_to(np.zeros((), x.dtype), x.shape)


def require_finite(x: Array, name: str, estimator: object = None, *, allow_nan: bool = False) -> None:
    if x.dtype.kind != "f" or not x.size or sklearn.get_config()["assume_finite"] or np.isfinite(x.sum().item()):
        return
    faults = [np.nan] if not allow_nan and xp.isnan(x).any() else [np.inf] if xp.isinf(x).any() else []
    owner = None if estimator is None else type(estimator).__name__
    assert_all_finite(np.array(faults, x.dtype), estimator_name=owner, input_name=name)


def check_features(estimator: Any, X: Any, x: Any, *, reset: bool) -> None:
    """Notes or checks the number of features of `x`, and the names that they had in `X`."""
    if is_table(X) and X.ndim == 2:
        X = sys.modules["pandas"].DataFrame(columns=X._labels)
    elif not hasattr(X, "columns") or len(X.columns) != x.shape[1]:
        X = np.empty((1, x.shape[1]), bool)
    validate_data(estimator, X, reset=reset, skip_check_array=True)


def take_features(
    estimator: Any,
    X: Any,
    *,
    reset: bool,
    dtypes: Sequence[DTypeLike] = FLOATS,
    allow_nan: bool = False,
    allow_infinity: bool = False,
    min_samples: int = 1,
    sparse: Literal["refuse", "densify", "keep"] = "refuse",
    device: DeviceLike = None,
) -> Any:
    """`X` as a matrix in C's order on a device: an Array, or a csr_array if it is sparse and that is to be kept.

    A type that is not among `dtypes` becomes the first. With `reset`, as in `fit`, the estimator notes the features'
    number and names; otherwise they are checked. With no estimator, neither is done. Host data goes to `device`.
    """
    checks = {"ensure_all_finite": False, "ensure_min_samples": min_samples, "estimator": estimator, "input_name": "X"}
    x: Any
    if isinstance(X, csr_array):
        if sparse == "refuse":
            check_array(scipy.sparse.csr_array(X.shape), **checks)
        x = csr_array._of(X._as(np.dtype(_chosen(X.dtype, dtypes))))
        check_array(np.broadcast_to(0.0, X.shape), **checks)
    elif is_on_device(X):
        x = _values(X, dtypes)
        # The message for one dimension quotes the values.
        check_array(_stand_in(x) if x.ndim > 1 else x.get(), **checks)
    else:
        host = check_array(X, accept_sparse=sparse != "refuse" and "csr", dtype=list(dtypes), **checks)
        x = csr_array(host, device=device) if scipy.sparse.issparse(host) else to_device(host, device)
    if estimator is not None:
        check_features(estimator, X, x, reset=reset)
    if not (allow_nan and allow_infinity):
        require_finite(x if isinstance(x, Array) else x.data, "X", estimator, allow_nan=allow_nan)
    return dense(x.toarray()) if sparse == "densify" and isinstance(x, csr_array) else x


def _require_target(estimator: object, y: object) -> None:
    if y is None:
        name = type(estimator).__name__
        raise ValueError(f"This {name} estimator requires y to be passed, but the target y is None.")


def _require_rows(x: Any, y: Any) -> None:
    if x.shape[0] != y.shape[0]:
        check_consistent_length(np.broadcast_to(0, x.shape[:1]), np.broadcast_to(0, y.shape[:1]))


def _shaped(y: Array, x: Any, estimator: object, multi_output: bool) -> Array:
    if y.ndim != 1 and not (multi_output and y.ndim == 2 and y.size):
        if multi_output:
            check_array(_stand_in(y), input_name="y")
        column_or_1d(_stand_in(y), warn=True)
        y = y.ravel()
    _require_rows(x, y)
    require_finite(y, "y", estimator)
    return y.to_device(x.device)


def take_targets(
    estimator: Any, y: Any, x: Any, *, dtype: DTypeLike | None = None, multi_output: bool = False
) -> Array:
    """A number for each row of `x`, on its device and by default of its type; or several, with `multi_output`."""
    _require_target(estimator, y)
    dtype = x.dtype if dtype is None else dtype
    if is_on_device(y):
        return _shaped(_values(y, [dtype]), x, estimator, multi_output)
    host = check_array(y, ensure_2d=False, dtype=dtype, ensure_all_finite=False, input_name="y", estimator=estimator)
    return _shaped(to_device(host, x.device), x, estimator, multi_output)


def _numbered(y: Array) -> tuple[NDArray[Any], Array]:
    """The distinct values in order, and each one's place among them."""
    if y.dtype.kind == "b":
        classes, codes = _numbered(y.view("uint8"))
        return classes.astype(bool), codes
    if y.dtype.kind in "iu" and y.min().item() >= 0 and (most := y.max().item()) < 2**16:
        are_met = xp.zeros(most + 1, dtype=bool, device=y.device)
        are_met[y] = True
        return np.flatnonzero(are_met.get()).astype(y.dtype), (are_met.cumsum(dtype="int32") - 1)[y]
    distinct = xp.unique_values(y)
    return distinct.get(), xp.searchsorted(distinct, y).astype("int32")


def take_labels(estimator: Any, y: Any, x: Any) -> tuple[NDArray[Any], Array]:
    """`classes_`, and for each row of `x` its class's place there, as int32 on the device of `x`."""
    _require_target(estimator, y)
    names = None
    if is_table(y) and len(y._columns) == 1 and not y._columns[0].is_numeric:
        column = y.astype("category")._columns[0]
        if (present := column.present()) is not None and not present.all():
            raise ValueError("Input y contains NaN.")
        names, values = np.asarray(column.dtype.categories), column.values.reshape(y.shape)
    elif is_on_device(y):
        values = _values(y, [np.float64, *"?bBhHiIlLf"])
    else:
        host = column_or_1d(y, warn=True)
        if host.dtype.kind not in "biuf" or not host.dtype.isnative or host.dtype.itemsize > 8:
            _require_rows(x, host)
            assert_all_finite(host, input_name="y")
            check_classification_targets(host)
            classes, places = np.unique(host, return_inverse=True)
            return classes, to_device(places, x.device, "int32")
        values = to_device(host, x.device)
    classes, codes = _numbered(_shaped(values, x, estimator, False))
    if names is not None:
        classes, places = np.unique(names[classes], return_inverse=True)
        codes = to_device(places, x.device, "int32")[codes]
    # Enough rows to draw the warning that most are of a class of their own, if it is due.
    check_classification_targets(np.resize(classes, min(len(codes), 2 * len(classes) + 2)))
    return classes, codes


def take_weights(
    sample_weight: Any, x: Any, *, dtype: DTypeLike | None = None, allow_negative: bool = False
) -> Array | None:
    """A weight for each row of `x`, on its device and by default of its type. None stays None."""
    if sample_weight is None:
        return None
    dtype, rows = x.dtype if dtype is None else dtype, x.shape[0]
    if isinstance(sample_weight, int | float | np.number):
        weights = xp.full(rows, float(sample_weight), dtype=dtype, device=x.device)
    elif is_on_device(sample_weight):
        weights = _values(sample_weight, [dtype]).to_device(x.device)
    else:
        host = check_array(sample_weight, ensure_2d=False, dtype=dtype, input_name="sample_weight")
        weights = to_device(host, x.device)
    if weights.ndim != 1:
        raise ValueError(f"Sample weights must be 1D array or scalar, got {weights.ndim}D array.")
    if len(weights) != rows:
        raise ValueError(f"sample_weight.shape == {weights.shape}, expected {(rows,)}!")
    require_finite(weights, "sample_weight")
    if not weights.any():
        raise ValueError("Sample weights must contain at least one non-zero number.")
    if not allow_negative:
        check_non_negative(np.array([weights.min().item()]), "`sample_weight`")
    return weights


def class_factors(class_weight: Any, classes: NDArray[Any], masses: NDArray[Any]) -> NDArray[np.float64]:
    """What each class's rows are multiplied by, given the weight that they have."""
    return compute_class_weight(class_weight, classes=classes, y=classes, sample_weight=masses)  # type: ignore[no-any-return]


def result_for(X: Any, result: Array) -> Any:
    """A new result in the form that goes with the input `X`."""
    return result if is_on_device(X) else np.asarray(result)


def labels_for(X: Any, classes: NDArray[Any], codes: Array) -> Any:
    """The classes at these places. No array on a device holds text, so a table gets a Series of it, others NumPy's."""
    if is_on_device(X) and classes.dtype.kind in "biuf":
        return to_device(classes, codes.device)[codes]
    if is_table(X) and codes.ndim == 1:
        with codes.device:
            return sys.modules["sateen.frame"].Series(classes).take(codes).set_axis(X.index)
    return classes[np.asarray(codes)]


def seed_from(random_state: Any) -> int:
    """Of None, an integer or a RandomState, which moves on."""
    return int(check_random_state(random_state).randint(np.iinfo(np.int32).max))


def refuse_unless(estimator: object, **supported: Sequence[object]) -> None:
    """Raises if one of these parameters has a value that is not among those given."""
    for name, values in supported.items():
        value = getattr(estimator, name)
        if not any(value is each or (np.isscalar(value) and value == each) for each in values):
            choices = " or ".join(map(repr, values))
            raise NotImplementedError(f"{type(estimator).__name__} does not support {name}={value!r}, only {choices}")
