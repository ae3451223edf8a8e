"""pandas' `concat`, `melt` and `pivot_table`."""

from typing import Any

from sateen import _frame
from sateen import array as xp
from sateen.frame._aggregation import AGGREGATES, take_if_found
from sateen.frame._arithmetic import replaced_where
from sateen.frame._column import Column, Kind, concatenated
from sateen.frame._dataframe import DataFrame, as_list
from sateen.frame._fallback import Unsupported, call, native_function, pd, report, require_that
from sateen.frame._index import Index
from sateen.frame._series import Series
from sateen.frame._table import Table


def _side_by_side(tables: list[Table]) -> DataFrame:
    first = tables[0]
    require_that(
        all(each._index._is_like(first._index) and each._index._names == first._index._names for each in tables),
        "other labels",
    )
    require_that(all(each.ndim == 2 or each.name is not None for each in tables), "a Series with no name")
    frames = [each.to_frame() if isinstance(each, Series) else each for each in tables]
    labels = frames[0].columns.append([each.columns for each in frames[1:]])
    return DataFrame._of([column for each in frames for column in each._columns], labels, first._index)


@native_function
def concat(objs: Any, *, axis: Any = 0, ignore_index: bool = False) -> Table:
    require_that(
        isinstance(objs, list | tuple) and objs and all(isinstance(each, Table) for each in objs), "those objects"
    )
    tables, first = list(objs), objs[0]
    if axis in (1, "columns"):
        require_that(not ignore_index, "ignore_index")
        return _side_by_side(tables)
    require_that(axis in (0, "index") and all(each.ndim == first.ndim for each in tables), "those objects")
    require_that(first.ndim == 1 or all(each.columns.identical(first.columns) for each in tables), "other columns")
    columns = [concatenated(parts) for parts in zip(*(each._columns for each in tables), strict=True)]
    if ignore_index:
        index = Index._counting(sum(map(len, tables)), first._device)
    else:
        require_that(all(each._index._names == first._index._names for each in tables), "other names of indexes")
        levels = [concatenated(parts) for parts in zip(*(each._index._levels for each in tables), strict=True)]
        index = Index._from_levels(levels, first._index._names, first._device)
    if isinstance(first, Series):
        return Series._of(columns[0], index, first.name if all(each.name == first.name for each in tables) else None)
    return DataFrame._of(columns, first.columns, index)


@native_function
def melt(
    frame: DataFrame, id_vars: Any = None, value_vars: Any = None, var_name: Any = None, value_name: Any = "value"
) -> DataFrame:
    require_that(
        isinstance(frame, DataFrame) and frame._labels.nlevels == 1 and frame._labels.is_unique, "those columns"
    )
    kept = [] if id_vars is None else as_list(id_vars)
    melted = [each for each in (frame if value_vars is None else as_list(value_vars)) if each not in kept]
    labels = [*kept, var_name or frame._labels.name or "variable", value_name]
    require_that(
        melted and all(map(frame._has, kept + melted)) and value_name not in frame and len(set(labels)) == len(labels),
        "those labels",
    )
    places = xp.arange(len(frame) * len(melted), device=frame._device)
    rows, sources = places % max(len(frame), 1), places // max(len(frame), 1)
    names = Column.from_pandas(frame[melted].columns, frame._device).take(sources)
    columns = [*(each.take(rows) for each in frame._subset(kept)), names, concatenated(frame._subset(melted))]
    return DataFrame._of(columns, pd.Index(labels), Index._counting(places.size, frame._device))


def _pivoted(
    data: DataFrame, values: Any, index: list[Any], columns: list[Any], aggfunc: Any, fill_value: Any
) -> DataFrame:
    require_that(isinstance(aggfunc, str) and aggfunc in AGGREGATES and aggfunc != "size", "that function")
    require_that(
        index
        and len(columns) <= 1
        and all(map(data._has, [values, *index, *columns]))
        and values not in index + columns,
        "those labels",
    )
    long = data.groupby(index + columns)[values].agg(aggfunc).dropna()
    require_that(len(long) and long._column.kind is Kind.NUMBER and long.dtype.kind != "b", "those values")
    if not columns:
        return long.to_frame()  # type: ignore[no-any-return]
    *down, across = long._index._levels
    rows, sides = _frame.Groups([each.data for each in down], True, False), _frame.Groups([across.data], True, False)
    cells = xp.full((len(sides), len(rows)), -1, device=data._device)
    cells[sides.numbers(), rows.numbers()] = xp.arange(len(long), device=data._device)
    wide = take_if_found(long._column, xp.maximum(cells.ravel(), -1 if fill_value is None else 0))
    if fill_value is not None:
        wide = replaced_where(wide, cells.ravel() >= 0, fill_value)
    labels = Index._from_levels([across.take(sides.first_rows)], columns, data._device)._pandas()
    return DataFrame._of(
        [wide.slice(k * len(rows), len(rows)) for k in range(len(sides))],
        labels,
        Index._from_levels([each.take(rows.first_rows) for each in down], index, data._device),
    )


def pivot_table(
    data: Any,
    values: Any = None,
    index: Any = None,
    columns: Any = None,
    aggfunc: Any = "mean",
    fill_value: Any = None,
    *others: Any,
    **options: Any,
) -> Any:
    down, across = ([] if each is None else as_list(each) for each in (index, columns))
    try:
        require_that(isinstance(data, DataFrame) and not others and not options, "those arguments")
        return _pivoted(data, values, down, across, aggfunc, fill_value)
    except Unsupported as error:
        report("pivot_table", error)
    named = [*as_list(values), *down, *across]
    if isinstance(data, DataFrame) and all(map(data._has, named)):
        data = data._only([place for place, label in enumerate(data._labels) if label in named])
    return call(pd.pivot_table, (data, values, index, columns, aggfunc, fill_value, *others), options)
