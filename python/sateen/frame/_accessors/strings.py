"""A Series' `.str`."""

import functools
import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from sateen import _frame, _native
from sateen import array as xp
from sateen._native import Array
from sateen.frame import _arithmetic
from sateen.frame._accessors import characters
from sateen.frame._accessors.base import Accessor
from sateen.frame._aggregation import is_integer
from sateen.frame._column import Column, Kind, chosen, masked_dtype
from sateen.frame._decorators import native
from sateen.frame._fallback import NO_DEFAULT, pd, report, require_that
from sateen.frame._patterns import Pattern, finished

if TYPE_CHECKING:
    from sateen.frame._series import Series

_FAR = 2**62
_WIDEST = 2**20
_SPACES = "".join(filter(str.isspace, map(chr, range(0x3001))))
_LITERAL = re.compile(r"[^.^$*+?{}\[\]\\|()]*")


class Pieces(Column):
    """The lists that `split` gives. pandas makes them, but only if more is wanted than a piece or their lengths."""

    def __init__(self, texts: Column, pat: str | None, n: int, regex: bool | None) -> None:
        self.dtype, self.kind = np.dtype(object), Kind.HOST
        self.texts, self._arguments = texts, {"pat": pat, "n": n, "regex": regex}
        self._most = n if n > 0 else -1
        data = texts.data if pat is not None else _frame.stripped(texts.data, _SPACES, True, False)
        is_regex = pat is not None and (regex or (regex is None and len(pat) != 1))
        self._pattern = Pattern(r"\s+" if pat is None else pat if is_regex else re.escape(pat), texts.like(data))
        require_that(not self._pattern.labels, "a separator with groups")
        self.counts = self._pattern.counts(self._most) + 1
        if pat is None:  # Spaces at the end are followed by no piece.
            self.counts = self.counts - (_frame.lengths(self._pattern.pieces(self.counts - 1, self._most)) == 0)

    def __len__(self) -> int:
        return len(self.texts)

    @functools.cached_property
    def _data(self) -> Any:
        report("str.split", "whole lists")
        return self.texts.to_series().str.split(**self._arguments).to_numpy()

    def piece(self, place: int) -> Column:
        which = self.counts + place if place < 0 else xp.full_like(self.counts, place)
        found = self._pattern.pieces(xp.maximum(which, 0), self._most)
        return self.texts.like(found.masked((which >= 0) & (which < self.counts)))


def _numbers(texts: Column, values: Array) -> Column:
    if texts.dtype.na_value is pd.NA:
        return Column(_frame.Column(values, texts.data.validity), masked_dtype(values.dtype), Kind.MASKED)
    return texts.with_values(values)


