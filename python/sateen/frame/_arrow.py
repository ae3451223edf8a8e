"""Tables to and from Arrow. The buffers move as they are, and pandas sees no rows: it only gives labels and dtypes."""

import functools
import json
from typing import Any

import numpy as np
import pyarrow as pa

from sateen import _frame, _native
from sateen import array as xp
from sateen.frame._column import STRING, Column, Kind, kind_of
from sateen.frame._dataframe import DataFrame
from sateen.frame._fallback import pd
from sateen.frame._index import Index
from sateen.frame._series import Series

# A double gives back any decimal of this many digits, and holds any power of ten up to this one.
_DIGITS, _GREATEST_POWER = 15, 22


def _joined(chunks: Any, type: Any) -> Any:
    chunks = chunks if chunks.type == type else chunks.cast(type)
    if not isinstance(chunks, pa.ChunkedArray):
        return chunks
    return chunks.chunk(0) if chunks.num_chunks == 1 else chunks.combine_chunks()


def _view(array: Any, dtype: Any, width: int = 1, extra: int = 0) -> Any:
    """Of the buffer after the validity."""
    if len(array) == 0:
        return np.zeros(extra, dtype)
    return np.frombuffer(array.buffers()[1], dtype)[array.offset * width :][: len(array) * width + extra]


