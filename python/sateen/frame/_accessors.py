"""A Series' `.str`, `.dt` and `.cat`."""

import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from sateen import _frame
from sateen import array as xp
from sateen._native import Array
from sateen.frame._aggregation import is_integer
from sateen.frame._arithmetic import TICKS_IN_SECOND, is_present, unit_of
from sateen.frame._column import Column, Kind
from sateen.frame._fallback import Mirror, Unsupported, from_host, native, pd, report, require_that

if TYPE_CHECKING:
    from sateen.frame._series import Series

_FAR = 2**62
_SPACES = "".join(filter(str.isspace, map(chr, range(0x3001))))
_LITERAL = re.compile(r"[^.^$*+?{}\[\]\\|()]*")


class Accessor(Mirror):
    _attribute: str

    def __init__(self, series: "Series") -> None:
        self._series = series
        # pandas says so if the dtype has no such accessor.
        self._type = (
            type(getattr(series.head(0)._pandas(), self._attribute)) if not self._suits(series._column) else None
        )

    def _suits(self, column: Column) -> bool:
        raise NotImplementedError

    def _pandas(self) -> Any:
        return getattr(self._series._pandas(), self._attribute)

    def _pandas_type(self) -> type:
        return self._type or type(getattr(self._series.head(0)._pandas(), self._attribute))

    def _giving(self, column: Column) -> "Series":
        return self._series._like([column])


class Strings(Accessor):
    _attribute = "str"

    def _suits(self, column: Column) -> bool:
        return column.kind is Kind.STRING

    @property
    def _column(self) -> Column:
        column = self._series._column.decoded().require(Kind.STRING)
        require_that(column.dtype.na_value is not pd.NA, str(column.dtype))
        return column

    def _changed(self, change: Callable[[_frame.Column], _frame.Column]) -> "Series":
        column = self._series._column.require(Kind.STRING)
        return self._giving(column.like(change(column.data)))

    def _tested(self, patterns: list[tuple[list[str], bool, bool]], na: Any) -> "Series":
        column = self._column
        require_that(patterns and isinstance(na, bool), "those arguments")
        found: Any = False
        for pattern in patterns:
            found = _frame.matches(column.data, *pattern) | found
        present = column.present()
        return self._giving(Column.of(found if present is None else xp.where(present, found, na)))

    def _ends(self, pat: Any, na: Any, at_start: bool) -> "Series":
        pieces = pat if isinstance(pat, tuple) else (pat,)
        require_that(all(isinstance(each, str) for each in pieces), "that pattern")
        return self._tested([([each], at_start, not at_start) for each in pieces], na)

    @native
    def startswith(self, pat: Any, na: Any = False) -> "Series":
        return self._ends(pat, na, True)

    @native
    def endswith(self, pat: Any, na: Any = False) -> "Series":
        return self._ends(pat, na, False)

    @native
    def contains(self, pat: str, case: bool = True, flags: int = 0, na: Any = False, regex: bool = True) -> "Series":
        """Of regular expressions, it takes literals with `.*`, `^`, `$` and `|`."""
        require_that(isinstance(pat, str) and case and not flags, "that pattern")
        if not regex:
            return self._tested([([pat], False, False)], na)
        patterns = [
            (each.removeprefix("^").removesuffix("$").split(".*"), each[:1] == "^", each[-1:] == "$")
            for each in pat.split("|")
        ]
        require_that(
            all(_LITERAL.fullmatch(piece) for pieces, *_ in patterns for piece in pieces), "that regular expression"
        )
        if ".*" in pat or "$" in pat:
            require_that(not _frame.matches(self._column.data, ["\n"], False, False).any(), "text with line breaks")
        return self._tested(patterns, na)

    @native
    def len(self) -> "Series":
        column = self._column
        return self._giving(column.with_values(_frame.lengths(column.data)))

    def _cased(self, is_upper: bool) -> "Series":
        require_that(_frame.is_ascii(self._series._column.require(Kind.STRING).data), "text beyond ASCII")
        return self._changed(lambda data: _frame.with_case(data, is_upper))

    @native
    def lower(self) -> "Series":
        return self._cased(False)

    @native
    def upper(self) -> "Series":
        return self._cased(True)

    def _stripped(self, characters: str | None, at_start: bool, at_end: bool) -> "Series":
        return self._changed(
            lambda data: _frame.stripped(data, _SPACES if characters is None else characters, at_start, at_end)
        )

    @native
    def strip(self, to_strip: str | None = None) -> "Series":
        return self._stripped(to_strip, True, True)

    @native
    def lstrip(self, to_strip: str | None = None) -> "Series":
        return self._stripped(to_strip, True, False)

    @native
    def rstrip(self, to_strip: str | None = None) -> "Series":
        return self._stripped(to_strip, False, True)

    @native
    def replace(self, pat: str, repl: str, n: int = -1, *, regex: bool = False) -> "Series":
        require_that(isinstance(pat, str) and isinstance(repl, str) and pat and not regex, "that pattern")
        return self._changed(lambda data: _frame.replaced(data, pat, repl, n))

    @native
    def __getitem__(self, key: Any) -> "Series":
        require_that(isinstance(key, slice), "one place")
        return self._sliced(key.start, key.stop, key.step)

    def _sliced(self, start: int | None, stop: int | None, step: int | None) -> "Series":
        require_that(
            step in (None, 1)
            and all(each is None or (is_integer(each) and abs(each) < _FAR) for each in (start, stop)),
            "that slice",
        )
        return self._changed(lambda data: _frame.substrings(data, start or 0, _FAR if stop is None else stop))

    @native
    def slice(self, start: int | None = None, stop: int | None = None, step: int | None = None) -> "Series":
        return self._sliced(start, stop, step)