class Strings(Accessor):
    _attribute = "str"

    def _suits(self, column: Column) -> bool:
        return column.kind is Kind.STRING or isinstance(column, Pieces)

    def _pandas_type(self) -> type:
        return type(pd.Series(dtype="str").str)

    @functools.cached_property
    def _column(self) -> Column:
        column = self._series._column.decoded().require(Kind.STRING)
        require_that(column.dtype.storage == "pyarrow", "strings that are stored as Python's")
        return column

    def _text(self, data: _frame.Column) -> Column:
        """Of categories, pandas would give objects."""
        return self._series._column.require(Kind.STRING).like(data)

    def _changed(self, data: _frame.Column) -> "Series":
        return self._giving(self._text(data))

    def _flags(self, found: Array, na: Any = NO_DEFAULT) -> "Series":
        column = self._column
        require_that(na is NO_DEFAULT or isinstance(na, bool), "that `na`")
        if column.dtype.na_value is pd.NA and na is NO_DEFAULT:
            return self._giving(_numbers(column, found))
        found = xp.where(column.data.presence(), found, na is True) if column.data.has_validity else found
        return self._giving(
            Column(_frame.Column(found), pd.BooleanDtype()) if column.dtype.na_value is pd.NA else Column.of(found)
        )

    def _has_any(self, patterns: list[tuple[list[str], bool, bool]]) -> Array:
        return functools.reduce(xp.logical_or, (_frame.matches(self._column.data, *each) for each in patterns))

    def _ends(self, pat: Any, at_start: bool) -> Array:
        pieces = pat if isinstance(pat, tuple) else (pat,)
        require_that(pieces and all(isinstance(each, str) for each in pieces), "that pattern")
        return self._has_any([([each], at_start, not at_start) for each in pieces])

    @native
    def startswith(self, pat: Any, na: Any = NO_DEFAULT) -> "Series":
        return self._flags(self._ends(pat, True), na)

    @native
    def endswith(self, pat: Any, na: Any = NO_DEFAULT) -> "Series":
        return self._flags(self._ends(pat, False), na)

    def _pattern(
        self, pat: Any, case: Any = True, flags: Any = 0, from_start: bool = False, to_end: bool = False
    ) -> Pattern:
        flags = (0 if flags is NO_DEFAULT else flags) | (
            0 if case is NO_DEFAULT or case or case is None else re.IGNORECASE
        )
        return Pattern(pat, self._column, flags, from_start, to_end)

    @native
    def contains(
        self, pat: str, case: bool = True, flags: int = 0, na: Any = NO_DEFAULT, regex: bool = True
    ) -> "Series":
        require_that(isinstance(pat, str) and (regex or not flags), "that pattern")
        # Plain text, in pieces with `.*` between them, is found faster without a program.
        pieces = [each.split(".*") for each in pat.split("|")] if regex else [[pat]]
        is_plain = (
            case and not flags and (not regex or all(_LITERAL.fullmatch(text) for each in pieces for text in each))
        )
        if is_plain and not (regex and ".*" in pat and self._has_any([(["\n"], False, False)]).any()):
            return self._flags(self._has_any([(each, False, False) for each in pieces]), na)
        return self._flags(self._pattern(pat if regex else re.escape(pat), case, flags).counts(1) > 0, na)

    @native
    def match(self, pat: str, case: Any = NO_DEFAULT, flags: Any = NO_DEFAULT, na: Any = NO_DEFAULT) -> "Series":
        require_that(case is NO_DEFAULT or flags is NO_DEFAULT, "both `case` and `flags`")
        return self._flags(self._pattern(pat, case, flags, from_start=True).counts(1) > 0, na)

    @native
    def fullmatch(self, pat: str, case: Any = True, flags: Any = 0, na: Any = NO_DEFAULT) -> "Series":
        return self._flags(self._pattern(pat, case, flags, from_start=True, to_end=True).counts(1) > 0, na)

    @native
    def count(self, pat: str, flags: int = 0) -> "Series":
        return self._giving(_numbers(self._column, self._pattern(pat, flags=flags).counts()))

    @native
    def extract(self, pat: str, flags: int = 0, expand: bool = True) -> Any:
        pattern = self._pattern(pat, flags=flags)
        labels = pattern.labels
        require_that(labels and isinstance(expand, bool), "those arguments")
        columns = [self._text(pattern.captured(group)) for group in range(1, len(labels) + 1)]
        if expand or len(labels) > 1:
            return self._giving_frame(columns, pd.Index(labels))
        return self._series._of(columns[0], self._series._index, labels[0] or self._series.name)

    @native
    def replace(
        self, pat: str, repl: Any = None, n: int = -1, case: bool | None = None, flags: int = 0, regex: bool = False
    ) -> "Series":
        require_that(isinstance(pat, str) and isinstance(repl, str) and pat and is_integer(n) and n, "those arguments")
        if not regex and case in (None, True) and not flags:
            return self._changed(_frame.replaced(self._column.data, pat, repl, n))
        require_that(regex or "\\" not in repl, "that replacement")
        return self._changed(self._pattern(pat if regex else re.escape(pat), case, flags).substituted(repl, n))

    @native
    def split(self, pat: str | None = None, *, n: int = -1, expand: bool = False, regex: bool | None = None) -> Any:
        require_that((pat is None or (isinstance(pat, str) and pat)) and is_integer(n), "those arguments")
        require_that(self._series._column.kind is Kind.STRING and isinstance(expand, bool), "those arguments")
        pieces = Pieces(self._column, pat, n, regex)
        if not expand:
            return self._giving(pieces)
        present = self._column.data.presence()
        width = int(xp.where(present, pieces.counts, 0).max()) if len(pieces) else 0
        require_that(width, "no pieces")
        return self._giving_frame([pieces.piece(place) for place in range(width)], pd.RangeIndex(width))

    @native
    def find(self, sub: str) -> "Series":
        require_that(isinstance(sub, str), "what is no string")
        return self._giving(_numbers(self._column, _frame.places_of(self._column.data, sub)))

    @native
    def len(self) -> "Series":
        if isinstance(pieces := self._series._column, Pieces) and pieces.texts.dtype.na_value is not pd.NA:
            return self._giving(pieces.texts.with_values(pieces.counts))
        return self._giving(_numbers(self._column, _frame.lengths(self._column.data)))

    def _cased(self, name: str) -> "Series":
        data = self._column.data
        is_ascii = _frame.is_ascii(data)
        if is_ascii and name in ("lower", "upper"):
            return self._changed(_frame.with_case(data, name == "upper"))
        table = _native.upload(characters.case_table(name, is_ascii), data.device)
        return self._changed(_frame.recased(data, table, name == "title"))

    def _classed(self, name: str) -> "Series":
        data = self._column.data
        is_ascii = _frame.is_ascii(data)

        def has(is_breach: bool) -> Array:
            return finished(_frame.match_counts(data, characters.class_pattern(name, is_ascii, is_breach), 1)) > 0

        return self._flags((has(False) if name in ("lower", "upper") else _frame.lengths(data) > 0) & ~has(True))

    def _stripped(self, to_strip: str | None, at_start: bool, at_end: bool) -> "Series":
        return self._changed(
            _frame.stripped(self._column.data, _SPACES if to_strip is None else to_strip, at_start, at_end)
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

    def _without(self, piece: str, at_start: bool) -> "Series":
        require_that(isinstance(piece, str) and piece, "that text")
        column = self._column
        rest = _frame.substrings(column.data, *((len(piece), _FAR) if at_start else (0, -len(piece))))
        return self._giving(chosen(self._ends(piece, at_start), self._text(rest), column))

    @native
    def removeprefix(self, prefix: str) -> "Series":
        return self._without(prefix, True)

    @native
    def removesuffix(self, suffix: str) -> "Series":
        return self._without(suffix, False)

    def _padded(self, width: int, side: str, fill: str) -> "Series":
        require_that(
            is_integer(width) and abs(width) < _WIDEST and isinstance(fill, str) and len(fill) == 1, "that padding"
        )
        return self._changed(_frame.padded(self._column.data, width, _frame.Padding[side], fill))

    @native
    def pad(self, width: int, side: str = "left", fillchar: str = " ") -> "Series":
        require_that(side in ("left", "right", "both"), "that side")
        return self._padded(width, side, fillchar)

    @native
    def ljust(self, width: int, fillchar: str = " ") -> "Series":
        return self._padded(width, "right", fillchar)

    @native
    def rjust(self, width: int, fillchar: str = " ") -> "Series":
        return self._padded(width, "left", fillchar)

    @native
    def center(self, width: int, fillchar: str = " ") -> "Series":
        return self._padded(width, "both", fillchar)

    @native
    def zfill(self, width: int) -> "Series":
        return self._padded(width, "after_sign", "0")

    @native
    def cat(self, others: Any = None, sep: str | None = None, na_rep: str | None = None) -> "Series":
        own = self._series
        parts = [own, *(others if isinstance(others, list) else [others])]
        are_alike = all(type(each) is type(own) and each._index._is_like(own._index) for each in parts)
        require_that(are_alike and all(each.dtype == self._column.dtype for each in parts), "those others")
        columns = [each._column if na_rep is None else each.fillna(na_rep)._column for each in parts]
        add = functools.partial(_arithmetic.apply, "add")
        return self._giving(functools.reduce(lambda a, b: add(add(a, sep) if sep else a, b), columns))

    def _sliced(self, start: int | None, stop: int | None, step: int | None) -> "Series":
        are_plain = all(each is None or (is_integer(each) and abs(each) < _FAR) for each in (start, stop))
        require_that(are_plain and step in (None, 1), "that slice")
        return self._changed(_frame.substrings(self._column.data, start or 0, _FAR if stop is None else stop))

    def _item(self, place: int) -> "Series":
        require_that(is_integer(place) and abs(place) < _FAR, "that place")
        if isinstance(pieces := self._series._column, Pieces) and pieces.texts.dtype.na_value is not pd.NA:
            host = pieces.piece(place).to_series()
            require_that(host.notna().any() or not pieces.texts.data.presence().any(), "a piece that no row has")
            return self._giving(Column.from_pandas(host.astype(object), self._device))
        found = _frame.substrings(self._column.data, place, place + 1 or _FAR)
        return self._changed(found.masked(_frame.lengths(self._column.data) > (~place if place < 0 else place)))

    @native
    def slice(self, start: int | None = None, stop: int | None = None, step: int | None = None) -> "Series":
        return self._sliced(start, stop, step)

    @native
    def get(self, i: int) -> "Series":
        return self._item(i)

    @native
    def __getitem__(self, key: Any) -> "Series":
        return self._sliced(key.start, key.stop, key.step) if isinstance(key, slice) else self._item(key)

    def __iter__(self) -> Any:
        raise TypeError("a Series' .str is not iterable")


def _add_method(name: str, method: Callable[[Strings, str], "Series"], argument: str) -> None:
    setattr(Strings, name, native(lambda self: method(self, argument), name))


for _name in characters.CASES:
    _add_method(_name, Strings._cased, _name)
for _name in characters.CLASSES:
    _add_method(f"is{_name}", Strings._classed, _name)
