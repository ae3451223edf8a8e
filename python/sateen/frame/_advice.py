"""The usual ways in which a CSV file and its options disagree while pandas says nothing, or not why."""

import re
from typing import Any

from sateen.frame._arrow import column_to_arrow
from sateen.frame._column import Column, Kind
from sateen.frame._dataframe import DataFrame
from sateen.frame._fallback import pd

_SEPARATORS = {";": "semicolons", "\t": "tabs", "|": "bars", ",": "commas"}
_NUMERAL = re.compile(r"-?\d[\d.,]*")
_ROWS = 100


def _about_header(first: DataFrame, sep: str) -> str | None:
    labels = [str(each) for each in first.columns]
    others = [each for each in _SEPARATORS if each != sep and each in labels[0]]
    if labels[0].startswith("sep="):
        return "the first line only names the separator: pass skiprows=1, and that separator as sep"
    if others and len(labels) == 1:
        cause = f"if {_SEPARATORS[others[0]]} separate the fields"
        return f"the only column is named {labels[0]!r}: {cause}, pass sep={others[0]!r}"
    # pandas makes an index of the fields that the header has no names for.
    is_wider = first._index._range != range(len(first))
    are_unnamed = len(labels) > 2 and all(each.startswith("Unnamed: ") for each in labels[1:])
    if are_unnamed or (is_wider and len(labels) == 1):
        return "the first line names one column at most: if a title comes before the header, pass skiprows"
    if is_wider and first._columns[-1].to_series().isna().all():
        return "the rows end with a separator that the header lacks, which shifts the columns: pass index_col=False"
    if is_wider and first._index.nlevels > 1:
        return "the first line has fewer fields than the rows: if it is a title, pass skiprows"
    return None


def _about_texts(label: Any, column: Column, options: dict[str, Any]) -> str | None:
    if isinstance(dates := options.get("parse_dates"), list) and label in dates:
        return f"the dates of {label!r} stay text, since they have no one form: pass date_format, or dayfirst"
    texts = column_to_arrow(column).drop_null().to_pylist()
    if options.keys() & {"decimal", "thousands", "dtype"} or not all(map(_NUMERAL.fullmatch, texts)):
        return None
    example = next((each for each in texts if "," in each), None)
    return example and f"{label!r} stays text, with numbers such as {example!r}: pass decimal=',' or thousands=','"


def doubt_about(frame: DataFrame, options: dict[str, Any]) -> str | None:
    first = frame.head(_ROWS)
    is_usual = all(options.get(key) is None for key in ("names", "usecols", "index_col"))
    sep = options.get("sep") or options.get("delimiter") or ","
    if is_usual and options.get("header", 0) is not None and first._columns and (doubt := _about_header(first, sep)):
        return doubt
    for label, column in zip(first.columns, first._columns, strict=True):
        if column.kind is Kind.STRING and (doubt := _about_texts(label, column, options)):
            return doubt
    return None


def hint_for(error: Exception) -> str | None:
    if isinstance(error, UnicodeDecodeError):
        return "Pass the file's encoding. From Windows it is often 'cp1252' or 'utf-16'."
    if isinstance(error, pd.errors.ParserError) and "Expected" in str(error):
        return "If a title comes before the header, pass skiprows. If the fields have another separator, pass sep."
    if re.match("Missing column|Usecols do not match|Index .* invalid", str(error)):
        return "If the file has that column, read it with nrows=0 to see the names: it may need sep or skiprows."
    return None
