"""pandas' windows and resamplers, made only when they are used."""

from typing import Any, Self

from sateen.frame._dataframe import DataFrame
from sateen.frame._fallback import Arguments, Mirror, Options, from_host, pd, report, to_host
from sateen.frame._grouped import Grouped
from sateen.frame._table import Table, as_list


class Deferred(Mirror):
    """By then the columns that pandas needs are known."""

    def __init__(self, source: Table | Grouped, name: str, arguments: Arguments, options: Options) -> None:
        self._source, self._name, self._arguments, self._options = source, name, arguments, options
        self._selection: Any = None

    @property
    def _device(self) -> int:
        return self._source._device

    def _made_of(self, host: Any) -> Any:
        made = getattr(host, self._name)(*to_host(self._arguments), **to_host(self._options))
        return made if self._selection is None else made[self._selection]

    def _pandas(self) -> Any:
        source = self._source
        if isinstance(source, DataFrame) and self._selection is not None:
            on = self._options.get("on")
            is_plain = len(self._arguments) < 4 and not isinstance(self._options.get("times"), str)
            source = source._naming(as_list(self._selection) + ([] if on is None else [on])) if is_plain else source
        return self._made_of(source._pandas_for(self._name, self._arguments, self._options))

    def _pandas_type(self) -> type:
        names = {"resample": "Resampler", "ewm": "ExponentialMovingWindow"}
        return getattr(pd.api.typing, names.get(self._name, self._name.capitalize()))  # type: ignore[no-any-return]

    def __getitem__(self, key: Any) -> Self:
        selected = type(self)(self._source, self._name, self._arguments, self._options)
        selected._selection = key
        return selected

    def __getattr__(self, name: str) -> Any:
        if not name.startswith("_") and not hasattr(self._pandas_type(), name):
            table = self._source._table if isinstance(self._source, Grouped) else self._source
            if isinstance(table, DataFrame) and name in table:
                return self[name]
        return self._attribute_of_pandas(name)

    def __iter__(self) -> Any:
        report(f"iterating over a {self._pandas_type().__name__}")
        return (from_host(each, self._device) for each in self._pandas())
