"""What a program's function can reach by name, without being given it."""

import dis
import functools
import itertools
import types
from collections.abc import Iterable
from typing import Any, TypeVar

Found = TypeVar("Found")

# The names and items that are followed in a row, and the items of one container that are looked at.
_MOST_STEPS, _MOST_ITEMS = 5, 20


@functools.lru_cache(maxsize=256)
def _names_in(code: types.CodeType) -> tuple[frozenset[str], frozenset[str]]:
    """Its global variables, and all the names that it uses."""
    variables = frozenset(step.argval for step in dis.get_instructions(code) if step.opname == "LOAD_GLOBAL")
    names = frozenset(code.co_names)
    for inner in (_names_in(each) for each in code.co_consts if isinstance(each, types.CodeType)):
        variables, names = variables | inner[0], names | inner[1]
    return variables, names


def _parts(value: Any, names: frozenset[str]) -> Iterable[tuple[Any, frozenset[str]]]:
    """Each comes with the attributes that may be asked of it."""
    parts: Iterable[Any]
    if isinstance(value, types.MethodType) and isinstance(value.__func__, types.FunctionType):
        parts, names = (value.__func__, value.__self__), _names_in(value.__func__.__code__)[1]
    elif isinstance(value, types.FunctionType):
        if (value.__module__ or "").partition(".")[0] in ("numpy", "pandas", "sateen"):
            return ()
        variables, names = _names_in(value.__code__)
        cells = [each.cell_contents for each in value.__closure__ or () if each != types.CellType()]
        defaults = (*(value.__defaults__ or ()), *(value.__kwdefaults__ or {}).values())
        parts = (*map(value.__globals__.get, variables), *cells, *defaults)
    elif isinstance(value, dict | list | tuple):
        parts = itertools.islice(value.values() if isinstance(value, dict) else value, _MOST_ITEMS)
    else:
        attributes = getattr(value, "__dict__", {})
        parts = [attributes[name] for name in names if name in attributes]
    return [(each, names) for each in parts]


def reached(function: Any, kind: type[Found]) -> Found | None:
    """An object of that kind that it names, or that a function which it calls does."""
    seen: set[int] = set()
    found: list[tuple[Any, frozenset[str]]] = [(function, frozenset())]
    for _ in range(_MOST_STEPS):
        fresh = {id(value): (value, names) for value, names in found if id(value) not in seen}
        seen |= fresh.keys()
        found = [part for each in fresh.values() for part in _parts(*each)]
        for value, _ in found:
            if isinstance(value, kind):
                return value
    return None
