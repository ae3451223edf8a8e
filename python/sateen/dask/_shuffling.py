"""Dask's peer-to-peer shuffles, for our frames and arrays.

Dask's own run for frames merges each partition with a table of workers, and sorts it three times on the host. Ours
puts it in order on its device and copies it to the host once, where Arrow cuts the columns into shards and later
joins them. Dask still sends the shards, keeps them on disk, and starts again when a worker is lost.
"""

import functools
import itertools
import pickle
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from distributed.protocol.utils import unpack_frames
from distributed.shuffle import _rechunk, _shuffle
from distributed.shuffle._exceptions import DataUnavailable
from distributed.shuffle._pickle import pickle_bytelist, unpickle_bytestream
from distributed.shuffle._rechunk import ArrayRechunkRun, convert_chunk
from distributed.shuffle._shuffle import DataFrameShuffleRun
from distributed.utils import sync

from sateen import _native
from sateen._native import Array
from sateen.dask._partitions import concatenate, order_by
from sateen.dask._serializing import device_column, host_column, uploaded
from sateen.frame import DataFrame, Index
from sateen.frame._column import Column, Kind, is_same_dtype, kind_of
from sateen.frame._fallback import pd

# Connections keep their last message, where no limit counts it. So a partition leaves in small ones.
_MESSAGE_BYTES = 2**20


class _Shard(NamedTuple):
    # The input partition, and the first row's place in it.
    source: tuple[int, int]
    # Those of the columns and then of the index, pickled with the index's names. Nothing stands for the meta's.
    dtypes: bytes | None
    schema: bytes
    batch: Any
    # The columns that stay with pandas.
    objects: list[Any]


def _as_arrow(column: Column) -> Any:
    """The column's own buffers, so a boolean is a byte and a time is its ticks."""
    values, validity, offsets = host_column(column.data)
    if offsets is not None:
        kind, buffers = pa.large_binary(), (validity, offsets, values)
    else:
        kind, buffers = pa.uint8() if values.dtype == bool else pa.from_numpy_dtype(values.dtype), (validity, values)  # type: ignore[assignment]
    return pa.Array.from_buffers(kind, len(column), [None if each is None else pa.py_buffer(each) for each in buffers])


