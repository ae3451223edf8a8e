"""A table's statistics: one value for each column, or for each row."""

import functools
from collections.abc import Sequence
from typing import Any

import numpy as np

from sateen import _frame, _native
from sateen import array as xp
from sateen.frame import _aggregation
from sateen.frame._aggregation import AGGREGATES, aggregate
from sateen.frame._column import Column, Kind, counting, masked_dtype
from sateen.frame._decorators import native
from sateen.frame._fallback import Mistake, Unsupported, from_host, pd, require_that
from sateen.frame._table import Table, index_of, is_across
from sateen.frame._values import TEMPORAL, is_present, unified

_NAN = np.float64("nan")


def quantiles(column: Column, shares: Sequence[float], method: str) -> Any:
    """Of one of NumPy's numbers. It is sorted once, and only the values beside each quantile go to the host."""
    values = column.values
    known = xp.sort(values[values == values] if column.dtype.kind == "f" else values)
    if known.size == 0:
        return np.full(len(shares), np.nan)
    places = np.asarray(shares, float) * (known.size - 1)
    below = np.floor(places)
    rows = _native.upload(np.concatenate([below, np.ceil(places)]).astype("int64"), values._ordinal)
    low, high = known[rows].get().reshape(2, -1)
    if method in ("lower", "higher", "nearest"):
        return np.where(np.rint(places) > below if method == "nearest" else method == "higher", high, low)
    fractions = places - below if method == "linear" else np.where(places > below, 0.5, 0.0)
    low, high = low.astype(float), high.astype(float)
    with np.errstate(invalid="ignore", over="ignore"):
        gaps = high - low
        return np.where(fractions < 0.5, low + gaps * fractions, high - gaps * (1 - fractions))


def _quantiles_of_times(column: Column, shares: Sequence[float], method: str) -> list[Any]:
    device, count = column.data.device, int(column.data.presence().sum())
    if method in ("linear", "midpoint") or count == 0:
        return [reduced(column, "quantile", device, q=share, interpolation=method) for share in shares]
    # These are among the column's own, which a double may not hold.
    order = _frame.sort_order([(column.data, False, False)])
    return [column.item(int(order[int(k)])) for k in quantiles(Column.of(counting(count, device)), shares, method)]


def _of_numbers(column: Column, name: str) -> Any:
    """By the array's own reductions, where those are right, and otherwise nothing."""
    values, is_real = column.values, column.dtype.kind == "f"
    if name == "count":
        return np.int64((values == values).sum().item() if is_real else values.size)
    if name in ("min", "max", "sum", "mean") or (name in ("any", "all") and not is_real):
        result = getattr(values if is_real or name != "mean" else values.astype(float), name)()
        if (number := result.item()) == number:
            return result.dtype.type(number)
        if name in ("sum", "mean"):
            present = values == values
            total = column.dtype.type(_native.where(present, values, 0.0).sum().item())
            return total if name == "sum" else total / count if (count := present.sum().item()) else _NAN
    return None


def reduced(column: Column, name: str, device: int, **options: Any) -> Any:
    if len(column) == 0:  # There is nothing to move.
        return getattr(column.to_series(), name)(**options)
    if column.kind is Kind.NUMBER and not options and (found := _of_numbers(column, name)) is not None:
        return found
    if name == "nunique":
        return len(_frame.Groups([column.data], False, not options.get("dropna", True)))
    if name in ("any", "all"):
        require_that(column.kind is not Kind.CATEGORY and str(column.dtype) != "string", column.dtype)
    require_that(column.kind not in TEMPORAL or name != "sem", "times")
    return aggregate(_frame.Groups.whole(len(column), device), column, name, is_whole=True, **options).item()


def _across(columns: Sequence[Column], name: str, device: int) -> Column:
    require_that(columns, "no columns")
    if name == "count":
        return Column.of(sum((is_present(each, device) for each in columns[1:]), is_present(columns[0], device) + 0))
    columns = [each.require(Kind.NUMBER) for each in columns]
    if name in ("any", "all"):
        values = [each.values for each in columns]
        truths = [(each != 0) & (each == each) if name == "any" else each != 0 for each in values]
        return Column.of(functools.reduce(xp.logical_or if name == "any" else xp.logical_and, truths))
    values = [each.values for each in unified(columns)]
    is_real = values[0].dtype.kind == "f"
    if name in ("min", "max"):
        best = values[0]
        for each in values[1:]:
            best = xp.where((each < best if name == "min" else each > best) | (best != best), each, best)
        return Column.of(best)
    require_that(name in ("sum", "mean"), "rows")
    wide = values[0].dtype if is_real else float if name == "mean" else "uint64" if values[0].dtype.kind == "u" else int
    total = functools.reduce(
        xp.add, [xp.where(each == each, each, 0.0) if is_real else each.astype(wide) for each in values]
    )
    return Column.of(total if name == "sum" else total / _across(columns, "count", device).values.astype(wide))


