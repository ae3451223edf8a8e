"""pandas' `cut` and `qcut`. pandas names the bins, from the edges alone."""

from typing import Any

import numpy as np

from sateen import _frame
from sateen import array as xp
from sateen.frame._aggregation import is_integer
from sateen.frame._column import Column, Kind
from sateen.frame._decorators import native_function
from sateen.frame._fallback import call, pd, require_that
from sateen.frame._reductions import quantiles
from sateen.frame._series import Series
from sateen.frame._values import kept_where


def _binned(series: Series, edges: Any, model: Any, right: bool, includes_lowest: bool, retbins: bool) -> Any:
    values = series._column.values
    bounds = xp.asarray(np.asarray(edges), device=series._device, copy=True)
    codes = xp.searchsorted(bounds, values, side="left" if right else "right") - 1
    if includes_lowest:
        codes = xp.where(values == bounds[0], 0, codes)
    is_inside = (codes >= 0) & (codes < len(edges) - 1) & (values == values)
    if isinstance(model.dtype, pd.CategoricalDtype):
        require_that(len(model.dtype.categories) == len(edges) - 1 and model.dtype.ordered, "those labels")
        narrow = xp.where(is_inside, codes, 0).astype(model.cat.codes.dtype)
        column = Column(_frame.Column(narrow).masked(is_inside), model.dtype, Kind.CATEGORY)
    else:
        column = kept_where(Column.of(codes), is_inside)
    return (series._like([column]), edges) if retbins else series._like([column])


def _ends(x: Series) -> Any:
    require_that(x._column.kind is Kind.NUMBER and x.dtype.kind != "b" and x.count(), x.dtype)
    return pd.Series([x.min(), x.max()], dtype=x.dtype)


def _cut(
    x: Series,
    bins: Any,
    right: bool = True,
    labels: Any = None,
    retbins: bool = False,
    precision: int = 3,
    include_lowest: bool = False,
    duplicates: str = "raise",
) -> Any:
    require_that(is_integer(bins) or isinstance(bins, list | tuple | range | np.ndarray), "those bins")
    model, edges = pd.cut(_ends(x), bins, right, labels, True, precision, include_lowest, duplicates)
    return _binned(x, edges, model, right, include_lowest, retbins)


def _qcut(
    x: Series, q: Any, labels: Any = None, retbins: bool = False, precision: int = 3, duplicates: str = "raise"
) -> Any:
    shares = np.linspace(0, 1, q + 1) if is_integer(q) else np.asarray(q, float)
    if is_integer(q):  # A share that has no exact form is rounded up, so that a value on an edge is in the lower bin.
        shares = np.where(q * shares == np.arange(q + 1), shares, np.nextafter(shares, 1))
    ends = _ends(x)
    require_that(shares.ndim == 1 and ((shares >= 0) & (shares <= 1)).all() and x.dtype.char in "dl", "those quantiles")
    given = quantiles(x._column, list(shares), "linear")
    model, edges = pd.cut(ends, given, True, labels, True, precision, True, duplicates)
    return _binned(x, edges, model, True, True, retbins)


_native_cut, _native_qcut = native_function(_cut, "cut"), native_function(_qcut, "qcut")


def cut(x: Any, *arguments: Any, **options: Any) -> Any:
    return _native_cut(x, *arguments, **options) if isinstance(x, Series) else call(pd.cut, (x, *arguments), options)


def qcut(x: Any, *arguments: Any, **options: Any) -> Any:
    return _native_qcut(x, *arguments, **options) if isinstance(x, Series) else call(pd.qcut, (x, *arguments), options)
