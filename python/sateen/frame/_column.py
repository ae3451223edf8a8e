"""A column of the engine's with its pandas dtype, and its passage to and from the host."""

import enum
import functools
import itertools
from collections.abc import Sequence
from typing import Any

import numpy as np

from sateen import _frame, _native
from sateen import array as xp
from sateen._native import Array
from sateen.frame._fallback import Unsupported, pd, require_that

MASKED_ARRAYS = {
    "b": pd.arrays.BooleanArray,
    "i": pd.arrays.IntegerArray,
    "u": pd.arrays.IntegerArray,
    "f": pd.arrays.FloatingArray,
}
STRING = pd.StringDtype(na_value=np.nan)
_PLAIN_DTYPES: dict[type, Any] = {bool: np.dtype(bool), int: np.dtype(int), float: np.dtype(float), str: STRING}
_NAT = np.iinfo("int64").min


class Kind(enum.Enum):
    NUMBER = "NumPy's numbers and booleans, of which only a float can be missing"
    MASKED = "the nullable numbers and booleans"
    STRING = "strings"
    TIME = "timestamps"
    DURATION = "durations"
    CATEGORY = "categories"
    HOST = "any other dtype, which stays with pandas"


def kind_of(dtype: Any) -> Kind:
    if isinstance(dtype, np.dtype):
        if dtype.kind in "mM":
            return Kind.TIME if dtype.kind == "M" else Kind.DURATION
        return Kind.NUMBER if dtype.kind in "biu" or dtype.char in "fd" else Kind.HOST
    if isinstance(dtype, pd.StringDtype | pd.CategoricalDtype):
        return Kind.STRING if isinstance(dtype, pd.StringDtype) else Kind.CATEGORY
    if isinstance(dtype, pd.DatetimeTZDtype):
        return Kind.TIME
    return Kind.MASKED if dtype.construct_array_type() in MASKED_ARRAYS.values() else Kind.HOST


@functools.cache
def masked_dtype(dtype: np.dtype[Any]) -> Any:
    return pd.api.types.pandas_dtype("boolean" if dtype.kind == "b" else dtype.name.capitalize().replace("Ui", "UI"))


def _upload(host: Any, device: int) -> Array:
    return _native.upload(np.ascontiguousarray(host), device)


def _validity(are_missing: Any, device: int) -> Array | None:
    if not are_missing.any():
        return None
    packed = np.packbits(~are_missing, bitorder="little")
    return _upload(np.pad(packed, (0, -packed.size % 4)).view("uint32"), device)


def _strings_from(host: Any, device: int) -> _frame.Column:
    import pyarrow as pa

    strings = pa.array(host).cast(pa.large_string())
    strings = strings.combine_chunks() if isinstance(strings, pa.ChunkedArray) else strings
    offsets = np.frombuffer(strings.buffers()[1] or bytes(8), "int64", len(strings) + 1, 8 * strings.offset)
    letters = np.frombuffer(strings.buffers()[2] or b"", "uint8")[offsets[0] : offsets[-1]]
    validity = _validity(np.asarray(strings.is_null()), device) if strings.null_count else None
    return _frame.Column(_upload(letters, device), validity, _upload(offsets - offsets[0], device))


