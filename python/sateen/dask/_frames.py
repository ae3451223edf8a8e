"""dask.dataframe's back end "sateen"."""

import functools
from collections.abc import Callable, Sequence
from typing import Any

import dask
import dask.dataframe as dd
import partd
from dask._collections import new_collection
from dask._dispatch import get_collection_type
from dask.array.dispatch import percentile_lookup
from dask.dataframe import backends, dispatch
from dask.dataframe._pyarrow import _to_string_dtype, is_pyarrow_string_dtype, is_pyarrow_string_index
from dask.dataframe.dask_expr import _backends as expression_backends
from dask.dataframe.dask_expr._expr import ToBackend
from dask.dataframe.utils import pyarrow_strings_enabled
from distributed.shuffle._pickle import pickle_bytelist, unpickle_bytestream

from sateen import frame
from sateen._native import Array
from sateen.dask import _partitions
from sateen.dask._serializing import pack, unpack
from sateen.frame import DataFrame, Index, Series
from sateen.frame._column import STRING
from sateen.frame._fallback import from_host, pd, to_host

_OURS = (DataFrame, Series, Index)


class ToSateen(ToBackend):
    # A filter would run in pandas if it were moved ahead of this.
    _filter_passthrough = False
    # Rows that pandas has shuffled are not where our hashes would put them.
    _preserves_partitioning_information = False

    @staticmethod
    def operation(partition: Any, options: dict[str, Any]) -> Any:
        if isinstance(partition, _OURS):
            return partition
        host = dispatch.to_pandas_dispatch(partition)
        # Dask has made all text `string`, whose comparisons and counts have Arrow's dtypes. Those stay on the host.
        if options["restores_str"]:
            host = _to_string_dtype(host, is_pyarrow_string_dtype, is_pyarrow_string_index, STRING)
        return from_host(host)


def moved(collection: Any) -> Any:
    if isinstance(collection._meta, _OURS):
        return collection
    return new_collection(ToSateen(collection, {"restores_str": pyarrow_strings_enabled()}))  # type: ignore[no-untyped-call]


def _creation(name: str) -> Any:
    """Dask's own function reads each partition on the host, and only the columns that are used."""

    def create(*arguments: Any, **options: Any) -> Any:
        with dask.config.set({"dataframe.backend": "pandas"}):
            return moved(getattr(dd, name)(*to_host(arguments), **to_host(options)))

    create.__name__ = name
    return staticmethod(create)


class Backend(backends.DataFrameBackendEntrypoint):
    from_dict, read_csv, read_hdf, read_json, read_orc, read_parquet = map(
        _creation, ("from_dict", "read_csv", "read_hdf", "read_json", "read_orc", "read_parquet")
    )

    @staticmethod
    def to_backend(data: Any) -> Any:
        return moved(data)


def _by_pandas(function: Callable[..., Any]) -> Callable[..., Any]:
    """For metas, which hold no data, and for results that Dask wants on the host."""
    return lambda *arguments, **options: from_host(function(*to_host(arguments), **to_host(options)))


def _meta(rows: Any, index: object = None) -> Any:
    return from_host(dispatch.make_meta_dispatch(rows._slice(0, 0).to_pandas()))


def _united(parts: Sequence[Series], **options: bool) -> Series:
    columns = _partitions.with_common_categories([each._column for each in parts], **options)
    return frame.concat([each._like([own]) for each, own in zip(parts, columns, strict=True)])  # type: ignore[no-any-return]


def _encoded(partition: DataFrame) -> bytes:
    return b"".join(pickle_bytelist(pack(partition)))


def _decoded(content: bytes) -> DataFrame:
    return unpack(next(unpickle_bytestream(content)))  # type: ignore[no-any-return]


def _decoded_together(parts: list[DataFrame]) -> Any:
    return dispatch.concat(parts) if parts else DataFrame()


def register() -> None:
    for creation in (backends.dataframe_creation_dispatch, expression_backends.dataframe_creation_dispatch):
        creation.register_backend("sateen", Backend())
    for ours, collection in zip(_OURS, (dd.DataFrame, dd.Series, dd.Index), strict=True):
        get_collection_type.register(ours, lambda _, collection=collection: collection)
        dispatch.get_parallel_type.register(ours, lambda _, collection=collection: collection)

    functions = {
        dispatch.concat_dispatch: _partitions.concatenate,
        dispatch.group_split_dispatch: _partitions.split,
        dispatch.hash_object_dispatch: _partitions.hashed,
        dispatch.union_categoricals_dispatch: _united,
        dispatch.make_meta_dispatch: _meta,
        dispatch.make_meta_obj: _by_pandas(backends.make_meta_object),
        dispatch.categorical_dtype_dispatch: backends.categorical_dtype_pandas,
        dispatch.is_categorical_dtype_dispatch: backends.is_categorical_dtype_pandas,
        dispatch.grouper_dispatch: lambda _: pd.Grouper,
        dispatch.to_pandas_dispatch: lambda rows, **_: rows.to_pandas(),
        dispatch.tolist_dispatch: lambda rows: rows.tolist(),
        dispatch.partd_encode_dispatch: lambda _: functools.partial(
            partd.Encode, _encoded, _decoded, _decoded_together
        ),
    }
    for table in (
        dispatch.meta_nonempty,
        dispatch.from_pyarrow_table_dispatch,
        dispatch.pyarrow_schema_dispatch,
        dispatch.to_pyarrow_table_dispatch,
        percentile_lookup,
    ):
        functions[table] = _by_pandas(table)
    for table, function in functions.items():
        table.register(_OURS, function)
    dispatch.meta_lib_from_array.register(Array, lambda _: frame)
