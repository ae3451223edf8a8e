"""pandas' `read_csv`.

pyarrow splits the file into fields. pandas reads only its first rows, which checks the options, names the columns, and
shows that the two see the same table. A file on which they could differ goes to pandas whole.
"""

import codecs
import contextlib
import functools
import io
import re
import warnings
from collections.abc import Hashable
from concurrent.futures import ThreadPoolExecutor
from csv import QUOTE_ALL, QUOTE_MINIMAL, QUOTE_NONE
from typing import Any

import numpy as np
import pyarrow as pa
from pyarrow import compute, csv

from sateen import _native
from sateen.frame._advice import doubt_about, hint_for
from sateen.frame._aggregation import is_integer
from sateen.frame._arrow import column_from_arrow
from sateen.frame._casts import converted
from sateen.frame._column import STRING, Column, Kind, kind_of
from sateen.frame._dataframe import DataFrame
from sateen.frame._fallback import Unsupported, pd, require_that, warn
from sateen.frame._fields import Spelling, all_match, without
from sateen.frame._files import Source, read_text
from sateen.frame._index import Index
from sateen.frame._parsing import times_from_text

_MISSING = [
    "", "#N/A", "#N/A N/A", "#NA", "-1.#IND", "-1.#QNAN", "-NaN", "-nan", "1.#IND", "1.#QNAN", "<NA>", "N/A", "NA",
    "NULL", "NaN", "None", "n/a", "nan", "null",
]  # fmt: skip
_PROBED_ROWS = 20
_LINE = rb"[^\r\n]*+(?:\r\n?|\n)"


def _probe(data: bytes, **options: Any) -> Any:
    try:
        with warnings.catch_warnings(action="error", category=pd.errors.ParserWarning):
            return pd.read_csv(io.BytesIO(data), **options)
    except (ValueError, pd.errors.ParserWarning) as error:
        raise Unsupported(f"a file of which pandas says: {str(error).strip()}") from None


def _start_of_table(data: bytes, layout: dict[str, Any], header: int) -> int:
    """Where the header is, or the first row if there is none. Blank lines and comments do not count towards it."""
    comment = re.escape(layout["comment"].encode()) + rb"[^\r\n]*|" if layout["comment"] else b""
    blanks = rb"(?:(?:%s[%s]*)(?:\r\n?|\n))*+" % (comment, b" \t".replace(layout["sep"].encode(), b""))
    before = rb"(?:%s)?+(?:%s){%d}(?:%s%s){%d}%s" % (
        codecs.BOM_UTF8,
        _LINE,
        layout["skiprows"],
        blanks,
        _LINE,
        header,
        blanks,
    )
    found = re.match(before, data)
    if found is None:
        raise Unsupported("a file that ends before its table")
    return found.end()


def _split(data: bytes, start: int, layout: dict[str, Any], width: int, places: list[int], missing: list[str]) -> Any:
    """The fields at those places, as text."""
    sep, quote = layout["sep"], layout["quotechar"]
    require_that(b"\0" not in data, "a file with NUL characters")
    require_that(not layout["comment"] or data.find(layout["comment"].encode(), start) < 0, "comments among the rows")
    has_quotes, ends = layout["quoting"] != QUOTE_NONE and data.find(quote.encode(), start) >= 0, []
    require_that(not (has_quotes and layout["skipinitialspace"]), "`skipinitialspace` with quotations")

    def on_odd_row(row: Any) -> str:
        if row.text.startswith("\0"):
            ends.append(row)
            return "skip"
        is_unwanted = layout["on_bad_lines"] == "skip" and row.actual_columns > width
        return "skip" if is_unwanted or not row.text.strip(" \t".replace(sep, "")) else "error"

    # pyarrow takes a quotation that is never closed as a field. It would swallow this last row, which is too wide.
    body = pa.py_buffer(data + b"\n\0" + sep.encode() * width + b"\n" if has_quotes else data)[start:]
    names = [str(place) for place in range(width)]
    parsing = csv.ParseOptions(
        delimiter=sep, quote_char=has_quotes and quote, newlines_in_values=has_quotes, invalid_row_handler=on_odd_row
    )
    converting = csv.ConvertOptions(
        column_types=dict.fromkeys(names, pa.large_string()),
        null_values=missing,
        strings_can_be_null=True,
        include_columns=[names[place] for place in places],
    )
    try:
        table = csv.read_csv(pa.BufferReader(body), csv.ReadOptions(column_names=names), parsing, converting)
    except pa.ArrowInvalid as error:
        raise Unsupported(f"a file of which pyarrow says: {str(error)[:200]!r}") from None
    require_that(ends or not has_quotes, "a quotation that is never closed")
    if width == 1:
        require_that(not compute.any(compute.utf8_is_space(table[0])).as_py(), "one column with lines of spaces")
    if layout["skipinitialspace"]:
        return pa.table(
            [without(compute.ascii_ltrim(each, " "), missing) for each in table.columns], table.column_names
        )
    return table


