"""The dtypes, which are plain `numpy.dtype` objects, and how they promote."""

from functools import cache
from typing import Any, NamedTuple

import ml_dtypes
import numpy as np

type DType = np.dtype[Any]
type Scalar = bool | int | float | complex

bool_: DType = np.dtype("bool")
int8: DType = np.dtype("int8")
int16: DType = np.dtype("int16")
int32: DType = np.dtype("int32")
int64: DType = np.dtype("int64")
uint8: DType = np.dtype("uint8")
uint16: DType = np.dtype("uint16")
uint32: DType = np.dtype("uint32")
uint64: DType = np.dtype("uint64")
float32: DType = np.dtype("float32")
float64: DType = np.dtype("float64")
complex64: DType = np.dtype("complex64")
complex128: DType = np.dtype("complex128")
float16: DType = np.dtype("float16")
bfloat16: DType = np.dtype(ml_dtypes.bfloat16)
float8_e4m3fn: DType = np.dtype(ml_dtypes.float8_e4m3fn)
int4: DType = np.dtype(ml_dtypes.int4)


class Format(NamedTuple):
    """How a dtype appears in a kernel."""

    dtype: DType
    kind: str  # NumPy's letter: b, i, u, f or c
    c_type: str  # of one component, for complex dtypes
    wide: DType | None = None  # if set, kernels hold the bare bits, and compute in this dtype


FORMATS = {
    row.dtype: row
    for row in (
        Format(bool_, "b", "char"),
        Format(int8, "i", "char"),
        Format(int16, "i", "short"),
        Format(int32, "i", "int"),
        Format(int64, "i", "long"),
        Format(uint8, "u", "uchar"),
        Format(uint16, "u", "ushort"),
        Format(uint32, "u", "uint"),
        Format(uint64, "u", "ulong"),
        Format(float32, "f", "float"),
        Format(float64, "f", "double"),
        Format(complex64, "c", "float"),
        Format(complex128, "c", "double"),
        Format(float16, "f", "ushort", float32),
        Format(bfloat16, "f", "ushort", float32),
        Format(float8_e4m3fn, "f", "uchar", float32),
        Format(int4, "i", "uchar", int8),
    )
}
STANDARD = tuple(row.dtype for row in FORMATS.values() if row.wide is None)

KINDS = {
    "bool": "b",
    "signed integer": "i",
    "unsigned integer": "u",
    "integral": "iu",
    "real floating": "f",
    "complex floating": "c",
    "numeric": "iufc",
}
SINGLE_OF = {float64: float32, complex128: complex64}
PYTHON_SCALARS = (bool, int, float, complex)


def as_dtype(spec: Any) -> DType:
    """Our own object for anything that `numpy.dtype` accepts, so that `is` compares dtypes."""
    row = FORMATS.get(spec) if isinstance(spec, np.dtype) else None
    if row is None:
        dtype = np.dtype(spec)
        row = FORMATS.get(dtype if dtype.isnative else dtype.newbyteorder("="))
        if row is None:
            raise TypeError(f"arrayapi_cl does not support dtype {dtype}")
    return row.dtype


def get_kind(dtype: DType) -> str:
    return FORMATS[dtype].kind


def get_compute_dtype(dtype: DType) -> DType:
    """The dtype that arithmetic on `dtype` is done in."""
    wide = FORMATS[dtype].wide
    return dtype if wide is None else wide


def get_real_dtype(dtype: DType) -> DType:
    return float32 if dtype is complex64 else float64 if dtype is complex128 else dtype


def get_complex_dtype(dtype: DType) -> DType:
    return promote(get_compute_dtype(dtype), complex64)


def get_unsigned_dtype(dtype: DType) -> DType:
    return as_dtype(f"u{dtype.itemsize}")


def get_index_dtype(largest: int) -> DType:
    return int32 if largest < 2**31 - 1 else int64


def demote_unsupported_dtype(dtype: DType, fp64: bool) -> DType:
    """Where a promotion lands on a device with or without double precision."""
    return dtype if fp64 else SINGLE_OF.get(dtype, dtype)


def get_floating_dtype(dtype: DType, fp64: bool) -> DType:
    """The dtype of a mean or a quotient."""
    return dtype if get_kind(dtype) in "fc" else demote_unsupported_dtype(float64, fp64)


@cache
def promote(*operands: DType | type) -> DType:
    """NumPy's promotion. A Python scalar is given as its type, and yields to any dtype of its kind."""
    dtypes = {each for each in operands if not isinstance(each, type)}
    scalars = [each() for each in operands if isinstance(each, type)]
    result = as_dtype(np.result_type(*map(get_compute_dtype, dtypes), *scalars))
    # A small dtype stays if its partners fit in it.
    for small in dtypes:
        if get_compute_dtype(small) is result and all(
            each is bool_ or np.can_cast(each, small) for each in dtypes
        ):
            return small
    return result


def casts_within_kind(source: DType, target: DType) -> bool:
    return "buifc".index(get_kind(source)) <= "buifc".index(get_kind(target))


@cache
def get_integer_range(dtype: DType) -> range:
    info = ml_dtypes.iinfo(dtype)
    return range(int(info.min), int(info.max) + 1)