_DATE_PARTS = {
    "weekday": "dayofweek",
    "day_of_week": "dayofweek",
    "day_of_year": "dayofyear",
    "daysinmonth": "days_in_month",
}
_DATE_PARTS |= {name: name for name in _frame.DatePart.__members__}


class Dates(Accessor):
    _attribute = "dt"

    def _suits(self, column: Column) -> bool:
        return column.kind in (Kind.TIME, Kind.DURATION)

    def _ticks(self, kind: Kind) -> tuple[Column, int]:
        """Also the ticks in a second."""
        column = self._series._column.require(kind)
        require_that(str(getattr(column.dtype, "tz", "UTC")) == "UTC", "a time zone other than UTC")
        return column, TICKS_IN_SECOND[unit_of(column.dtype)]

    def _part(self, name: str) -> Column:
        column, ticks = self._ticks(Kind.DURATION if name == "days" else Kind.TIME)
        if name == "days":
            return column.with_values(column.values // (86_400 * ticks))
        return column.with_values(_frame.date_part(column.data, ticks, _frame.DatePart[_DATE_PARTS[name]]).values)

    def __getattr__(self, name: str) -> Any:
        if name not in _DATE_PARTS and name != "days":
            return super().__getattr__(name)
        try:
            return self._giving(self._part(name))
        except Unsupported as error:
            report(f"dt.{name}", error)
        return from_host(getattr(self._pandas(), name))

    @native
    def total_seconds(self) -> "Series":
        column, ticks = self._ticks(Kind.DURATION)
        return self._giving(column.with_values(column.values / ticks))

    @native
    def floor(self, freq: str) -> "Series":
        column, ticks = self._ticks(Kind.TIME)
        seconds = {"D": 86_400, "h": 3600, "min": 60, "s": 1}.get(freq) if isinstance(freq, str) else None
        if seconds is None:
            raise Unsupported(f"the frequency {freq}")
        floored: Array = column.values - column.values % (seconds * ticks)
        return self._giving(column.like(_frame.Column(floored, column.data.validity)))

    @native
    def normalize(self) -> "Series":
        self._ticks(Kind.TIME)
        return self.floor("D")


class Categories(Accessor):
    _attribute = "cat"

    def _suits(self, column: Column) -> bool:
        return column.kind is Kind.CATEGORY

    @property
    def categories(self) -> Any:
        return self._series.dtype.categories

    @property
    def ordered(self) -> bool:
        return bool(self._series.dtype.ordered)

    @property
    def codes(self) -> "Series":
        column = self._series._column
        codes = xp.where(is_present(column, self._series._device), column.values, np.int8(-1))
        return self._giving(Column.of(codes)).rename(None)

    def _relabelled(self, name: str, *arguments: Any) -> "Series":
        """Only the categories change, so pandas needs no rows."""
        dtype = getattr(self._series.head(0)._pandas().cat, name)(*arguments).dtype
        return self._giving(Column(self._series._column.data, dtype, Kind.CATEGORY))

    def rename_categories(self, new_categories: Any) -> "Series":
        return self._relabelled("rename_categories", new_categories)

    def as_ordered(self) -> "Series":
        return self._relabelled("as_ordered")

    def as_unordered(self) -> "Series":
        return self._relabelled("as_unordered")
