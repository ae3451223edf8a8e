"""Unicode's cases and classes, as tables for the engine. They are Arrow's, which pandas' strings use."""

import functools
from typing import Any

import numpy as np
import pyarrow as pa
from pyarrow import compute

from sateen import _frame
from sateen.frame._patterns import alphabet

# What gives a first character and any other, for each change of case.
CASES = {
    "lower": ("lower", "lower"),
    "upper": ("upper", "upper"),
    "swapcase": ("swapcase", "swapcase"),
    "capitalize": ("capitalize", "lower"),
    "title": ("title", "lower"),
}
CLASSES = ("alnum", "alpha", "decimal", "digit", "lower", "numeric", "space", "upper")
_SURROGATES = range(0xD800, 0xE000)


def _characters(is_ascii: bool) -> Any:
    """Each at its code point's place. The surrogates are no characters, and U+0000 stands in for them."""
    codes = np.arange(len(alphabet(is_ascii)))
    codes[_SURROGATES.start : _SURROGATES.stop] = 0
    letters = codes.astype("<u4").tobytes().decode("utf-32-le").encode()
    offsets = np.append(0, np.cumsum(1 + np.searchsorted([0x80, 0x800, 0x10000], codes, "right")))
    return pa.LargeStringArray.from_buffers(codes.size, pa.py_buffer(offsets), pa.py_buffer(letters))


def _applied(name: str, texts: Any) -> Any:
    return compute.call_function(f"utf8_{name}", [texts])


def _followed_by(texts: Any, letter: str) -> Any:
    return compute.binary_join_element_wise(texts, *(pa.scalar(each, texts.type) for each in (letter, "")))


@functools.cache
def case_table(name: str, is_ascii: bool) -> Any:
    """For `_frame.recased`. A title's lists the characters that continue a word."""
    own = _characters(is_ascii)
    first, other = (_applied(each, own) for each in CASES[name])
    are_listed = compute.or_(compute.not_equal(first, own), compute.not_equal(other, own))
    if name == "title":
        are_listed = compute.ends_with(_applied(name, _followed_by(own, "a")), "a")
    return np.array([list(map(ord, each.filter(are_listed).to_pylist())) for each in (own, first, other)], "int32")


@functools.cache
def class_pattern(name: str, is_ascii: bool, is_breach: bool) -> _frame.Pattern:
    """It finds a character that is of the class, or else one that no string of the class can have."""
    own = _characters(is_ascii)
    if is_breach and name in ("lower", "upper"):
        own = _followed_by(own, "a" if name == "lower" else "A")
    holds = np.asarray(_applied(f"is_{name}", own)) != is_breach
    return _frame.Pattern([(0, 0, 1, 1)], [np.flatnonzero(np.diff(holds, prepend=False)).tolist()])
