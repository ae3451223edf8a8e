"""Finding and replacing values, missing ones above all, and converting them."""

import datetime
import functools
import operator
from collections.abc import Callable
from typing import Any, Self

import numpy as np

from sateen import _frame
from sateen import array as xp
from sateen._native import Array
from sateen.frame import _aggregation, _arithmetic
from sateen.frame._alignment import column_for, line_of
from sateen.frame._column import Column, Kind, counting, is_same_dtype
from sateen.frame._decorators import native
from sateen.frame._fallback import NO_DEFAULT, Mistake, Unsupported, pd, require_that
from sateen.frame._index import Index
from sateen.frame._table import Table
from sateen.frame._values import (
    TEMPORAL,
    are_equal,
    has_missing,
    is_in,
    is_missing_value,
    is_present,
    replaced,
    take_if_found,
)

_NO_TIME = ("nan", "nat", "now", "today")


def _members(column: Column, others: Column) -> Array:
    device = column.data.device
    if len(others) == 0:
        return xp.zeros(len(column), dtype=bool, device=device)
    if column.kind is Kind.CATEGORY and not has_missing(others) and len(column.dtype.categories):
        found = _members(Column.from_pandas(column.dtype.categories, device), others)
        codes = xp.where(is_present(column, device), column.values, -1)
        return _frame.Column(found).gather(codes, False).values
    is_text = [each.kind is Kind.STRING for each in (column, others)]
    if any(is_text) and (column.is_numeric or others.is_numeric) and not has_missing(others):
        return xp.zeros(len(column), dtype=bool, device=device)
    require_that(column.kind is not Kind.MASKED or not has_missing(others), "missing values")
    return is_in(column, others)


def _filled(column: Column, value: Any) -> Column:
    present = column.present()
    return column if present is None else replaced(column, present, value)


def _equal_to(column: Column, value: Any) -> Array | None:
    """Nothing if the column cannot hold such a value."""
    is_plain = isinstance(value, str | float) or _aggregation.is_integer(value)
    if column.kind in TEMPORAL and isinstance(value, str):
        require_that(not any(map(str.isdigit, value)) and value.lower() not in _NO_TIME, "text that may be a time")
    if is_plain and value == value and (column.kind in TEMPORAL or column.dtype == bool):
        return None
    require_that(column.kind in (Kind.NUMBER, Kind.STRING) and column.dtype.kind != "b", column.dtype)
    if isinstance(value, float) and value != value:
        return None if (present := column.present()) is None else ~present
    require_that(is_plain, "that value")
    if isinstance(value, str) != (column.kind is Kind.STRING):
        return None
    return _arithmetic.apply("eq", column, value).flags()


def _substituted(column: Column, pairs: list[tuple[Any, Any]]) -> Column:
    result = column
    for old, new in pairs:
        if (flags := _equal_to(column, old)) is not None:
            require_that(pd.api.types.is_scalar(new) and (isinstance(new, float) or not is_missing_value(new)), "None")
            result = replaced(result, ~flags, new)
    return result


