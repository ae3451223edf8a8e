"""pandas' `concat`."""

from collections.abc import Iterator, Mapping
from typing import Any

from sateen import array as xp
from sateen.frame._alignment import joined, reindexed, shared_names, union
from sateen.frame._column import Column, Kind, is_same_dtype
from sateen.frame._dataframe import DataFrame
from sateen.frame._decorators import native_function
from sateen.frame._fallback import from_host, pd, require_that
from sateen.frame._index import Index
from sateen.frame._series import Series
from sateen.frame._table import Table, is_across
from sateen.frame._values import absent, stacked


def _side_by_side(tables: list[Table], join: str, sort: bool, keys: Any, names: Any, ignore_index: bool) -> DataFrame:
    indexes = [each._index for each in tables]
    require_that(all(each.nlevels == indexes[0].nlevels for each in indexes), "indexes with other levels")
    if join == "outer" or all(indexes[0]._is_like(each) for each in indexes):
        index = union(indexes, sort)
        require_that(not sort or index._is_sorted(), "sorting")
    else:
        require_that(all(each.is_unique for each in indexes), "labels that repeat")
        index = indexes[0]
        for each in indexes[1:]:
            index = joined(index, each, "inner", sort)[0]
        index = Index._of(index._labels, shared_names(indexes))
    # pandas settles the labels, on frames with no rows.
    models = [pd.DataFrame(columns=each._labels) if each.ndim == 2 else pd.Series(name=each.name) for each in tables]
    labels = pd.concat(models, axis=1, keys=keys, names=names, ignore_index=ignore_index).columns
    return DataFrame._of([column for each in tables for column in reindexed(each, index)], labels, index)


def _end_to_end(tables: list[Table], keys: Any, names: Any) -> Index:
    indexes, device = [each._index for each in tables], tables[0]._device
    first = indexes[0]
    require_that(all(each.nlevels == first.nlevels and each._is_multi == first._is_multi for each in indexes), "levels")
    require_that(not any(each._has_frequency for each in indexes), "frequencies")
    filled = [each for each in indexes if len(each)] or indexes
    levels = [stacked(parts, device) for parts in zip(*(each._levels for each in filled), strict=True)]
    if len(filled) < len(indexes):
        pairs = (pair for each in indexes for pair in zip(each._levels, levels, strict=True))
        require_that(all(is_same_dtype(a.dtype, b.dtype) for a, b in pairs), "an empty index of another type")
    if keys is None:
        return Index._from_levels(levels, shared_names(indexes), device, first._is_multi)
    outer = pd.Index(keys)
    require_that(outer.nlevels == 1 and len(outer) == len(tables) and outer.is_unique, "those keys")
    sources = xp.repeat(
        xp.arange(len(tables), device=device), xp.asarray([len(each) for each in tables], device=device)
    )
    names = [outer.name] if names is None else list(names)
    require_that(len(names) in (1, len(levels) + 1), "those names")
    names = names + shared_names(indexes) if len(names) == 1 else names
    index = Index._from_levels([Column.from_pandas(outer, device).take(sources), *levels], names, device)
    index._labels.keeps_order = True
    return index


def _in_all(frames: list[Any], join: str, sort: bool) -> tuple[Any, list[Column]]:
    first, device = frames[0], frames[0]._device
    if not sort and all(each._labels.identical(first._labels) for each in frames):
        return first._labels, [
            stacked(parts, device) for parts in zip(*(each._columns for each in frames), strict=True)
        ]
    require_that(all(each._labels.is_unique and each._labels.nlevels == 1 for each in frames), "those columns")
    labels = pd.concat([pd.DataFrame(columns=each._labels) for each in frames], join=join, sort=sort).columns
    columns = []
    for label in labels:
        found = {k: each._columns[each._place(label)] for k, each in enumerate(frames) if label in each}
        model = next(iter(found.values()))
        if len(found) < len(frames):
            is_plain = all(
                is_same_dtype(each.dtype, model.dtype) and each.kind is not Kind.HOST for each in found.values()
            )
            require_that(is_plain and all(map(len, frames)), "columns that some lack")
        parts = [found[k] if k in found else absent(model, len(each), device) for k, each in enumerate(frames)]
        columns.append(stacked(parts, device))
    return labels, columns


def _concatenated(
    objs: Any,
    *,
    axis: Any = 0,
    join: str = "outer",
    ignore_index: bool = False,
    keys: Any = None,
    names: Any = None,
    sort: bool = False,
) -> Table:
    if isinstance(objs, Mapping) and keys is None:
        keys, objs = list(objs), list(objs.values())
    require_that(isinstance(objs, list | tuple) and join in ("outer", "inner") and isinstance(sort, bool), "that")
    device = next((each._device for each in objs if isinstance(each, Table)), None)
    tables = [from_host(each, device) for each in objs if each is not None or keys is not None]
    require_that(tables and all(isinstance(each, Table) for each in tables), "those objects")
    require_that(not ignore_index or keys is None, "keys that are ignored")
    if is_across(axis):
        return _side_by_side(tables, join, sort, keys, names, ignore_index)
    first = tables[0]
    require_that(all(each.ndim == first.ndim for each in tables), "a Series with a DataFrame")
    # A frame that has nothing is where a loop starts.
    tables = [
        each for each in tables if each.ndim == 1 or each.shape != (0, 0) or keys is not None or join == "inner"
    ] or tables
    index = Index._counting(sum(map(len, tables)), first._device) if ignore_index else _end_to_end(tables, keys, names)
    if isinstance(first, Series):
        name = first.name if all(each.name == first.name for each in tables) else None
        return Series._of(stacked([each._column for each in tables], first._device), index, name)
    labels, columns = _in_all(tables, join, sort)
    return DataFrame._of(columns, labels, index)


_concat = native_function(_concatenated, "concat")


def concat(objs: Any, **options: Any) -> Any:
    is_lazy = isinstance(objs, Iterator) or type(objs).__name__ == "dict_values"
    return _concat(list(objs) if is_lazy else objs, **options)
