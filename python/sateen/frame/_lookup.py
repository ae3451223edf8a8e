"""The rows that a position, a label, a slice or a list of them stands for."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from sateen import array as xp
from sateen._native import Array
from sateen.frame import _arithmetic, _times
from sateen.frame._aggregation import is_integer
from sateen.frame._alignment import line_of, matched
from sateen.frame._column import Column, Kind, counting, rows_where
from sateen.frame._fallback import Unsupported, pd, require_that
from sateen.frame._index import Index
from sateen.frame._table import Table

# One row, a run of them, or any.
Rows = int | range | Array

_LISTS = (list, range, np.ndarray, Array, Index, Table, pd.Index, pd.Series, pd.api.extensions.ExtensionArray)
_PERIOD = re.compile(r"\d{4}(-\d\d?(-\d\d?)?)?")


def as_array(rows: Rows, device: int) -> Array:
    rows = range(rows, rows + 1) if isinstance(rows, int) else rows
    return rows if isinstance(rows, Array) else xp.arange(rows.start, rows.stop, rows.step, device=device)


def by_position(key: Any, count: int, device: int) -> Rows:
    if is_integer(key):
        if not -count <= key < count:
            raise IndexError("single positional indexer is out-of-bounds")
        return int(key) % count
    if isinstance(key, slice):
        require_that(all(each is None or is_integer(each) for each in (key.start, key.stop, key.step)), "that slice")
        return range(count)[key]
    require_that(isinstance(key, _LISTS), "that key")
    if len(key) == 0:
        return range(0)
    rows = line_of(np.array(key) if isinstance(key, list) else key, device).require(Kind.NUMBER).values
    if rows.dtype.kind == "b" and rows.size == count:
        return rows_where(rows)
    require_that(rows.dtype.kind == "i", "those positions")
    rows = rows.astype("int64", copy=False)
    least = rows.min().item()
    if least < -count or rows.max().item() >= count:
        raise IndexError("positional indexers are out-of-bounds")
    return rows % count if least < 0 else rows


def _compared(name: str, level: Column, label: Any) -> Array:
    is_number = level.is_numeric and level.dtype.kind != "b"
    suits = {
        Kind.STRING: isinstance(label, str),
        Kind.TIME: isinstance(label, pd.Timestamp | np.datetime64),
        Kind.DURATION: isinstance(label, pd.Timedelta),
        Kind.CATEGORY: level.kind is Kind.CATEGORY and label in level.dtype.categories,
    }.get(level.kind, (is_integer(label) or isinstance(label, float)) if is_number else isinstance(label, bool))
    require_that(suits and not pd.isna(label), "that label")
    return _arithmetic.apply(name, level, label).flags()


def flags_of_labels(levels: Sequence[Column], labels: Sequence[Any]) -> Array:
    flags = _compared("eq", levels[0], labels[0])
    for level, label in zip(levels[1:], labels[1:], strict=False):
        flags = flags & _compared("eq", level, label)
    return flags


def _period(level: Column, label: Any) -> Any:
    """A year, a month or a day, if the text is one."""
    if level.kind is not Kind.TIME or not isinstance(label, str):
        return None
    require_that(isinstance(level.dtype, np.dtype) and _PERIOD.fullmatch(label), "that time")
    try:
        return pd.Period(label)
    except ValueError:
        raise Unsupported("that time") from None


def _between(index: Index, key: slice) -> Rows:
    require_that(key.step is None and index._is_sorted(), "a slice of labels that are not sorted")
    level = index._levels[0]
    require_that(level.kind is not Kind.CATEGORY, "a slice of categories")

    def before(label: Any, is_end: bool) -> int:
        if (period := _period(level, label)) is not None:
            return int(_compared("lt", level, (period + int(is_end)).start_time).sum().item())
        return int(_compared("le" if is_end else "lt", level, label).sum().item())

    start = 0 if key.start is None else before(key.start, False)
    return range(start, len(index) if key.stop is None else before(key.stop, True))


def _listed(index: Index, key: Any) -> Rows:
    if len(key) == 0:
        return range(0)
    if index._is_multi and isinstance(key, list) and all(isinstance(each, tuple) for each in key):
        key = pd.MultiIndex.from_tuples(key)
        key = Index._from_pandas(key.set_names(index._names) if key.nlevels == index.nlevels else key, index._device)
    if isinstance(key, Index | pd.Index):
        require_that(list(key.names) == index._names, "labels with another name")
    wanted = key._levels if isinstance(key, Index) else [line_of(key, index._device)]
    require_that(len(wanted) == index.nlevels and (index.is_unique or not index._is_multi), "labels of some levels")
    require_that(all(each.kind is not Kind.CATEGORY for each in index._levels) or index.is_unique, "categories")
    own, found = matched(wanted, index._levels, "left", False)
    if found.rows is None:
        return counting(len(index), index._device)
    if found.misses:
        lacking = own.of(wanted[0]).take(rows_where(found.rows < 0)[:10])
        raise KeyError(f"{lacking.to_series().tolist()} not in index")
    return found.rows


def _one(index: Index, key: Any) -> Rows:
    level = index._levels[0]
    if (period := _period(level, key)) is not None:
        flags = _compared("ge", level, period.start_time) & _compared("lt", level, (period + 1).start_time)
        rows, day = rows_where(flags), 86_400 * _times.rate_of(level)
        require_that(rows.size > 0, "a time that is not there")
        # A day is one label if all the labels are days.
        if key.count("-") < 2 or (level.data.presence() & (level.values % day != 0)).any():
            return rows
    else:
        rows = rows_where(_compared("eq", level, key))
    if rows.size == 0:
        raise KeyError(key)
    return int(rows.item()) if rows.size == 1 else rows


def _on_host(index: Index, key: Any) -> Rows:
    """Labels that are on the host anyway are looked up there."""
    host = index._labels.pandas()
    found = host.slice_indexer(key.start, key.stop, key.step) if isinstance(key, slice) else host.get_loc(key)
    return by_position(found, len(index), index._device)


def by_label(index: Index, key: Any) -> tuple[Rows, int]:
    """Also how many of the first levels the key uses up."""
    if isinstance(key, slice) and key.start is None and key.stop is None:
        return range(len(index))[key], 0
    if isinstance(key, _LISTS):
        return _listed(index, key), 0
    if not index._is_multi:
        require_that(isinstance(key, slice) or pd.api.types.is_scalar(key), "that key")
        if (numbers := index._range) is not None and type(key) is int:
            if key not in numbers:
                raise KeyError(key)
            return numbers.index(key), 0
        if index._labels.host is not None and not isinstance(key, bool):
            return _on_host(index, key), 0
        return _between(index, key) if isinstance(key, slice) else _one(index, key), 0
    labels = key if isinstance(key, tuple) else (key,)
    require_that(0 < len(labels) <= index.nlevels and all(map(pd.api.types.is_scalar, labels)), "that key")
    rows = rows_where(flags_of_labels(index._levels, labels))
    if rows.size == 0:
        raise KeyError(key)
    if len(labels) < index.nlevels:
        return rows, len(labels)
    require_that(index.is_unique, "a MultiIndex with labels that repeat")
    return int(rows.item()), 0