def _fields(
    source: Source, layout: dict[str, Any], usecols: Any, nrows: int | None, missing: list[str]
) -> tuple[bytes, Any, dict[Hashable, Any]]:
    """The bytes, the labels, and the text of each column."""
    header = layout["header"]
    header = (0 if layout["names"] is None else None) if header == "infer" else header
    require_that(header is None or (is_integer(header) and header >= 0), "several rows of names")
    most = -1 if nrows is None else 1 << 20
    while True:
        data, is_all = source.read(most)
        data = data if is_all else data[: data.rfind(b"\n") + 1]
        options = layout | {"dtype": object, "keep_default_na": False, "na_values": missing}
        try:
            first = _probe(data, nrows=_PROBED_ROWS, **options)
            require_that(isinstance(first.index, pd.RangeIndex), "rows with more fields than the header has names")
            labels = first.columns if usecols is None else _probe(data, nrows=0, usecols=usecols, **options).columns
            require_that(len(labels) and labels.isin(first.columns).all(), "those columns")
            places = first.columns.get_indexer(labels).tolist()
            table = _split(data, _start_of_table(data, layout, header or 0), layout, first.shape[1], places, missing)
            table = table[header is not None :]
            if is_all or table.num_rows >= max(nrows or 0, _PROBED_ROWS):
                break
        except Unsupported:
            if is_all:
                raise
        most *= 16
    seen = first.to_numpy(na_value=None).T[places].tolist()
    require_that(
        seen == [each.to_pylist() for each in table[:_PROBED_ROWS].columns], "first lines that pyarrow reads otherwise"
    )
    return data, labels, dict(zip(labels, table[:nrows].columns, strict=True))


def _extra_missing(na_values: Any) -> tuple[list[str], list[float]]:
    """The texts and the numbers that are missing. A whole number is so with `.0` and without."""
    texts, numbers = [], []
    for each in na_values if pd.api.types.is_list_like(na_values) else () if na_values is None else (na_values,):
        texts.append(str(each))
        with contextlib.suppress(TypeError, ValueError, OverflowError):
            numbers.append(number := float(each))
            texts += [str(int(number)), f"{int(number)}.0"] if number == int(number) else []
    return texts, numbers


@functools.cache
def _are_categories_typed() -> bool:
    """Before version 3.1 they are always text."""
    return bool(pd.read_csv(io.StringIO("a\n1"), dtype="category").a.cat.categories.dtype.kind == "i")


