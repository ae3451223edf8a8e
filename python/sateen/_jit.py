"""Lets functions under Numba's own `@jit` take arrays that the host can see. Numba loads this by an entry point."""

from typing import Any

import numpy as np
from numba.core import types
from numba.core.boxing import unbox_array
from numba.core.cgutils import is_null
from numba.core.imputils import lower_constant
from numba.extending import lower_cast, models, register_model, typeof_impl, unbox

from sateen._native import Array


class SharedArray(types.Array):
    """One of ours, seen through NumPy."""

    def copy(self, *changes: Any, **named: Any) -> Any:
        """A global is made read-only so, and must still be known as ours."""
        plain: types.Array = super().copy(*changes, **named)
        return _shared(plain) if not changes and named == {"readonly": True} else plain


def _shared(plain: types.Array) -> SharedArray:
    return SharedArray(plain.dtype, plain.ndim, plain.layout, not plain.mutable, name=f"Sateen's {plain.name}")


def _type_of(value: Array, context: Any) -> SharedArray:
    return _shared(typeof_impl(np.asarray(value, copy=False), context))


def _constant(context: Any, builder: Any, numba_type: SharedArray, value: Array) -> Any:
    return context.make_constant_array(builder, numba_type, np.asarray(value))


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
    lower_cast(SharedArray, types.Array)(lambda context, builder, source, target, value: value)
    lower_constant(SharedArray)(_constant)
    unbox(SharedArray)(_unbox)
