"""Types of elements, which are NumPy's, and what the namespace says of itself."""

import dataclasses
import functools
from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import DTypeLike

from sateen._devices import Device, DeviceLike, devices
from sateen._native import Array

DType: TypeAlias = np.dtype[Any]
Number: TypeAlias = bool | int | float | complex
Shape: TypeAlias = int | Sequence[int]
Axes: TypeAlias = int | Sequence[int] | None

VERSIONS = ("2021.12", "2022.12", "2023.12", "2024.12", "2025.12")
_STANDARD = {
    name: np.dtype(name)
    for name in (
        "bool",
        *(f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)),
        *("float32", "float64", "complex64", "complex128"),
    )
}
_SUPPORTED = {**_STANDARD, "float16": np.dtype("float16")}


@functools.lru_cache(maxsize=256)
def _supported(dtype: DType) -> DType:
    if dtype.name not in _SUPPORTED:
        raise TypeError(f"arrays cannot hold {dtype}: their types are {', '.join(_SUPPORTED)}")
    return _SUPPORTED[dtype.name]


def as_dtype(dtype: DTypeLike | None, default: DTypeLike = float) -> DType:
    return _supported(np.dtype(default if dtype is None else dtype))


def optional_dtype(dtype: DTypeLike | None) -> DType | None:
    return None if dtype is None else as_dtype(dtype)


def as_shape(shape: Shape) -> tuple[int, ...]:
    return tuple(shape) if isinstance(shape, Sequence) else (shape,)


def _dtype_of(given: Array | DTypeLike) -> DType:
    return given.dtype if isinstance(given, Array) else as_dtype(given)


@dataclasses.dataclass(frozen=True)
class FloatInfo:
    bits: int
    eps: float
    max: float
    min: float
    smallest_normal: float
    dtype: DType


@dataclasses.dataclass(frozen=True)
class IntegerInfo:
    bits: int
    max: int
    min: int
    dtype: DType


def finfo(type: Array | DTypeLike, /) -> FloatInfo:
    info = np.finfo(_dtype_of(type))
    return FloatInfo(info.bits, float(info.eps), float(info.max), float(info.min), float(info.tiny), info.dtype)


def iinfo(type: Array | DTypeLike, /) -> IntegerInfo:
    info = np.iinfo(_dtype_of(type))
    return IntegerInfo(info.bits, info.max, info.min, _dtype_of(type))


def can_cast(from_: Array | DTypeLike, to: DTypeLike, /) -> bool:
    return bool(np.can_cast(_dtype_of(from_), as_dtype(to)))


def isdtype(dtype: DTypeLike, kind: DTypeLike | tuple[DTypeLike, ...]) -> bool:
    return np.isdtype(as_dtype(dtype), kind)


def result_type(*arrays_and_dtypes: Array | Number | DTypeLike) -> DType:
    return np.result_type(*(each.dtype if isinstance(each, Array) else each for each in arrays_and_dtypes))


class Info:
    """Every device takes every type."""

    def capabilities(self) -> dict[str, int]:
        return {"boolean indexing": True, "data-dependent shapes": True, "max dimensions": 64}

    def default_device(self) -> Device:
        return Device()

    def devices(self) -> tuple[Device, ...]:
        return tuple(devices())

    def default_dtypes(self, *, device: DeviceLike = None) -> dict[str, DType]:
        Device(device)
        defaults = {
            "real floating": "float64",
            "complex floating": "complex128",
            "integral": "int64",
            "indexing": "int64",
        }
        return {kind: _STANDARD[name] for kind, name in defaults.items()}

    def dtypes(self, *, device: DeviceLike = None, kind: str | tuple[str, ...] | None = None) -> dict[str, DType]:
        Device(device)
        return {name: dtype for name, dtype in _STANDARD.items() if kind is None or isdtype(dtype, kind)}


def __array_namespace_info__() -> Info:
    return Info()
