"""CSV, Parquet and JSON Lines.

pyarrow splits a CSV file into text, and pandas' rules then give each column its type. A file on which the two could
differ goes to pandas whole, so it reads as pandas reads it, or gets pandas' message.
"""

import os
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pyarrow as pa
from pyarrow import compute, csv

from sateen.frame._column import STRING
from sateen.frame._fallback import Unsupported, from_host, native_function, pd, require_that

_MISSING = [
    "", "#N/A", "#N/A N/A", "#NA", "-1.#IND", "-1.#QNAN", "-NaN", "-nan", "1.#IND", "1.#QNAN", "<NA>", "N/A", "NA", "NULL",
    "NaN", "None", "n/a", "nan", "null",
]  # fmt: skip
_INTEGER = r"-?\d{1,18}"
_REAL = r"-?(\d{1,18}(POINT\d*)?|POINT\d+)([eE][-+]?\d{1,2})?"
# Whatever else pandas may take for a number or a truth value.
_DOUBTFUL = r"(?i)\s*([-+]?([\d.,]+(e[-+]?\d+)?|inf|infinity)|true|false)\s*"


def _all_match(texts: Any, pattern: str) -> bool:
    parts = (texts[:64], texts)
    return all(
        compute.all(compute.match_substring_regex(part, f"^(?:{pattern})$"), min_count=0).as_py() for part in parts
    )


def _typed(texts: Any, decimal: str) -> Any:
    if _all_match(texts, _INTEGER):
        return texts.cast(pa.int64()).to_pandas().astype(float if texts.null_count else "int64")
    if _all_match(texts, _REAL.replace("POINT", f"[{decimal}]")):
        return compute.replace_substring(texts, decimal, ".").cast(pa.float64()).to_pandas()
    if not texts.null_count and _all_match(texts, "True|TRUE|true|False|FALSE|false"):
        return texts.cast(pa.bool_()).to_pandas()
    require_that(not _all_match(texts, _DOUBTFUL), "numbers or booleans in an unusual form")
    return pd.Series(STRING.__from_arrow__(texts))


def _read_text(path: Any, reading: Any, parsing: Any, wanted: list[str] | None) -> Any:
    try:
        with csv.open_csv(path, reading, parsing) as reader:
            names = reader.schema.names
        require_that(
            len(names) > 1 and all(names) and len(set(names)) == len(names),
            "one column, or names that are empty or repeated",
        )
        require_that(wanted is None or (wanted and set(wanted) <= set(names)), "those columns")
        converting = csv.ConvertOptions(
            column_types=dict.fromkeys(names, pa.large_string()),
            null_values=_MISSING,
            strings_can_be_null=True,
            include_columns=[name for name in names if wanted is None or name in wanted],
        )
        return csv.read_csv(path, reading, parsing, converting)
    except (pa.ArrowInvalid, UnicodeError) as error:
        raise Unsupported(f"a file of which pyarrow says: {str(error)[:200]!r}") from None


@native_function
def read_csv(
    filepath_or_buffer: Any,
    *,
    sep: str = ",",
    decimal: str = ".",
    skiprows: int = 0,
    usecols: list[str] | None = None,
    dtype: dict[str, Any] | None = None,
    parse_dates: list[str] | None = None,
    date_format: str | None = None,
    dayfirst: bool = False,
    encoding: str | None = None,
) -> Any:
    path = filepath_or_buffer
    require_that(
        isinstance(path, str | os.PathLike)
        and Path(path).suffix.lower() in (".csv", ".tsv", ".txt")
        and Path(path).is_file(),
        "what is no plain file",
    )
    require_that(
        sep in (",", ";", "\t", "|")
        and decimal in (".", ",")
        and decimal != sep
        and type(skiprows) is int
        and skiprows >= 0,
        "those arguments",
    )
    require_that(
        all(each is None or isinstance(each, list) for each in (usecols, parse_dates))
        and isinstance(dtype, dict | None),
        "those arguments",
    )
    reading = csv.ReadOptions(skip_rows=skiprows, encoding=encoding or "utf8")
    table = _read_text(path, reading, csv.ParseOptions(delimiter=sep, newlines_in_values=True), usecols)
    require_that(table.num_rows and set(parse_dates or ()) <= set(table.column_names), "no rows, or those dates")
    # A quotation that is never closed, or a null, would be read otherwise by pandas.
    last = table.slice(table.num_rows - 1).column(-1)[0].as_py() or ""
    require_that(
        usecols is None and "\n" not in last or usecols is not None and b'"' not in Path(path).read_bytes(),
        "quotations that may be open",
    )

    host = {}
    for name, texts in zip(table.column_names, table.columns, strict=True):
        wanted, text = (dtype or {}).get(name), pd.Series(STRING.__from_arrow__(texts))
        if name in (parse_dates or ()):
            require_that(wanted is None, "a type for dates")
            try:
                host[name] = pd.to_datetime(text, format=date_format, dayfirst=dayfirst)
            except (ValueError, TypeError):
                raise Unsupported("dates that do not parse alike") from None
        else:
            require_that(wanted in (None, str, "str", "category"), f"the type {wanted}")
            host[name] = _typed(texts, decimal) if wanted is None else text.astype(wanted)
    return from_host(pd.DataFrame(host))


def read_parquet(path: Any, **options: Any) -> Any:
    return from_host(pd.read_parquet(path, **{"engine": "pyarrow", **options}))


def write(writer: Callable[..., Any], target: Any, options: dict[str, Any]) -> Any:
    """A file is replaced whole or not at all."""
    is_local = isinstance(target, str | os.PathLike) and "://" not in str(target)
    path = Path(target).expanduser().resolve() if is_local else None
    if (
        path is None
        or (path.exists() and not path.is_file())
        or options.get("partition_cols")
        or not path.parent.is_dir()
    ):
        return writer(target, **options)
    # The draft has the file's own name, from which pandas infers the compression.
    with tempfile.TemporaryDirectory(prefix=".sateen-", dir=path.parent) as folder:
        draft = Path(folder) / Path(target).name
        if path.exists() and options.get("mode", "w")[0] != "w":
            shutil.copy(path, draft)
        result = writer(draft, **options)
        if path.exists():
            shutil.copymode(path, draft)
        with draft.open("rb") as written:
            os.fsync(written.fileno())
        draft.replace(path)
    return result