def is_described(column: Column) -> bool:
    """By default."""
    return column.dtype.kind in "iufcm" or (column.kind is Kind.TIME and isinstance(column.dtype, np.dtype))


def percent_names(percentiles: Any) -> tuple[list[float], list[str]]:
    """For `describe`."""
    if percentiles is None:
        return [0.25, 0.5, 0.75], ["25%", "50%", "75%"]
    return sorted(percentiles), list(pd.Series([0.0]).describe(percentiles).index[4:-1])


def _description(table: Table, column: Column, shares: list[float], names: list[str]) -> Any:
    """A pandas Series."""
    device = table._device
    if len(column) == 0:
        return column.to_series().describe(shares)
    found = {"count": reduced(column, "count", device)}
    if column.dtype.kind not in "iufmM":
        groups = _frame.Groups([column.data], column.kind is Kind.CATEGORY, False)
        sizes, found["unique"] = groups.sizes(), len(groups)
        best = sizes.argmax().item() if len(groups) else None
        found["top"] = np.nan if best is None else column.item(groups.first_rows[best].item())
        found["freq"] = np.nan if best is None else sizes[best].item()
        return pd.Series(found, dtype=object if best is None else None)
    for name in ("mean",) if column.kind is Kind.TIME else ("mean", "std"):
        found[name] = reduced(column, name, device)
    found["min"] = reduced(column, "min", device)
    if column.kind is Kind.NUMBER:
        found |= zip(names, quantiles(column, shares, "linear"), strict=True)
    else:
        found |= {name: reduced(column, "quantile", device, q=share) for name, share in zip(names, shares, strict=True)}
    found["max"] = reduced(column, "max", device)
    return pd.Series(
        found, dtype=object if column.kind in TEMPORAL else float if column.kind is Kind.NUMBER else "Float64"
    )


