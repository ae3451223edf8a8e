"""Python handles Ctrl-C only between calls, so the main thread polls until a call would no longer block."""

import ctypes
import os
import threading
import time
from collections.abc import Callable

from sateen.numba._library import NOT_READY, current_device, function, is_cpu, knows

# In seconds. The CPU device needs the core that a spinning thread would take.
_GPU_SPIN, _CPU_SPIN, _LONGEST_SLEEP = 20e-3, 30e-6, 1e-3
_SHARE_OF_WAIT = 1 / 16
# A profile should show the wait, and not thousands of questions.
_IS_PROFILED = bool(os.environ.get("SATEEN_PROFILE_FOLDER"))

query_stream = function("cuStreamQuery", ctypes.c_size_t)
_query_event = function("cuEventQuery", ctypes.c_size_t)


def _poll(query: Callable[[int], int], handle: int) -> None:
    if _IS_PROFILED or query(handle) != NOT_READY:
        return
    start = time.perf_counter()
    while query(handle) == NOT_READY:
        waited = time.perf_counter() - start
        if waited < _CPU_SPIN:
            continue
        if threading.current_thread() is not threading.main_thread():
            return
        if waited > _GPU_SPIN or is_cpu(current_device()):
            time.sleep(min(waited * _SHARE_OF_WAIT, _LONGEST_SLEEP))


def for_stream(stream: int) -> None:
    _poll(query_stream, stream)


def for_event(event: int) -> None:
    _poll(_query_event, event)


def for_device(*_arguments: int) -> None:
    """The default stream follows all of Numba's others."""
    _poll(query_stream, 0)


def for_download(host: int, _source: int, _size: int, stream: int) -> None:
    """Only a copy to pinned memory returns before it is done."""
    if not knows(host):
        _poll(query_stream, stream)


def would_delay_exit() -> bool:
    """After an interrupt, a kernel may still be running, and freeing memory would wait for it."""
    return not threading.main_thread().is_alive() and query_stream(0) == NOT_READY
