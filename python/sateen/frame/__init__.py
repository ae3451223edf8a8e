"""pandas' API on any device: `import sateen.frame as pd`.

What is not native is done by pandas on the host, with one warning. SATEEN_FALLBACK=error forbids that.
"""

import inspect
from typing import Any

from sateen._devices import DeviceLike, ordinal_of
from sateen.frame import _arrow, _fallback, _index_types
from sateen.frame._asof import merge_asof
from sateen.frame._binning import cut, qcut
from sateen.frame._concatenation import concat
from sateen.frame._csv import read_csv, read_table
from sateen.frame._dataframe import DataFrame
from sateen.frame._fallback import FallbackError, FallbackWarning
from sateen.frame._files import read_parquet
from sateen.frame._index import Index
from sateen.frame._json_lines import read_json
from sateen.frame._merging import merge
from sateen.frame._parsing import to_datetime, to_numeric, to_timedelta
from sateen.frame._reshaping import crosstab, get_dummies, melt, pivot, pivot_table
from sateen.frame._series import Series

__all__ = [
    "DataFrame", "FallbackError", "FallbackWarning", "Index", "Series", "concat", "crosstab", "cut", "from_arrow",
    "from_pandas", "get_dummies", "isna", "isnull", "melt", "merge", "merge_asof", "notna", "notnull", "pivot",
    "pivot_table", "qcut", "read_csv", "read_json", "read_parquet", "read_table", "to_datetime", "to_numeric",
    "to_timedelta",
]  # fmt: skip

_pandas = _fallback.pd


def from_pandas(host: Any, device: DeviceLike = None) -> Any:
    """A copy of a pandas DataFrame, Series or Index, by default on the current device."""
    for theirs, ours in ((_pandas.DataFrame, DataFrame), (_pandas.Series, Series), (_pandas.Index, Index)):
        if isinstance(host, theirs):
            return ours._from_pandas(host, ordinal_of(device))
    raise TypeError(f"from_pandas takes pandas' DataFrame, Series or Index, not {type(host).__name__}")


def from_arrow(table: Any, device: DeviceLike = None) -> DataFrame:
    """Of any table with Arrow's C interface."""
    return _arrow.from_arrow(table, ordinal_of(device))


def isna(value: Any) -> Any:
    return value.isna() if isinstance(value, DataFrame | Series | Index) else _pandas.isna(value)


def notna(value: Any) -> Any:
    return value.notna() if isinstance(value, DataFrame | Series | Index) else _pandas.notna(value)


isnull, notnull = isna, notna


def __getattr__(name: str) -> Any:
    """pandas' other names. Its functions take and give our objects."""
    if name.startswith("_") or not hasattr(_pandas, name):
        raise AttributeError(f"module 'sateen.frame' has no attribute {name!r}")
    found = getattr(_pandas, name)
    if isinstance(found, type) and issubclass(found, _pandas.Index):
        return _index_types.stand_in(found)
    if not inspect.isfunction(found):
        return found

    def function(*arguments: Any, **options: Any) -> Any:
        if _fallback.holds_ours((arguments, options)):
            _fallback.report(name)
        return _fallback.call(found, arguments, options)

    return function