def _from_arrow(array: Any, dtype: Any) -> Column:
    bits, *buffers = array.buffers()
    validity = None
    if array.null_count:
        validity = np.frombuffer(bits, "uint8", -(-len(array) // 8))
        validity = np.pad(validity, (0, -validity.size % 4)).view("uint32")
    if len(buffers) == 1:
        values = np.frombuffer(buffers[0], bool if dtype.kind == "b" else array.type.to_pandas_dtype(), len(array))
        return Column(device_column((values, validity, None)), dtype)
    offsets = np.frombuffer(buffers[0], "int64", len(array) + 1)
    return Column(device_column((np.frombuffer(buffers[1] or b"", "uint8", offsets[-1]), validity, offsets)), dtype)


def _messages(records: Iterator[tuple[int, list[Any]]]) -> Iterator[bytes]:
    """A message lists each shard's output and size. The shards follow, and go to disk as they are."""
    while True:
        sizes, parts, total = [], [], 0
        for output, own in records:
            sizes.append((output, sum(map(len, own))))
            parts += own
            if (total := total + sizes[-1][1]) >= _MESSAGE_BYTES:
                break
        if not sizes:
            return
        yield b"".join([*pickle_bytelist(sizes), *parts])


class _Run(DataFrameShuffleRun):
    meta: Any

    @functools.cached_property
    def _model(self) -> Any:
        """An output partition with no rows."""
        return self.meta.drop(columns=self.column) if self.drop_column else self.meta

    @functools.cached_property
    def _layout(self) -> tuple[list[Any], list[Any]]:
        return [each.dtype for each in self._model._columns + self._model._index._levels], self._model._index._names

    def _shard_partition(self, data: Any, partition_id: int, **_: Any) -> dict[str, Any]:
        """It sends the shards itself, waiting while Dask's buffer is full, and so leaves none for its caller."""
        data = data if isinstance(data, DataFrame) else DataFrame._from_pandas(data, _native.current_device())
        destinations = data[self.column]._column.values
        if not len(data):
            return {}
        order, starts = order_by(destinations, int(destinations.max()) + 1)
        kept = data if data._labels.equals(self.meta._labels) else data[list(self.meta._labels)]
        kept = kept.drop(columns=self.column) if self.drop_column else kept
        columns = kept._columns + kept._index._levels
        # One column at a time is in order on the device.
        arrays = [_as_arrow(each.take(order)) for each in columns if each.kind is not Kind.HOST]
        objects = [each.take(order).to_pandas() for each in columns if each.kind is Kind.HOST]
        batch = pa.record_batch(arrays, [""] * len(arrays))
        schema = batch.schema.serialize().to_pybytes()
        dtypes, names = [each.dtype for each in columns], kept._index._names
        is_usual = names == self._layout[1] and all(map(is_same_dtype, dtypes, self._layout[0]))
        layout = None if is_usual else pickle.dumps((dtypes, names))

        def record(first: int, end: int) -> list[Any]:
            rows = batch.slice(first, end - first).serialize()
            return pickle_bytelist(((partition_id, first), layout, schema, rows, [each[first:end] for each in objects]))

        step = max(_MESSAGE_BYTES * len(data) // max(batch.nbytes, 1), 1)
        for address, outputs in self.partitions_of.items():
            records = (
                (int(output), record(first, min(first + step, starts[output + 1])))
                for output in outputs
                if output + 1 < len(starts)
                for first in range(starts[output], starts[output + 1], step)
            )
            for number, message in enumerate(_messages(records)):
                sync(self._loop, self._write_to_comm, {address: ((partition_id, number), message)})
        return {}

    def _repartition_buffers(self, data: list[tuple[int, bytes]]) -> dict[Any, bytes]:
        records = defaultdict(list)
        for _, message in data:
            sizes, rest = unpack_frames(message, remainder=True)
            for output, size in pickle.loads(sizes):
                records[output,].append(rest[:size])
                rest = rest[size:]
        return {output: b"".join(own) for output, own in records.items()}

    def read(self, path: Path) -> tuple[Any, int]:
        content = path.read_bytes()
        return list(map(_Shard._make, unpickle_bytestream(content))), len(content)

    def _joined(self, shards: list[_Shard]) -> DataFrame:
        """They have one layout."""
        dtypes, names = self._layout if shards[0].dtypes is None else pickle.loads(shards[0].dtypes)
        schema = pa.ipc.read_schema(pa.py_buffer(shards[0].schema))
        batches = [pa.ipc.read_record_batch(each.batch, schema) for each in shards]
        arrays = zip(*(each.columns for each in batches), strict=True)
        objects = zip(*(each.objects for each in shards), strict=True)
        device = _native.current_device()
        columns = [
            Column.from_pandas(pd.concat([pd.Series(part, dtype=dtype) for part in next(objects)]), device)
            if kind_of(dtype) is Kind.HOST
            else _from_arrow(pa.concat_arrays(next(arrays)), dtype)
            for dtype in dtypes
        ]
        index = Index._from_levels(columns[-len(names) :], names, device)
        return DataFrame._of(columns[: -len(names)], self._model._labels, index)

    def _get_output_partition(self, partition_id: int, key: Any, **_: Any) -> Any:
        try:
            shards = sorted(self._read_from_disk((partition_id,)), key=lambda each: each.source)
        except DataUnavailable:
            return self._model.copy()
        parts = [
            self._joined(list(run)) for _, run in itertools.groupby(shards, lambda each: (each.dtypes, each.schema))
        ]
        return parts[0] if len(parts) == 1 else concatenate(parts)


class _EitherRun(DataFrameShuffleRun):
    def __new__(cls, **options: Any) -> Any:
        return (_Run if isinstance(options["meta"], DataFrame) else DataFrameShuffleRun)(**options)


class _RechunkRun(ArrayRechunkRun):
    """The shards of one of our arrays travel as NumPy's, marked by one more number in their places."""

    def _shard_partition(self, data: Any, partition_id: Any) -> Any:
        if not isinstance(data, Array):
            return super()._shard_partition(data, partition_id)
        return {
            address: (source, [(output, ((*place, 0), shard)) for output, (place, shard) in shards])
            for address, (source, shards) in super()._shard_partition(data.get(), partition_id).items()
        }

    def _get_output_partition(self, partition_id: Any, key: Any, **_: Any) -> Any:
        shards = [each for part in self._read_from_disk(partition_id) for each in part]
        chunk = convert_chunk([[(place[: shard.ndim], shard) for place, shard in shards]])
        return uploaded(chunk) if any(len(place) > shard.ndim for place, shard in shards) else chunk


def register() -> None:
    """Dask has no dispatch for the class of a run, so ours take the names of its own."""
    vars(_shuffle)["DataFrameShuffleRun"] = _EitherRun
    vars(_rechunk)["ArrayRechunkRun"] = _RechunkRun
