"""Python's regular expressions, compiled for the engine. Python's own parser reads them, and defines their sets."""

import functools
import re
import sys
from collections.abc import Iterable
from re import _compiler, _parser  # type: ignore[attr-defined]
from typing import Any, TypeVar

import numpy as np

from sateen import _frame
from sateen._native import Array
from sateen.frame._column import Column
from sateen.frame._fallback import Unsupported, require_that

# As in src/analytics/frame/patterns.h.
_RUN, _FORK, _JUMP, _MARK, _AT_START, _AT_END, _AT_EDGE = range(7)
_GROUPS, _UNLIMITED, _MOST_STEPS = 10, 2**31 - 1, 10_000
_CHARACTERS = (_parser.LITERAL, _parser.NOT_LITERAL, _parser.ANY, _parser.IN)

Result = TypeVar("Result")


@functools.cache
def alphabet(is_ascii: bool) -> str:
    """Every character in order, or as many as a column can have."""
    codes = np.arange(128 if is_ascii else sys.maxunicode + 1, dtype="<u4")
    return codes.tobytes().decode("utf-32-le", "surrogatepass")


@functools.lru_cache(maxsize=256)
def _bounds_of(run: re.Pattern[str], is_ascii: bool) -> list[int]:
    return [bound for found in run.finditer(alphabet(is_ascii)) for bound in found.span()]


class _Program:
    def __init__(self, parsed: Any, is_ascii: bool) -> None:
        self.steps: list[tuple[int, int, int, int]] = []
        self.sets: list[list[int]] = []
        self._state, self._is_ascii = parsed.state, is_ascii
        self._sequence(parsed)

    def _add(self, code: int, a: int = 0, b: int = 0, c: int = 0) -> int:
        require_that(len(self.steps) < _MOST_STEPS, "so long a pattern")
        self.steps.append((code, a, b, c))
        return len(self.steps) - 1

    def _set_of(self, node: Any) -> int:
        if node[0] is _parser.LITERAL and not self._state.flags & re.IGNORECASE:
            self.sets.append([node[1], node[1] + 1])
        else:
            run = (_parser.MAX_REPEAT, (1, _parser.MAXREPEAT, _parser.SubPattern(self._state, [node])))
            self.sets.append(_bounds_of(_compiler.compile(_parser.SubPattern(self._state, [run])), self._is_ascii))
        return len(self.sets) - 1

    def _anchor(self, place: Any) -> None:
        if place in (_parser.AT_BOUNDARY, _parser.AT_NON_BOUNDARY):
            require_that(place is _parser.AT_BOUNDARY, r"\B")
            self._add(_AT_EDGE, self._set_of((_parser.IN, [(_parser.CATEGORY, _parser.CATEGORY_WORD)])))
        elif place in (_parser.AT_BEGINNING, _parser.AT_BEGINNING_STRING):
            self._add(_AT_START)
        else:
            self._add(_AT_END, place is _parser.AT_END)

    def _branches(self, branches: list[Any]) -> None:
        jumps = []
        for branch in branches[:-1]:
            fork = self._add(_FORK)
            self._sequence(branch)
            jumps.append(self._add(_JUMP))
            self.steps[fork] = (_FORK, fork + 1, len(self.steps), 0)
        self._sequence(branches[-1])
        for jump in jumps:
            self.steps[jump] = (_JUMP, len(self.steps), 0, 0)

    def _repeat(self, least: int, most: int, body: Any, is_greedy: bool) -> None:
        if is_greedy and len(body) == 1 and body[0][0] in _CHARACTERS:
            self._add(_RUN, self._set_of(body[0]), min(least, _UNLIMITED), min(most, _UNLIMITED))
            return
        require_that(most == 1 or body.getwidth()[0] > 0, "repeating what may be empty")
        for _ in range(least):
            self._sequence(body)
        forks, is_endless = [], most == _parser.MAXREPEAT
        for _ in range(1 if is_endless else most - least):
            forks.append(self._add(_FORK))
            self._sequence(body)
        if is_endless:
            self._add(_JUMP, forks[0])
        end = len(self.steps)
        for fork in forks:
            self.steps[fork] = (_FORK, fork + 1, end, 0) if is_greedy else (_FORK, end, fork + 1, 0)

    def _sequence(self, nodes: Iterable[Any]) -> None:
        for kind, given in nodes:
            if kind in _CHARACTERS:
                self._add(_RUN, self._set_of((kind, given)), 1, 1)
            elif kind is _parser.AT:
                self._anchor(given)
            elif kind is _parser.BRANCH:
                self._branches(given[1])
            elif kind in (_parser.MAX_REPEAT, _parser.MIN_REPEAT):
                least, most, body = given
                self._repeat(least, most, body, kind is _parser.MAX_REPEAT)
            elif kind is _parser.SUBPATTERN and not given[1] and not given[2]:
                is_marked = given[0] is not None and given[0] < _GROUPS
                if is_marked:
                    self._add(_MARK, 2 * given[0])
                self._sequence(given[3])
                if is_marked:
                    self._add(_MARK, 2 * given[0] + 1)
            else:
                raise Unsupported("looking round, references, atomic groups and a group's own flags in a pattern")


