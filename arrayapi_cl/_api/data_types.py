"""Data type functions."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import ml_dtypes
import numpy as np

from .._array import Array
from .._array.operands import as_array
from .._core.dtypes import (
    FORMATS,
    KINDS,
    PYTHON_SCALARS,
    DType,
    as_dtype,
    demote_unsupported_dtype,
    get_kind,
    get_real_dtype,
    promote,
)
from .._runtime import Device, as_device
from .conversion import asarray
from .keywords import Casting

__all__ = ["astype", "can_cast", "finfo", "iinfo", "isdtype", "result_type"]


@dataclass(frozen=True)
class FloatInfo:
    bits: int
    eps: float
    max: float
    min: float
    smallest_normal: float
    tiny: float
    resolution: float
    dtype: DType
    epsneg: float
    precision: int
    nmant: int
    nexp: int
    iexp: int
    minexp: int
    maxexp: int
    machep: int
    negep: int
    _device: Device | None = field(repr=False, compare=False)

    @property
    def smallest_subnormal(self) -> float:
        """The smallest positive value on the device. A property, so that `finfo` itself opens no device."""
        flushes = as_device(self._device).flushes_subnormals(self.dtype)
        return self.smallest_normal if flushes else float(ml_dtypes.finfo(self.dtype).smallest_subnormal)


class IntegerInfo(NamedTuple):
    bits: int
    max: int
    min: int
    dtype: DType


def _get_dtype(value: Any) -> DType:
    """Of an array, a scalar or a dtype specifier."""
    if type(value) in PYTHON_SCALARS:
        return as_dtype(type(value))
    return as_dtype(value.dtype if isinstance(value, Array | np.ndarray | np.generic) else value)


def astype(x: Array, dtype: Any, /, *, copy: bool = True, device: Device | None = None) -> Array:
    """`x` converted to `dtype`. With `copy=False`, `x` itself if nothing changes."""
    return asarray(as_array(x), dtype=as_dtype(dtype), device=device, copy=copy or None)


def can_cast(from_: Any, to: Any, casting: Casting = "safe") -> bool:
    """Whether `casting` allows a cast of `from_` to `to`; by default, whether `from_` promotes to `to`."""
    return bool(np.can_cast(from_.dtype if type(from_) is Array else from_, to, casting))


def finfo(dtype: Any) -> FloatInfo:
    """The limits of a floating dtype, or of an array's, as Python numbers."""
    device = dtype.device if isinstance(dtype, Array) else None
    dtype = get_real_dtype(_get_dtype(dtype))
    info, types = ml_dtypes.finfo(dtype), FloatInfo.__annotations__
    limits = {
        name: convert(getattr(info, name)) for name, convert in types.items() if convert in (int, float)
    }
    return FloatInfo(dtype=dtype, _device=device, **limits)


def iinfo(int_type: Any) -> IntegerInfo:
    """The limits of an integer dtype, or of an array's."""
    dtype = _get_dtype(int_type)
    info = ml_dtypes.iinfo(dtype)
    return IntegerInfo(info.bits, int(info.max), int(info.min), dtype)


def isdtype(dtype: Any, kind: Any) -> bool:
    """Whether `dtype` is a given dtype, is of a named kind such as "integral", or matches any in a tuple."""
    if isinstance(kind, tuple):
        return any(isdtype(dtype, each) for each in kind)
    if isinstance(kind, type) and issubclass(kind, np.dtype):
        return isinstance(np.dtype(dtype), kind)
    if not isinstance(kind, str):
        return bool(np.dtype(dtype) == np.dtype(kind))
    if kind not in KINDS:
        raise ValueError(f"kind must be a dtype or one of {', '.join(map(repr, KINDS))}, not {kind!r}")
    dtype = np.dtype(dtype)
    return (get_kind(dtype) if dtype in FORMATS else dtype.kind) in KINDS[kind]


def result_type(*arrays_and_dtypes: Any) -> DType:
    """The dtype that these arrays, dtypes and scalars promote to."""
    types: list[Any] = [
        type(each) if type(each) in PYTHON_SCALARS else _get_dtype(each) for each in arrays_and_dtypes
    ]
    arrays = [each for each in arrays_and_dtypes if type(each) is Array]
    return demote_unsupported_dtype(promote(*types), all(x.device.fp64 for x in arrays))
