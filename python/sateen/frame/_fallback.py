"""What is not native goes to pandas, and says so once."""

import functools
import inspect
import os
import warnings
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any, TypeVar, cast

if TYPE_CHECKING:
    import pandas
else:
    from sateen._installation import require

    require("pyarrow", "frame")
    pandas = require("pandas", "frame")

pd: Any = pandas

Function = TypeVar("Function", bound=Callable[..., Any])

# Methods that change their object although they are not given `inplace`.
_CHANGING = {"__delitem__", "__setattr__", "__setitem__", "insert", "isetitem", "pop", "update"}
# What stands between one of pandas' methods and its result.
_INTERMEDIATE = (
    *(pd.api.typing.DataFrameGroupBy, pd.api.typing.SeriesGroupBy, pd.api.typing.Resampler),
    *(pd.api.typing.Rolling, pd.api.typing.Expanding, pd.api.typing.ExponentialMovingWindow, pd.api.typing.Window),
)
_reported: set[str] = set()


class FallbackWarning(UserWarning):
    """An operation ran in pandas, on the host."""


class FallbackError(NotImplementedError):
    """An operation is not native, and SATEEN_FALLBACK=error."""


class Unsupported(Exception):
    """Native code raises this, before it has changed anything, for pandas to take over. It names what is lacking."""


def report(operation: str, lacking: object = None) -> None:
    message = f"{operation} is not native" + (f" for {lacking}" if lacking else "")
    setting = os.environ.get("SATEEN_FALLBACK") or "warn"
    if setting not in ("warn", "error"):
        raise ValueError(f"SATEEN_FALLBACK must be warn or error, not {setting!r}")
    if setting == "error":
        raise FallbackError(f"{message}, and SATEEN_FALLBACK=error forbids pandas to do it")
    if operation not in _reported:
        _reported.add(operation)
        frames = (frame.frame.f_globals.get("__package__") for frame in inspect.stack(0))
        depth = next((place for place, package in enumerate(frames) if package != __package__), 1)
        warnings.warn(f"{message}, so pandas does it on the host", FallbackWarning, stacklevel=depth + 1)


def to_host(value: Any) -> Any:
    if isinstance(value, Mirror):
        return value._pandas()
    if type(value) in (list, tuple):
        return type(value)(map(to_host, value))
    return {key: to_host(each) for key, each in value.items()} if type(value) is dict else value


def from_host(value: Any) -> Any:
    from sateen.frame import from_pandas

    if isinstance(value, pd.DataFrame | pd.Series | pd.Index):
        return from_pandas(value)
    if type(value) in (list, tuple):
        return type(value)(map(from_host, value))
    if inspect.isgenerator(value):
        return map(from_host, value)
    return Intermediate(value) if isinstance(value, _INTERMEDIATE) else value


def call(function: Callable[..., Any], arguments: tuple[Any, ...], options: dict[str, Any]) -> Any:
    return from_host(function(*to_host(arguments), **to_host(options)))


class Mirror:
    """Stands for a pandas object, whose attributes serve where it has none of its own."""

    def _pandas(self) -> Any:
        raise NotImplementedError

    def _pandas_type(self) -> type:
        return type(self._pandas())

    def _become(self, other: Any) -> None:
        """Takes the contents of another of its kind."""
        self.__dict__.update(other.__dict__)

    def _pandas_for(self, name: str, arguments: tuple[Any, ...], options: dict[str, Any]) -> Any:
        """With no more of the data than this call needs."""
        return self._pandas()

    def _fall_back(self, name: str, arguments: tuple[Any, ...], options: dict[str, Any], lacking: object = None) -> Any:
        report(f"{self._pandas_type().__name__}.{name}", lacking)
        host = self._pandas_for(name, arguments, options)
        result = getattr(host, name)(*to_host(arguments), **to_host(options))
        if options.get("inplace") or (name in _CHANGING and not isinstance(host, pd.Index)):
            self._become(from_host(host))
            return self if result is host else from_host(result)
        return from_host(result)

    def __getattr__(self, name: str) -> Any:
        found = None if name.startswith("_") else inspect.getattr_static(self._pandas_type(), name, None)
        if found is None:
            raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}")
        if inspect.isfunction(found):
            return lambda *arguments, **options: self._fall_back(name, arguments, options)
        report(f"{self._pandas_type().__name__}.{name}")
        return from_host(getattr(self._pandas(), name))


class Intermediate(Mirror):
    """One of pandas' own, such as a resampler, whose results come back to the device."""

    def __init__(self, host: Any) -> None:
        self._host = host

    def _pandas(self) -> Any:
        return self._host

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        found = getattr(self._host, name)
        return (
            (lambda *arguments, **options: call(found, arguments, options))
            if inspect.ismethod(found)
            else from_host(found)
        )

    def __getitem__(self, key: Any) -> Any:
        return from_host(self._host[to_host(key)])

    def __iter__(self) -> Iterator[Any]:
        return map(from_host, self._host)

    def __len__(self) -> int:
        return len(self._host)


def _argument_check(function: Callable[..., Any]) -> Callable[[tuple[Any, ...], dict[str, Any]], None]:
    code = function.__code__
    names = frozenset(code.co_varnames[: code.co_argcount + code.co_kwonlyargcount])

    def check(arguments: tuple[Any, ...], options: dict[str, Any]) -> None:
        if len(arguments) > code.co_argcount and not code.co_flags & inspect.CO_VARARGS:
            raise Unsupported("so many arguments")
        if not options.keys() <= names and not code.co_flags & inspect.CO_VARKEYWORDS:
            raise Unsupported(f"the argument {min(options.keys() - names)}")

    return check


def native(method: Function, name: str | None = None) -> Function:
    """For a method of a Mirror. It declares the arguments that it takes, in pandas' order, and `inplace` is added."""
    check, own_name = _argument_check(method), name or method.__name__

    @functools.wraps(method)
    def wrapper(*arguments: Any, **options: Any) -> Any:
        own = options if "inplace" not in options else {key: each for key, each in options.items() if key != "inplace"}
        try:
            check(arguments, own)
            if not isinstance(options.get("inplace", False), bool):
                raise Unsupported("that `inplace`")
            result = method(*arguments, **own)
        except Unsupported as error:
            lacking = str(error)
        else:
            return arguments[0]._become(result) if options.get("inplace") else result
        return arguments[0]._fall_back(own_name, arguments[1:], options, lacking)

    wrapper.__name__ = own_name
    return cast(Function, wrapper)


def native_function(function: Function) -> Function:
    """The same for one of the module's functions."""
    check = _argument_check(function)

    @functools.wraps(function)
    def wrapper(*arguments: Any, **options: Any) -> Any:
        try:
            check(arguments, options)
            return function(*arguments, **options)
        except Unsupported as error:
            report(function.__name__, error)
        return call(getattr(pd, function.__name__), arguments, options)

    return cast(Function, wrapper)


def require_that(holds: object, lacking: str) -> None:
    if not holds:
        raise Unsupported(lacking)