@functools.lru_cache(maxsize=128)
def _compiled(text: str, flags: int, is_ascii: bool, from_start: bool, to_end: bool) -> tuple[_frame.Pattern, Any]:
    # pandas gives most patterns to RE2, which reads these otherwise.
    require_that("[:" not in text and "{," not in text, "that pattern")
    try:
        parsed = _parser.parse(text, flags)
    except re.error as error:
        raise Unsupported(f"a pattern of which Python says: {error}") from None
    require_that(not parsed.state.flags & re.MULTILINE, "re.MULTILINE")
    start, end = [(_parser.AT, _parser.AT_BEGINNING)] * from_start, [(_parser.AT, _parser.AT_END_STRING)] * to_end
    program = _Program(_parser.SubPattern(parsed.state, [*start, *parsed, *end]), is_ascii)
    return _frame.Pattern(program.steps, program.sets), parsed


def finished(result: Result | None) -> Result:
    if result is None:
        raise Unsupported("a pattern that backtracks so far")
    return result


class Pattern:
    """For one column of strings."""

    def __init__(
        self, pat: Any, column: Column, flags: int = 0, from_start: bool = False, to_end: bool = False
    ) -> None:
        require_that(isinstance(pat, str), "a compiled pattern")
        self._data = column.data
        self._program, self._parsed = _compiled(pat, int(flags), _frame.is_ascii(column.data), from_start, to_end)

    @property
    def labels(self) -> list[str | int]:
        """Of the groups: their names, or their places from 0."""
        require_that(self._parsed.state.groups <= _GROUPS, "so many groups")
        names = {number: name for name, number in self._parsed.state.groupdict.items()}
        return [names.get(number, number - 1) for number in range(1, self._parsed.state.groups)]

    def _require_width(self) -> None:
        require_that(self._parsed.getwidth()[0] > 0, "a pattern that may match nothing")

    def counts(self, most: int = -1) -> Array:
        if most != 1:
            self._require_width()
        return finished(_frame.match_counts(self._data, self._program, most))

    def captured(self, group: int) -> _frame.Column:
        return finished(_frame.captured(self._data, self._program, group))

    def substituted(self, replacement: str, most: int) -> _frame.Column:
        self._require_width()
        parts = re.split(r"\\([1-9])(?![0-9])", replacement)
        texts, groups = parts[::2], list(map(int, parts[1::2]))
        require_that(
            "\\" not in "".join(texts) and max(groups, default=0) < self._parsed.state.groups, "that replacement"
        )
        return finished(_frame.substituted(self._data, self._program, texts, groups, most))

    def pieces(self, which: Array, most: int) -> _frame.Column:
        self._require_width()
        return finished(_frame.pieces(self._data, self._program, which, most))
