"""pandas' `merge`."""

from collections.abc import Hashable
from typing import Any, NamedTuple

import numpy as np

from sateen import _frame
from sateen._native import Array
from sateen.frame._alignment import Side, coalesced, joined, matched
from sateen.frame._column import Column, Kind, counting, is_same_dtype, rows_where
from sateen.frame._dataframe import DataFrame
from sateen.frame._decorators import native_function
from sateen.frame._fallback import Mistake, Unsupported, from_host, pd, report, require_that, warn
from sateen.frame._index import Index
from sateen.frame._ordering import repeats
from sateen.frame._series import Series
from sateen.frame._values import TEMPORAL, have_same_categories, recoded, unified

_KINDS = ("inner", "left", "right", "outer", "cross", "left_anti", "right_anti", "left_semi")
# Which sides must have no key twice.
_UNIQUE: dict[Any, tuple[bool, bool]] = {
    **dict.fromkeys(("one_to_one", "1:1"), (True, True)),
    **dict.fromkeys(("one_to_many", "1:m"), (True, False)),
    **dict.fromkeys(("many_to_one", "m:1"), (False, True)),
    **dict.fromkeys(("many_to_many", "m:m", None), (False, False)),
}
_SOURCES = pd.CategoricalDtype(["left_only", "right_only", "both"])


class Key(NamedTuple):
    left: Column
    right: Column
    # None stands for a level of the index, in `left_index` or `right_index`.
    left_label: Hashable
    right_label: Hashable

    @property
    def label(self) -> Hashable:
        return self.right_label if self.left_label is None else self.left_label

    @property
    def is_shared(self) -> bool:
        """Whether the result has one column with the values of both."""
        are_names = isinstance(self.left_label, str) and isinstance(self.right_label, str)
        return not are_names or self.left_label == self.right_label


def as_frame(table: Any, device: int | None) -> DataFrame:
    table = from_host(table, device)
    if isinstance(table, Series) and table.name is not None:
        return table.to_frame()
    if not isinstance(table, DataFrame):
        raise Mistake("what is no DataFrame")
    require_that(table._labels.nlevels == 1 and table._labels.is_unique, "those columns' labels")
    return table


def keys_of(frame: DataFrame, labels: Any) -> list[tuple[Column, Hashable]]:
    if labels is None:
        return [(each, None) for each in frame._index._levels]
    labels = list(labels) if isinstance(labels, list | tuple) else [labels]
    require_that(all(map(pd.api.types.is_scalar, labels)) and None not in labels, "keys that are no labels")
    return list(zip(frame._keys(labels), labels, strict=True))


def _comparable(key: Key) -> Key:
    """With the dtypes that pandas gives keys of two types."""
    a, b = key.left, key.right
    if is_same_dtype(a.dtype, b.dtype):
        require_that(a.kind is not Kind.HOST, a.dtype)
        return key
    if a.kind is b.kind is Kind.CATEGORY and have_same_categories(a, b):
        return key._replace(right=recoded(b, a.dtype))
    if a.is_numeric and b.is_numeric and "b" not in (a.dtype.kind, b.dtype.kind):
        reals = [each for each in (a, b) if each.dtype.kind == "f"]
        if len(reals) == 1 and len(a) and len(b) and (reals[0].values % 1 > 0).any():
            warn("merging on int and float columns where the float values are not all whole", UserWarning)
        return key
    if a.kind is b.kind and a.kind in TEMPORAL and getattr(a.dtype, "tz", None) == getattr(b.dtype, "tz", None):
        a, b = unified([a, b])
        return key._replace(left=a, right=b)
    if a.kind is Kind.CATEGORY and len(a) and len(b) and key.left_label is not None:
        other = b.dtype.categories.dtype if b.kind is Kind.CATEGORY else b.dtype
        if other == a.dtype.categories.dtype and (other == "str" or a.present() is b.present() is None):
            return key
    is_mismatch = {a.kind, b.kind} in ({Kind.STRING, Kind.NUMBER}, {Kind.TIME, Kind.NUMBER}, {Kind.TIME, Kind.STRING})
    raise (Mistake if is_mismatch else Unsupported)(f"keys of {a.dtype} and {b.dtype}")


def _validate(keys: list[Key], validate: Any) -> None:
    if not pd.api.types.is_hashable(validate) or validate not in _UNIQUE:
        raise Mistake("that `validate`")
    sides = ([each.left for each in keys], [each.right for each in keys])
    names = [name for name, columns, must in zip(("left", "right"), sides, _UNIQUE[validate], strict=True)
             if must and repeats(columns, "first").any()]  # fmt: skip
    if names:
        kind = "-to-".join("one" if must else "many" for must in _UNIQUE[validate])
        where = f"either {' or '.join(names)}" if len(names) > 1 else names[0]
        raise pd.errors.MergeError(f"Merge keys are not unique in {where} dataset; not a {kind} merge")


