"""Where an index keeps its labels: on the device or on the host, until an operation needs them elsewhere."""

from typing import Any

from sateen import _frame
from sateen._native import Array
from sateen.frame._column import Column, counting
from sateen.frame._fallback import pd


class Labels:
    """Indexes share these, so that most are seen at once to be equal.

    They are a pandas Index or a range, or else columns, or else rows of other labels. The last keeps what only pandas'
    form has, such as a frequency or unused levels, and costs nothing if the labels are never looked at.
    """

    __slots__ = ("count", "device", "host", "is_multi", "is_unique", "keeps_order", "levels", "origin", "rows")

    def __init__(self, count: int, device: int, is_multi: bool) -> None:
        self.count, self.device, self.is_multi = count, device, is_multi
        self.host: Any = None
        self.levels: list[Column] | None = None
        self.origin: Labels | None = None
        self.rows: Any = None
        self.is_unique: bool | None = None
        # Whether a MultiIndex's levels are in the order in which they appear, and not sorted.
        self.keeps_order = False

    @classmethod
    def on_host(cls, host: Any, device: int) -> "Labels":
        labels = cls(len(host), device, isinstance(host, pd.MultiIndex))
        labels.host = range(host.start, host.stop, host.step) if isinstance(host, pd.RangeIndex) else host
        return labels

    def columns(self) -> list[Column]:
        if self.levels is not None:
            return self.levels
        source = self.origin or self
        if isinstance(source.host, range):
            rows, start, step = self.rows, source.host.start, source.host.step
            rows = counting(self.count, self.device) if rows is None else rows
            self.levels = [Column.of(rows if (start, step) == (0, 1) else rows * step + start)]
        elif source is not self:
            self.levels = [each.take(self.rows) for each in source.columns()]
        else:
            self.levels = [
                Column.from_pandas(self.host.get_level_values(k), self.device) for k in range(self.host.nlevels)
            ]
        return self.levels

    def pandas(self) -> Any:
        if isinstance(self.host, range):
            return pd.RangeIndex.from_range(self.host)
        if self.host is not None:
            return self.host
        source = self.origin
        if source is not None and (source.host is not None or source.keeps_order):
            self.host = source.pandas().take(self.rows.get())
            return self.host
        parts = [
            pd.Index(each.to_pandas(), dtype=each.dtype, tupleize_cols=False, copy=False) for each in self.columns()
        ]
        if self.keeps_order:
            codes, distinct = zip(*(each.factorize() for each in parts), strict=True)
            self.host = pd.MultiIndex(distinct, codes, verify_integrity=False)
        else:
            self.host = pd.MultiIndex.from_arrays(parts) if self.is_multi else parts[0]
        return self.host

    def take(self, rows: Array) -> "Labels":
        taken = Labels(rows.size, self.device, self.is_multi)
        if self.origin is not None:
            taken.origin, taken.rows = self.origin, _frame.Column(self.rows).gather(rows, False).values
        elif self.host is not None or self.keeps_order:
            taken.origin, taken.rows = self, rows.astype("int64", copy=False)
        else:
            taken.levels = [each.take(rows) for each in self.columns()]
        return taken

    def slice(self, first: int, count: int) -> "Labels":
        part = Labels(count, self.device, self.is_multi)
        if self.host is not None:
            part.host = self.host[first : first + count]
        elif self.origin is not None:
            part.origin, part.rows = self.origin, self.rows[first : first + count]
        else:
            part.levels, part.keeps_order = [each.slice(first, count) for each in self.columns()], self.keeps_order
        return part
