"""The places where dask.dataframe assumes pandas and has no dispatch. Work on pandas alone is done as before."""

import functools
import importlib
from collections.abc import Callable
from typing import Any

from dask.dataframe._pyarrow import to_pyarrow_string
from dask.dataframe.dask_expr._backends import ToPandasBackend
from dask.dataframe.dask_expr._collection import FrameBase
from dask.dataframe.dask_expr._expr import ArrowStringConversion, Expr, MaybeAlignPartitions, ToNumeric, ToTimedelta
from dask.dataframe.dask_expr._merge import Merge
from dask.dataframe.groupby import _nunique_df_combine
from dask.dataframe.io.parquet.arrow import ArrowDatasetEngine
from dask.utils import get_meta_library

from sateen import _frame, frame
from sateen.dask._frames import moved
from sateen.frame._fallback import PANDAS_OBJECTS, holds_ours, pd, to_host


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


def _distinct_in_groups(partition: Any, *arguments: Any, **options: Any) -> Any:
    """Dask's own makes a column of objects on the way."""
    if not holds_ours(partition):
        return _nunique_df_combine(partition, *arguments, **options)
    first = partition.iloc[:, :1]
    return first._take(
        _frame.Groups([each.data for each in first._index._levels + first._columns], False, True).first_rows
    )


def _on_one_back_end(cls: type, *operands: Any, **options: Any) -> Any:
    """pandas' partitions are hashed otherwise than ours, so rows of the two that belong together would not meet."""
    metas = [each._meta if isinstance(each, Expr | FrameBase) else None for each in operands]
    if holds_ours(metas):
        operands = tuple(
            moved(each) if isinstance(meta, PANDAS_OBJECTS) else each
            for each, meta in zip(operands, metas, strict=True)
        )
    return Expr.__new__(cls, *operands, **options)


def register() -> None:
    for aligning in (MaybeAlignPartitions, Merge):
        aligning.__new__ = staticmethod(_on_one_back_end)  # type: ignore[method-assign]
    ToPandasBackend._preserves_partitioning_information = False
    for name, replacement, modules in (
        ("pd", _EitherPandas(), ("groupby", "methods", "multi", "dask_expr._merge_asof")),
        ("get_meta_library", _library_of, ("dask_expr._collection", "dask_expr._dummies", "dask_expr._expr")),
        ("_nunique_df_combine", _distinct_in_groups, ("dask_expr._groupby",)),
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
