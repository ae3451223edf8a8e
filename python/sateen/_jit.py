"""Lets functions under Numba's own `@jit` take arrays that the host can see. Numba loads this by an entry point."""

from typing import Any

import numpy as np
from numba.core import types
from numba.core.boxing import unbox_array
from numba.core.cgutils import is_null
from numba.extending import models, register_model, typeof_impl, unbox

from sateen.array import Array


class SharedArray(types.Array):
    """One of ours, seen through NumPy."""


def _type_of(value: Array, context: Any) -> SharedArray:
    seen = typeof_impl(np.asarray(value, copy=False), context)
    return SharedArray(seen.dtype, seen.ndim, seen.layout, not seen.mutable, name=f"Sateen's {seen.name}")


def _unbox(numba_type: SharedArray, value: Any, context: Any) -> Any:
    view = context.pyapi.call_method(value, "__array__")
    with context.builder.if_then(is_null(context.builder, view), likely=False):
        context.builder.ret(context.pyapi.get_null_object())
    native = unbox_array(numba_type, view, context)
    context.pyapi.decref(view)
    return native


def register() -> None:
    register_model(SharedArray)(models.ArrayModel)
    typeof_impl.register(Array)(_type_of)
    unbox(SharedArray)(_unbox)  # type: ignore[no-untyped-call]
