"""What `groupby` gives for each group, for a Series and for a DataFrame."""

import functools
from collections.abc import Callable, Hashable
from typing import Any

import numpy as np

from sateen import _frame
from sateen import array as xp
from sateen._native import Array
from sateen.frame import _aggregation, _tracing
from sateen.frame._aggregation import AGGREGATES, OF_NOTHING, RUNNING, aggregate, sizes_at
from sateen.frame._column import Column, Kind, counting, masked_dtype, rows_where
from sateen.frame._dataframe import DataFrame
from sateen.frame._decorators import native
from sateen.frame._fallback import Mistake, Unsupported, pd, require_that
from sateen.frame._group_transforms import Transforms
from sateen.frame._grouping import combinations, observed_first
from sateen.frame._index import Index
from sateen.frame._reductions import is_described, percent_names
from sateen.frame._series import Series
from sateen.frame._values import is_present, stacked, take_if_found, take_or_fill

_REDUCTIONS = (*AGGREGATES, "idxmax", "idxmin")
_TRANSFORMS = (*RUNNING, "bfill", "cumcount", "diff", "ffill", "ngroup", "pct_change", "rank", "shift")
# The options of each aggregate, in pandas' order.
_OPTIONS = {
    **dict.fromkeys(("all", "any"), ("skipna",)),
    **dict.fromkeys(("first", "last", "max", "min", "prod", "sum"), ("numeric_only", "min_count", "skipna")),
    **dict.fromkeys(("mean", "median"), ("numeric_only", "skipna")),
    **dict.fromkeys(("kurt", "skew", "idxmax", "idxmin"), ("skipna", "numeric_only")),
    **dict.fromkeys(("std", "var"), ("ddof", "engine", "engine_kwargs", "numeric_only", "skipna")),
    "sem": ("ddof", "numeric_only", "skipna"),
    "count": (),
    "size": (),
    "nunique": ("dropna",),
    "quantile": ("q", "interpolation", "numeric_only"),
}


def _options_of(name: str, arguments: tuple[Any, ...], given: dict[str, Any]) -> dict[str, Any]:
    if not arguments and not given:
        return {}
    options = dict(zip(_OPTIONS[name], arguments, strict=False)) | given
    if len(options) != len(arguments) + len(given) or not options.keys() <= {
        *_OPTIONS[name],
        "engine",
        "engine_kwargs",
    }:
        raise Mistake("those arguments")
    require_that(options.pop("engine", None) in (None, "cython") and not options.pop("engine_kwargs", None), "engines")
    return options


def _name_of(function: Any) -> str:
    name = function if isinstance(function, str) else getattr(function, "__name__", None)
    require_that(isinstance(name, str), "that function")
    return str(name)


def _counts_like(column: Column, counts: Array) -> Column:
    """They are nullable if what was counted is."""
    require_that(column.kind is not Kind.HOST or isinstance(column.dtype, np.dtype), column.dtype)
    is_arrows = column.kind is Kind.STRING and column.dtype.na_value is pd.NA and column.dtype.storage == "pyarrow"
    if column.kind is Kind.MASKED or is_arrows:
        return Column(_frame.Column(counts), masked_dtype(counts.dtype), Kind.MASKED)
    return Column.of(counts)


