"""pandas' `read_json`, for a file with one object on each line. pyarrow parses it, and pandas' rules give the types."""

import io
import json
import re
from typing import Any

import pyarrow as pa
from pyarrow import compute
from pyarrow import json as arrow_json

from sateen import _native
from sateen import array as xp
from sateen.frame._arrow import column_from_arrow
from sateen.frame._casts import converted
from sateen.frame._column import Column
from sateen.frame._dataframe import DataFrame
from sateen.frame._fallback import Unsupported, pd, require_that
from sateen.frame._fields import all_match
from sateen.frame._files import Source, read_text
from sateen.frame._index import Index
from sateen.frame._parsing import times_from_text

# pandas looks for times in the columns with such names.
_DATE_NAMES = re.compile(r"(?is).*_(at|time)|modified|date|datetime|timestamp.*")
# All that Python's `float` takes, and more.
_NUMERAL = r"(?i)[\s\pZ\pC]*[-+]?([\pN_.]+(e[-+]?[\pN_]+)?|inf|infinity|nan)[\s\pZ\pC]*"
_YEAR = 31_536_000


def _parsed(data: bytes) -> Any:
    """pyarrow takes some strings for times, and is then told not to."""
    try:
        table = arrow_json.read_json(pa.BufferReader(data))
        if any(map(pa.types.is_timestamp, table.schema.types)):
            fields = [
                each.with_type(pa.string()) if pa.types.is_timestamp(each.type) else each for each in table.schema
            ]
            table = arrow_json.read_json(pa.BufferReader(data), None, arrow_json.ParseOptions(pa.schema(fields)))
        table.validate(full=True)
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError) as error:
        raise Unsupported(f"a file of which pyarrow says: {str(error)[:200]!r}") from None
    return table


def _epoch_times(values: Any, device: int) -> Column | None:
    """In the coarsest unit that keeps them before 2262. Numbers that are too small to be times stay numbers."""
    bounds = compute.min_max(values).as_py()
    if bounds["min"] <= _YEAR:
        return None
    require_that(values.type == pa.int64() and bounds["max"] < 2**53, "those times")
    unit = next(
        unit
        for unit, length in (("s", 10**9), ("ms", 10**6), ("us", 10**3), ("ns", 1))
        if bounds["max"] * length < 2**63
    )
    wanted = pd.to_datetime(pd.Series([bounds["max"]]), unit=unit).dtype
    return converted(column_from_arrow(values.cast(pa.timestamp(unit)), device), wanted)


def _column(label: str, values: Any, device: int) -> Column:
    is_text, is_number = values.type == pa.string(), values.type in (pa.int64(), pa.float64())
    require_that(is_text or is_number or values.type in (pa.bool_(), pa.null()), "lists or objects within objects")
    require_that(not is_text or not all_match(values, _NUMERAL), "strings that are all numerals")
    if _DATE_NAMES.fullmatch(label):
        require_that(is_text or is_number, "those times")
        if is_text:
            return _text_times(column_from_arrow(values, device))
        if (times := _epoch_times(values, device)) is not None:
            return times
    if is_text or not (values.null_count or values.type == pa.float64()):
        return column_from_arrow(values, device)
    reals = column_from_arrow(values.cast(pa.float64(), safe=False), device).values
    require_that(not (xp.isfinite(reals) & (abs(reals) >= 2.0**53)).any(), "numbers that may be long integers")
    return Column.of(reals.astype("int64") if (xp.isfinite(reals) & (reals == xp.trunc(reals))).all() else reals)


def _text_times(texts: Column) -> Column:
    try:
        return times_from_text(texts, format="ISO8601")
    except ValueError:
        raise Unsupported("times that are not in ISO's form") from None


def _read(source: Source, lines: bool = False, orient: str = "records", precise_float: bool = False) -> DataFrame:
    require_that(lines and orient == "records", "JSON other than lines=True")
    data, _ = source.read()
    table = _parsed(data)
    require_that(table.num_rows and table.num_columns, "no rows")
    labels = pd.read_json(io.StringIO(json.dumps(dict.fromkeys(table.column_names, 0))), lines=True).columns
    require_that(list(labels) == table.column_names, "names that are numbers or dates")
    device = _native.current_device()
    columns = [_column(label, values, device) for label, values in zip(labels, table.columns, strict=True)]
    return DataFrame._of(columns, labels, Index._counting(table.num_rows, device))


def read_json(path_or_buf: Any, **options: Any) -> Any:
    return read_text("read_json", _read, path_or_buf, options)
