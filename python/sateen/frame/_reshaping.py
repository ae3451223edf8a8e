"""Between long and wide tables: `melt`, `stack`, `unstack`, `pivot`, `pivot_table`, `crosstab` and `get_dummies`."""

from collections.abc import Callable
from typing import Any

from sateen import _frame
from sateen import array as xp
from sateen.frame._aggregation import AGGREGATES
from sateen.frame._column import Column, Kind, counting
from sateen.frame._concatenation import concat
from sateen.frame._dataframe import DataFrame
from sateen.frame._decorators import native_function
from sateen.frame._fallback import NO_DEFAULT, Mistake, Unsupported, call, pd, report, require_that
from sateen.frame._index import Index
from sateen.frame._series import Series
from sateen.frame._table import Table, as_list
from sateen.frame._values import has_missing, stacked, take_or_fill, unified

# A transposed frame has a column for each row.
_MOST_COLUMNS = 10_000


def _listed(labels: Any) -> list[Any]:
    return [] if labels is None else list(labels) if isinstance(labels, tuple) else as_list(labels)


@native_function
def melt(
    frame: DataFrame,
    id_vars: Any = None,
    value_vars: Any = None,
    var_name: Any = None,
    value_name: Any = "value",
    *,
    ignore_index: bool = True,
) -> DataFrame:
    require_that(
        isinstance(frame, DataFrame) and frame._labels.nlevels == 1 and frame._labels.is_unique, "those columns"
    )
    kept = _listed(id_vars)
    melted = [each for each in dict.fromkeys(frame if value_vars is None else _listed(value_vars)) if each not in kept]
    if not all(map(frame._has, kept + melted)) or value_name in frame:
        raise Mistake("those labels")
    labels = [*kept, var_name or frame._labels.name or "variable", value_name]
    require_that(
        melted and all(map(pd.api.types.is_scalar, labels)) and len(set(labels)) == len(labels), "those labels"
    )
    places = counting(len(frame) * len(melted), frame._device)
    rows, sources = places % max(len(frame), 1), places // max(len(frame), 1)
    values = frame[melted]
    names = Column.from_pandas(values._labels, frame._device).take(sources)
    columns = [*(each.take(rows) for each in frame._subset(kept)), names, stacked(values._columns, frame._device)]
    index = Index._counting(places.size, frame._device) if ignore_index else frame._index._take(rows)
    return DataFrame._of(columns, pd.Index(labels), index)


def stacked_frame(frame: DataFrame) -> Series:
    require_that(frame._labels.nlevels == 1 and frame._labels.is_unique and frame.size, "those columns")
    device, width = frame._device, len(frame._columns)
    places = counting(frame.size, device)
    rows, sources = places // width, places % width
    levels = [
        *(each.take(rows) for each in frame._index._levels),
        Column.from_pandas(frame._labels, device).take(sources),
    ]
    index = Index._from_levels(levels, [*frame._index._names, frame._labels.name], device)
    index._labels.keeps_order = True
    return Series._of(stacked(frame._columns, device).take(sources * len(frame) + rows), index, None)