def _typed(texts: Any, dtype: Any, spelling: Spelling, na_values: Any) -> Any:
    """Numbers, booleans or text, as the dtype needs, or as the fields allow if there is none."""
    missing_texts, missing_numbers = _extra_missing(na_values)
    texts = without(texts, missing_texts) if missing_texts else texts
    if isinstance(dtype, pd.CategoricalDtype) and dtype.categories is None and _are_categories_typed():
        require_that(texts.null_count < len(texts), "no categories")
        values = _typed(texts, None, spelling, None)
        distinct = compute.unique(values.drop_null()).sort()
        return pa.DictionaryArray.from_arrays(
            compute.index_in(values, distinct).combine_chunks(), distinct, ordered=bool(dtype.ordered)
        )
    if dtype is not None and kind_of(dtype) not in (Kind.NUMBER, Kind.MASKED):
        return texts
    found = None if dtype is not None and dtype.kind == "b" else spelling.numbers(texts)
    if found is not None and missing_numbers:
        require_that(
            found.type != pa.int64()
            or without(found, [int(n) for n in missing_numbers if n.is_integer() and abs(n) < 2**63]).equals(found),
            "those `na_values`",
        )
        found = without(found, missing_numbers) if found.type == pa.float64() else found
    found = spelling.truths(texts) if found is None else found
    if dtype is None:
        return texts if found is None else found
    require_that(found is not None and (found.type == pa.bool_()) == (dtype.kind == "b"), "fields of another type")
    require_that(dtype.kind == "f" or kind_of(dtype) is Kind.MASKED or not found.null_count, "missing integers")
    try:
        return found.cast(pa.from_numpy_dtype(getattr(dtype, "numpy_dtype", dtype)), safe=dtype.kind != "f")
    except pa.ArrowInvalid:
        raise Unsupported("numbers that their type cannot hold") from None


def _column(values: Any, dtype: Any, device: int) -> Column:
    if values.type == pa.bool_() and values.null_count and dtype is None:
        return Column.from_pandas(values.to_pandas().fillna(np.nan), device)
    if dtype is None or values.type != pa.large_string():
        return column_from_arrow(values, device, dtype)
    if dtype == "object":
        return Column.from_pandas(values.to_pandas().astype(object), device)
    require_that(kind_of(dtype) in (Kind.STRING, Kind.CATEGORY), "that dtype")
    return converted(column_from_arrow(values, device), dtype)


def _for_each(option: Any, labels: Any) -> dict[Hashable, Any]:
    """An option that is one for all columns, or a dictionary by label."""
    if not isinstance(option, dict):
        return dict.fromkeys(labels, option)
    require_that(
        type(option) is dict and not any(is_integer(key) and key not in labels for key in option), "places as keys"
    )
    require_that(not any(str(label).rpartition(".")[0] in option for label in labels), "options for repeated names")
    return {label: option.get(label) for label in labels}


def _labels_of(given: Any, labels: list[Hashable], are_places: bool) -> list[Hashable]:
    wanted = [] if given is None or given is False else list(given) if pd.api.types.is_list_like(given) else [given]
    require_that(
        all(each in range(len(labels)) and are_places if is_integer(each) else each in labels for each in wanted),
        "those columns",
    )
    return [labels[each] if is_integer(each) else each for each in wanted]


