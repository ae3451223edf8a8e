"""What is not native goes to pandas, and says so once."""

import collections
import contextvars
import functools
import inspect
import os
import sys
import types
import warnings
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

from sateen import _native
from sateen.frame._reach import reached

if TYPE_CHECKING:
    import pandas
else:
    from sateen._installation import require

    require("pyarrow", "frame")
    pandas = require("pandas", "frame")

pd: Any = pandas

Arguments = tuple[Any, ...]
Options = dict[str, Any]

# What stands for an argument that was not given, where None means something.
NO_DEFAULT: Any = pd.api.extensions.no_default
PANDAS_OBJECTS = (pd.DataFrame, pd.Series, pd.Index)
# Methods that change their object although they are not given `inplace`.
_CHANGING = {"__delitem__", "__setitem__", "insert", "isetitem", "pop", "update"}
# What stands between one of pandas' methods and its result.
_INTERMEDIATE = (
    *(pd.api.typing.DataFrameGroupBy, pd.api.typing.SeriesGroupBy, pd.api.typing.Resampler),
    *(pd.api.typing.Rolling, pd.api.typing.Expanding, pd.api.typing.ExponentialMovingWindow, pd.api.typing.Window),
)
# How often each operation has fallen back.
counts: collections.Counter[str] = collections.Counter()
# Whether a program's function is running that pandas called with its own objects.
_is_among_pandas = contextvars.ContextVar("is_among_pandas", default=False)
_PLAIN = frozenset((bool, float, int, str, type(None)))


class FallbackWarning(UserWarning):
    """An operation ran in pandas, on the host."""


class FallbackError(NotImplementedError):
    """An operation is not native, and SATEEN_FALLBACK=error."""


class Unsupported(Exception):
    """Native code raises this, before it has changed anything, for pandas to take over. It names what is lacking."""


class Mistake(Unsupported):
    """The call is wrong, and one row shows it. pandas is given that row alone, so that the error is its own."""

    def __init__(self, lacking: object, row: int = 0) -> None:
        super().__init__(lacking)
        self.row = row


def require_that(holds: object, lacking: object) -> None:
    if not holds:
        raise Unsupported(lacking)


def warn(message: str, category: type[Warning]) -> None:
    """At the line of the program that called this package."""
    frame, depth = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__name__", "").startswith(__package__):
        frame, depth = frame.f_back, depth + 1
    warnings.warn(message, category, stacklevel=depth)


def report(operation: str, lacking: object = None) -> None:
    message = f"{operation} is not native" + (f" for {lacking}" if lacking else "")
    setting = os.environ.get("SATEEN_FALLBACK") or "warn"
    if setting not in ("warn", "error"):
        raise ValueError(f"SATEEN_FALLBACK must be warn or error, not {setting!r}")
    if setting == "error":
        raise FallbackError(f"{message}, and SATEEN_FALLBACK=error forbids pandas to do it") from None
    counts[operation] += 1
    if counts[operation] == 1:
        warn(f"{message}, so pandas does it on the host", FallbackWarning)


def _is_our_method(function: Any) -> bool:
    from sateen.frame import DataFrame, Series

    return any(getattr(each, function.__name__, None) is function for each in (DataFrame, Series))


def _handed_over(value: Any, device: int) -> Any:
    """A row of objects would stay on the host anyway."""
    if not isinstance(value, PANDAS_OBJECTS) or (value.ndim == 1 and value.dtype == object):
        return value
    ours = from_host(value, device)
    if value.ndim == 2 and "name" in vars(value):  # A group's key.
        vars(ours)["name"] = value.name
    return ours


def _for_pandas(function: types.FunctionType | types.MethodType) -> Callable[..., Any]:
    """pandas calls a program's function with its own objects, and needs its own back.

    It takes ours for arrays with no labels, so the two must not meet there. A function that names one of our tables is
    given ours. In any other, this module makes pandas'.
    """
    package = (function.__module__ or "").partition(".")[0]
    if package in ("numpy", "pandas"):
        return function
    named = reached(function, Mirror)

    @functools.wraps(function)
    def of_program(*arguments: Any, **options: Any) -> Any:
        given = arguments if named is None else [_handed_over(each, named._device) for each in arguments]
        before = _is_among_pandas.set(named is None)
        try:
            result = function(*given, **options)
        finally:
            _is_among_pandas.reset(before)
        return to_host(result) if holds_ours(result) else result

    @functools.wraps(function)
    def of_ours(host: Any, *arguments: Any, **options: Any) -> Any:
        return getattr(host, function.__name__)(*arguments, **options)

    return of_ours if package == "sateen" and _is_our_method(function) else of_program


def stays_with_pandas(arguments: Arguments, options: Options) -> bool:
    """Whether a call of one of the module's functions or classes is to give pandas' own object."""
    return _is_among_pandas.get() and not holds_ours((arguments, options))


def holds_ours(value: Any) -> bool:
    if type(value) in _PLAIN:
        return False
    parts = value.values() if type(value) is dict else value if type(value) in (list, tuple) else ()
    return isinstance(value, Mirror) or any(map(holds_ours, parts))


def _callable_for_pandas(value: Any) -> Any:
    if isinstance(value, types.FunctionType | types.MethodType):
        return _for_pandas(value)
    if type(value) is functools.partial:
        partial = functools.partial(to_host(value.func), *to_host(value.args), **to_host(value.keywords))
        vars(partial).update(vars(value))
        return partial
    return getattr(pd, value.__name__, value) if isinstance(value, type) and issubclass(value, Mirror) else value


