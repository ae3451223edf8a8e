"""How a partition's rows are hashed and split, and how partitions are put together, on the device."""

import datetime
import decimal
import numbers
from collections.abc import Sequence
from typing import Any

import numpy as np

from sateen import _frame, frame
from sateen import array as xp
from sateen._native import Array
from sateen.dask._serializing import Pieces
from sateen.frame import DataFrame, Index, Series
from sateen.frame._column import STRING, Column, Kind, is_same_dtype
from sateen.frame._fallback import from_host, pd
from sateen.frame._table import Table

_NANOSECONDS = {"s": 10**9, "ms": 10**6, "us": 10**3, "ns": 1}


def _looked_up(table: Array, column: Column) -> Array:
    """By the codes of categories. One that is missing gives 0."""
    present = column.present()
    codes = column.values if present is None else xp.where(present, column.values, -1)
    return xp.concat([table, xp.zeros(1, dtype=table.dtype, device=table.device)])[codes]


def _as_number(value: object) -> float:
    """As a column of its kind is hashed. What has no such column gives NaN."""
    if isinstance(value, datetime.datetime | datetime.timedelta | np.datetime64 | np.timedelta64):
        time = pd.Timestamp(value) if isinstance(value, datetime.datetime | np.datetime64) else pd.Timedelta(value)
        return float((int(time.asm8.view("int64")) * _NANOSECONDS[time.unit] + 2**63) % 2**64 - 2**63)
    if isinstance(value, numbers.Complex | decimal.Decimal | np.bool):
        return complex(value).real if abs(value) < 10**308 or abs(value) == np.inf else 0.0  # type: ignore[operator]
    return np.nan


def _object_hashes(column: Column, device: int) -> Array:
    codes, distinct = pd.factorize(column.to_series().astype(object))
    values = pd.Series([*map(_as_number, distinct), np.nan], dtype=float)
    texts = pd.Series([*(str(each).encode(errors="replace").decode() for each in distinct), None], dtype=STRING)
    of_values, of_texts = (_hashes(Column.from_pandas(each, device), device) for each in (values, texts))
    return xp.where(of_values != 0, of_values, of_texts)[xp.asarray(codes, device=device)]


def _hashes(column: Column, device: int) -> Array:
    """Values that are equal hash alike, whatever their dtypes."""
    if column.kind is Kind.HOST:
        return _object_hashes(column, device)
    if column.kind is Kind.CATEGORY:
        return _looked_up(_hashes(Column.from_pandas(column.dtype.categories, device), device), column)
    if column.kind in (Kind.TIME, Kind.DURATION):
        ticks = column.values * _NANOSECONDS[np.datetime_data(column.dtype.base)[0]]
        return _frame.hashes(_frame.Column(ticks, column.data.validity))
    return _frame.hashes(column.data)


def hashed(rows: Table | Index, index: bool = True, **_: object) -> Series:
    labels = rows if isinstance(rows, Index) else rows._index
    columns = rows._levels if isinstance(rows, Index) else rows._columns + (labels._levels if index else [])
    total = _hashes(columns[0], rows._device) if columns else xp.zeros(len(rows), dtype="uint64", device=rows._device)
    for column in columns[1:]:
        total = total * 0x5851F42D4C957F2D + _hashes(column, rows._device)
    # A sum's low bits depend only on its terms' low bits, and Dask takes a remainder.
    return Series._of(Column.of(total ^ (total >> 32)), labels, None)


def order_by(destinations: Array, count: int) -> tuple[Array, list[int]]:
    """The rows for each destination in turn, and where each one's start. Rows keep their order."""
    order = _frame.sort_order([(_frame.Column(destinations), False, False)])
    wanted = xp.arange(count + 1, device=destinations.device)
    starts = xp.searchsorted(destinations[order].astype("int64", copy=False), wanted).tolist()
    if (starts[0], starts[-1]) != (0, order.size):
        raise ValueError(f"a row is sent to a partition that is not among the {count} there are")
    return order, starts


def split(rows: Table, destinations: Any, count: int, ignore_index: bool = False) -> Pieces:
    given = destinations._column.values if isinstance(destinations, Series) else np.asarray(destinations)
    order, starts = order_by(xp.asarray(given, device=rows._device), int(count))
    ordered = rows._take(order, ignore_index)
    parts = (ordered._slice(first, end - first) for first, end in zip(starts, starts[1:], strict=False))
    return Pieces(enumerate(each.reset_index(drop=True) if ignore_index else each for each in parts))


def with_common_categories(columns: Sequence[Column], **options: bool) -> Sequence[Column]:
    """Each partition may have found its own."""
    if any(each.kind is not Kind.CATEGORY for each in columns):
        return columns
    if not options.get("sort_categories") and all(is_same_dtype(each.dtype, columns[0].dtype) for each in columns):
        return columns
    known = [each for each in columns if len(each.dtype.categories)] or columns[:1]
    union = pd.api.types.union_categoricals([pd.Categorical([], dtype=each.dtype) for each in known], **options)

    def recoded(column: Column) -> Column:
        codes = union.categories.get_indexer(column.dtype.categories).astype(union.codes.dtype)
        found = _looked_up(xp.asarray(codes, device=column.data.device), column)
        return Column(_frame.Column(found, column.data.validity), union.dtype)

    return [recoded(each) for each in columns]


def _alike(tables: list[Any], ignore_order: bool) -> list[Any]:
    """With the same categories in each column and level that they share."""

    def unite(lists: list[list[Column]], places: list[Any]) -> None:
        sharing = [(own, place) for own, place in zip(lists, places, strict=True) if place is not None]
        united = with_common_categories([own[place] for own, place in sharing], ignore_order=ignore_order)
        for (own, place), column in zip(sharing, united, strict=True):
            own[place] = column

    first, columns, indexes = tables[0], [list(each._columns) for each in tables], [each._index for each in tables]
    if first.ndim == 1 or all(each._labels.equals(first._labels) for each in tables):
        for place in range(len(first._columns)):
            unite(columns, [place] * len(tables))
    elif all(each._labels.is_unique for each in tables):
        for label in {label for each in tables for label in each._labels}:
            unite(columns, [each._place(label) if each._has(label) else None for each in tables])
    if all(each._range is None and each.nlevels == first._index.nlevels for each in indexes):
        levels = [list(each._levels) for each in indexes]
        for place in range(first._index.nlevels):
            unite(levels, [place] * len(tables))
        indexes = [
            each if own == each._levels else Index._from_levels(own, each._names, each._device, each._is_multi)
            for each, own in zip(indexes, levels, strict=True)
        ]
    return [each._like(own, index) for each, own, index in zip(tables, columns, indexes, strict=True)]


def concatenate(
    parts: Sequence[Any],
    axis: int = 0,
    join: str = "outer",
    ignore_index: bool = False,
    ignore_order: bool = False,
    **_: object,
) -> Any:
    tables = [from_host(each) for each in parts]
    if isinstance(tables[0], Index):
        return concatenate([DataFrame._of([], pd.Index([]), each) for each in tables], ignore_order=ignore_order).index
    if axis == 0 and all(each.ndim == tables[0].ndim for each in tables):
        tables = _alike(tables, ignore_order)
    # Dask passes `ignore_index` as leave to drop the labels, and its meta keeps them.
    return frame.concat(tables, axis=axis, join=join)