def transposed(frame: DataFrame) -> DataFrame:
    require_that(frame.size and len(frame) <= _MOST_COLUMNS, "so many rows, or none")
    device, width = frame._device, len(frame._columns)
    places = counting(frame.size, device)
    require_that(all(each.kind is not Kind.HOST for each in frame._columns), "objects")
    by_row = stacked(frame._columns, device).take(places % width * len(frame) + places // width)
    columns = [by_row.slice(row * width, width) for row in range(len(frame))]
    return DataFrame._of(columns, frame._index._pandas(), Index._from_pandas(frame._labels, device))


def _has_sorted_levels(index: Index) -> bool:
    """pandas unstacks in the order of a MultiIndex's levels."""
    source = index._labels.origin or index._labels
    if source.host is not None:
        return all(each.is_monotonic_increasing for each in source.host.levels)
    return not source.keeps_order


def unstacked(table: Table, level: Any, fill_value: Any) -> DataFrame:
    index, device = table._index, table._device
    across = index._places(level)
    down = [k for k in range(index.nlevels) if k not in across]
    require_that(down and len(table) and len(set(across)) == len(across), "those levels")
    require_that(_has_sorted_levels(index) and not any(map(has_missing, index._levels)), "levels that are not sorted")
    if not index.is_unique:
        raise ValueError("Index contains duplicate entries, cannot reshape")
    # pandas sorts one level, and keeps the combinations of several as they appear.
    rows = _frame.Groups([index._levels[k].data for k in down], True, False)
    sides = _frame.Groups([index._levels[k].data for k in across], len(across) == 1, False)
    cells = xp.full(len(sides) * len(rows), -1, device=device)
    cells[sides.numbers() * len(rows) + rows.numbers()] = counting(len(table), device)
    wide = [take_or_fill(each, cells, fill_value) for each in table._columns]
    columns = [each.slice(k * len(rows), len(rows)) for each in wide for k in range(len(sides))]
    labels = index._only(across)._take(sides.first_rows)._pandas()
    if table.ndim == 2:
        outer, inner = table._labels.repeat(len(sides)), labels.take(list(range(len(sides))) * len(wide))
        parts = [each.get_level_values(k) for each in (outer, inner) for k in range(each.nlevels)]
        labels = pd.MultiIndex.from_arrays(parts)
    return DataFrame._of(columns, labels, index._only(down)._take(rows.first_rows))


def _narrowly(
    name: str, attempt: Callable[[], Any], data: Any, named: list[Any], /, *arguments: Any, **options: Any
) -> Any:
    """If it is not native, pandas is given only the columns that are named, or with no names, all."""
    try:
        require_that(isinstance(data, DataFrame) and data._labels.nlevels == 1 and data._labels.is_unique, "that data")
        return attempt()
    except Unsupported as error:
        report(name, error)
    data = data._naming(named) if isinstance(data, DataFrame) and named else data
    return call(getattr(pd, name), (data, *arguments), options)


def pivot(data: Any, *, columns: Any, index: Any = NO_DEFAULT, values: Any = NO_DEFAULT) -> Any:
    down, across = [] if index is NO_DEFAULT else as_list(index), as_list(columns)

    def attempt() -> DataFrame:
        require_that(all(map(data._has, down + across)), "those labels")
        long = data.set_index(down + across, append=not down)
        if values is not NO_DEFAULT:
            require_that(all(map(long._has, as_list(values))), "those values")
            long = long[values]
            long = long._like(unified(long._columns))
            long = long if long.ndim == 1 else long.set_axis(list(long), axis=1)
        return unstacked(long, list(range(-len(across), 0)), None)

    named = [] if values is NO_DEFAULT else down + across + as_list(values)
    return _narrowly("pivot", attempt, data, named, columns=columns, index=index, values=values)


def _with_margins(
    table: DataFrame, data: DataFrame, value: Any, down: list[Any], across: list[Any], function: str, name: Any
) -> DataFrame:
    """Totals, for one key on each side."""
    require_that(len(down) == len(across) == 1 and isinstance(name, str), "margins of several keys")
    require_that(name not in table._labels and name not in table._index, "margins with a key's name")
    data = data[[*down, *across, value]].dropna()
    require_that(all(each.kind in (Kind.NUMBER, Kind.STRING) for each in data._columns), "margins of those types")
    by_row, by_column = (data.groupby(keys)[value].agg(function) for keys in (down, across))
    require_that(len(by_row) == len(table) and len(by_column) == len(table._columns), "margins with missing values")
    last = [by_column._column.slice(k, 1) for k in range(len(by_column))]
    last.append(data.groupby(xp.zeros(len(data), dtype="int8", device=data._device))[value].agg(function)._column)
    columns = [stacked(pair, data._device) for pair in zip([*table._columns, by_row._column], last, strict=True)]
    rows, labels = (each.insert(len(each), name) for each in (table._index._pandas(), table._labels))
    return DataFrame._of(columns, labels, Index._from_pandas(rows, data._device))


def _pivoted(data: DataFrame, values: Any, down: list[Any], across: list[Any], aggfunc: Any, fill: Any) -> DataFrame:
    keys = down + across
    chosen = [each for each in data if each not in keys] if values is None else _listed(values)
    functions = list(aggfunc.values()) if isinstance(aggfunc, dict) else [aggfunc]
    is_named = all(isinstance(each, str) and each in AGGREGATES and each != "size" for each in functions)
    require_that(is_named and keys and chosen, "that function")
    require_that(all(map(data._has, keys + chosen)) and len(set(keys + chosen)) == len(keys + chosen), "those labels")
    require_that(down or len(across) == 1, "no index")
    table: DataFrame = data.groupby(keys)[chosen].agg(aggfunc).dropna(how="all")
    require_that(len(table) and all(each.dtype.kind != "b" for each in table._columns), "those values")
    if down and across:
        table = unstacked(table, list(range(len(down), len(keys))), fill)
    if not table._labels.is_monotonic_increasing:
        table = table.sort_index(axis=1)
    table = table if fill is None else table.fillna(fill)
    if values is not None and not pd.api.types.is_list_like(values) and table._labels.nlevels > 1:
        table._labels = table._labels.droplevel(0)
    table = table if down else transposed(table)
    return table.dropna(how="all", axis=1) if len(chosen) > 1 else table


def pivot_table(
    data: Any,
    values: Any = None,
    index: Any = None,
    columns: Any = None,
    aggfunc: Any = "mean",
    fill_value: Any = None,
    margins: bool = False,
    dropna: bool = True,
    margins_name: Any = "All",
    observed: bool = True,
    sort: bool = True,
    **options: Any,
) -> Any:
    down, across = _listed(index), _listed(columns)

    def attempt() -> Any:
        require_that(dropna and sort and not options and all(map(data._has, down + across)), "those arguments")
        require_that(
            observed or all(each.kind is not Kind.CATEGORY for each in data._subset(down + across)), "categories"
        )
        if isinstance(aggfunc, list):
            require_that(not margins, "margins of several functions")
            return concat(
                [_pivoted(data, values, down, across, each, fill_value) for each in aggfunc], axis=1, keys=aggfunc
            )
        table = _pivoted(data, values, down, across, aggfunc, fill_value)
        if not margins:
            return table
        require_that(data._has(values) and isinstance(aggfunc, str), "margins of several values")
        return _with_margins(table, data, values, down, across, aggfunc, margins_name)

    given = (values, index, columns, aggfunc, fill_value, margins, dropna, margins_name, observed, sort)
    named = [] if values is None else _listed(values) + down + across
    return _narrowly("pivot_table", attempt, data, named, *given, **options)


def _dummies(data: Any, prefix: Any = None, *, columns: Any = None, drop_first: bool = False, dtype: Any = None) -> Any:
    require_that(isinstance(data, Table) and (data.ndim == 1 or prefix is None), "those arguments")

    def of(series: Series, own: Any) -> DataFrame:
        require_that(dtype is not None or str(series.dtype) != "string", "nullable strings")
        coded = series.astype("category")._column
        # pandas names the columns, from the categories alone.
        model = coded.slice(0, 0).to_series() if series._column.kind is Kind.CATEGORY else coded.dtype.categories
        labels = pd.get_dummies(model, own, drop_first=drop_first).columns
        codes, present = range(len(coded.dtype.categories))[drop_first:], coded.data.presence()
        flags = DataFrame._of([Column.of((coded.values == code) & present) for code in codes], labels, series._index)
        return flags if dtype is None else flags.astype(dtype)

    if isinstance(data, Series):
        return of(data, prefix)
    is_coded = [each.kind in (Kind.STRING, Kind.CATEGORY) or each.dtype == object for each in data._columns]
    chosen = [label for label, flag in zip(data, is_coded, strict=True) if flag] if columns is None else columns
    require_that(isinstance(chosen, list) and chosen and data._labels.is_unique, "those columns")
    kept = data._without(chosen)
    return concat([kept] * bool(kept._columns) + [of(data[label], label) for label in chosen], axis=1)


get_dummies = native_function(_dummies, "get_dummies")


@native_function
def crosstab(
    index: Any, columns: Any, *, margins: bool = False, margins_name: str = "All", normalize: Any = False
) -> Any:
    down, across = (each if isinstance(each, list) else [each] for each in (index, columns))
    keys = down + across
    require_that(all(isinstance(each, Series) and each._index._is_like(keys[0]._index) for each in keys), "those keys")
    names = [each.name for each in keys]
    require_that(down and across and None not in names and len(set(names)) == len(names), "keys with no names")
    require_that(normalize is False or (not margins and normalize in (True, "all", "index", "columns")), "those shares")
    data = DataFrame._of([each._column for each in keys], pd.Index(names), keys[0]._index)
    label = f"{max(map(str, names), key=len)} count"
    data[label] = 0
    table = _pivoted(data, label, names[: len(down)], names[len(down) :], "count", 0)
    if margins:
        return _with_margins(table, data, label, names[: len(down)], names[len(down) :], "count", margins_name)
    if normalize == "index":
        return table.div(table.sum(axis=1), axis=0)
    return table if normalize is False else table / (table.sum() if normalize == "columns" else table.sum().sum())