def _validity(array: Any, device: int) -> _native.Array | None:
    if not array.null_count:
        return None
    words, flags = np.zeros(-(-len(array) // 32), "uint32"), pa.concat_arrays([array.is_valid()])
    size = -(-len(array) // 8)
    words.view("uint8")[:size] = np.frombuffer(flags.buffers()[1], "uint8", size)
    return _native.upload(words, device)


def _numbers(array: Any, dtype: Any, device: int) -> _frame.Column:
    """A missing float is NaN, and any other missing value is null."""
    dtype = np.dtype(dtype)
    array = _joined(array, pa.uint8() if dtype.kind == "b" else pa.from_numpy_dtype(dtype))
    if array.null_count and dtype.kind == "f":
        array = array.fill_null(np.nan)
    values = _view(array.fill_null(0) if array.null_count else array, dtype)
    return _frame.Column(_native.upload(values, device), _validity(array, device))


def bytes_of(strings: Any) -> tuple[Any, Any]:
    """The offsets of an array of large strings, and the bytes from the first of them to the last."""
    offsets = _view(strings, "int64", extra=1)
    return offsets, np.frombuffer(strings.buffers()[2] or b"", "uint8")[offsets[0] : offsets[-1]]


def _strings(array: Any, device: int) -> _frame.Column:
    array = _joined(array, pa.large_string())
    offsets, letters = bytes_of(array)
    offsets = offsets - offsets[0] if offsets[0] else offsets
    return _frame.Column(_native.upload(letters, device), _validity(array, device), _native.upload(offsets, device))


def _from_decimals(array: Any) -> Any:
    """The nearest floats, unless they would lose a digit. Arrow's own cast is often a bit off."""
    scale = array.type.scale
    if array.type.precision > 38 or not 0 <= scale <= _GREATEST_POWER:
        return array
    joined = _joined(array, pa.decimal128(array.type.precision, scale))
    low, high = _view(joined, "int64", 2).reshape(-1, 2).T
    are_null = np.asarray(joined.is_null()) if joined.null_count else None
    if array.type.precision > _DIGITS:
        fit = (high == low >> 63) & (low > -(10**_DIGITS)) & (low < 10**_DIGITS)
        if not (fit if are_null is None else fit | are_null).all():
            return array
    return pa.array(low / float(10**scale), mask=are_null)


def _categories(array: Any, device: int) -> Column:
    array = array.unify_dictionaries().combine_chunks() if isinstance(array, pa.ChunkedArray) else array
    model = array[:0].to_pandas() if array.dictionary.null_count == 0 else None
    if model is None or len(model.cat.categories) != len(array.dictionary):
        return Column.from_pandas(array.to_pandas(), device)
    return Column(_numbers(array.indices, model.cat.codes.dtype, device), model.dtype, Kind.CATEGORY)


@functools.lru_cache(maxsize=256)
def _dtype_for(type: Any) -> Any:
    return pa.nulls(0, type).to_pandas().dtype


@functools.lru_cache(maxsize=256)
def _type_for(dtype: Any) -> Any:
    return pa.array(pd.Series(dtype=dtype)).type


def column_from_arrow(array: Any, device: int, dtype: Any = None) -> Column:
    """The dtype is the one that pandas gives these values when there are none."""
    if dtype is not None and isinstance(dtype, pd.ArrowDtype):
        return Column.from_pandas(pd.Series(dtype.__from_arrow__(array)), device)
    if pa.types.is_dictionary(array.type):
        return _categories(array, device)
    if pa.types.is_decimal(array.type):
        array, dtype = _from_decimals(array), None
    elif pa.types.is_date(array.type):
        array, dtype = array.cast(pa.timestamp("ms")), None
    if array.type in (pa.string(), pa.large_string(), pa.string_view()):
        return Column(_strings(array, device), dtype if isinstance(dtype, pd.StringDtype) else STRING, Kind.STRING)

    dtype = _dtype_for(array.type) if dtype is None else dtype
    kind = kind_of(dtype)
    if kind is Kind.NUMBER and array.null_count and dtype.kind != "f":
        if dtype.kind == "b":
            return Column.from_pandas(array.to_pandas(), device)
        array, dtype = array.cast(pa.float64(), safe=False), np.dtype(float)
    if kind in (Kind.NUMBER, Kind.MASKED):
        return Column(_numbers(array, getattr(dtype, "numpy_dtype", dtype), device), dtype, kind)
    if kind in (Kind.TIME, Kind.DURATION):
        return Column(_numbers(array, "int64", device), dtype, kind)
    host = dtype.__from_arrow__(array) if hasattr(dtype, "__from_arrow__") else array.to_pandas()
    return Column.from_pandas(pd.Series(host, dtype=host.dtype), device)


def from_arrow(source: Any, device: int) -> DataFrame:
    """The index and the dtypes are restored if pandas' metadata describes them."""
    if not hasattr(source, "__arrow_c_stream__") and not hasattr(source, "__arrow_c_array__"):
        raise TypeError(f"from_arrow takes a table with Arrow's C interface, not {type(source).__name__}")
    table = source if isinstance(source, pa.Table) else pa.table(source)
    model, fields = pd.DataFrame.from_arrow(table.schema.empty_table()), table.column_names
    described = (table.schema.pandas_metadata or {}).get("index_columns", [])
    levels = [fields.index(each) for each in described if each in fields]
    places = [place for place in range(len(fields)) if place not in levels]
    columns = [column_from_arrow(table[k], device, dtype) for k, dtype in zip(places, model.dtypes, strict=True)]
    index = Index._counting(table.num_rows, device)
    if levels:
        found = [
            column_from_arrow(table[k], device, model.index.get_level_values(n).dtype) for n, k in enumerate(levels)
        ]
        index = Index._from_levels(found, model.index.names, device)
    elif described and isinstance(span := described[0], dict):
        numbers = pd.RangeIndex(span["start"], span["stop"], span["step"], name=span["name"])
        index = Index._from_pandas(numbers, device) if len(numbers) == table.num_rows else index
    frame = DataFrame._of(columns, model.columns, index)
    if attrs := json.loads((table.schema.metadata or {}).get(b"PANDAS_ATTRS", b"{}")) or model.attrs:
        frame.attrs = attrs
    return frame


def column_to_arrow(column: Column) -> Any:
    if column.kind is Kind.HOST:
        return pa.array(column.to_series())
    data = column.data
    if column.dtype.kind == "f":  # To Arrow a NaN is a value, and pandas makes it a null.
        data = data if (present := data.presence()).all() else data.masked(present)
    validity = None if data.validity is None else pa.py_buffer(data.validity.get())
    if data.offsets is not None:
        offsets = data.offsets.get()
        buffers = [offsets - offsets[0], data.values[offsets[0] : offsets[-1]].get()]
        return pa.Array.from_buffers(pa.large_string(), len(data), [validity, *map(pa.py_buffer, buffers)])
    if column.kind is Kind.CATEGORY:  # The code of a null may be anything, but not every reader allows for that.
        codes = xp.where(data.presence(), data.values, 0).get()
        indices = pa.Array.from_buffers(pa.from_numpy_dtype(codes.dtype), len(data), [validity, pa.py_buffer(codes)])
        return pa.DictionaryArray.from_arrays(
            indices, pa.array(column.dtype.categories), ordered=bool(column.dtype.ordered)
        )
    values, type = data.values.get(), _type_for(column.dtype)
    values = np.packbits(values, bitorder="little") if type == pa.bool_() else values
    return pa.Array.from_buffers(type, len(data), [validity, pa.py_buffer(values)])


def _as_range(index: Index) -> range | None:
    """Rows that were picked at even steps have a RangeIndex in pandas, and so make no column."""
    if index._range is not None or index._names != [None] or index._levels[0].dtype != "int64":
        return index._range
    labels = index._levels[0].values
    first = int(labels[0]) if labels.size else 0
    step = int(labels[1]) - first if labels.size > 1 else 1
    is_even = 0 < abs(step) < 2**62 and abs(first + step * labels.size) < 2**63 and (xp.diff(labels) == step).all()
    return range(first, first + step * labels.size, step) if is_even else None


def to_arrow(frame: DataFrame, preserve_index: bool | None = None) -> Any:
    """As pyarrow's `Table.from_pandas`."""
    if not frame._columns:
        return pa.Table.from_pandas(frame._pandas(), preserve_index=preserve_index)
    span = _as_range(frame._index) if preserve_index is None else None
    keeps_levels = preserve_index is not False and span is None
    model = frame.head(0)._pandas()
    if span is not None:
        model.index = pd.RangeIndex(0, name=model.index.name)
    schema = pa.Table.from_pandas(model, preserve_index=None if span is not None else keeps_levels, nthreads=1).schema
    metadata = schema.pandas_metadata
    metadata["attributes"] = frame.attrs
    if span is not None:
        metadata["index_columns"][0] |= {"start": span.start, "stop": span.stop, "step": span.step}
    arrays = [column_to_arrow(each) for each in (*frame._columns, *(frame._index._levels if keeps_levels else ()))]
    return pa.Table.from_arrays(arrays, schema.names, metadata={"pandas": json.dumps(metadata)})


def stream_of(table: Any, requested_schema: object) -> object:
    """A Series gives its values alone."""
    whole = pa.chunked_array(column_to_arrow(table._column)) if isinstance(table, Series) else to_arrow(table)
    return whole.__arrow_c_stream__(requested_schema)