class Replacing(Table):
    def _by_label(self, given: Any, function: Callable[[Column, Any], Column], name: str, **options: Any) -> Self:
        """With one argument for all columns, or a dictionary that has some columns' own."""
        if not isinstance(given, dict):
            return self._by_column(lambda each: function(each, given), name, given, **options)
        require_that(self.ndim == 2 and self._labels.nlevels == 1, "a dictionary")

        def changed(column: Column, own: Any) -> Column:
            return self._of_column(column, lambda each: function(each, own), name, own, **options)

        pairs = zip(self._columns, self._labels, strict=True)
        return self._like([changed(each, given[label]) if label in given else each for each, label in pairs])

    @native
    def astype(self, dtype: Any, *, errors: str = "raise") -> Self:
        if errors not in ("raise", "ignore"):
            raise Mistake("that `errors`")
        dtype = dtype.to_dict() if isinstance(dtype, pd.Series) else dtype
        if isinstance(dtype, dict) and self.ndim == 2 and not all(label in self._labels for label in dtype):
            raise Mistake("labels that no column has")

        def converted(column: Column, wanted: Any) -> Column:
            try:
                return _arithmetic.converted(column, wanted, self._device)
            except (TypeError, ValueError):
                require_that(errors == "raise", "values that do not convert")
                raise

        return self._by_label(dtype, converted, "astype", errors=errors)

    @native
    def isna(self) -> Self:
        return self._map(lambda each: Column.of(~is_present(each, self._device)))

    @native
    def notna(self) -> Self:
        return self._map(lambda each: Column.of(is_present(each, self._device)))

    isnull, notnull = isna, notna

    @native
    def fillna(self, value: Any) -> Self:
        value = self._own(value)
        if isinstance(value, Table) and (self.ndim, value.ndim) == (2, 1):
            require_that(value._index.is_unique, "labels that repeat")
            value = value.to_dict()
        require_that(isinstance(value, dict) or pd.api.types.is_scalar(value) or self.ndim == 1, "that value")

        def filled(column: Column, own: Any) -> Column:
            if pd.api.types.is_scalar(own):
                return _filled(column, own)
            require_that(isinstance(own, Table) and own.ndim == 1, "that value")
            return _filled(column, column_for(own, self._index))

        return self._by_label(value, filled, "fillna")

    def _carried(self, name: str, limit: int | None) -> Self:
        def carried(column: Column) -> Column:
            if column.present() is None:
                return column
            return take_if_found(column, _aggregation.filling_rows(self._whole(), column, name == "bfill", limit, True))

        return self._by_column(carried, name, limit=limit)

    @native
    def ffill(self, *, limit: int | None = None) -> Self:
        return self._carried("ffill", limit)

    @native
    def bfill(self, *, limit: int | None = None) -> Self:
        return self._carried("bfill", limit)

    @native
    def interpolate(self) -> Self:
        require_that(self.size and all(each.kind is Kind.NUMBER for each in self._columns), "those types")
        whole, places = self._whole(), counting(len(self), self._device)

        def interpolated(column: Column) -> Column:
            if column.dtype.kind != "f":
                return column
            values = column.values.astype(float, copy=False)
            require_that(not xp.isinf(values).any(), "infinities")
            before, after = (whole.filling_rows(column.data, looks_ahead) for looks_ahead in (False, True))
            start, end = (_frame.Column(values).gather(rows, True).values for rows in (before, after))
            between = (end - start) / (after - before) * (places - before) + start
            return Column.of(xp.where(after > before, between, start).astype(column.dtype, copy=False))

        return self._map(interpolated)

    def _valid_label(self, is_last: bool) -> Any:
        require_that(self.size, "an empty table")
        found = functools.reduce(operator.or_, (is_present(each, self._device) for each in self._columns))
        row = self._whole().end_rows(_frame.Column(found).masked(found), is_last).item()
        return None if row < 0 else self._index[row]

    @native
    def first_valid_index(self) -> Any:
        return self._valid_label(False)

    @native
    def last_valid_index(self) -> Any:
        return self._valid_label(True)

    @native
    def combine_first(self, other: Any) -> Self:
        pairs = list(zip(self._columns, self._alike(self._own(other)), strict=True))
        require_that(all(is_same_dtype(a.dtype, b.dtype) for a, b in pairs), "other types")
        return self._like([_filled(a, b) for a, b in pairs])

    @native
    def equals(self, other: Any) -> bool:
        other = self._own(other)
        if not isinstance(other, Table) or other.shape != self.shape or not other._index._is_like(self._index):
            return False
        if self.ndim == 2 and not other._labels.equals(self._labels):
            return False
        pairs = zip(self._columns, other._columns, strict=True)
        return all(a.dtype == b.dtype and are_equal(a, b).all() for a, b in pairs)

    def _alike(self, other: Any) -> list[Column]:
        """Of a table with the same labels."""
        is_alike = isinstance(other, Table) and other.ndim == self.ndim and other._index._is_like(self._index)
        require_that(is_alike and (self.ndim == 1 or other._labels.equals(self._labels)), "other labels")
        return other._columns  # type: ignore[no-any-return]

    def _where(self, cond: Any, other: Any, keeps_if: bool) -> Self:
        cond, other = (self._own(each(self) if callable(each) else each) for each in (cond, other))
        if self.ndim == 1 and not isinstance(cond, Table):
            conditions = [line_of(cond, self._device)]
            require_that(len(conditions[0]) == len(self), "a condition of another length")
        elif self.ndim == 2 and isinstance(cond, Table) and cond.ndim == 1 and cond._index._is_like(self._index):
            conditions = cond._columns * len(self._columns)
        else:
            conditions = self._alike(cond)
        others: list[Any]
        if other is NO_DEFAULT or pd.api.types.is_scalar(other):
            others = [np.nan if other is NO_DEFAULT else other] * len(self._columns)
        else:
            require_that(not isinstance(other, list | tuple) or len(other) == len(self), "values of another length")
            others = [column_for(other, self._index)] if self.ndim == 1 else self._alike(other)
        columns = []
        for column, condition, each in zip(self._columns, conditions, others, strict=True):
            require_that(not has_missing(condition), "a condition with missing values")
            columns.append(replaced(column, condition.flags() if keeps_if else ~condition.flags(), each))
        return self._like(columns)

    @native
    def where(self, cond: Any, other: Any = NO_DEFAULT) -> Self:
        return self._where(cond, other, True)

    @native
    def mask(self, cond: Any, other: Any = NO_DEFAULT) -> Self:
        return self._where(cond, other, False)

    @native
    def replace(self, to_replace: Any = None, value: Any = NO_DEFAULT) -> Self:
        def pairs_of(old: Any, new: Any) -> list[tuple[Any, Any]]:
            if new is NO_DEFAULT:
                require_that(type(old) is dict, "those arguments")
                return list(old.items())
            olds = old if isinstance(old, list) else [old]
            news = new if isinstance(new, list) and isinstance(old, list) else [new] * len(olds)
            require_that(len(olds) == len(news) and all(map(pd.api.types.is_scalar, olds + news)), "those arguments")
            return list(zip(olds, news, strict=True))

        if type(to_replace) is dict and any(isinstance(each, dict) for each in to_replace.values()):
            require_that(value is NO_DEFAULT and all(type(each) is dict for each in to_replace.values()), "that value")
            return self._by_label(to_replace, lambda each, own: _substituted(each, pairs_of(own, value)), "replace")
        pairs = pairs_of(to_replace, value)
        return self._by_column(lambda each: _substituted(each, pairs), "replace", to_replace, value)

    @native
    def isin(self, values: Any) -> Self:
        if not pd.api.types.is_list_like(values):
            raise Mistake("what is no list")
        values = self._own(values)
        if isinstance(values, set | frozenset | list | tuple):
            kinds = {type(each) for each in values}
            require_that(len(kinds) < 2 or kinds <= {int, float} or kinds == {str, float}, "values of several types")
            are_days = kinds == {datetime.date} and all(each.kind is Kind.TIME for each in self._columns)
            values = [pd.Timestamp(each) for each in values] if are_days else list(values)
        elif self.ndim == 2 and not isinstance(values, Index | np.ndarray):
            raise Unsupported("labelled values")
        others = line_of(values, self._device)

        def members(column: Column) -> Column:
            flags = _members(column, others)
            if column.kind is Kind.MASKED:
                return Column(_frame.Column(flags), pd.BooleanDtype(), Kind.MASKED)
            return Column.of(flags)

        return self._map(members)
