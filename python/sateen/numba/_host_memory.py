"""On the CPU device, an array of Sateen's may hold NumPy's memory, which the driver's copies take for no device's."""

import ctypes
import weakref

import numpy as np

from sateen._native import Array
from sateen.numba._library import function, knows

_lent: weakref.WeakValueDictionary[tuple[int, int, int], Array] = weakref.WeakValueDictionary()


def note(array: Array) -> None:
    """Numba is making a device array of it."""
    if array.size and array._is_shared_with_host and not knows(array._address):
        _lent[*np.lib.array_utils.byte_bounds(np.asarray(array)), id(array)] = array


def is_lent(address: int) -> bool:
    return any(start <= address < end for start, end, _ in list(_lent))


def copy(target: int, source: int, size: int) -> int:
    """After all work so far. Gives the driver's status."""
    synchronize, move = function("cuCtxSynchronize"), function("cuMemcpy", *[ctypes.c_size_t] * 3)
    return synchronize() or move(target, source, size) or synchronize()