class Column:
    """It is never changed."""

    __slots__ = ("_data", "dtype", "kind")

    def __init__(self, data: Any, dtype: Any, kind: Kind | None = None) -> None:
        self._data, self.dtype, self.kind = data, dtype, kind or kind_of(dtype)

    @classmethod
    def of(cls, values: Array) -> "Column":
        return cls(_frame.Column(values), values.dtype, Kind.NUMBER)

    @classmethod
    def from_pandas(cls, holder: Any, device: int) -> "Column":
        """Of a Series or an Index."""
        dtype, host = holder.dtype, holder.array
        kind = kind_of(dtype)
        if kind is Kind.HOST:
            return cls(holder.to_numpy(copy=True) if isinstance(dtype, np.dtype) else host.copy(), dtype, kind)
        if kind is Kind.STRING:
            return cls(_strings_from(host, device), dtype, kind)
        if kind is Kind.NUMBER:
            values = holder.to_numpy()
            return cls.of(_upload(values if dtype.isnative else values.astype(dtype.newbyteorder("=")), device))
        if kind is Kind.MASKED:
            values = host.to_numpy(dtype.numpy_dtype, na_value=False)
        else:
            values = host.codes if kind is Kind.CATEGORY else host.asi8
        missing = host.isna()
        values = np.where(missing, values.dtype.type(0), values) if missing.any() else values
        return cls(_frame.Column(_upload(values, device), _validity(missing, device)), dtype, kind)

    def to_pandas(self) -> Any:
        """An array for a Series to hold, with the dtype given too."""
        if self.kind is Kind.HOST:
            return self._data.copy()
        if self.kind is Kind.STRING:
            return self.dtype.__from_arrow__(self._to_arrow_strings())
        if self.kind is Kind.NUMBER:
            return self.values.get()
        values, present = self.values.get(), self.present()
        missing = np.zeros(len(self), bool) if present is None else ~present.get()
        if self.kind is Kind.MASKED:
            return MASKED_ARRAYS[values.dtype.kind](values, missing)
        values[missing] = -1 if self.kind is Kind.CATEGORY else _NAT
        if self.kind is Kind.CATEGORY:
            return pd.Categorical.from_codes(values, dtype=self.dtype, validate=False)
        if isinstance(self.dtype, np.dtype):
            return values.view(self.dtype)
        return pd.array(values.view(self.dtype.base)).tz_localize("UTC").tz_convert(self.dtype.tz)

    def _to_arrow_strings(self) -> Any:
        import pyarrow as pa

        offsets, validity = self._data.offsets.get(), self._data.validity
        letters = pa.py_buffer(self._data.values[offsets[0] : offsets[-1]].get())
        bits = None if validity is None else pa.py_buffer(validity.get())
        return pa.LargeStringArray.from_buffers(len(self), pa.py_buffer(offsets - offsets[0]), letters, bits)

    def to_series(self, index: Any = None, name: Any = None) -> Any:
        return pd.Series(self.to_pandas(), index=index, name=name, dtype=self.dtype, copy=False)

    def item(self, row: int = 0) -> Any:
        if self.kind is Kind.NUMBER:
            return self.dtype.type(self.values[row].item())
        if self.kind is Kind.HOST:
            return self._data[row]
        one = self.slice(row, 1)
        if one.data.has_validity and not one.data.presence().item():
            return pd.NaT if self.kind in (Kind.TIME, Kind.DURATION) else self.dtype.na_value
        if self.kind is Kind.STRING:
            start, end = one._data.offsets.tolist()
            return one._data.values[start:end].get().tobytes().decode()
        if self.kind is Kind.CATEGORY:
            return self.dtype.categories[one.values.item()]
        value = one.to_pandas()[0]
        if isinstance(value, np.datetime64 | np.timedelta64):
            return pd.Timestamp(value) if self.kind is Kind.TIME else pd.Timedelta(value)
        return pd.NA if self.kind is Kind.MASKED and pd.isna(value) else value

    def __len__(self) -> int:
        return len(self._data)

    def require(self, *kinds: Kind) -> "Column":
        if self.kind not in kinds:
            raise Unsupported(self.dtype)
        return self

    @property
    def data(self) -> _frame.Column:
        if self.kind is Kind.HOST:
            raise Unsupported(self.dtype)
        return self._data  # type: ignore[no-any-return]

    @property
    def values(self) -> Array:
        """The numbers, ticks or codes. One that is missing may be anything."""
        if self.kind is Kind.STRING:
            raise Unsupported(self.dtype)
        return self.data.values

    @property
    def nbytes(self) -> int:
        if self.kind is Kind.HOST:
            return int(self._data.nbytes)
        data = self.data
        validity = 0 if data.validity is None else (len(self) + 7) // 8
        if data.offsets is None:
            return data.values.nbytes + validity
        return int((data.offsets[-1] - data.offsets[0]).item()) + data.offsets.nbytes + validity

    @property
    def is_numeric(self) -> bool:
        return self.kind in (Kind.NUMBER, Kind.MASKED)

    def present(self) -> Array | None:
        """Nothing if none can be missing."""
        return self.data.presence() if self.data.has_validity or self.dtype.kind == "f" else None

    def flags(self) -> Array:
        """Of a column of booleans, where a missing one is false."""
        if self.dtype.kind != "b" or not self.is_numeric:
            raise Unsupported(f"a mask of {self.dtype}")
        present = self.present()
        return self.values if present is None else self.values & present

    def like(self, data: _frame.Column) -> "Column":
        return Column(data, self.dtype, self.kind)

    def with_values(self, values: Array) -> "Column":
        """Numbers that are missing where these are, with a nullable dtype if these have one."""
        if self.kind is Kind.MASKED:
            data = _frame.Column(values, self.data.validity)
            data = data.masked(self.data.presence()) if self.dtype.kind == "f" else data
            return Column(data, masked_dtype(values.dtype), Kind.MASKED)
        present = self.present() if self.kind is not Kind.NUMBER else None
        return Column.of(values if present is None or present.all() else xp.where(present, values, np.float64("nan")))

    def take(self, rows: Array, may_miss: bool = False) -> "Column":
        """A row of -1 is missing, for which NumPy's integers become floats, and its booleans objects."""
        if self.kind is Kind.HOST or (may_miss and self.kind is Kind.NUMBER and self.dtype.kind == "b"):
            host = self._data if self.kind is Kind.HOST else self.to_pandas()
            take = functools.partial(pd.api.extensions.take, host) if isinstance(host, np.ndarray) else host.take
            taken = take(rows.get(), allow_fill=may_miss)
            return Column.from_pandas(pd.Series(taken, dtype=taken.dtype, copy=False), rows._ordinal)
        if may_miss and self.kind is Kind.NUMBER and self.dtype.kind != "f":
            return Column.of(self.values.astype(float)).take(rows, True)
        return self.like(self._data.gather(rows, may_miss))

    def slice(self, first: int, count: int) -> "Column":
        return self.like(
            self._data[first : first + count] if self.kind is Kind.HOST else self._data.slice(first, count)
        )

    def decoded(self) -> "Column":
        """Categories as what they stand for."""
        if self.kind is not Kind.CATEGORY:
            return self
        present = self.present()
        misses = present is not None and not present.all()
        codes = xp.where(present, self.values, -1) if present is not None and misses else self.values
        return Column.from_pandas(self.dtype.categories, self.data.device).take(codes, misses)