def to_host(value: Any) -> Any:
    if type(value) in _PLAIN:
        return value
    if isinstance(value, Mirror):
        return value._pandas()
    if isinstance(value, _native.Array):
        return value.get()
    if type(value) in (list, tuple):
        return type(value)(map(to_host, value))
    if callable(value):
        return _callable_for_pandas(value)
    return {key: to_host(each) for key, each in value.items()} if type(value) is dict else value


def from_host(value: Any, device: int | None = None) -> Any:
    if isinstance(value, PANDAS_OBJECTS):
        from sateen.frame import from_pandas

        return from_pandas(value, device)
    if type(value) in (list, tuple):
        return type(value)(from_host(each, device) for each in value)
    if inspect.isgenerator(value):
        return (from_host(each, device) for each in value)
    return Intermediate(value, device) if isinstance(value, _INTERMEDIATE) else value


def call(function: Callable[..., Any], arguments: Arguments, options: Options, device: int | None = None) -> Any:
    if stays_with_pandas(arguments, options):
        return function(*to_host(arguments), **to_host(options))
    if device is None:
        device = next((each._device for each in (*arguments, *options.values()) if isinstance(each, Mirror)), None)
    return from_host(function(*to_host(arguments), **to_host(options)), device)


class Mirror:
    """Stands for a pandas object, whose attributes serve where it has none of its own."""

    @property
    def _device(self) -> int:
        """Where results go."""
        return _native.current_device()

    def _pandas(self) -> Any:
        raise NotImplementedError

    def _pandas_type(self) -> type:
        return type(self._pandas())

    def _pandas_for(self, name: str, arguments: Arguments, options: Options) -> Any:
        """With no more of the data than this call needs."""
        return self._pandas()

    def _specimen(self, row: int) -> Any:
        """The pandas object with only that row, if there can be one."""

    def _become(self, other: Any) -> None:
        """Takes the contents of another of its kind."""
        self.__dict__.update(other.__dict__)

    def _fall_back(self, name: str, arguments: Arguments, options: Options, lacking: object = None) -> Any:
        if isinstance(lacking, Mistake) and (specimen := self._specimen(lacking.row)) is not None:
            getattr(specimen, name)(*to_host(arguments), **to_host(options))
        report(f"{self._pandas_type().__name__}.{name}", lacking)
        host = self._pandas_for(name, arguments, options)
        # Numba compiles a function as it is.
        given = (arguments, options) if options.get("engine") == "numba" else to_host((arguments, options))
        result = getattr(host, name)(*given[0], **given[1])
        if options.get("inplace") is True or (name in _CHANGING and isinstance(host, pd.DataFrame | pd.Series)):
            self._become(from_host(host, self._device))
            if result is host:
                return self
        return from_host(result, self._device)

    def _attribute_of_pandas(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}")
        found = inspect.getattr_static(self._pandas_type(), name, None)
        if found is None:
            raise AttributeError(f"{self._pandas_type().__name__!r} object has no attribute {name!r}")
        if inspect.isfunction(found):
            return lambda *arguments, **options: self._fall_back(name, arguments, options)
        report(f"{self._pandas_type().__name__}.{name}")
        return from_host(getattr(self._pandas(), name), self._device)

    def __getattr__(self, name: str) -> Any:
        return self._attribute_of_pandas(name)


def adopt_methods(ours: type, theirs: type) -> None:
    """Gives a class those of pandas' methods that it lacks, for programs that name them on the class."""

    def method(name: str, model: Any) -> Any:
        def of_object(*arguments: Any, **options: Any) -> Any:
            return arguments[0]._fall_back(name, arguments[1:], options)

        def of_class(*arguments: Any, **options: Any) -> Any:
            if holds_ours((arguments, options)):
                report(f"{theirs.__name__}.{name}")
            return call(getattr(theirs, name), arguments, options)

        of_object.__name__ = of_class.__name__ = name
        return of_object if inspect.isfunction(model) else staticmethod(of_class)

    for name in ("__matmul__", "__rmatmul__", "__divmod__", "__rdivmod__", *dir(theirs)):
        model = inspect.getattr_static(theirs, name, None)
        is_wanted = not name.startswith("_") or name.endswith(("matmul__", "divmod__"))
        if is_wanted and not hasattr(ours, name) and isinstance(model, types.FunctionType | classmethod):
            setattr(ours, name, method(name, model))


class Constructed(Mirror):
    """One that programs make by calling its class."""

    def __new__(cls, *arguments: Any, **options: Any) -> Any:
        if stays_with_pandas(arguments, options) and cls.__module__.startswith(f"{__package__}."):
            return call(getattr(pd, cls.__name__), arguments, options)
        return super().__new__(cls)


class Intermediate(Mirror):
    """One of pandas' own, such as a resampler, whose results come back to the device."""

    def __init__(self, host: Any, device: int | None) -> None:
        self._host, self._home = host, device

    def _pandas(self) -> Any:
        return self._host

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        found = getattr(self._host, name)
        if inspect.ismethod(found):
            return lambda *arguments, **options: call(found, arguments, options, self._home)
        return from_host(found, self._home)

    def __getitem__(self, key: Any) -> Any:
        return from_host(self._host[to_host(key)], self._home)

    def __iter__(self) -> Iterator[Any]:
        return (from_host(each, self._home) for each in self._host)

    def __len__(self) -> int:
        return len(self._host)
