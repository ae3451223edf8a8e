"""pandas' `merge_asof`. Both tables' rows are put in one order, and each right row is carried on to the left ones."""

import datetime
from typing import Any

from sateen import _frame
from sateen import array as xp
from sateen._native import Array
from sateen.frame._aggregation import is_integer
from sateen.frame._alignment import Side
from sateen.frame._column import Column, Kind, concatenated, is_same_dtype
from sateen.frame._dataframe import DataFrame
from sateen.frame._decorators import native_function
from sateen.frame._fallback import Mistake, pd, require_that
from sateen.frame._index import Index
from sateen.frame._merging import Key, as_frame, assembled, keys_of
from sateen.frame._times import unit_of
from sateen.frame._values import TEMPORAL, has_missing


def _neighbours(on: Key, by: list[Key], looks_ahead: bool, takes_equal: bool) -> Array:
    """For each left row, the nearest right one in that direction, or -1."""
    count, device = len(on.left), on.left.data.device
    # The sort is stable, so among equal keys the table that is put first stays so.
    is_right_first = takes_equal != looks_ahead
    first, second = ("right", "left") if is_right_first else ("left", "right")

    def both(key: Key) -> Column:
        return concatenated([getattr(key, first), getattr(key, second)])

    order = _frame.sort_order([(both(on).data, False, False)])
    right_rows = order if is_right_first else order - count
    is_right = (right_rows >= 0) & (right_rows < len(on.right))
    keys = [both(each).take(order).data for each in by]
    groups = _frame.Groups(keys, False, True) if by else _frame.Groups.whole(order.size, device)
    found = groups.filling_rows(_frame.Column(right_rows).masked(is_right), looks_ahead)[~is_right]
    return xp.where(found >= 0, right_rows[xp.maximum(found, 0)], -1)


def _limit(tolerance: Any, on: Column) -> Any:
    if on.kind in TEMPORAL:
        require_that(isinstance(tolerance, datetime.timedelta) and tolerance >= datetime.timedelta(0), "that tolerance")
        return pd.Timedelta(tolerance) // pd.Timedelta(1, unit_of(on.dtype))
    is_number = is_integer(tolerance) or (isinstance(tolerance, float) and on.dtype.kind == "f")
    require_that(is_number and tolerance >= 0, "that tolerance")
    return tolerance


def _paired(left: DataFrame, right: DataFrame, shared: Any, own: Any, other: Any) -> list[Key]:
    if (shared is None) == (own is None) or (own is None) != (other is None):
        raise Mistake("those keys")
    sides = keys_of(left, own if shared is None else shared), keys_of(right, other if shared is None else shared)
    keys = [Key(a, b, x, y) for (a, x), (b, y) in zip(*sides, strict=False)]
    are_columns = all(left._has(each.left_label) and right._has(each.right_label) for each in keys)
    require_that(len(sides[0]) == len(sides[1]) and are_columns, "those keys")
    if not all(is_same_dtype(each.left.dtype, each.right.dtype) for each in keys):
        raise Mistake("keys of two types")
    return keys


@native_function
def merge_asof(
    left: Any,
    right: Any,
    on: Any = None,
    left_on: Any = None,
    right_on: Any = None,
    *,
    by: Any = None,
    left_by: Any = None,
    right_by: Any = None,
    suffixes: Any = ("_x", "_y"),
    tolerance: Any = None,
    allow_exact_matches: bool = True,
    direction: str = "backward",
) -> DataFrame:
    left = as_frame(left, getattr(right, "_device", None))
    right = as_frame(right, left._device)
    require_that(on is not None or left_on is not None, "no `on`")
    times = _paired(left, right, on, left_on, right_on)
    groups = [] if by is left_by is right_by is None else _paired(left, right, by, left_by, right_by)
    if (
        len(times) != 1
        or direction not in ("backward", "forward", "nearest")
        or not isinstance(allow_exact_matches, bool)
    ):
        raise Mistake("those arguments")
    key = times[0]
    require_that(
        key.left.kind in TEMPORAL or (key.left.kind is Kind.NUMBER and key.left.dtype.char in "dil"), "that key"
    )
    for name, column in (("left", key.left), ("right", key.right)):
        if has_missing(column):
            raise ValueError(f"Merge keys contain null values on {name} side")
        if not Index._from_levels([column], [None], left._device)._is_sorted():
            raise ValueError(f"{name} keys must be sorted")

    def distances(rows: Array) -> Array:
        return abs(key.right.take(rows).values - key.left.values)

    rows = _neighbours(key, groups, direction == "forward", allow_exact_matches)
    if direction == "nearest":
        later = _neighbours(key, groups, True, allow_exact_matches)
        rows = xp.where((rows < 0) | ((later >= 0) & (distances(later) < distances(rows))), later, rows)
    if tolerance is not None:
        rows = xp.where(distances(rows) <= _limit(tolerance, key.left), rows, -1)
    sides = Side(), Side(rows, bool((rows < 0).any()))
    return assembled(left, right, groups + times, sides, Index._counting(len(left), left._device), suffixes)
