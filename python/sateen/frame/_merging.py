"""pandas' `merge`, on columns."""

from typing import Any

from sateen import _frame
from sateen import array as xp
from sateen._native import Array
from sateen.frame._arithmetic import as_keys
from sateen.frame._column import Column, Kind, concatenated, is_same_dtype
from sateen.frame._dataframe import DataFrame, as_list
from sateen.frame._fallback import native_function, pd, require_that
from sateen.frame._index import Index


def _take(column: Column, rows: Array | None, may_miss: bool = False) -> Column:
    return column if rows is None else column.take(rows, may_miss)


def _shared_key(left: Column, right: Column, rows: list[Array], left_misses: bool, how: str) -> Column:
    """The left table's, or the right's in a row that only that has."""
    if not is_same_dtype(left.dtype, right.dtype):
        require_that(
            how in ("inner", "left") and (left.kind is right.kind or Kind.CATEGORY in (left.kind, right.kind)),
            f"{left.dtype} with {right.dtype}",
        )
        require_that(left.dtype != right.dtype, "categories in another order")
        left = left.decoded()
    if not left_misses:
        return _take(left, rows[0])
    return concatenated([left, right]).take(xp.where(rows[0] >= 0, rows[0], rows[1] + len(left)))


@native_function
def merge(
    left: DataFrame,
    right: DataFrame,
    how: str = "inner",
    on: Any = None,
    left_on: Any = None,
    right_on: Any = None,
    *,
    sort: bool = False,
    suffixes: tuple[str | None, str | None] = ("_x", "_y"),
) -> DataFrame:
    require_that(isinstance(left, DataFrame) and isinstance(right, DataFrame), "what is no DataFrame")
    require_that(
        how in ("inner", "left", "right", "outer") and isinstance(suffixes, tuple | list) and len(suffixes) == 2,
        "those arguments",
    )
    require_that(
        all(
            each._labels.is_unique and each._labels.nlevels == 1 and each._labels.name is None for each in (left, right)
        ),
        "those columns' labels",
    )
    if left_on is None and right_on is None:
        left_on = right_on = [label for label in left if label in right] if on is None else on
    else:
        require_that(on is None, "those arguments")
    pairs = list(zip(as_list(left_on), as_list(right_on), strict=False))
    are_labels = all(left._has(a) and right._has(b) for a, b in pairs)
    require_that(pairs and are_labels and len(as_list(left_on)) == len(as_list(right_on)), "those keys")
    keys = [(left._keys([a])[0], right._keys([b])[0]) for a, b in pairs]

    common = [as_keys(a, b) for a, b in keys]
    left_rows, right_rows, left_misses, right_misses = _frame.join(
        [a for a, _ in common], [b for _, b in common], _frame.Join[how]
    )
    rows: list[Any] = [left_rows, right_rows]
    sorts = sort or how == "outer"
    if sorts or left_misses:
        rows = [
            xp.arange(len(table), device=left._device) if own is None else own
            for table, own in ((left, left_rows), (right, right_rows))
        ]
    if sorts:
        require_that(all(is_same_dtype(a.dtype, b.dtype) for a, b in keys), "sorting keys of different types")
        # pandas sorts a missing time or category by its bits, which puts it first.
        firsts = (Kind.CATEGORY, Kind.TIME, Kind.DURATION)
        order = _frame.sort_order(
            [(_shared_key(a, b, rows, left_misses, how).data, False, a.kind in firsts) for a, b in keys]
        )
        rows = [each[order] for each in rows]

    shared = {a: key for (a, b), key in zip(pairs, keys, strict=True) if a == b}
    clashing = {label for label in left if label in right and label not in shared}
    require_that(
        not clashing or (any(suffixes) and not clashing & {label for pair in pairs for label in pair}), "those labels"
    )
    labels, columns = [], []
    for table, own, misses, suffix in zip((left, right), rows, (left_misses, right_misses), suffixes, strict=True):
        for label, column in zip(table._labels, table._columns, strict=True):
            if label not in shared or table is left and len(labels) < len(left._columns):
                labels.append(f"{label}{suffix}" if label in clashing and suffix is not None else label)
                columns.append(
                    _shared_key(*shared[label], rows, left_misses, how)
                    if label in shared
                    else _take(column, own, misses)
                )
    require_that(len(set(labels)) == len(labels), "suffixes that clash")
    return DataFrame._of(columns, pd.Index(labels), Index._counting(len(columns[0]), left._device))
