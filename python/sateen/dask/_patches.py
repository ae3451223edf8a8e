"""The places where dask.dataframe names pandas and has no dispatch. Its own partitions pass through these unchanged."""

import functools
import importlib
from collections.abc import Callable
from typing import Any

from dask.dataframe._pyarrow import to_pyarrow_string
from dask.dataframe.dask_expr._expr import ArrowStringConversion, ToNumeric, ToTimedelta
from dask.dataframe.io.parquet.arrow import ArrowDatasetEngine
from dask.utils import get_meta_library

from sateen import frame
from sateen.frame._fallback import holds_ours, pd, to_host


def _either(name: str, /, *arguments: Any, **options: Any) -> Any:
    return getattr(frame if holds_ours(arguments) else pd, name)(*arguments, **options)


class _EitherPandas:
    """pandas, but for the functions that Dask calls on whole partitions."""

    def __getattr__(self, name: str) -> Any:
        is_for_partitions = name in ("concat", "merge_asof", "pivot_table")
        return functools.partial(_either, name) if is_for_partitions else getattr(pd, name)


def _to_numeric(*arguments: Any, **options: Any) -> Any:
    return _either("to_numeric", *arguments, **options)


def _to_timedelta(*arguments: Any, **options: Any) -> Any:
    return _either("to_timedelta", *arguments, **options)


def _library_of(like: Any) -> Any:
    return frame if holds_ours(getattr(like, "_meta", like)) else get_meta_library(like)


def _with_dasks_strings(partition: Any) -> Any:
    return partition if holds_ours(partition) else to_pyarrow_string(partition)


def _from_the_host(write: Callable[..., Any]) -> Any:
    def write_partition(engine: type, partition: Any, *arguments: Any, **options: Any) -> Any:
        return write(engine, to_host(partition), *arguments, **options)

    return classmethod(write_partition)


def register() -> None:
    for name, replacement, modules in (
        ("pd", _EitherPandas(), ("groupby", "methods", "multi", "dask_expr._merge_asof")),
        ("get_meta_library", _library_of, ("dask_expr._collection", "dask_expr._dummies", "dask_expr._expr")),
        ("to_pyarrow_string", _with_dasks_strings, ("dask_expr.io.io",)),
    ):
        for module in modules:
            setattr(importlib.import_module(f"dask.dataframe.{module}"), name, replacement)
    operations: dict[Any, Callable[..., Any]] = {
        ArrowStringConversion: _with_dasks_strings,
        ToNumeric: _to_numeric,
        ToTimedelta: _to_timedelta,
    }
    for expression, operation in operations.items():
        expression.operation = staticmethod(operation)
    ArrowDatasetEngine.write_partition = _from_the_host(vars(ArrowDatasetEngine)["write_partition"].__func__)  # type: ignore[method-assign]
