"""What only the host can do with a table, and so is no fallback: showing it, plotting it and handing it over."""

import re
from collections.abc import Callable
from typing import Any

from sateen import array as xp
from sateen.frame._fallback import pd, to_host
from sateen.frame._table import Table, as_list


class Plots:
    """pandas' `plot`, which is given only the columns that it draws."""

    def __init__(self, table: Table) -> None:
        self._table = table

    def _host(self, given: list[Any], is_chosen: bool) -> Any:
        table: Any = self._table
        labels = [label for each in given if isinstance(each, str | list) for label in as_list(each)]
        if table.ndim == 1 or not is_chosen or any(isinstance(each, int) for each in given[:2] + labels):
            return table._pandas()
        return table._only([place for place, label in enumerate(table._labels) if label in labels])._pandas()

    def _draw(self, kind: str | None, arguments: tuple[Any, ...], options: dict[str, Any]) -> Any:
        given = [options.get("x"), options.get("y"), *options.values()]
        plot = self._host(given, not arguments and isinstance(options.get("y"), str | list)).plot
        return (plot if kind is None else getattr(plot, kind))(*to_host(arguments), **to_host(options))

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        return self._draw(None, arguments, options)

    def __getattr__(self, kind: str) -> Any:
        if kind.startswith("_") or not hasattr(pd.plotting.PlotAccessor, kind):
            raise AttributeError(f"there is no plot of the kind {kind!r}")
        return lambda *arguments, **options: self._draw(kind, arguments, options)


class OnHost(Table):
    def to_pandas(self) -> Any:
        host = self._pandas()
        if "_attrs" in self.__dict__:
            host.attrs = self.attrs
        return host

    def to_csv(self, path_or_buf: Any = None, **options: Any) -> Any:
        from sateen.frame._files import write

        return write(self._pandas().to_csv, path_or_buf, options)

    def to_json(self, path_or_buf: Any = None, **options: Any) -> Any:
        from sateen.frame._files import write

        return write(self._pandas().to_json, path_or_buf, options)

    @property
    def values(self) -> Any:
        return self._pandas().values

    @property
    def plot(self) -> Plots:
        return Plots(self)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        if copy is False:
            raise ValueError("the host cannot see a frame's data without a copy")
        return self._pandas().to_numpy(dtype, copy=True)

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        from sateen.frame._arrow import stream_of

        return stream_of(self, requested_schema)

    def __reduce__(self) -> tuple[Any, ...]:
        from sateen.frame import from_pandas  # A stored table names only what is public.

        return from_pandas, (self.to_pandas(),)

    def _shown(self, show: Callable[[Any], str]) -> str:
        """pandas prints the ends of a long table, so only those go to it."""
        most = pd.get_option("display.max_rows")
        if not most or len(self) <= 2 * most or pd.get_option("display.large_repr") != "truncate":
            return show(self._pandas())
        ends = xp.concat([xp.arange(first, first + most, device=self._device) for first in (0, len(self) - most)])
        host = self._take(ends)._pandas()
        if self._index._has_frequency and self.ndim == 1:
            return re.sub(
                rf"^(?=(Name: .*, )?Length: {len(self)},)",
                f"Freq: {self._index._labels.host.freqstr}, ",
                self._recounted(show(host), 2 * most),
                flags=re.MULTILINE,
            )
        return self._recounted(show(host), 2 * most)

    def _recounted(self, text: str, shown: int) -> str:
        counts = list(re.finditer(rf"(?<=Length: ){shown}\b|\b{shown}(?= rows [x×] )", text))
        return text[: counts[-1].start()] + str(len(self)) + text[counts[-1].end() :] if counts else text

    def __repr__(self) -> str:
        return self._shown(repr)


def add_exports(owner: type, *names: str) -> None:
    """Methods that are pandas' own, with results that are left as they are."""

    def add(name: str) -> None:
        def export(self: OnHost, *arguments: Any, **options: Any) -> Any:
            return getattr(self.to_pandas(), name)(*to_host(arguments), **to_host(options))

        export.__name__ = name
        setattr(owner, name, export)

    for name in names:
        add(name)


add_exports(OnHost, "hist", "info", "to_dict", "to_latex", "to_markdown", "to_numpy", "to_string")