class GroupBy(Transforms):
    def _of_groups(self, column: Column, name: str, **options: Any) -> Column:
        """For the groups that occur."""
        if name not in ("idxmax", "idxmin"):
            return aggregate(self._groups, column, name, **options)
        require_that(not self._table._index._is_multi, "a MultiIndex")
        _aggregation.require_meaning(column, "max")
        rows = _aggregation.extreme_rows(self._groups, column, name == "idxmax", **options)
        return self._table._index._take(rows)._levels[0]

    def _spread(self, column: Column, fill: Any = None) -> Column:
        """For all the rows of a result."""
        slots = self._grouper.slots
        if slots is None:
            return column
        require_that(column.dtype != bool or fill is not None or not self._grouper.has_unobserved, "missing booleans")
        if fill == 0 and column.kind in (Kind.STRING, Kind.DURATION):
            fill = "" if column.kind is Kind.STRING else pd.Timedelta(0)
        return take_or_fill(column, slots, fill)

    def _aggregate(self, column: Column, function: Any, **options: Any) -> Column:
        if not isinstance(function, str):
            require_that(not self._grouper.has_unobserved, "a function")
            series = Series._of(column, self._table._index, None)
            return self._spread(_tracing.for_each_group(function, self._grouper, series))
        require_that(function in _REDUCTIONS, repr(function))
        if function in ("idxmax", "idxmin") and self._grouper.has_unobserved:
            raise Mistake("categories that do not occur")
        fill = None if options.get("min_count", 0) > 0 else OF_NOTHING.get(function)
        return self._spread(self._of_groups(column, function, **options), fill)

    def _each(self, values: Any, function: Callable[[Column], Column]) -> Any:
        return self._for_groups(values._like([function(each) for each in values._columns], self._grouper.index))

    def _aggregated(self, name: str, options: dict[str, Any]) -> Any:
        if self._is_series and name.startswith("idx") and "numeric_only" in options:
            raise Mistake("`numeric_only`")
        values = self._numeric(options.pop("numeric_only", False))
        if name == "quantile" and pd.api.types.is_list_like(options.get("q")):
            return self._quantiles(values, list(options.pop("q")), options)
        return self._each(values, lambda each: self._aggregate(each, name, **options))

    def _with_level(self, labels: Any) -> Index:
        """The groups' index, with each row once for each of those labels."""
        index, count = self._grouper.index, len(labels)
        places = counting(len(index) * count, self._device)
        inner = Column.from_pandas(labels, self._device).take(places % count)
        levels = [*(each.take(places // count) for each in index._levels), inner]
        result = Index._from_levels(levels, [*index._names, labels.name], self._device)
        result._labels.keeps_order = not self._grouper.sorts or not labels.is_monotonic_increasing
        return result

    def _interleaved(self, parts: list[Column]) -> Column:
        places = counting(len(parts) * len(parts[0]), self._device)
        return stacked(parts, self._device).take(places % len(parts) * len(parts[0]) + places // len(parts))

    def _quantiles(self, values: Any, shares: list[float], options: dict[str, Any]) -> Any:
        require_that(shares, "no quantiles")
        columns = [
            self._interleaved([self._aggregate(each, "quantile", q=share, **options) for share in shares])
            for each in values._columns
        ]
        return self._for_groups(values._like(columns, self._with_level(pd.Index(shares, dtype=float))))

    def _sizes(self) -> tuple[Column, Hashable]:
        sizes = self._groups.sizes()
        if not self._is_series:
            return Column.of(sizes), None
        values = self._values
        return _counts_like(values._column, sizes), values.name

    @native
    def size(self) -> Any:
        sizes, name = self._sizes()
        name = name if self._options["as_index"] else "size"
        require_that(self._options["as_index"] or "size" not in self._grouper.names, "a key named size")
        return self._for_groups(Series._of(self._spread(sizes, 0), self._grouper.index, name))

    def _jobs(self, func: Any, named: dict[str, Any]) -> list[tuple[Hashable, Column, Any]]:
        """Each column of the result: its label, its source and its function."""
        if self._is_series:
            require_that(named or isinstance(func, list), "that function")
            column = self._values._column
            pairs = (
                named.items()
                if named
                else [each if isinstance(each, tuple) else (_name_of(each), each) for each in func]
            )
            return [(label, column, each) for label, each in pairs]
        frame = self._selected
        if named:
            wanted: list[tuple[Any, ...]] = []
            for label, each in named.items():
                if isinstance(each, pd.NamedAgg) and not getattr(each, "args", ()) and not getattr(each, "kwargs", {}):
                    each = (each.column, each.aggfunc)
                if not isinstance(each, tuple) or len(each) != 2:
                    raise Mistake("those arguments")
                wanted.append((label, *each))
        else:
            require_that(isinstance(func, dict | list) and frame._labels.nlevels == 1, "that function")
            table = func if isinstance(func, dict) else dict.fromkeys(self._values._labels, func)
            are_nested = any(isinstance(each, list) for each in table.values())
            wanted = [
                ((source, _name_of(each)) if are_nested else source, source, each)
                for source, given in table.items()
                for each in (given if isinstance(given, list) else [given])
            ]
        if not all(frame._has(source) for _, source, _ in wanted):
            raise Mistake("labels that no column has")
        return [(label, frame._columns[frame._place(source)], each) for label, source, each in wanted]

    @native
    def agg(self, func: Any = None, *arguments: Any, **named: Any) -> Any:
        if isinstance(func, str):
            require_that(func in (*_REDUCTIONS, *_TRANSFORMS), repr(func))
            return getattr(self, func)(*arguments, **named)
        require_that(not arguments and (func is None) == bool(named), "those arguments")
        if callable(func):
            return self._each(self._values, lambda each: self._aggregate(each, func))
        jobs = self._jobs(func, named)
        labels = pd.Index([label for label, *_ in jobs])
        require_that(jobs and labels.is_unique, "a function given twice")
        if not self._is_series and not named:
            labels.names = [self._table._labels.name, None][: labels.nlevels]

        def result(column: Column, function: Any) -> Column:
            found = self._aggregate(column, function)
            return _counts_like(column, found.values) if isinstance(function, str) and function == "size" else found

        columns = [result(column, each) for _, column, each in jobs]
        return self._for_groups(DataFrame._of(columns, labels, self._grouper.index))

    aggregate = agg

    @native
    def transform(self, func: Any = None, *arguments: Any, **given: Any) -> Any:
        if not isinstance(func, str):
            require_that(not arguments and not given, "a function")
            return _tracing.transformed(func, self._grouper, self._values)
        if func in _TRANSFORMS:
            return getattr(self, func)(*arguments, **given)
        if func not in _REDUCTIONS:
            raise (Unsupported if hasattr(self._pandas_type(), func) else Mistake)(repr(func))
        options, numbers = _options_of(func, arguments, given), self._grouper.numbers
        if func == "size":
            sizes, name = self._sizes()
            return Series._of(take_if_found(sizes, numbers), self._table._index, name)
        require_that(not pd.api.types.is_list_like(options.get("q")), "several quantiles")
        values = self._numeric(options.pop("numeric_only", False))
        return values._map(lambda each: take_if_found(self._of_groups(each, func, **options), numbers))

    @native
    def apply(self, func: Any, *arguments: Any, **options: Any) -> Any:
        if isinstance(func, str):
            require_that(func in (*_REDUCTIONS, *_TRANSFORMS), repr(func))
            return getattr(self, func)(*arguments, **options)
        require_that(not arguments and options in ({}, {"include_groups": False}), "a function")
        require_that(not self._grouper.has_unobserved, "a function")
        values, index = self._values, self._grouper.index
        found = _tracing.applied(func, self._grouper, values)
        if isinstance(found, Column):
            require_that(self._options["as_index"], "one value for each group with as_index=False")
            return Series._of(self._spread(found), index, values.name if self._is_series else None)
        require_that(not self._is_series, "a Series for each group")
        return self._for_groups(
            DataFrame._of([self._spread(each) for each in found.values()], pd.Index(list(found)), index)
        )

    @native
    def filter(self, func: Any) -> Any:
        flags = _tracing.for_each_group(func, self._grouper, self._selected).flags()
        return self._selected._take(rows_where(_frame.Column(flags).gather(self._grouper.numbers, False).values))

    @native
    def describe(self, percentiles: Any = None) -> Any:
        values, (shares, names) = self._values, percent_names(percentiles)
        if not self._is_series:
            values = values._only([k for k, each in enumerate(values._columns) if is_described(each)])
            require_that(values._labels.nlevels == 1, "columns with several levels")
        are_plain = all(each.kind is Kind.NUMBER and each.dtype.kind != "b" for each in values._columns)
        require_that(values._columns and are_plain and len(self._groups), "those types")
        require_that(self._grouper.sorts or len(self._grouper.keys) == 1, "several keys that are not sorted")
        columns = []
        for column in values._columns:
            parts = [self._aggregate(column, name) for name in ("count", "mean", "std", "min")]
            parts += [*(self._aggregate(column, "quantile", q=each) for each in shares), self._aggregate(column, "max")]
            columns += [Column.of(each.values.astype(float, copy=False)) for each in parts]
        labels = pd.Index(["count", "mean", "std", "min", *names, "max"])
        labels = labels if self._is_series else pd.MultiIndex.from_product([values._labels, labels])
        return self._for_groups(DataFrame._of(columns, labels, self._grouper.index))

    def _covariances(self, other: Any, ddof: int | None, least: int | None, numeric_only: bool) -> Any:
        values = self._numeric(numeric_only)
        require_that(
            self._options["as_index"] and len(self._groups) and not self._grouper.has_unobserved, "those groups"
        )

        def between(a: Column, b: Column) -> Column:
            return self._spread(
                Column.of(_aggregation.covariances(self._groups, a, b, ddof, least or 1, not self._is_series))
            )

        if self._is_series:
            require_that(isinstance(other, Series) and values._index.is_unique, "that operand")
            return values._like([between(values._column, values._alike(other)[0])], self._grouper.index)
        require_that(other is None and values._columns and values._labels.nlevels == 1, "those columns")
        require_that(self._options["group_keys"] and ddof in (None, 1), "those arguments")
        found = functools.cache(lambda a, b: between(values._columns[a], values._columns[b]))
        places = range(len(values._columns))
        columns = [self._interleaved([found(min(a, b), max(a, b)) for b in places]) for a in places]
        return values._like(columns, self._with_level(values._labels))

    @native
    def corr(self, other: Any = None, *, min_periods: int | None = 1, numeric_only: bool = False) -> Any:
        return self._covariances(other, None, min_periods, numeric_only)

    @native
    def cov(
        self, other: Any = None, *, min_periods: int | None = None, ddof: int = 1, numeric_only: bool = False
    ) -> Any:
        return self._covariances(other, 1 if ddof is None else ddof, min_periods, numeric_only)

    @native
    def value_counts(
        self,
        *,
        subset: Any = None,
        normalize: bool = False,
        sort: bool = True,
        ascending: bool = False,
        dropna: bool = True,
    ) -> Any:
        grouping, values, device = self._grouper, self._values, self._device
        require_that(not grouping.lacking and len(values) and grouping.sorts == self._options["sort"], "those groups")
        frame = values.to_frame(values.name) if self._is_series else values
        require_that(subset is None or (isinstance(subset, list) and all(map(frame._has, subset))), "that subset")
        places = [
            k for k, label in enumerate(frame) if label not in grouping.labels and (subset is None or label in subset)
        ]
        require_that(places and (subset is None or len(places) == len(subset)), "those columns")
        width, keys = len(grouping.keys), grouping.keys + [frame._columns[k] for k in places]
        names = grouping.names + ([values.name] if self._is_series else [frame._labels[k] for k in places])
        groups = _frame.Groups([each.data for each in keys], False, True)
        expands = grouping.expands + [each.kind is Kind.CATEGORY for each in keys[width:]]
        levels, counts = [each.take(groups.first_rows) for each in keys], groups.sizes()
        if any(expands):
            levels, slots = combinations(keys, expands, groups, False, True)
            counts = sizes_at(counts, slots)
            has_nulls = any(each.data.has_validity for each in keys)
            require_that(grouping.sorts or not all(expands) or not has_nulls, "missing categories")
        keeps: Any = xp.ones(counts.size, dtype=bool, device=device)
        for level in ([] if grouping.keeps_missing else levels[:width]) + (levels[width:] if dropna else []):
            keeps = keeps & is_present(level, device)
        order = [(each.data, False, False) for each in levels[:width]] if grouping.sorts else []
        order += [(_frame.Column(counts), not ascending, False)] if sort else []
        if any(expands) and not all(expands) and not grouping.sorts:
            order.append((_frame.Column(xp.argsort(observed_first(slots))), False, False))
        rows = _frame.sort_order(order) if order else counting(counts.size, device)
        rows = rows[keeps[rows]]
        levels, counts = [each.take(rows) for each in levels], counts[rows]
        if normalize:
            owners = _frame.Groups([each.data for each in levels[:width]], False, True)
            counts = counts / xp.maximum(sizes_at(owners.sums(_frame.Column(counts)), owners.numbers()), 1)
        require_that(
            self._options["as_index"] or self._table.ndim == 2 and self._table._labels.dtype == "str", "labels"
        )
        name = "proportion" if normalize else "count"
        column = _counts_like(values._column, counts) if self._is_series else Column.of(counts)
        result = Series._of(column, Index._from_levels(levels, names, device), name)
        if not self._options["as_index"]:
            require_that(None not in names and len({*names, name}) > len(names), "those names")
        return self._for_groups(result)


def _add_aggregate(name: str) -> None:
    def method(self: GroupBy, *arguments: Any, **options: Any) -> Any:
        return self._aggregated(name, _options_of(name, arguments, options))

    setattr(GroupBy, name, native(method, name))


for _name in _REDUCTIONS:
    if _name != "size":
        _add_aggregate(_name)
