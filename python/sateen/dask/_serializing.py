"""Frames and arrays as buffers on the host, for other workers and for spilling. No stored form depends on this.

A value is pickled, with each of its arrays as a buffer beside the pickle. So columns keep their layout.
"""

import io
import itertools
import pickle
from collections.abc import Sequence
from typing import Any

import cloudpickle
import numpy as np
from dask.dataframe.backends import ShuffleGroupResult
from dask.sizeof import sizeof
from dask.tokenize import normalize_token
from distributed.protocol.serialize import dask_deserialize, dask_serialize
from numpy.typing import NDArray

from sateen import _frame, _native
from sateen._native import Array
from sateen.array.sparse import csr_array
from sateen.frame import DataFrame, Index, Series, from_pandas
from sateen.frame._column import Column, Kind
from sateen.frame._fallback import pd

Buffers = list[NDArray[np.uint8]]
# A column's values, validity and offsets.
HostColumn = tuple[NDArray[Any], NDArray[Any] | None, NDArray[Any] | None]


class Pieces(ShuffleGroupResult):
    """The parts of a partition, by the number of the partition that each goes to."""


class Packed:
    """It is sent as it is, and arrives as the value that was packed."""

    def __init__(self, buffers: Buffers) -> None:
        self.buffers = buffers


_ON_DEVICE = (Array, csr_array, DataFrame, Index, Pieces, Series)


def is_on_device(value: object) -> bool:
    """Of a long container, only the start is searched."""
    if isinstance(value, _ON_DEVICE):
        return True
    parts = value.values() if isinstance(value, dict) else value if isinstance(value, list | tuple) else ()
    return any(map(is_on_device, itertools.islice(parts, 256)))


def uploaded(host: NDArray[Any]) -> Array:
    return _native.upload(np.require(host, requirements=("C", "A")), _native.current_device())


def host_column(column: _frame.Column) -> HostColumn:
    """Without whatever a slice shares with its whole."""
    validity = None if column.validity is None else column.validity[: -(-len(column) // 32)].get()
    if column.offsets is None:
        return column.values.get(), validity, None
    offsets = column.offsets.get()
    return column.values[offsets[0] : offsets[-1]].get(), validity, offsets - offsets[0]


def device_column(parts: HostColumn) -> _frame.Column:
    return _frame.Column(uploaded(parts[0]), *(None if each is None else uploaded(each) for each in parts[1:]))


def _index_of_levels(levels: list[Column], names: list[Any], is_multi: bool) -> Index:
    return Index._from_levels(levels, names, _native.current_device(), is_multi)


def _index_of_rows(whole: range, rows: Array, names: list[Any]) -> Index:
    return from_pandas(pd.RangeIndex.from_range(whole, names[0]))._take(rows)  # type: ignore[no-any-return]


def _reduced_index(index: Index) -> tuple[Any, ...]:
    """From wherever the labels are, since the device may have no room to work out their columns."""
    labels = index._labels
    if labels.host is None and labels.levels is not None:
        return _index_of_levels, (labels.levels, index._names, index._is_multi)
    if labels.host is None and labels.origin is not None and isinstance(labels.origin.host, range):
        return _index_of_rows, (labels.origin.host, labels.rows, index._names)
    return from_pandas, (index._pandas(),)


def _reduced(value: object) -> tuple[Any, ...] | None:
    if isinstance(value, Array):
        return uploaded, (value.get(),)
    if isinstance(value, Column):
        return (
            (Column, (value.to_pandas(), value.dtype))
            if value.kind is Kind.HOST
            else (_column, (host_column(value.data), value.dtype))
        )
    if isinstance(value, Index):
        return _reduced_index(value)
    if isinstance(value, Series):
        return Series._of, (value._column, value._index, value.name)
    return (DataFrame._of, (value._columns, value._labels, value._index)) if isinstance(value, DataFrame) else None


def _column(parts: HostColumn, dtype: Any) -> Column:
    return Column(device_column(parts), dtype)


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def reducer_override(self, value: object) -> Any:
        return _reduced(value) or super().reducer_override(value)


def pack(value: object) -> Buffers:
    text = io.BytesIO()
    buffers: list[pickle.PickleBuffer] = []
    _Pickler(text, protocol=5, buffer_callback=buffers.append).dump(value)
    return [np.frombuffer(each, np.uint8) for each in (text.getbuffer(), *(each.raw() for each in buffers))]


def unpack(buffers: Sequence[Any]) -> Any:
    """On the current device."""
    return pickle.loads(buffers[0], buffers=buffers[1:])


def _column_bytes(column: Column) -> int:
    if column.kind is Kind.HOST:
        return int(sizeof(column.to_series()))
    values, offsets = column.data.values, column.data.offsets
    own = values.nbytes if offsets is None else offsets.nbytes + int(offsets[-1]) - int(offsets[0])
    return own + (len(column) // 8 if column.data.has_validity else 0)


def _bytes(value: DataFrame | Index | Series) -> int:
    if not isinstance(value, Index):
        return 500 + _bytes(value._index) + sum(map(_column_bytes, value._columns))
    labels = value._labels
    own = labels.host if labels.rows is None else labels.rows
    return int(sizeof(own)) + sum(map(_column_bytes, labels.levels or ()))


def _frames_of(value: object) -> tuple[dict[str, Any], list[memoryview]]:
    return {}, [each.data for each in (value.buffers if isinstance(value, Packed) else pack(value))]


def register() -> None:
    dask_serialize.register((*_ON_DEVICE, Packed), _frames_of)
    dask_deserialize.register((*_ON_DEVICE, Packed), lambda _, frames: unpack(frames))
    sizeof.register((DataFrame, Index, Series), _bytes)
    sizeof.register(Array, lambda x: x.nbytes)
    sizeof.register(csr_array, lambda x: x.data.nbytes + x.indices.nbytes + x.indptr.nbytes)
    normalize_token.register(Array, lambda x: ("sateen", normalize_token(x.get())))
    normalize_token.register((DataFrame, Index, Series), lambda x: ("sateen", normalize_token(x.to_pandas())))