def _labels_for(left: Any, right: Any, suffixes: Any) -> Any:
    own, others = left.tolist(), right.tolist()
    clashing = set(own) & set(others)
    if not isinstance(suffixes, tuple | list) or len(suffixes) != 2 or (clashing and not any(suffixes)):
        raise Mistake("those suffixes")
    if not clashing:
        return left.append(right)
    labels = [
        f"{label}{suffix}" if label in clashing and suffix is not None else label
        for side, suffix in zip((own, others), suffixes, strict=True)
        for label in side
    ]
    if len(set(labels)) < len(labels):
        raise Mistake("suffixes that clash")
    dtype = object if object in (left.dtype, right.dtype) else None
    return pd.Index(labels, dtype=dtype, name=left.name if left.name == right.name else None, tupleize_cols=False)


def _rows(side: Side, count: int, device: int) -> Array:
    return counting(count, device) if side.rows is None else side.rows


def _is_decoded(own: Column, other: Column) -> bool:
    """Categories stay so only if both sides have the same."""
    return own.kind is Kind.CATEGORY and not is_same_dtype(own.dtype, other.dtype)


def _key_column(own: Column, other: Column, here: Side, there: Side) -> Column:
    if _is_decoded(own, other):
        if not here.misses:
            return here.of(own).decoded()
        own, other = own.decoded(), other.decoded()
    if here.misses and here.rows is not None and not is_same_dtype(own.dtype, other.dtype) and (here.rows < 0).all():
        return there.of(other)
    return coalesced(own, other, here, there)


def assembled(
    left: DataFrame, right: DataFrame, keys: list[Key], sides: tuple[Side, Side], index: Index, suffixes: Any
) -> DataFrame:
    here, there = sides
    dropped = [key.right_label for key in keys if key.left_label == key.right_label and right._has(key.right_label)]
    right = right._without(dropped)
    labels, count = _labels_for(left._labels, right._labels, suffixes), len(left._columns)
    columns: dict[int, Column] = {}
    added, restored = [], []
    for at, key in enumerate(keys):
        if not key.is_shared:
            if _is_decoded(key.left, key.right) and left._has(key.label):
                columns[left._place(key.label)] = here.of(key.left).decoded()
            continue
        if key.label not in labels:
            column = _key_column(key.left, key.right, here, there)
            require_that(key.label and (sides[0].misses or column.dtype == key.right.dtype), "keys of other types")
            added.append((at, key.label, column))
            if left._is_level(key.label) and key.left_label == key.right_label and key.label not in dropped:
                restored.append(key.label)
        elif key.left_label is not None:
            require_that(left._has(key.label) and labels.get_loc(key.label) < count, "that key")
            columns[left._place(key.label)] = _key_column(key.left, key.right, here, there)
        else:
            require_that(not left._has(key.label), "that key")
            columns[count + right._place(key.label)] = _key_column(key.right, key.left, there, here)
    for side, table, first in ((here, left, 0), (there, right, count)):
        others = {k: each for k, each in enumerate(table._columns, first) if k not in columns}
        columns |= zip(others, side.of_all(list(others.values())), strict=True)
    frame = DataFrame._of([columns[k] for k in range(len(labels))], labels, index)
    for at, label, column in added:
        frame._put(label, column, at)
    return frame.set_index(restored) if restored else frame


def _through_pandas(left: DataFrame, right: DataFrame, on: list[Any], how: str, sort: bool, suffixes: Any) -> DataFrame:
    """For keys that only pandas can compare. It is given those, and the rows' numbers."""
    places = object(), object()
    parts = [frame[on]._pandas().reset_index(drop=True) for frame in (left, right)]
    for part, place in zip(parts, places, strict=True):
        part[place] = np.arange(len(part))
    found = from_host(pd.merge(*parts, how, on, sort=sort), left._device)
    rows = [found._series(found._place(place)).fillna(-1).astype("int64")._column.values for place in places]
    here, there = (Side(each, bool((each < 0).any())) for each in rows)
    right = right._without(on)
    own = [
        found[label]._column if label in on else here.of(each) for label, each in zip(left, left._columns, strict=True)
    ]
    labels = _labels_for(left._labels, right._labels, suffixes)
    return DataFrame._of([*own, *map(there.of, right._columns)], labels, found._index)


