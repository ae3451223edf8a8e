"""pandas' kinds of Index. Ours is one class, so these stand-ins let `isinstance` see which kind it would be."""

import functools
import inspect
from typing import Any

from sateen.frame._fallback import to_host
from sateen.frame._index import Index


class _Kind(type):
    _theirs: type

    def __instancecheck__(cls, value: object) -> bool:
        return issubclass(value._pandas_type() if isinstance(value, Index) else type(value), cls._theirs)

    def __subclasscheck__(cls, other: type) -> bool:
        return issubclass(other, cls._theirs)

    def __call__(cls, *arguments: Any, **options: Any) -> Any:
        return cls._theirs(*to_host(arguments), **to_host(options))

    def __getattr__(cls, name: str) -> Any:
        found = getattr(cls._theirs, name)
        if not inspect.ismethod(found):
            return found
        return lambda *arguments, **options: found(*to_host(arguments), **to_host(options))


@functools.cache
def stand_in(theirs: type) -> type:
    """What it makes is pandas' own, on the host."""
    return _Kind(theirs.__name__, (), {"_theirs": theirs, "__doc__": theirs.__doc__})
