"""A column of a CSV file's fields, given the type that pandas would give it. Arrow's casts read the numbers."""

import re
from dataclasses import dataclass
from typing import Any

import pyarrow as pa
from pyarrow import compute

from sateen.frame._arrow import bytes_of
from sateen.frame._fallback import require_that

_SPACES = " \t\n\v\f\r"
# The fields that are tried first. Most columns of text are known by them.
_SAMPLE = 100


def all_match(texts: Any, pattern: str) -> bool:
    parts = (texts[:_SAMPLE], texts) if len(texts) > _SAMPLE else (texts,)
    return all(
        compute.all(compute.match_substring_regex(part, f"^(?:{pattern})$"), min_count=0).as_py() for part in parts
    )


def _cast(texts: Any, type: Any) -> Any:
    try:
        texts[:_SAMPLE].cast(type)
        return texts.cast(type)
    except pa.ArrowInvalid:
        return None


def _has_letters(texts: Any) -> bool:
    return any(bytes_of(each)[1].max(initial=0) > ord("9") for each in texts.chunks)


def _plain_numbers(texts: Any) -> Any:
    """Or nothing. Arrow also takes hexadecimal and NaN's spellings, which pandas does not, and takes +1 for a float."""
    if (integers := _cast(texts, pa.int64())) is not None:
        return None if _has_letters(texts) and not all_match(texts, r"-?\d+") else integers
    reals = _cast(texts, pa.float64())
    if reals is None or compute.any(compute.is_nan(reals)).as_py():
        return None
    if not all_match(texts, r"[-+]?\d+"):
        return reals
    integers = _cast(compute.utf8_ltrim(texts, "+"), pa.int64())
    require_that(integers is not None, "integers beyond 64 bits")
    return integers


def without(values: Any, unwanted: Any) -> Any:
    return compute.if_else(compute.is_in(values, pa.array(unwanted, values.type)), None, values)


@dataclass
class Spelling:
    decimal: str
    thousands: str | None
    true_values: list[str]
    false_values: list[str]

    def numbers(self, texts: Any) -> Any:
        """Nothing unless every field is a number."""
        point, comma = re.escape(self.decimal), re.escape(self.thousands or "0")
        if self.decimal == "." and (found := _plain_numbers(texts)) is not None:
            return found
        # This is more than pandas takes, so what fails it is surely text.
        if not all_match(texts, rf"(?i)[\s\v]*[-+]?([\d{point}{comma}]+(e[\s\v]*[-+]?\d*)?|inf|infinity)[\s\v]*"):
            return None
        whole = rf"\d+({comma}\d+)*"
        numeral = rf"[\s\v]*[-+]?({whole}({point}\d*)?|{point}\d+)([eE][-+]?\d+)?[\s\v]*|(?i:[-+]?inf(inity)?)"
        if not all_match(texts, numeral):
            # Such as 01.02.2024, with its two points.
            require_that(not all_match(texts, rf"[^{point}]*({point}[^{point}]*)?"), "numbers in an unusual form")
            return None
        texts = compute.ascii_trim(texts, _SPACES)
        texts = compute.replace_substring(texts, self.thousands, "") if self.thousands else texts
        return _plain_numbers(compute.replace_substring(texts, self.decimal, "."))

    def truths(self, texts: Any) -> Any:
        """Nothing unless every field is true or false."""
        trues = "|".join(["(?i:true)", *map(re.escape, self.true_values)])
        if not all_match(texts, "|".join([trues, "(?i:false)", *map(re.escape, self.false_values)])):
            return None
        return compute.match_substring_regex(texts, f"^(?:{trues})$")