def _crossed(left: DataFrame, right: DataFrame, suffixes: Any) -> tuple[DataFrame, Side, Side]:
    places, width = counting(len(left) * len(right), left._device), max(len(right), 1)
    sides = Side(places // width), Side(places % width)
    return assembled(left, right, [], sides, Index._counting(places.size, left._device), suffixes), *sides


def _labels_of_rows(left: DataFrame, right: DataFrame, keys: list[Key], here: Side, there: Side) -> Index:
    """With one table's index as its key, the other's labels are kept."""
    if keys[0].left_label is not None and keys[0].right_label is not None:
        return Index._counting(len(left) if here.rows is None else here.rows.size, left._device)
    frame, side, other = (left, here, right) if keys[0].right_label is None else (right, there, left)
    require_that(len(left) and len(right) and not any(frame._is_level(key.label) for key in keys), "those keys")
    require_that(not side.misses or not (frame._index._is_multi or other._index._is_multi), "labels that are missing")
    return side.labels(frame._index)


@native_function
def merge(
    left: Any,
    right: Any,
    how: str = "inner",
    on: Any = None,
    left_on: Any = None,
    right_on: Any = None,
    left_index: bool = False,
    right_index: bool = False,
    sort: bool = False,
    suffixes: Any = ("_x", "_y"),
    *,
    indicator: bool | str = False,
    validate: str | None = None,
) -> DataFrame:
    """Beside pandas' kinds, `how="left_semi"` gives the left table's rows that have a match, each once."""
    how = "left_semi" if how == "leftsemi" else how  # As Dask and cuDF spell it.
    first = as_frame(left, getattr(right, "_device", None))
    left, right, device = first, as_frame(right, first._device), first._device
    given = [each is not None for each in (on, left_on, right_on)] + [left_index, right_index]
    if not any(given) and how != "cross":
        on, given[0] = [label for label in left if label in right], True
    is_whole = not any(given) if how == "cross" else given.count(True) == (1 if given[0] else 2)
    is_paired = given[0] or how == "cross" or (given[1] != given[3] and given[2] != given[4])
    if not (how in _KINDS and is_whole and is_paired and isinstance(indicator, bool | str)):
        raise Mistake("those arguments")
    if not all(isinstance(each, bool) for each in given):
        raise Mistake("those arguments")

    if how == "cross":
        require_that(validate is None, "`validate`")
        frame, here, there = _crossed(left, right, suffixes)
    else:
        own, others = keys_of(left, left_on if on is None else on), keys_of(right, right_on if on is None else on)
        require_that(len(own) == len(others) > 0 or (left_index and right_index), "those keys")
        require_that(len(own) == len(others), "indexes with other levels")
        keys = [Key(a, b, x, y) for (a, x), (b, y) in zip(own, others, strict=True)]
        try:
            keys = keys if left_index and right_index else [_comparable(each) for each in keys]
        except Unsupported as error:
            labels = [key.label for key in keys]
            is_plain = all(
                key.left_label == key.right_label and left._has(key.label) and right._has(key.label) for key in keys
            )
            if isinstance(error, Mistake) or not is_plain or indicator or validate or how not in _KINDS[:4]:
                raise
            report("merge", error)
            return _through_pandas(left, right, labels, how, sort, suffixes)
        _validate(keys, validate)
        columns = [each.left for each in keys], [each.right for each in keys]
        if how == "left_semi":
            require_that(not sort and not indicator, "those arguments")
            return first._take(_rows(matched(*columns, "semi", False)[0], len(left), device), not left_index)
        kind = how.removesuffix("_anti")
        if left_index and right_index:
            index, here, there = joined(left._index, right._index, kind, sort)
            keys = []
        else:
            here, there = matched(*columns, kind, sort)
            index = _labels_of_rows(left, right, keys, here, there)
        if kind != how:
            kept = rows_where(_rows(there if kind == "left" else here, len(index), device) < 0)
            index, here, there = index._take(kept), here.then(kept), there.then(kept)
            here, there = (side._replace(misses=side.misses and kept.size > 0) for side in (here, there))
        frame = assembled(left, right, keys, (here, there), index, suffixes)

    if indicator:
        label = "_merge" if indicator is True else indicator
        if label in left or label in right:
            raise Mistake("an indicator that is a column")
        lacks_left, lacks_right = (_rows(side, len(frame), device) < 0 for side in (here, there))
        codes = (2 - lacks_left - 2 * lacks_right).astype("int8")
        frame._put(label, Column(_frame.Column(codes), _SOURCES, Kind.CATEGORY))
    return frame