def scalar_column(value: Any, device: int, dtype: Any = None) -> Column:
    """One row. With a dtype, that must hold the value as it is."""
    plain = _PLAIN_DTYPES.get(type(value))
    if plain is not None and (dtype is None or dtype == plain):
        if plain is STRING:
            return Column(_frame.string_of(value, device), STRING, Kind.STRING)
        if type(value) is not int or abs(value) < 2**63:
            return Column.of(_native.full(1, value, plain, device))
    require_that(pd.api.types.is_scalar(value), f"a {type(value).__name__}")
    if dtype is None:
        return Column.from_pandas(pd.Series([value]), device)
    holder = pd.Series([None if kind_of(dtype) is not Kind.NUMBER else dtype.type(0)], dtype=dtype)
    try:
        holder.iloc[0] = value
    except (TypeError, ValueError, OverflowError):
        raise Unsupported(f"{value!r} among {dtype}") from None
    if holder.dtype != dtype:
        raise Unsupported(f"{value!r} among {dtype}")
    return Column.from_pandas(holder, device)


def taken(columns: Sequence[Column], rows: Array, may_miss: bool = False) -> list[Column]:
    """What each column's `take` gives, in less time."""
    keep_types = [
        each.kind is not Kind.HOST and not (may_miss and each.kind is Kind.NUMBER and each.dtype.kind != "f")
        for each in columns
    ]
    found = iter(_frame.gather([each._data for each in itertools.compress(columns, keep_types)], rows, may_miss))
    return [
        each.like(next(found)) if keeps_type else each.take(rows, may_miss)
        for each, keeps_type in zip(columns, keep_types, strict=True)
    ]


def repeated(row: Column, count: int, device: int) -> Column:
    if row.kind is Kind.NUMBER:
        return Column.of(_native.broadcast_to(row.values, count).copy())
    return row.take(xp.zeros(count, dtype="int64", device=device))


def is_same_dtype(a: Any, b: Any) -> bool:
    """Unordered categories are equal to pandas in any order, but their codes are not."""
    if a is not b and isinstance(a, pd.CategoricalDtype) and isinstance(b, pd.CategoricalDtype):
        own, other = a.categories, b.categories
        return bool(a.ordered == b.ordered and own.dtype == other.dtype and own.equals(other))
    return bool(a is b or (type(a) is type(b) or isinstance(a, np.dtype) and isinstance(b, np.dtype)) and a == b)


def of_one_dtype(columns: Sequence[Column]) -> list[Column]:
    if all(is_same_dtype(each.dtype, columns[0].dtype) for each in columns):
        return list(columns)
    if not all(each.kind is Kind.NUMBER and each.dtype.kind != "b" for each in columns):
        raise Unsupported(" with ".join(sorted({str(each.dtype) for each in columns})))
    dtype = np.result_type(*(each.dtype for each in columns))
    return [Column.of(each.values.astype(dtype, copy=False)) for each in columns]


def concatenated(columns: Sequence[Column]) -> Column:
    columns = of_one_dtype(columns)
    return columns[0].like(_frame.concatenate([each.data for each in columns]))


def chosen(flags: Array, a: Column, b: Column) -> Column:
    """`a` where a flag is set, and otherwise `b`, which may have one row for all."""
    a, b = of_one_dtype([a, b])
    if a.kind is Kind.NUMBER:
        return Column.of(xp.where(flags, a.values, b.values))
    rows = xp.arange(len(a), device=flags.device)
    return concatenated([a, b]).take(xp.where(flags, rows, rows + len(a) if len(b) == len(a) else len(a)))


def counting(count: int, device: int) -> Array:
    return _native.progression(0, 1, count, _PLAIN_DTYPES[int], device)


def rows_where(flags: Array) -> Array:
    return _native.nonzero(flags)[0]


def flags_at(rows: Array, count: int) -> Array:
    flags = xp.zeros(count, dtype=bool, device=rows.device)
    flags[rows] = True
    return flags