class Reductions(Table):
    def _collected(self, found: list[Any], name: Any = None) -> Any:
        """A Series' one result, or a Series of a frame's."""
        raise NotImplementedError

    def _reduce(self, name: str, axis: Any = 0, numeric_only: bool = False, **options: Any) -> Any:
        table: Any = self._numeric() if numeric_only else self
        if len(self) == 0 and self.ndim == 2:  # There is nothing to move.
            axes = {} if name == "nunique" else {"axis": axis}
            return from_host(getattr(table._pandas(), name)(**axes, **options), self._device)
        if is_across(axis):
            if self.ndim == 1:
                raise Mistake("that axis")
            require_that(not options, "those arguments")
            return table._beside(_across(table._columns, name, self._device))
        is_nullable = self.ndim == 2 and any(each.kind is Kind.MASKED for each in table._columns)
        found = table._collected([reduced(each, name, self._device, **options) for each in table._columns])
        if is_nullable and name not in ("count", "nunique"):
            require_that(found._column.kind is Kind.NUMBER, "nullable columns")
            found = found.astype(masked_dtype(found.dtype))
        if axis is None and self.ndim == 2:
            require_that(name in ("any", "all", "min", "max", "sum"), "both axes")
            return found._reduce(name, **options)
        return found

    @native
    def count(self, *, axis: Any = 0, numeric_only: bool = False) -> Any:
        return self._reduce("count", axis, numeric_only)

    @native
    def nunique(self, *, dropna: bool = True) -> Any:
        return self._reduce("nunique", dropna=dropna)

    @native
    def quantile(
        self, q: Any = 0.5, *, interpolation: str = "linear", numeric_only: bool = False, method: str = "single"
    ) -> Any:
        table: Any = self._numeric() if numeric_only else self
        shares = list(q) if pd.api.types.is_list_like(q) else [q]
        is_known = interpolation in _frame.Interpolation.__members__
        if not is_known or not all(isinstance(each, int | float) and 0 <= each <= 1 for each in shares):
            raise Mistake("that quantile")
        if method != "single":
            is_whole_rows = method == "table" and interpolation in ("lower", "higher", "nearest") and self.ndim == 2
            require_that(is_whole_rows and pd.api.types.is_list_like(q) and table.size and shares, "that method")
            order = _frame.sort_order([(each.data, False, False) for each in table._columns])
            rows = order[quantiles(Column.of(counting(len(self), self._device)), shares, interpolation)]
            return table._take(rows)._with_index(index_of(pd.Index(shares, dtype=float), self._device))
        found = []
        for column in table._columns:
            if column.kind is Kind.NUMBER and column.dtype.kind != "b" and len(column):
                found.append(quantiles(column, shares, interpolation))
            elif column.kind in (Kind.STRING, Kind.CATEGORY) and self.ndim == 1 and len(column):
                raise (Mistake if column.kind is Kind.STRING else Unsupported)(column.dtype)
            else:
                require_that(column.kind in TEMPORAL and self.ndim == 1 and len(column) and shares, column.dtype)
                parts = _quantiles_of_times(column, shares, interpolation)
                found.append(pd.array(parts, dtype=column.dtype))
        require_that(found, "no columns")
        if not pd.api.types.is_list_like(q):
            return table._collected([each[0] for each in found], q)
        columns = [Column.from_pandas(pd.Series(each), self._device) for each in found]
        return table._like(columns, index_of(pd.Index(shares, dtype=float), self._device))

    @native
    def describe(self, percentiles: Any = None, include: Any = None, exclude: Any = None) -> Any:
        table: Any = self
        if self.ndim == 2 and include is None and exclude is None:
            places = [k for k, each in enumerate(self._columns) if is_described(each)]
            table = table._only(places) if places else table
        elif self.ndim == 2 and not (isinstance(include, str) and include == "all" and exclude is None):
            table = table.select_dtypes(include, exclude)
        require_that(table._columns, "no columns")
        shares, names = percent_names(percentiles)
        parts = [_description(table, each, shares, names) for each in table._columns]
        labels = parts[0].index
        if any(len(each) != len(labels) for each in parts):
            labels = pd.Index(list(dict.fromkeys(name for each in sorted(parts, key=len) for name in each.index)))
            parts = [each.reindex(labels) for each in parts]
        return table._like([Column.from_pandas(each, self._device) for each in parts], index_of(labels, self._device))

    def _labels_of_extremes(self, are_greatest: bool, skipna: bool, numeric_only: bool) -> Any:
        table: Any = self._numeric() if numeric_only else self
        if len(self) == 0:
            raise Mistake("no rows")
        rows = [_aggregation.extreme_rows(self._whole(), each, are_greatest, skipna) for each in table._columns]
        if self.ndim == 1:
            return self._index[rows[0].item()]
        require_that(rows, "no columns")
        found = self._index._take(xp.concat(rows))._series()
        return found._of(found._column, index_of(table._labels, self._device), None)

    @native
    def idxmax(self, *, skipna: bool = True, numeric_only: bool = False) -> Any:
        return self._labels_of_extremes(True, skipna, numeric_only)

    @native
    def idxmin(self, *, skipna: bool = True, numeric_only: bool = False) -> Any:
        return self._labels_of_extremes(False, skipna, numeric_only)

    @native
    def agg(self, func: Any = None) -> Any:
        def is_name(each: Any) -> bool:
            return isinstance(each, str) and each in AGGREGATES and each not in ("first", "last", "size")

        def of(series: Any, wanted: Any) -> Any:
            if is_name(wanted):
                return getattr(series, wanted)()
            require_that(isinstance(wanted, list) and wanted and all(map(is_name, wanted)), "a function")
            return pd.Series([getattr(series, each)() for each in wanted], wanted, name=series.name)

        if self.ndim == 1 or is_name(func):
            return from_host(of(self, func), self._device)
        require_that(self._labels.is_unique and self._labels.nlevels == 1 and self._columns, "those columns")
        wanted = func if isinstance(func, dict) else dict.fromkeys(self._labels, func)
        require_that(wanted and all(label in self._labels for label in wanted), "those labels")
        if all(map(is_name, wanted.values())):
            return from_host(pd.Series({label: of(self[label], each) for label, each in wanted.items()}), self._device)
        parts = {label: of(self[label], [each] if is_name(each) else each) for label, each in wanted.items()}
        return from_host(pd.concat(parts, axis=1, sort=False).rename_axis(columns=self._labels.name), self._device)

    aggregate = agg


def _add_reduction(name: str, spelling: str) -> None:
    def reduce(
        self: Reductions,
        *,
        axis: Any = 0,
        skipna: bool = True,
        numeric_only: bool = False,
        ddof: int | None = None,
        min_count: int = 0,
    ) -> Any:
        options: dict[str, Any] = {}
        if skipna is not True or ddof is not None or min_count:
            if not isinstance(skipna, bool) or (ddof is not None and name not in ("var", "std", "sem")):
                raise Mistake("those arguments")
            if min_count and name not in ("sum", "prod"):
                raise Unsupported("`min_count`")
            options = {"skipna": skipna} | ({} if ddof is None else {"ddof": ddof})
            options |= {"min_count": min_count} if min_count else {}
        return self._reduce(name, axis, numeric_only, **options)

    setattr(Reductions, spelling, native(reduce, spelling))


for _name in ("all", "any", "kurt", "max", "mean", "median", "min", "prod", "sem", "skew", "std", "sum", "var"):
    _add_reduction(_name, _name)
_add_reduction("prod", "product")
_add_reduction("kurt", "kurtosis")
