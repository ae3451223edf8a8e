"""pandas' API on any device: `import sateen.frame as pd`.

What is not native is done by pandas on the host, with one warning. SATEEN_FALLBACK=error forbids that.
"""

import inspect
import re
import sys
import types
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


class _Helpers:
    """One of pandas' modules whose functions need the host by their nature."""

    def __init__(self, module: types.ModuleType) -> None:
        self._module = module

    def __getattr__(self, name: str) -> Any:
        found = getattr(self._module, name)
        if not inspect.isfunction(found):
            return found
        return lambda *arguments, **options: _fallback.call(found, arguments, options)


def _with_variables(text: str, options: dict[str, Any], caller: types.FrameType) -> dict[str, Any]:
    """For `eval`, which would look for them in this module."""
    known = {**(options.get("global_dict") or caller.f_globals), **(options.get("local_dict") or caller.f_locals)}
    used = {name: known[name] for name in re.findall(r"\w+", text) if name in known}
    return options | {"local_dict": used, "global_dict": {}}


def __getattr__(name: str) -> Any:
    """pandas' other names. Its functions take and give our objects."""
    if (name.startswith("_") and name != "__version__") or not hasattr(_pandas, name):
        raise AttributeError(f"module 'sateen.frame' has no attribute {name!r}")
    found = getattr(_pandas, name)
    if isinstance(found, type) and issubclass(found, _pandas.Index | _pandas.Categorical):
        return _index_types.stand_in(found)
    if name in ("plotting", "testing"):
        return _Helpers(found)
    if not inspect.isfunction(found):
        return found

    def function(*arguments: Any, **options: Any) -> Any:
        if name == "eval" and arguments:
            options = _with_variables(str(arguments[0]), options, sys._getframe(1 + options.pop("level", 0)))
        if _fallback.holds_ours((arguments, options)):
            _fallback.report(name)
        return _fallback.call(found, arguments, options)

    return function
