"""The rows of two tables, matched by keys or by their labels."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from sateen import _frame
from sateen import array as xp
from sateen._native import Array
from sateen.frame._column import Column, Kind, counting, is_same_dtype, kind_of, repeated, scalar_column, taken
from sateen.frame._fallback import Unsupported, from_host, pd, require_that
from sateen.frame._index import Index
from sateen.frame._table import Table
from sateen.frame._values import TEMPORAL, as_keys, stacked, take_if_found


class Side(NamedTuple):
    """One table's row in each row of a result."""

    # Nothing stands for every row once, in order.
    rows: Array | None = None
    # Whether any is -1, for none.
    misses: bool = False

    def of(self, column: Column) -> Column:
        return column if self.rows is None else column.take(self.rows, self.misses)

    def of_all(self, columns: list[Column]) -> list[Column]:
        return columns if self.rows is None else taken(columns, self.rows, self.misses)

    def labels(self, index: Index) -> Index:
        if self.rows is None:
            return index
        if not self.misses:
            return index._take(self.rows)
        return Index._from_levels([self.of(each) for each in index._levels], index._names, index._device)

    def then(self, order: Array) -> "Side":
        return Side(order if self.rows is None else self.rows[order], self.misses)


def coalesced(first: Column, second: Column, own: Side, other: Side) -> Column:
    """The first table's key, or the second's in a row that only that has."""
    if own.rows is None or not own.misses:
        return own.of(first)
    device = own.rows._ordinal
    others = counting(own.rows.size, device) if other.rows is None else other.rows
    return stacked([first, second], device).take(xp.where(own.rows >= 0, own.rows, others + len(first)))


def matched(
    left: Sequence[Column], right: Sequence[Column], how: str, sorts: bool, puts_missing_last: bool = False
) -> tuple[Side, Side]:
    keys = [as_keys(a, b) for a, b in zip(left, right, strict=True)]
    found = _frame.join([a for a, _ in keys], [b for _, b in keys], _frame.Join[how])
    own, other = Side(found[0], found[2]), Side(found[1], found[3])
    if not sorts and how != "outer":
        return own, other
    order = []
    for a, b in zip(left, right, strict=True):
        if Kind.CATEGORY in (a.kind, b.kind) and a.dtype != b.dtype:
            a, b = a.decoded(), b.decoded()
        # But for labels that do not repeat, pandas sorts a missing time or category by its bits, and so first.
        puts_missing_first = not puts_missing_last and (a.kind is Kind.CATEGORY or a.kind in TEMPORAL)
        order.append((coalesced(a, b, own, other).data, False, puts_missing_first))
    rows = _frame.sort_order(order)
    return own.then(rows), other.then(rows)


def joined(left: Index, right: Index, how: str, sorts: bool = False) -> tuple[Index, Side, Side]:
    """pandas' `Index.join`."""
    are_alike = left._is_multi == right._is_multi and (not left._is_multi or left._names == right._names)
    require_that(are_alike, "indexes with other levels")
    pairs = list(zip(left._levels, right._levels, strict=True))
    if not all(is_same_dtype(a.dtype, b.dtype) for a, b in pairs):
        are_numbers = all(each.kind is Kind.NUMBER for each in pairs[0]) and len(left) and len(right)
        require_that(are_numbers and not left._is_multi and not sorts, "labels of other types")
        if how == "inner":
            left, right = (each.astype(np.result_type(left.dtype, right.dtype)) for each in (left, right))
            pairs = [(left._levels[0], right._levels[0])]
    is_own = how in ("left", "right") and not sorts
    require_that(is_own or not (left._has_frequency or right._has_frequency) or left._is_like(right), "frequencies")
    are_plain = not any(a.data.has_validity or b.data.has_validity for a, b in pairs)
    own, other = matched(left._levels, right._levels, how, sorts, are_plain or (left.is_unique and right.is_unique))
    if how == "right":
        return other.labels(right), own, other
    if not own.misses and (how != "outer" or is_same_dtype(left._levels[0].dtype, right._levels[0].dtype)):
        return own.labels(left), own, other
    rows = Side(counting(len(left), left._device) if own.rows is None else own.rows, True)
    levels = [coalesced(a, b, rows, other) for a, b in pairs]
    return Index._from_levels(levels, left._names, left._device), own, other


