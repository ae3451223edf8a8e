"""Tells `sateen check` which lines of Python launch and allocate. By itself it would see only the interpreter."""

import ctypes
import functools
import inspect
import itertools
import json
import os
import sys
import traceback
from collections.abc import Callable
from types import FrameType, ModuleType
from typing import TypeVar

from sateen._installation import prefix

_Result = TypeVar("_Result")
_MOST_FRAMES = 8
_LIBRARIES = {"numba", "numpy", "sateen", *sys.stdlib_module_names}


def _is_users(frame: FrameType) -> bool:
    return frame.f_globals.get("__name__", "").partition(".")[0] not in _LIBRARIES


def _short_path(file: str) -> str:
    relative = os.path.relpath(file)
    return file if relative.startswith("..") else relative


def _frames() -> bytes:
    own = (place for place in traceback.walk_stack(inspect.currentframe()) if _is_users(place[0]))
    frames = [
        {
            "file": _short_path(frame.f_code.co_filename),
            "line": line or 0,
            "function": frame.f_code.co_name,
            "library": False,
        }
        for frame, line in itertools.islice(own, _MOST_FRAMES)
    ]
    return json.dumps(frames, ensure_ascii=False).encode(errors="replace")


@functools.cache
def _checker() -> ctypes.CDLL:
    return ctypes.CDLL(str(prefix() / "lib/sateen/checker.so"))


def with_caller(function: Callable[..., _Result]) -> Callable[..., _Result]:
    @functools.wraps(function)
    def call(*arguments: object, **options: object) -> _Result:
        _checker().sateen_check_set_caller(_frames())
        try:
            return function(*arguments, **options)
        finally:
            _checker().sateen_check_set_caller(None)

    return call


def tell_of_callers(owner: ModuleType | type) -> None:
    """For each function and method of a compiled module."""
    for name, member in list(vars(owner).items()):
        kind = type(member).__name__
        if isinstance(member, ModuleType) or kind.startswith("nb_type"):
            tell_of_callers(member)
        elif kind in ("nb_func", "nb_method") and name != "__init__":
            is_static = kind == "nb_func" and isinstance(owner, type)
            setattr(owner, name, staticmethod(with_caller(member)) if is_static else with_caller(member))
