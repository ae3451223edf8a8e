"""dask.array's back end "sateen"."""

import functools
import math
from collections.abc import Callable
from typing import Any, NoReturn

import dask
import dask.array as da
import numpy as np
from dask.array import backends, dispatch, wrap
from dask.array.chunk_types import register_chunk_type

from sateen import array as xp
from sateen._native import Array
from sateen.dask import _numpy_calls


def _meta(dtype: Any) -> Array:
    return xp.empty(0, dtype=dtype)


def _moved(chunk: Any) -> Array:
    """A copy, since another task may go on to change the host's memory."""
    return chunk if isinstance(chunk, Array) else xp.asarray(chunk, copy=True)


def _full(shape: Any, fill_value: Any, dtype: Any, meta: object = None) -> Array:
    return xp.full(shape, np.asarray(fill_value).astype(dtype).item(), dtype=dtype)


def _creation(value: int | None) -> Any:
    def create(shape: Any, fill_value: Any = value, *, dtype: Any = None, meta: object = None, **options: Any) -> Any:
        dtype = np.dtype(float if dtype is None else dtype)
        options.pop("order", None)
        return wrap.wrap_func_shape_as_first_arg(
            _full, shape, fill_value=fill_value, dtype=dtype, meta=_meta(dtype), **options
        )

    return staticmethod(create)


def _no_generator(_: object) -> NoReturn:
    raise NotImplementedError(
        "dask.array.random has no generator for the back end 'sateen': "
        "draw the numbers under the back end 'numpy', and call to_backend('sateen')"
    )


class Backend(backends.ArrayBackendEntrypoint):
    empty, full, ones, zeros = map(_creation, (0, None, 1, 0))
    RandomState = default_bit_generator = property(_no_generator)

    @classmethod
    def to_backend_dispatch(cls) -> Callable[[Any], Array]:
        return _moved

    @staticmethod
    def to_backend(data: Any) -> Any:
        if isinstance(data._meta, Array):
            return data
        return data.map_blocks(_moved, meta=_meta(data.dtype), token="to-sateen")

    @staticmethod
    def arange(start: Any = None, /, *arguments: Any, **options: Any) -> Any:
        with dask.config.set({"array.backend": "numpy"}):
            return Backend.to_backend(da.arange(start, *arguments, **options))


def _count(x: Array, axis: Any = None, keepdims: bool = False, dtype: Any = float, **_: object) -> Array:
    """How many elements a reduction takes for each of its results."""
    axes = range(x.ndim) if axis is None else np.lib.array_utils.normalize_axis_tuple(axis, x.ndim)
    shape = [1 if place in axes else extent for place, extent in enumerate(x.shape) if keepdims or place not in axes]
    return xp.full(tuple(shape), math.prod(x.shape[place] for place in axes), dtype=dtype)


def _empty(shape: Any, dtype: Any = None) -> Array:
    return xp.empty(shape, dtype=dtype)


def register() -> None:
    _numpy_calls.register()
    register_chunk_type(Array)
    backends.array_creation_dispatch.register_backend("sateen", Backend())
    # Dask takes a lookup that gives NumPy's own concatenate to mean that the chunks are NumPy's.
    dispatch.concatenate_lookup.register(Array, functools.partial(np.concatenate))
    dispatch.empty_lookup.register(Array, _empty)
    dispatch.numel_lookup.register(Array, _count)
    dispatch.percentile_lookup.register(Array, dispatch.percentile_lookup.dispatch(np.ndarray))
    dispatch.to_numpy_dispatch.register(Array, lambda x, **_: x.get())