def _read(
    source: Source,
    sep: str = ",",
    delimiter: str | None = None,
    header: Any = "infer",
    names: Any = None,
    index_col: Any = None,
    usecols: Any = None,
    dtype: Any = None,
    engine: str = "c",
    true_values: Any = (),
    false_values: Any = (),
    skipinitialspace: bool = False,
    skiprows: Any = 0,
    nrows: int | None = None,
    na_values: Any = None,
    keep_default_na: bool = True,
    na_filter: bool = True,
    parse_dates: Any = None,
    date_format: Any = None,
    dayfirst: bool = False,
    thousands: str | None = None,
    decimal: str = ".",
    quotechar: str = '"',
    quoting: int = QUOTE_MINIMAL,
    comment: str | None = None,
    on_bad_lines: Any = "error",
    low_memory: bool = True,
    memory_map: bool = False,
    float_precision: str = "round_trip",
) -> DataFrame:
    require_that(delimiter is None or sep == ",", "both `sep` and `delimiter`")
    sep = sep if delimiter is None else delimiter
    marks = [each for each in (sep, quotechar, comment, decimal, thousands) if each is not None]
    are_plain = all(
        isinstance(each, str) and len(each) == 1 and each.isascii() and not each.isalnum() for each in marks
    )
    require_that(are_plain and sep not in (None, " ") and quotechar and decimal != thousands, "those separators")
    require_that(
        is_integer(skiprows) and skiprows >= 0 and (nrows is None or (is_integer(nrows) and nrows >= 0)), "those rows"
    )
    require_that(engine == "c" and float_precision != "legacy", "that engine")
    require_that(quoting in (QUOTE_MINIMAL, QUOTE_ALL, QUOTE_NONE), "that quoting")
    require_that(on_bad_lines == "error" or (on_bad_lines == "skip" and usecols is None), "that `on_bad_lines`")
    layout = {
        "sep": sep,
        "header": header,
        "names": names,
        "skiprows": skiprows,
        "quotechar": quotechar,
        "quoting": quoting,
        "comment": comment,
        "skipinitialspace": skipinitialspace,
        "on_bad_lines": on_bad_lines,
    }
    data, heading, texts = _fields(source, layout, usecols, nrows, _MISSING if keep_default_na and na_filter else [])

    labels = list(texts)
    keys = _labels_of(index_col, labels, True)
    dates = keys if parse_dates is True else _labels_of(parse_dates, labels, usecols is None)
    if decimal != "." or thousands:  # Other code of pandas' gives an index its type, and heeds neither.
        are_plain = all(key in dates or all_match(texts[key], r"\d+|.*\pL\pL.*") for key in keys)
        require_that(are_plain, "an index of such numbers")
    if keys:
        model = _probe(data, nrows=0, usecols=usecols, index_col=index_col, **layout)
        heading = model.columns
    device = _native.current_device()
    if not len(texts[labels[0]]):
        return DataFrame._from_pandas(source.by_pandas("read_csv"), device)

    dtypes = {
        key: None if each is None else pd.api.types.pandas_dtype(each) for key, each in _for_each(dtype, labels).items()
    }
    require_that(all(dtypes[label] is None for label in dates), "a dtype for dates")
    dtypes |= dict.fromkeys(dates, STRING)
    missing, formats = _for_each(na_values if na_filter else None, labels), _for_each(date_format, labels)
    spelling = Spelling(decimal, thousands, list(true_values), list(false_values))
    with ThreadPoolExecutor(pa.cpu_count()) as pool:
        each_of = pool.map if len(data) > 1 << 20 else map
        typed = list(each_of(lambda label: _typed(texts[label], dtypes[label], spelling, missing[label]), labels))
    columns = {label: _column(values, dtypes[label], device) for label, values in zip(labels, typed, strict=True)}
    for label in dates:
        try:
            columns[label] = times_from_text(columns[label], dayfirst=dayfirst, format=formats[label])
        except ValueError as error:
            raise Unsupported(f"the dates of {label!r}: {str(error).splitlines()[0]}") from None

    levels = [columns.pop(key) for key in keys]
    require_that(all(each.kind is not Kind.HOST for each in levels), "an index of objects")
    index = Index._from_levels(levels, model.index.names, device) if keys else Index._counting(len(typed[0]), device)
    return DataFrame._of(list(columns.values()), heading, index)


def read_csv(filepath_or_buffer: Any, **options: Any) -> Any:
    try:
        frame = read_text("read_csv", _read, filepath_or_buffer, options)
    except ValueError as error:
        if hint := hint_for(error):
            error.add_note(hint)
        raise
    if isinstance(frame, DataFrame) and (doubt := doubt_about(frame, options)):
        warn(doubt, pd.errors.ParserWarning)
    return frame


def read_table(filepath_or_buffer: Any, **options: Any) -> Any:
    return read_csv(filepath_or_buffer, **({} if options.keys() & {"sep", "delimiter"} else {"sep": "\t"}), **options)
