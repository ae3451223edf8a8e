"""Marks a method or a function as native: what it cannot take, or does not do, then falls back to pandas."""

import functools
import inspect
import sys
import types
from collections.abc import Callable
from typing import Any, TypeVar, cast

from sateen.frame._fallback import (
    Arguments,
    Mirror,
    Mistake,
    Options,
    Unsupported,
    call,
    pd,
    report,
    require_that,
    stays_with_pandas,
    to_host,
)

Function = TypeVar("Function", bound=Callable[..., Any])


@functools.cache
def _parameters(owner: Any, name: str) -> dict[str, inspect.Parameter]:
    return dict(inspect.signature(getattr(owner, name)).parameters)


def _is_default(key: str, value: Any, parameters: dict[str, inspect.Parameter]) -> bool:
    if key not in parameters:  # NumPy's functions pass these to a method of their own name.
        return value is None and key in ("axis", "dtype", "out") and "kwargs" in parameters
    default = parameters[key].default
    if key == "axis" and default in (0, None) and isinstance(value, int | str):
        return value in (0, "index")
    is_equal = type(value) is type(default) and isinstance(value, int | str) and value == default
    return key == "copy" or value is default or is_equal


def _adapted(code: types.CodeType, model: tuple[Any, str], arguments: Arguments, options: Options) -> Options:
    """The options for a native function, less those that it lacks but that have pandas' defaults."""
    parameters, names = _parameters(*model), code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
    positional = [key for key, each in parameters.items() if each.kind is each.POSITIONAL_OR_KEYWORD]
    extra = dict(zip(positional[code.co_argcount :], arguments[code.co_argcount :], strict=False))
    require_that(len(arguments) <= len(positional) and not extra.keys() & options.keys(), "so many arguments")
    own = {}
    for key, value in (extra | options).items():
        if key in names or (key == "inplace" and key in parameters and isinstance(value, bool)):
            own[key] = value
        elif not _is_default(key, value, parameters):
            raise Unsupported(f"the argument {key}")
    return own


def _fitting(code: types.CodeType) -> tuple[int, frozenset[str] | None]:
    """How many arguments a function takes, and which options, unless it takes any."""
    names = frozenset(code.co_varnames[: code.co_argcount + code.co_kwonlyargcount])
    return (
        sys.maxsize if code.co_flags & inspect.CO_VARARGS else code.co_argcount,
        None if code.co_flags & inspect.CO_VARKEYWORDS else names,
    )


def native(method: Function, name: str | None = None) -> Function:
    """For a method of a Mirror. It declares the arguments that it takes, in pandas' order, and `inplace` is added."""
    code, own_name = method.__code__, name or method.__name__
    most, names = _fitting(code)

    @functools.wraps(method)
    def wrapper(*arguments: Any, **options: Any) -> Any:
        try:
            if len(arguments) <= most and (not options or names is None or options.keys() <= names):
                return method(*arguments, **options)
            self = arguments[0]
            own = _adapted(code, (self._pandas_type(), own_name), arguments, options)
            if not own.pop("inplace", False):
                return method(*arguments[:most], **own)
            result = method(*arguments[:most], **own)
            if type(result) is not type(self):
                raise Mistake("`inplace`")
            self._become(result)
            # Where `inplace` is here to stay, pandas gives the object back.
            return self if own_name in ("bfill", "clip", "ffill", "fillna", "mask", "replace", "where") else None
        except Unsupported as error:
            lacking = error.with_traceback(None)
        return arguments[0]._fall_back(own_name, arguments[1:], options, lacking)

    wrapper.__name__ = own_name
    return cast(Function, wrapper)


def native_function(function: Function, pandas_name: str | None = None) -> Function:
    """The same for one of the module's functions."""
    code, name = function.__code__, pandas_name or function.__name__
    most, names = _fitting(code)

    @functools.wraps(function)
    def wrapper(*arguments: Any, **options: Any) -> Any:
        if stays_with_pandas(arguments, options):
            return call(getattr(pd, name), arguments, options)
        try:
            if len(arguments) <= most and (names is None or options.keys() <= names):
                return function(*arguments, **options)
            return function(*arguments[:most], **_adapted(code, (pd, name), arguments, options))
        except Unsupported as error:
            lacking = error.with_traceback(None)
        if isinstance(lacking, Mistake):

            def cut(value: Any) -> Any:
                specimen = value._specimen(0) if isinstance(value, Mirror) else None
                return to_host(value) if specimen is None else specimen

            getattr(pd, name)(*map(cut, arguments), **{key: cut(each) for key, each in options.items()})
        report(name, lacking)
        return call(getattr(pd, name), arguments, options)

    return cast(Function, wrapper)