def aligned(left: Index, right: Index) -> tuple[Index, Side, Side]:
    """For an operator."""
    return (left, Side(), Side()) if left._is_like(right) else joined(left, right, "outer")


def rows_of(index: Index, labels: Index) -> Array:
    """Where each of those labels is in the index, or -1."""
    require_that(index.nlevels == labels.nlevels, "indexes with other levels")
    if not index.is_unique:
        raise ValueError("cannot reindex on an axis with duplicate labels")
    if len(index) == 0 or len(labels) == 0:
        return xp.full(len(labels), -1, device=index._device)
    rows = matched(labels._levels, index._levels, "left", False)[1].rows
    return counting(len(index), index._device) if rows is None else rows


def union(indexes: Sequence[Index], sorts: bool) -> Index:
    """Of indexes whose labels do not repeat."""
    first = indexes[0]
    if all(first._is_like(each) for each in indexes):
        whole = first
    else:
        require_that(all(each.nlevels == first.nlevels and each.is_unique for each in indexes), "those indexes")
        require_that(all(map(len, indexes)), "an empty index")
        parts = list(zip(*(each._levels for each in indexes), strict=True))
        require_that(all(is_same_dtype(each.dtype, part[0].dtype) for part in parts for each in part), "other types")
        require_that(not any(each._has_frequency for each in indexes), "frequencies")
        require_that(sorts or parts[0][0].kind is not Kind.TIME, "other times")
        levels = [stacked(part, first._device) for part in parts]
        rows = _frame.Groups([each.data for each in levels], sorts, True).first_rows
        whole = Index._from_levels([each.take(rows) for each in levels], first._names, first._device)
    return Index._of(whole._labels, shared_names(indexes))


def shared_names(indexes: Sequence[Index]) -> list[Any]:
    by_level = zip(*(each._names for each in indexes), strict=True)
    return [names[0] if all(each == names[0] for each in names) else None for names in by_level]


def reindexed(table: Table, index: Index) -> list[Column]:
    if table._index._is_like(index):
        return table._columns
    rows = rows_of(table._index, index)
    return [take_if_found(each, rows) for each in table._columns]


def line_of(value: Any, device: int) -> Column:
    """Of something with values in one dimension. Any labels are passed over."""
    if isinstance(value, Table) and value.ndim == 1:
        return value._columns[0]
    if isinstance(value, Index) and not value._is_multi:
        return value._levels[0]
    if isinstance(value, Array | np.ndarray) and value.ndim == 1 and kind_of(value.dtype) is Kind.NUMBER:
        require_that(not isinstance(value, np.ma.MaskedArray), "a masked array")
        return Column.of(xp.asarray(value, device=device, copy=True))
    if isinstance(value, pd.Series | pd.Index) and not isinstance(value, pd.MultiIndex):
        return Column.from_pandas(value, device)
    if isinstance(value, list | tuple | range | pd.api.extensions.ExtensionArray | np.ndarray):
        require_that(getattr(value, "ndim", 1) == 1, "several dimensions")
        return Column.from_pandas(pd.Series(value), device)
    raise Unsupported(f"a {type(value).__name__}")


def column_for(value: Any, index: Index) -> Column:
    """What assigning a value to rows with these labels gives."""
    if isinstance(value, pd.Series):
        value = from_host(value, index._device)
    if isinstance(value, Table):
        require_that(len(value._columns) == 1, "several columns")
        return reindexed(value, index)[0]
    if pd.api.types.is_scalar(value):
        dtype = np.dtype("M8[ns]") if value is pd.NaT else None
        return repeated(scalar_column(value, index._device, dtype), len(index), index._device)
    column = line_of(value, index._device)
    if len(column) != len(index):
        raise ValueError(f"Length of values ({len(column)}) does not match length of index ({len(index)})")
    require_that(len(column) or not isinstance(value, list | tuple), "an empty list")
    return column
